//! What a word of the language can mean, and finding that from its text.

mod keywords;
mod numeric;
mod opaque;

use tepui_ir::{AddressSpace, Intrinsic, Opaque, Precision, Qualifier, Type};

use self::keywords::{extension_word, keyword, qualifier, reserved};
use self::numeric::numeric_type;
use self::opaque::opaque_type;
use crate::language::Availability;
use crate::language::Extension::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    In,
    Out,
    InOut,
    Attribute,
    Varying,
    Uniform,
    Buffer,
    Shared,
    /// What one ray tracing or mesh stage hands to another.
    Payload(AddressSpace),
}

impl Storage {
    pub const fn keyword(self) -> &'static str {
        match self {
            Storage::In => "in",
            Storage::Out => "out",
            Storage::InOut => "inout",
            Storage::Attribute => "attribute",
            Storage::Varying => "varying",
            Storage::Uniform => "uniform",
            Storage::Buffer => "buffer",
            Storage::Shared => "shared",
            Storage::Payload(space) => match space.payload_keyword() {
                Some(keyword) => keyword,
                None => space.name(),
            },
        }
    }
}

/// A keyword that may come before a declaration's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QualifierWord {
    Const,
    Storage(Storage),
    Flag(Qualifier),
    Precision(Precision),
    Layout,
    Subroutine,
    Raw(RawWord),
}

/// The qualifiers of `GL_EXT_spirv_intrinsics` that have parentheses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RawWord {
    Instruction,
    ExecutionMode,
    ExecutionModeId,
    Decorate,
    DecorateId,
    DecorateString,
    StorageClass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Precision,
    Struct,
    If,
    Else,
    Switch,
    Case,
    Default,
    For,
    While,
    Do,
    Break,
    Continue,
    Return,
    Discard,
    True,
    False,
    /// A statement that is one word, such as `demote`.
    Action(Intrinsic),
    CooperativeMatrix,
    RawType,
}

#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    Keyword(Keyword),
    Qualifier(QualifierWord),
    /// `void`, a scalar, a vector or a matrix.
    Type(Type),
    Opaque(Opaque),
    /// It is only ever reserved.
    None,
}

/// Where a word is neither available nor reserved, it is an ordinary name.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub meaning: Meaning,
    pub available: Availability,
    pub reserved: Availability,
}

const ALWAYS: Availability = Availability::ALWAYS;
const NEVER: Availability = Availability::extension(&[]);
const MODERN: Availability = since(130, 300);
/// What GLSL 1.30 took from `EXT_gpu_shader4`.
pub const SHADER4: Availability = MODERN.or(&[ExtGpuShader4]);
/// Also that of `precise`, and of indexing an array of handles or blocks by a variable.
pub const GPU_SHADER5: Availability =
    since(400, 320).or(&[ArbGpuShader5, ExtGpuShader5, OesGpuShader5]);
pub const TESSELLATION: Availability = since(400, 320).or(&[
    ArbTessellationShader,
    ExtTessellationShader,
    OesTessellationShader,
]);

const fn since(desktop: u16, es: u16) -> Availability {
    Availability::since(desktop, es)
}

const fn desktop(version: u16) -> Availability {
    Availability::desktop(version)
}

const fn row(meaning: Meaning, available: Availability, reserved: Availability) -> Row {
    Row {
        meaning,
        available,
        reserved,
    }
}

pub fn find(text: &str) -> Option<Row> {
    if !matches!(text.as_bytes(), [b'a'..=b'z', _, ..]) {
        return None;
    }
    numeric_type(text)
        .or_else(|| keyword(text))
        .or_else(|| qualifier(text))
        .or_else(|| opaque_type(text))
        .or_else(|| extension_word(text))
        .or_else(|| Some(row(Meaning::None, NEVER, reserved(text)?)))
}

/// The type names that a misspelt one may have meant.
pub fn type_names() -> impl Iterator<Item = String> {
    let scalars = [
        "void",
        "float",
        "double",
        "int",
        "uint",
        "bool",
        "atomic_uint",
    ];
    let stems = [
        "vec2",
        "vec3",
        "vec4",
        "mat2",
        "mat3",
        "mat4",
        "sampler1D",
        "sampler2D",
        "sampler3D",
        "samplerCube",
        "sampler2DArray",
        "sampler2DShadow",
        "sampler2DMS",
        "samplerBuffer",
        "image2D",
        "image3D",
        "texture2D",
        "subpassInput",
    ];
    let prefixed = (["", "i", "u", "b", "d"].into_iter())
        .flat_map(move |prefix| stems.map(|stem| format!("{prefix}{stem}")));
    (scalars.map(String::from).into_iter()).chain(prefixed.filter(|name| find(name).is_some()))
}
