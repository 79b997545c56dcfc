//! The operands of each instruction that the writer emits.

use spirv::Op;

/// What one operand is, or for the last of a list, what all the remaining ones are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operand {
    Id,
    Integer,
    Text,
    /// A number of the result's type.
    Literal,
    /// A number of the selector's type, and a label.
    Case,
    /// An opcode, whose own operands follow.
    Opcode,
    ExtendedInstruction,
    AddressingModel,
    BuiltIn,
    Capability,
    Decoration,
    Dim,
    ExecutionMode,
    ExecutionModel,
    ImageFormat,
    GroupOperation,
    PackedFormat,
    /// The mask of a load or a store, whose operands depend on its bits.
    MemoryAccess,
    MemoryModel,
    SourceLanguage,
    StorageClass,
    /// The names of the bits, from the lowest.
    Mask(&'static [&'static str]),
}

const IMAGE_OPERANDS: Operand = Operand::Mask(&[
    "Bias",
    "Lod",
    "Grad",
    "ConstOffset",
    "Offset",
    "ConstOffsets",
    "Sample",
    "MinLod",
    "MakeTexelAvailable",
    "MakeTexelVisible",
    "NonPrivateTexel",
    "VolatileTexel",
]);
const MEMORY_ACCESS: Operand = Operand::Mask(&[
    "Volatile",
    "Aligned",
    "Nontemporal",
    "MakePointerAvailable",
    "MakePointerVisible",
    "NonPrivatePointer",
]);
const MATRIX_OPERANDS: Operand = Operand::Mask(&[
    "MatrixASignedComponentsKHR",
    "MatrixBSignedComponentsKHR",
    "MatrixCSignedComponentsKHR",
    "MatrixResultSignedComponentsKHR",
    "SaturatingAccumulationKHR",
]);
const FUNCTION_CONTROL: Operand = Operand::Mask(&["Inline", "DontInline", "Pure", "Const"]);
const LOOP_CONTROL: Operand = Operand::Mask(&["Unroll", "DontUnroll"]);
const SELECTION_CONTROL: Operand = Operand::Mask(&["Flatten", "DontFlatten"]);

/// Which of an instruction's words is its result id. A result type comes before that.
pub(super) fn result_position(op: Op) -> Option<usize> {
    use Op::*;
    match op {
        Capability | Extension | MemoryModel | EntryPoint | ExecutionMode | ExecutionModeId => None,
        Source | SourceContinued | Name | MemberName | Line | Decorate | MemberDecorate => None,
        Store | ImageWrite | ControlBarrier | MemoryBarrier | FunctionEnd => None,
        EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive => None,
        LoopMerge | SelectionMerge | Branch | BranchConditional | Switch => None,
        Return | ReturnValue | Kill | TerminateInvocation | Unreachable => None,
        TypeForwardPointer | AtomicStore | CooperativeMatrixStoreKHR | AssumeTrueKHR => None,
        DemoteToHelperInvocation | BeginInvocationInterlockEXT | EndInvocationInterlockEXT => None,
        SetMeshOutputsEXT | EmitMeshTasksEXT | TraceRayKHR | ExecuteCallableKHR => None,
        IgnoreIntersectionKHR | TerminateRayKHR | RayQueryInitializeKHR | RayQueryTerminateKHR => {
            None
        }
        RayQueryGenerateIntersectionKHR | RayQueryConfirmIntersectionKHR => None,
        ExtInstImport | String | Label => Some(0),
        TypeRayQueryKHR | TypeAccelerationStructureKHR | TypeCooperativeMatrixKHR => Some(0),
        _ if (TypeVoid as u32..=TypeFunction as u32).contains(&(op as u32)) => Some(0),
        _ => Some(1),
    }
}

/// The operands after the result.
pub(super) fn operands(op: Op) -> &'static [Operand] {
    use Operand::*;
    match op {
        Op::Capability => &[Capability],
        Op::Extension | Op::ExtInstImport | Op::String | Op::SourceContinued => &[Text],
        Op::MemoryModel => &[AddressingModel, MemoryModel],
        Op::EntryPoint => &[ExecutionModel, Id, Text, Id],
        Op::ExecutionMode => &[Id, ExecutionMode, Integer],
        Op::ExecutionModeId => &[Id, ExecutionMode, Id],
        Op::Source => &[SourceLanguage, Integer, Id, Text],
        Op::Name => &[Id, Text],
        Op::MemberName => &[Id, Integer, Text],
        Op::Decorate => &[Id, Decoration, Integer],
        Op::MemberDecorate => &[Id, Integer, Decoration, Integer],

        Op::TypeInt | Op::TypeFloat => &[Integer],
        Op::TypeImage => &[Id, Dim, Integer, Integer, Integer, Integer, ImageFormat],
        Op::TypePointer | Op::Variable => &[StorageClass, Id],
        Op::Constant | Op::SpecConstant => &[Literal],
        Op::SpecConstantOp => &[Opcode],
        Op::Function => &[FUNCTION_CONTROL, Id],

        Op::TypeVector | Op::TypeMatrix | Op::Line | Op::CompositeExtract | Op::ArrayLength => {
            &[Id, Integer]
        }
        Op::VectorShuffle | Op::CompositeInsert => &[Id, Id, Integer],
        Op::ExtInst => &[Id, ExtendedInstruction, Id],
        Op::ImageSampleImplicitLod
        | Op::ImageSampleExplicitLod
        | Op::ImageSampleProjImplicitLod
        | Op::ImageSampleProjExplicitLod
        | Op::ImageSparseSampleImplicitLod
        | Op::ImageSparseSampleExplicitLod
        | Op::ImageSparseFetch
        | Op::ImageSparseRead
        | Op::ImageFetch
        | Op::ImageRead => &[Id, Id, IMAGE_OPERANDS, Id],
        Op::ImageSampleDrefImplicitLod
        | Op::ImageSampleDrefExplicitLod
        | Op::ImageSampleProjDrefImplicitLod
        | Op::ImageSampleProjDrefExplicitLod
        | Op::ImageGather
        | Op::ImageDrefGather
        | Op::ImageSparseSampleDrefImplicitLod
        | Op::ImageSparseSampleDrefExplicitLod
        | Op::ImageSparseGather
        | Op::ImageSparseDrefGather
        | Op::ImageWrite => &[Id, Id, Id, IMAGE_OPERANDS, Id],
        Op::TypeForwardPointer => &[Id, StorageClass],
        Op::Load => &[Id, MemoryAccess],
        Op::Store => &[Id, Id, MemoryAccess],
        Op::CooperativeMatrixLoadKHR => &[Id, Id, Id, MemoryAccess],
        Op::CooperativeMatrixStoreKHR => &[Id, Id, Id, Id, MemoryAccess],
        Op::CooperativeMatrixMulAddKHR => &[Id, Id, Id, MATRIX_OPERANDS],
        Op::SDot | Op::UDot | Op::SUDot => &[Id, Id, PackedFormat],
        Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => &[Id, Id, Id, PackedFormat],
        Op::GroupNonUniformBallotBitCount => &[Id, GroupOperation, Id],
        _ if (Op::GroupNonUniformIAdd as u32..=Op::GroupNonUniformLogicalXor as u32)
            .contains(&(op as u32)) =>
        {
            &[Id, GroupOperation, Id]
        }
        Op::LoopMerge => &[Id, Id, LOOP_CONTROL],
        Op::SelectionMerge => &[Id, SELECTION_CONTROL],
        Op::Switch => &[Id, Id, Case],
        _ => &[Id],
    }
}

/// The name of an instruction of an imported set.
pub(super) fn extended_instruction(set: &str, word: u32) -> Option<String> {
    match set {
        "GLSL.std.450" => name(spirv::GlslStd450Op::from_u32(word)),
        "NonSemantic.DebugPrintf" => name(spirv::NonsemanticDebugprintfOp::from_u32(word)),
        "NonSemantic.Shader.DebugInfo.100" => {
            name(spirv::NonsemanticShaderDebuginfo100Op::from_u32(word))
        }
        _ => None,
    }
}

fn name(value: Option<impl std::fmt::Debug>) -> Option<String> {
    value.map(|value| format!("{value:?}"))
}

/// The name of a word that is a value of one of SPIR-V's enumerations.
pub(super) fn enumerant(operand: Operand, word: u32) -> Option<String> {
    match operand {
        Operand::Opcode => name(Op::from_u32(word)),
        Operand::AddressingModel => name(spirv::AddressingModel::from_u32(word)),
        Operand::BuiltIn => name(spirv::BuiltIn::from_u32(word)),
        Operand::Capability => name(spirv::Capability::from_u32(word)),
        Operand::Decoration => name(spirv::Decoration::from_u32(word)),
        Operand::Dim => Some(name(spirv::Dim::from_u32(word))?.replace("Dim", "")),
        Operand::ExecutionMode => name(spirv::ExecutionMode::from_u32(word)),
        Operand::ExecutionModel => name(spirv::ExecutionModel::from_u32(word)),
        Operand::ImageFormat => name(spirv::ImageFormat::from_u32(word)),
        Operand::MemoryModel => name(spirv::MemoryModel::from_u32(word)),
        Operand::SourceLanguage => name(spirv::SourceLanguage::from_u32(word)),
        Operand::StorageClass => name(spirv::StorageClass::from_u32(word)),
        Operand::GroupOperation => name(spirv::GroupOperation::from_u32(word)),
        Operand::PackedFormat => name(spirv::PackedVectorFormat::from_u32(word)),
        Operand::MemoryAccess => enumerant(MEMORY_ACCESS, word),
        Operand::Mask(_) if word == 0 => Some("None".to_owned()),
        Operand::Mask(bits) => {
            let set = bits
                .iter()
                .enumerate()
                .filter(|(bit, _)| word >> bit & 1 != 0);
            Some(set.map(|(_, name)| *name).collect::<Vec<_>>().join("|"))
        }
        _ => None,
    }
}
