//! The semantics that stand for built-in inputs and outputs.

use tepui_ir::{AddressSpace, Builtin, Module, Stage};
use tepui_opt::analysis::interface::distance_count;

use crate::code::{File, Semantic};

/// The file and semantic of a built-in, and its first channel, counted over all semantic indices.
/// `element` is its index, where it is an array.
pub fn locate(
    module: &Module,
    space: AddressSpace,
    builtin: Builtin,
    element: u32,
) -> Option<(File, Semantic, u32)> {
    let is_input = space == AddressSpace::Input;
    let (semantic, channel) = match builtin {
        Builtin::Position | Builtin::FragCoord => (Semantic::Position, 0),
        Builtin::FragDepth => (Semantic::Position, 2),
        Builtin::PointSize => (Semantic::PointSize, 0),
        Builtin::ClipVertex => (Semantic::ClipVertex, 0),
        Builtin::ClipDistance => (Semantic::ClipDistance, element),
        Builtin::CullDistance => {
            let first = distance_count(module, space, Builtin::ClipDistance);
            (Semantic::ClipDistance, first + element)
        }
        Builtin::FragColor | Builtin::FrontColor | Builtin::Color => (Semantic::Colour, 0),
        Builtin::FrontSecondaryColor | Builtin::SecondaryColor => (Semantic::Colour, 4),
        Builtin::FragData => (Semantic::Colour, 4 * element),
        Builtin::BackColor => (Semantic::BackColour, 0),
        Builtin::BackSecondaryColor => (Semantic::BackColour, 4),
        Builtin::TexCoord => (Semantic::TexCoord, 4 * element),
        Builtin::FogFragCoord => (Semantic::Fog, 0),
        Builtin::PointCoord => (Semantic::PointCoord, 0),
        Builtin::FrontFacing => (Semantic::Face, 0),
        Builtin::PrimitiveId => (Semantic::PrimitiveId, 0),
        Builtin::Layer => (Semantic::Layer, 0),
        Builtin::ViewportIndex => (Semantic::ViewportIndex, 0),
        Builtin::SampleMask => (Semantic::SampleMask, element),
        Builtin::TessLevelOuter => (Semantic::TessOuter, element),
        Builtin::TessLevelInner => (Semantic::TessInner, element),
        Builtin::VertexId => (Semantic::VertexId, 0),
        Builtin::InstanceId => (Semantic::InstanceId, 0),
        Builtin::InvocationId => (Semantic::InvocationId, 0),
        Builtin::TessCoord => (Semantic::TessCoord, 0),
        Builtin::PatchVertices => (Semantic::VerticesIn, 0),
        Builtin::SampleId => (Semantic::SampleId, 0),
        Builtin::SamplePosition => (Semantic::SamplePosition, 0),
        Builtin::HelperInvocation => (Semantic::HelperInvocation, 0),
        Builtin::NumWorkGroups => (Semantic::GridSize, 0),
        Builtin::WorkGroupId => (Semantic::BlockId, 0),
        Builtin::LocalInvocationId => (Semantic::ThreadId, 0),
        _ => return None,
    };
    let file = match is_input {
        true if is_system_value(module.stage, semantic) => File::SystemValue,
        true => File::Input,
        false => File::Output,
    };
    Some((file, semantic, channel))
}

fn is_system_value(stage: Stage, semantic: Semantic) -> bool {
    use Semantic::*;
    match semantic {
        PrimitiveId => !matches!(stage, Stage::Geometry | Stage::Fragment),
        VertexId | InstanceId | InvocationId | VerticesIn | TessCoord | TessOuter | TessInner => {
            true
        }
        SampleId | SamplePosition | SampleMask | HelperInvocation => true,
        GridSize | BlockId | ThreadId => true,
        _ => false,
    }
}
