//! The keywords, qualifiers and reserved words, and the versions that have each.

use tepui_ir::{AddressSpace, Intrinsic, Opaque, Precision, Qualifier};

use super::{
    ALWAYS, GPU_SHADER5, Keyword, MODERN, Meaning, NEVER, QualifierWord, RawWord, Row, SHADER4,
    Storage, TESSELLATION, desktop, row, since,
};
use crate::language::Availability;
use crate::language::Extension::*;

const MEMORY: Availability =
    since(420, 310).or(&[ArbShaderImageLoadStore, ArbShaderStorageBufferObject]);

const LAYOUT: Availability = since(140, 300).or(&[
    ArbExplicitAttribLocation,
    ArbUniformBufferObject,
    ArbComputeShader,
    ArbConservativeDepth,
    AmdConservativeDepth,
    ExtShaderFramebufferFetchNonCoherent,
    ArbExplicitUniformLocation,
    ArbFragmentCoordConventions,
    ArbSeparateShaderObjects,
    ArbShaderImageLoadStore,
    ArbShadingLanguage420pack,
    ArbTessellationShader,
    ExtSeparateShaderObjects,
]);

pub(super) fn keyword(text: &str) -> Option<Row> {
    let (keyword, available, reserved) = match text {
        "if" => (Keyword::If, ALWAYS, NEVER),
        "else" => (Keyword::Else, ALWAYS, NEVER),
        "for" => (Keyword::For, ALWAYS, NEVER),
        "while" => (Keyword::While, ALWAYS, NEVER),
        "do" => (Keyword::Do, ALWAYS, NEVER),
        "break" => (Keyword::Break, ALWAYS, NEVER),
        "continue" => (Keyword::Continue, ALWAYS, NEVER),
        "return" => (Keyword::Return, ALWAYS, NEVER),
        "discard" => (Keyword::Discard, ALWAYS, NEVER),
        "struct" => (Keyword::Struct, ALWAYS, NEVER),
        "true" => (Keyword::True, ALWAYS, NEVER),
        "false" => (Keyword::False, ALWAYS, NEVER),
        "switch" => (Keyword::Switch, MODERN, ALWAYS),
        "default" => (Keyword::Default, MODERN, ALWAYS),
        "case" => (Keyword::Case, MODERN, NEVER),
        "precision" => (Keyword::Precision, since(130, 100), desktop(120)),
        _ => return None,
    };
    Some(row(Meaning::Keyword(keyword), available, reserved))
}

pub(super) fn qualifier(text: &str) -> Option<Row> {
    use QualifierWord::{Const, Flag, Layout, Subroutine};
    const OLD: Availability = ALWAYS.removed_from_es(300);
    const BUFFER: Availability = since(430, 310).or(&[ArbShaderStorageBufferObject]);
    const SHARED: Availability = since(430, 310).or(&[ArbComputeShader]);
    const SAMPLE: Availability =
        since(400, 320).or(&[ArbGpuShader5, OesShaderMultisampleInterpolation]);
    const SUBROUTINE: Availability = desktop(400).or(&[ArbShaderSubroutine]).opengl_only();
    const ES3: Availability = Availability::es(300);
    let storage = QualifierWord::Storage;
    let precision = |precision| {
        (
            QualifierWord::Precision(precision),
            since(130, 100),
            desktop(120),
        )
    };
    let (word, available, reserved) = match text {
        "const" => (Const, ALWAYS, NEVER),
        "in" => (storage(Storage::In), ALWAYS, NEVER),
        "out" => (storage(Storage::Out), ALWAYS, NEVER),
        "inout" => (storage(Storage::InOut), ALWAYS, NEVER),
        "uniform" => (storage(Storage::Uniform), ALWAYS, NEVER),
        "attribute" => (storage(Storage::Attribute), OLD, ALWAYS),
        "varying" => (storage(Storage::Varying), OLD, ALWAYS),
        "buffer" => (storage(Storage::Buffer), BUFFER, NEVER),
        "shared" => (storage(Storage::Shared), SHARED, NEVER),
        "layout" => (Layout, LAYOUT, NEVER),
        "subroutine" => (Subroutine, SUBROUTINE, since(400, 300)),
        "lowp" => precision(Precision::Low),
        "mediump" => precision(Precision::Medium),
        "highp" => precision(Precision::High),
        "invariant" => (Flag(Qualifier::INVARIANT), since(120, 100), NEVER),
        "precise" => (Flag(Qualifier::PRECISE), GPU_SHADER5, Availability::es(310)),
        "centroid" => (
            Flag(Qualifier::CENTROID),
            since(120, 300).or(&[ExtGpuShader4]),
            NEVER,
        ),
        "sample" => (Flag(Qualifier::SAMPLE), SAMPLE, ES3),
        "patch" => (Flag(Qualifier::PATCH), TESSELLATION, ES3),
        "smooth" => (Flag(Qualifier::SMOOTH), MODERN, NEVER),
        "flat" => (Flag(Qualifier::FLAT), SHADER4, Availability::es(100)),
        "noperspective" => (
            Flag(Qualifier::NOPERSPECTIVE),
            desktop(130).or(&[ExtGpuShader4, NvShaderNoperspectiveInterpolation]),
            ES3,
        ),
        "coherent" => (Flag(Qualifier::COHERENT), MEMORY, ES3),
        "volatile" => (Flag(Qualifier::VOLATILE), MEMORY, ALWAYS),
        "restrict" => (Flag(Qualifier::RESTRICT), MEMORY, ES3),
        "readonly" => (Flag(Qualifier::READONLY), MEMORY, ES3),
        "writeonly" => (Flag(Qualifier::WRITEONLY), MEMORY, ES3),
        _ => return None,
    };
    Some(row(Meaning::Qualifier(word), available, reserved))
}

pub(super) fn extension_word(text: &str) -> Option<Row> {
    use Meaning::Keyword as Word;
    const SCOPES: Availability = Availability::extension(&[KhrMemoryScopeSemantics]);
    const RAYS: Availability = Availability::extension(&[ExtRayTracing]);
    const MESHES: Availability = Availability::extension(&[ExtMeshShader]);
    const RAW: Availability = Availability::extension(&[ExtSpirvIntrinsics]);
    let with = Availability::extension;
    let flag = |flag| Meaning::Qualifier(QualifierWord::Flag(flag));
    let payload = |space| Meaning::Qualifier(QualifierWord::Storage(Storage::Payload(space)));
    let raw = |word| (Meaning::Qualifier(QualifierWord::Raw(word)), RAW);
    let action = |intrinsic| Word(Keyword::Action(intrinsic));
    let (meaning, available) = match text {
        "nonuniformEXT" => (flag(Qualifier::NONUNIFORM), with(&[ExtNonuniformQualifier])),
        "perprimitiveEXT" => (flag(Qualifier::PER_PRIMITIVE), MESHES),
        "pervertexEXT" => (
            flag(Qualifier::PER_VERTEX),
            with(&[ExtFragmentShaderBarycentric]),
        ),
        "devicecoherent" => (flag(Qualifier::DEVICECOHERENT), SCOPES),
        "queuefamilycoherent" => (flag(Qualifier::QUEUEFAMILYCOHERENT), SCOPES),
        "workgroupcoherent" => (flag(Qualifier::WORKGROUPCOHERENT), SCOPES),
        "subgroupcoherent" => (flag(Qualifier::SUBGROUPCOHERENT), SCOPES),
        "shadercallcoherent" => (flag(Qualifier::SHADERCALLCOHERENT), RAYS),
        "nonprivate" => (flag(Qualifier::NONPRIVATE), SCOPES),
        "taskPayloadSharedEXT" => (payload(AddressSpace::TaskPayload), MESHES),
        "rayPayloadEXT" => (payload(AddressSpace::RayPayload), RAYS),
        "rayPayloadInEXT" => (payload(AddressSpace::IncomingRayPayload), RAYS),
        "hitAttributeEXT" => (payload(AddressSpace::HitAttribute), RAYS),
        "callableDataEXT" => (payload(AddressSpace::CallableData), RAYS),
        "callableDataInEXT" => (payload(AddressSpace::IncomingCallableData), RAYS),
        "accelerationStructureEXT" => (
            Meaning::Opaque(Opaque::AccelerationStructure),
            with(&[ExtRayTracing, ExtRayQuery]),
        ),
        "rayQueryEXT" => (Meaning::Opaque(Opaque::RayQuery), with(&[ExtRayQuery])),
        "ignoreIntersectionEXT" => (action(Intrinsic::IgnoreIntersection), RAYS),
        "terminateRayEXT" => (action(Intrinsic::TerminateRay), RAYS),
        "demote" => (
            action(Intrinsic::Demote),
            with(&[ExtDemoteToHelperInvocation]),
        ),
        "terminateInvocation" => (
            action(Intrinsic::Terminate),
            with(&[ExtTerminateInvocation]),
        ),
        "coopmat" => (
            Word(Keyword::CooperativeMatrix),
            with(&[KhrCooperativeMatrix]),
        ),
        "spirv_type" => (Word(Keyword::RawType), RAW),
        "spirv_by_reference" => (flag(Qualifier::SPIRV_BY_REFERENCE), RAW),
        "spirv_literal" => (flag(Qualifier::SPIRV_LITERAL), RAW),
        "spirv_instruction" => raw(RawWord::Instruction),
        "spirv_execution_mode" => raw(RawWord::ExecutionMode),
        "spirv_execution_mode_id" => raw(RawWord::ExecutionModeId),
        "spirv_decorate" => raw(RawWord::Decorate),
        "spirv_decorate_id" => raw(RawWord::DecorateId),
        "spirv_decorate_string" => raw(RawWord::DecorateString),
        "spirv_storage_class" => raw(RawWord::StorageClass),
        _ => return None,
    };
    Some(row(meaning, available, NEVER))
}

pub(super) fn reserved(text: &str) -> Option<Availability> {
    Some(match text {
        "asm" | "class" | "union" | "enum" | "typedef" | "template" | "this" | "goto"
        | "inline" | "noinline" | "public" | "static" | "extern" | "external" | "interface"
        | "long" | "short" | "half" | "fixed" | "input" | "output" | "hvec2" | "hvec3"
        | "hvec4" | "fvec2" | "fvec3" | "fvec4" | "sampler3DRect" | "sizeof" | "cast"
        | "namespace" | "using" => ALWAYS,
        "packed" => ALWAYS.removed(140, 300),
        "row_major" => desktop(130).removed_from_core(140),
        "common" | "partition" | "active" | "filter" => MODERN,
        "superp" => since(130, 100),
        "resource" => since(420, 300),
        _ => return None,
    })
}
