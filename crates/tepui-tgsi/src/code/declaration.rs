//! Declarations, and the names that they and the instructions use.

use tepui_ir::{Dimension, Image, ImageFormat};

/// Declares an enum with `name` and `from_name`.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($variant,)*
        }

        impl $name {
            pub const fn name(self) -> &'static str {
                [$($text),*][self as usize]
            }

            pub fn from_name(name: &str) -> Option<$name> {
                [$($name::$variant),*].into_iter().find(|word| word.name() == name)
            }
        }
    };
}

keywords! {
    /// A kind of register, in the order of the declarations.
    File {
        Input = "IN",
        SystemValue = "SV",
        Output = "OUT",
        Sampler = "SAMP",
        SamplerView = "SVIEW",
        Image = "IMAGE",
        Buffer = "BUFFER",
        Memory = "MEMORY",
        Counter = "HWATOMIC",
        Constant = "CONST",
        Temporary = "TEMP",
        Address = "ADDR",
        Immediate = "IMM",
    }
}

keywords! {
    /// What an input, output or system value is. Registers are numbered in this order.
    Semantic {
        Position = "POSITION",
        Colour = "COLOR",
        BackColour = "BCOLOR",
        Fog = "FOG",
        PointSize = "PSIZE",
        Generic = "GENERIC",
        Face = "FACE",
        PrimitiveId = "PRIM_ID",
        InstanceId = "INSTANCEID",
        VertexId = "VERTEXID",
        ClipDistance = "CLIPDIST",
        ClipVertex = "CLIPVERTEX",
        GridSize = "GRID_SIZE",
        BlockId = "BLOCK_ID",
        ThreadId = "THREAD_ID",
        TexCoord = "TEXCOORD",
        PointCoord = "PCOORD",
        ViewportIndex = "VIEWPORT_INDEX",
        Layer = "LAYER",
        SampleId = "SAMPLEID",
        SamplePosition = "SAMPLEPOS",
        SampleMask = "SAMPLEMASK",
        InvocationId = "INVOCATIONID",
        Patch = "PATCH",
        TessCoord = "TESSCOORD",
        TessOuter = "TESSOUTER",
        TessInner = "TESSINNER",
        VerticesIn = "VERTICESIN",
        HelperInvocation = "HELPER_INVOCATION",
    }
}

/// What stands in a declaration's first brackets, where it has two pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outer {
    /// `[]`
    Vertices,
    /// The number of a uniform block, or the binding of some counters.
    Buffer(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub file: File,
    pub outer: Option<Outer>,
    pub first: u32,
    pub count: u32,
    /// From 1, or 0 for registers that are no array.
    pub array: u32,
    pub semantic: Option<(Semantic, u32)>,
    /// All that follows: an interpolation, a texture's target and type, and so on.
    pub words: Vec<String>,
}

impl Declaration {
    pub fn new(file: File, first: u32, count: u32) -> Declaration {
        Declaration {
            file,
            outer: None,
            first,
            count,
            array: 0,
            semantic: None,
            words: Vec::new(),
        }
    }
}

/// The shape of a texture or image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target(u8);

const ARRAYED: u8 = 1;
const MULTISAMPLED: u8 = 2;
const SHADOW: u8 = 4;

const TARGETS: [(&str, Dimension, u8); 18] = [
    ("BUFFER", Dimension::Buffer, 0),
    ("1D", Dimension::D1, 0),
    ("2D", Dimension::D2, 0),
    ("3D", Dimension::D3, 0),
    ("CUBE", Dimension::Cube, 0),
    ("RECT", Dimension::Rect, 0),
    ("1D_ARRAY", Dimension::D1, ARRAYED),
    ("2D_ARRAY", Dimension::D2, ARRAYED),
    ("CUBEARRAY", Dimension::Cube, ARRAYED),
    ("2D_MSAA", Dimension::D2, MULTISAMPLED),
    ("2D_ARRAY_MSAA", Dimension::D2, ARRAYED | MULTISAMPLED),
    ("SHADOW1D", Dimension::D1, SHADOW),
    ("SHADOW2D", Dimension::D2, SHADOW),
    ("SHADOWCUBE", Dimension::Cube, SHADOW),
    ("SHADOWRECT", Dimension::Rect, SHADOW),
    ("SHADOW1D_ARRAY", Dimension::D1, SHADOW | ARRAYED),
    ("SHADOW2D_ARRAY", Dimension::D2, SHADOW | ARRAYED),
    ("SHADOWCUBEARRAY", Dimension::Cube, SHADOW | ARRAYED),
];

impl Target {
    pub fn of(image: Image) -> Option<Target> {
        let dimension = match image.dimension {
            Dimension::External => Dimension::D2,
            other => other,
        };
        let flag = |is_set: bool, flag: u8| u8::from(is_set) * flag;
        let flags = flag(image.arrayed, ARRAYED)
            | flag(image.multisampled, MULTISAMPLED)
            | flag(image.shadow, SHADOW);
        let row = TARGETS
            .iter()
            .position(|row| (row.1, row.2) == (dimension, flags));
        row.map(|row| Target(row as u8))
    }

    pub fn from_name(name: &str) -> Option<Target> {
        let row = TARGETS.iter().position(|row| row.0 == name);
        row.map(|row| Target(row as u8))
    }

    pub fn name(self) -> &'static str {
        TARGETS[usize::from(self.0)].0
    }

    /// An image of this shape.
    pub fn image(self, texel: tepui_ir::Scalar) -> Image {
        let (_, dimension, flags) = TARGETS[usize::from(self.0)];
        Image {
            texel,
            dimension,
            arrayed: flags & ARRAYED != 0,
            multisampled: flags & MULTISAMPLED != 0,
            shadow: flags & SHADOW != 0,
        }
    }
}

/// Gallium's name for a format, such as `PIPE_FORMAT_R8G8_SNORM`.
pub fn format_name(format: Option<ImageFormat>) -> String {
    let plain = match format {
        None => "NONE",
        Some(ImageFormat::R11fG11fB10f) => "R11G11B10_FLOAT",
        Some(ImageFormat::Rgb10A2) => "R10G10B10A2_UNORM",
        Some(ImageFormat::Rgb10A2ui) => "R10G10B10A2_UINT",
        Some(regular) => &regular_format_name(regular.name()),
    };
    format!("PIPE_FORMAT_{plain}")
}

fn regular_format_name(glsl: &str) -> String {
    let sized = glsl.trim_start_matches(['r', 'g', 'b', 'a']);
    let suffix = sized.trim_start_matches(|c: char| c.is_ascii_digit());
    let bits = &sized[..sized.len() - suffix.len()];
    let channels = "RGBA".chars().take(glsl.len() - sized.len());
    let channels: String = channels
        .flat_map(|c| [c].into_iter().chain(bits.chars()))
        .collect();
    let kind = match suffix {
        "f" => "FLOAT",
        "i" => "SINT",
        "ui" => "UINT",
        "_snorm" => "SNORM",
        _ => "UNORM",
    };
    format!("{channels}_{kind}")
}
