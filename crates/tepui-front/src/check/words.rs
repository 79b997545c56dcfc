//! Keywords, type names and reserved words, and the versions that have each.

use tepui_ir::{
    AddressSpace, Dimension, Image, Intrinsic, Opaque, Precision, Qualifier, Scalar, Type,
};

use crate::language::Extension::*;
use crate::language::{Availability, sized};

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
const DOUBLES: Availability = desktop(400).or(&[ArbGpuShaderFp64]);
const MEMORY: Availability =
    since(420, 310).or(&[ArbShaderImageLoadStore, ArbShaderStorageBufferObject]);
const IMAGES: Availability = since(420, 310).or(&[ArbShaderImageLoadStore]);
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

fn keyword(text: &str) -> Option<Row> {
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

fn qualifier(text: &str) -> Option<Row> {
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

fn extension_word(text: &str) -> Option<Row> {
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

fn numeric_type(text: &str) -> Option<Row> {
    let size = |digit: u8| usize::from(digit - b'0');
    let scalar_of = |prefix: &[u8]| match prefix {
        b"" => Some(Scalar::F32),
        b"d" => Some(Scalar::F64),
        b"i" => Some(Scalar::I32),
        b"u" => Some(Scalar::U32),
        b"b" => Some(Scalar::Bool),
        [b'i' | b'u' | b'f', ..] => Scalar::from_name(&text[..prefix.len()]),
        _ => None,
    };
    let mut available = ALWAYS;
    let ty = match text.as_bytes() {
        b"void" => Type::VOID,
        b"float" => Type::F32,
        b"double" => Type::F64,
        b"int" => Type::I32,
        b"uint" | b"unsigned" => Type::U32,
        b"bool" => Type::BOOL,
        [.., b'_', b't'] => Type::scalar(sized::scalar_named(text)?),
        [prefix @ .., b'v', b'e', b'c', width @ b'2'..=b'4'] => {
            Type::vector(scalar_of(prefix)?, size(*width))
        }
        [prefix @ .., b'm', b'a', b't', side @ b'2'..=b'4'] => {
            Type::matrix(scalar_of(prefix)?, size(*side), size(*side))
        }
        [
            prefix @ ..,
            b'm',
            b'a',
            b't',
            columns @ b'2'..=b'4',
            b'x',
            rows @ b'2'..=b'4',
        ] => {
            available = since(120, 300);
            Type::matrix(scalar_of(prefix)?, size(*columns), size(*rows))
        }
        _ => return None,
    };
    let (available, reserved) = match ty.component() {
        _ if ty.is_matrix() && !ty.is_float() => return None,
        Some(scalar) if text.ends_with("_t") || text.as_bytes()[1].is_ascii_digit() => {
            (sized::spelling(scalar), NEVER)
        }
        Some(Scalar::F64) if ty.is_matrix() => (DOUBLES, NEVER),
        Some(Scalar::F64) => (DOUBLES, ALWAYS),
        Some(Scalar::U32) if ty.is_vector() => (SHADER4, NEVER),
        Some(Scalar::U32) if text == "uint" => (MODERN, NEVER),
        Some(Scalar::U32) => (Availability::extension(&[ExtGpuShader4]), ALWAYS),
        _ => (available, NEVER),
    };
    Some(row(Meaning::Type(ty), available, reserved))
}

fn opaque_type(text: &str) -> Option<Row> {
    const VULKAN: Availability = ALWAYS.vulkan_only();
    const COUNTERS: Availability = since(420, 310).or(&[ArbShaderAtomicCounters]).opengl_only();
    let opaque =
        |opaque, available, reserved| Some(row(Meaning::Opaque(opaque), available, reserved));
    match text {
        "sampler" => return opaque(Opaque::Sampler { shadow: false }, VULKAN, NEVER),
        "samplerShadow" => return opaque(Opaque::Sampler { shadow: true }, VULKAN, NEVER),
        "samplerExternalOES" => {
            const EXTERNAL: Availability =
                Availability::extension(&[OesEglImageExternal, OesEglImageExternalEssl3]);
            let image = Image {
                dimension: Dimension::External,
                ..image_shape(Scalar::F32, "2D")?
            };
            return opaque(Opaque::Combined(image), EXTERNAL, NEVER);
        }
        "atomic_uint" => return opaque(Opaque::AtomicCounter, COUNTERS, since(420, 300)),
        _ => {}
    }
    if let [sign @ (b'i' | b'u'), b'6', b'4', ..] = text.as_bytes() {
        let texel = if *sign == b'i' {
            Scalar::I64
        } else {
            Scalar::U64
        };
        let image = image_shape(texel, text[3..].strip_prefix("image")?)?;
        return opaque(
            Opaque::Storage(image),
            Availability::extension(&[ExtShaderImageInt64]),
            NEVER,
        );
    }
    let (texel, rest) = match text.as_bytes() {
        [b'i', b's' | b't' | b'i', ..] => (Scalar::I32, &text[1..]),
        [b'u', ..] => (Scalar::U32, &text[1..]),
        _ => (Scalar::F32, text),
    };
    if let Some(shape) = rest.strip_prefix("sampler") {
        let image = image_shape(texel, shape)?;
        let (available, reserved) = sampler_availability(image);
        return opaque(Opaque::Combined(image), available, reserved);
    }
    if let Some(shape) = rest.strip_prefix("image") {
        let image = image_shape(texel, shape)?;
        let (available, reserved) = image_availability(image);
        return opaque(Opaque::Storage(image), available, reserved);
    }
    if let Some(shape) = rest.strip_prefix("texture") {
        let image = image_shape(texel, shape).filter(|image| !image.shadow)?;
        let available = sampler_availability(image).0.vulkan_only();
        return opaque(Opaque::Texture(image), available, NEVER);
    }
    let multisampled = match rest {
        "subpassInput" => false,
        "subpassInputMS" => true,
        _ => return None,
    };
    let image = Image {
        texel,
        dimension: Dimension::Subpass,
        arrayed: false,
        multisampled,
        shadow: false,
    };
    opaque(Opaque::Storage(image), VULKAN, NEVER)
}

/// Reads what follows `sampler` in a type's name, such as `2DArrayShadow`.
fn image_shape(texel: Scalar, mut shape: &str) -> Option<Image> {
    let mut strip = |suffix| {
        shape
            .strip_suffix(suffix)
            .map(|rest| shape = rest)
            .is_some()
    };
    let (shadow, arrayed, multisampled) = (strip("Shadow"), strip("Array"), strip("MS"));
    let dimension = Dimension::from_name(shape)?;
    let exists = match dimension {
        Dimension::D2 => !(multisampled && shadow),
        Dimension::D1 | Dimension::Cube => !multisampled,
        Dimension::Rect => !multisampled && !arrayed,
        Dimension::D3 | Dimension::Buffer => !multisampled && !arrayed && !shadow,
        Dimension::External | Dimension::Subpass => false,
    };
    (exists && (!shadow || texel == Scalar::F32)).then_some(Image {
        texel,
        dimension,
        arrayed,
        multisampled,
        shadow,
    })
}

/// Where a sampler type is available, and where its name is reserved.
fn sampler_availability(image: Image) -> (Availability, Availability) {
    const CUBE_ARRAYS: Availability = since(400, 320).or(&[
        ArbTextureCubeMapArray,
        ExtTextureCubeMapArray,
        OesTextureCubeMapArray,
    ]);
    const BUFFERS: Availability =
        since(140, 320).or(&[ExtTextureBuffer, OesTextureBuffer, ExtGpuShader4]);
    const MULTISAMPLE: Availability = since(150, 310).or(&[ArbTextureMultisample]);
    const MULTISAMPLE_ARRAYS: Availability =
        since(150, 320).or(&[ArbTextureMultisample, OesTextureStorageMultisample2dArray]);
    const ES3: Availability = Availability::es(300);
    let is_float = image.texel == Scalar::F32;
    match (image.dimension, image.arrayed) {
        (_, false) if image.multisampled => (MULTISAMPLE, ES3),
        (_, true) if image.multisampled => (MULTISAMPLE_ARRAYS, ES3),
        (Dimension::Cube, true) => (CUBE_ARRAYS, Availability::es(310)),
        (Dimension::Buffer, _) if is_float => (BUFFERS, MODERN),
        (Dimension::Buffer, _) => (BUFFERS, ES3),
        (Dimension::Rect, _) if is_float => (desktop(140).or(&[ArbTextureRectangle]), ALWAYS),
        (Dimension::Rect, _) => (desktop(140).or(&[ExtGpuShader4]), ES3),
        (Dimension::D1, _) if !is_float => (desktop(130).or(&[ExtGpuShader4]), ES3),
        _ if !is_float => (SHADER4, NEVER),
        (Dimension::D1, false) => (desktop(110), ALWAYS),
        (Dimension::D1, true) => (desktop(130).or(&[ExtTextureArray, ExtGpuShader4]), ES3),
        (_, true) => (MODERN.or(&[ExtTextureArray, ExtGpuShader4]), NEVER),
        (Dimension::D3, _) => (since(110, 300).or(&[OesTexture3d]), ALWAYS),
        (Dimension::D2, _) if image.shadow => (since(110, 300).or(&[ExtShadowSamplers]), ALWAYS),
        _ if image.shadow => (SHADER4, NEVER),
        _ => (ALWAYS, NEVER),
    }
}

/// Where an image type is available, and where its name is reserved.
fn image_availability(image: Image) -> (Availability, Availability) {
    const DESKTOP: Availability = desktop(420).or(&[ArbShaderImageLoadStore]);
    const BUFFERS: Availability =
        since(420, 320).or(&[ArbShaderImageLoadStore, ExtTextureBuffer, OesTextureBuffer]);
    const CUBE_ARRAYS: Availability = since(420, 320).or(&[
        ArbShaderImageLoadStore,
        ExtTextureCubeMapArray,
        OesTextureCubeMapArray,
    ]);
    match (image.dimension, image.arrayed) {
        (Dimension::D1 | Dimension::D2, _) if image.shadow => (NEVER, MODERN.removed(420, 310)),
        _ if image.shadow => (NEVER, NEVER),
        _ if image.multisampled => (DESKTOP, Availability::es(310)),
        (Dimension::Cube, true) => (CUBE_ARRAYS, Availability::es(310)),
        (Dimension::Rect, _) => (DESKTOP, Availability::es(300)),
        (Dimension::D1, _) => (DESKTOP, MODERN),
        (Dimension::Buffer, _) => (BUFFERS, MODERN),
        _ => (IMAGES, MODERN),
    }
}

fn reserved(text: &str) -> Option<Availability> {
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
