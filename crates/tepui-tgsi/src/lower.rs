//! What TGSI lacks, as the shared lowerings ask for it.

use tepui_ir::{AddressSpace, Alu, Builtin, Global, Module, Scalar, Stage, Type};
use tepui_opt::lower::{self, OutputUse, RegisterTarget, Subroutines, Variable};
use tepui_source::Diagnostic;

pub fn lower(module: &mut Module, options: &tepui_opt::Options) -> Result<Subroutines, Diagnostic> {
    let stage = module.stage;
    let target = RegisterTarget {
        expands_alu: &lacks_op,
        expands_index: &lacks_index,
        shadows_output: &|output, usage| needs_shadow(stage, output, usage),
        has_continue: false,
    };
    lower::for_registers(module, options, &target)
}

fn lacks_op(alu: Alu, operand: Type) -> bool {
    use Alu::*;
    let is_double = operand.component() == Some(Scalar::F64);
    match alu {
        Clamp | Mix | Step | Dot | Sqrt => is_double,
        Mod => operand.is_float(),
        PackHalf2x16 | UnpackHalf2x16 => true,
        _ => lower::is_compound(alu),
    }
}

/// An address chooses a register, never a channel. Of inputs and outputs it chooses only the
/// vertex: virglrenderer needs arrays of them declared alike in stages that are compiled apart.
fn lacks_index(module: &Module, variable: Variable, position: usize, indexed: Type) -> bool {
    match variable.pointer_type.space() {
        Some(AddressSpace::StorageBlock | AddressSpace::Workgroup) => false,
        Some(AddressSpace::Input | AddressSpace::Output) => {
            let global = variable.root.as_global().map(|id| module.global(id));
            position > 0 || !global.is_some_and(|global| module.is_per_vertex(global))
        }
        _ => indexed.is_vector(),
    }
}

/// Only a tessellation control shader can read its outputs, and `CLIPVERTEX` takes no write mask.
fn needs_shadow(stage: Stage, output: &Global, usage: OutputUse) -> bool {
    let is_clip_vertex = output.builtin == Some(Builtin::ClipVertex);
    stage != Stage::TessControl && (usage.is_read || usage.has_variable_index || is_clip_vertex)
}
