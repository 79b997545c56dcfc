//! The qualifiers of global variables and block members.

use crate::Scalar;
use crate::id::named_enum;
use crate::layout::Packing;

/// Ordered from the least precise, with `None` lowest: an op takes the highest of its operands'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Precision {
    /// Precision does not apply, or means nothing in this language. It computes as `highp`.
    #[default]
    None,
    Low,
    Medium,
    High,
}

impl Precision {
    /// Whether fewer bits than the type's will do.
    pub const fn is_relaxed(self) -> bool {
        matches!(self, Precision::Low | Precision::Medium)
    }

    pub const fn keyword(self) -> Option<&'static str> {
        match self {
            Precision::None => None,
            Precision::Low => Some("lowp"),
            Precision::Medium => Some("mediump"),
            Precision::High => Some("highp"),
        }
    }
}

bitflags::bitflags! {
    /// The qualifiers that have no value.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Qualifier: u32 {
        const SMOOTH = 1;
        const FLAT = 1 << 1;
        const NOPERSPECTIVE = 1 << 2;
        const CENTROID = 1 << 3;
        const SAMPLE = 1 << 4;
        const PATCH = 1 << 5;
        const INVARIANT = 1 << 6;
        const PRECISE = 1 << 7;
        const COHERENT = 1 << 8;
        const VOLATILE = 1 << 9;
        const RESTRICT = 1 << 10;
        const READONLY = 1 << 11;
        const WRITEONLY = 1 << 12;
        const ROW_MAJOR = 1 << 13;
        /// A built-in that the source declares again, on its own.
        const REDECLARED = 1 << 14;
        /// A built-in that the source lists in its own `gl_PerVertex`, or such a block.
        const REDECLARED_IN_BLOCK = 1 << 15;
        /// Declared with `[]` and sized by its highest constant index, so linking may grow it.
        const IMPLICIT_LENGTH = 1 << 16;
        /// An `inout` output, which starts as what the framebuffer holds.
        const FETCHED = 1 << 17;
        /// Reading the framebuffer needs a barrier between draws.
        const NONCOHERENT = 1 << 18;
        /// A `shared` variable that is initialised with `{}`.
        const ZEROED = 1 << 19;
        const NONUNIFORM = 1 << 20;
        const PER_PRIMITIVE = 1 << 21;
        const PER_VERTEX = 1 << 22;
        const DEVICECOHERENT = 1 << 23;
        const QUEUEFAMILYCOHERENT = 1 << 24;
        const WORKGROUPCOHERENT = 1 << 25;
        const SUBGROUPCOHERENT = 1 << 26;
        const SHADERCALLCOHERENT = 1 << 27;
        const NONPRIVATE = 1 << 28;
        const SPIRV_BY_REFERENCE = 1 << 29;
        const SPIRV_LITERAL = 1 << 30;
    }
}

impl Qualifier {
    /// `coherent`, and its forms that name a scope.
    pub const ANY_COHERENT: Qualifier = (Qualifier::COHERENT.union(Qualifier::DEVICECOHERENT))
        .union(Qualifier::QUEUEFAMILYCOHERENT.union(Qualifier::WORKGROUPCOHERENT))
        .union(Qualifier::SUBGROUPCOHERENT.union(Qualifier::SHADERCALLCOHERENT));

    /// How GLSL spells a single qualifier.
    pub fn keyword(self) -> String {
        match self {
            Qualifier::NONUNIFORM => "nonuniformEXT".to_owned(),
            Qualifier::PER_PRIMITIVE => "perprimitiveEXT".to_owned(),
            Qualifier::PER_VERTEX => "pervertexEXT".to_owned(),
            _ => self
                .iter_names()
                .next()
                .map_or("", |(name, _)| name)
                .to_ascii_lowercase(),
        }
    }

    /// Whether any of these is one that only Vulkan's extensions have.
    pub const fn is_extended(self) -> bool {
        self.bits() >= Qualifier::ZEROED.bits()
    }
}

named_enum! {
    /// The layout qualifiers that have an integer value.
    LayoutId {
        Location = "location",
        Component = "component",
        Index = "index",
        Set = "set",
        Binding = "binding",
        Offset = "offset",
        Align = "align",
        XfbBuffer = "xfb_buffer",
        XfbOffset = "xfb_offset",
        XfbStride = "xfb_stride",
        Stream = "stream",
        InputAttachmentIndex = "input_attachment_index",
    }
}

named_enum! {
    /// The packing that a block declares or inherits.
    BlockPacking {
        Shared = "shared",
        Packed = "packed",
        Std140 = "std140",
        Std430 = "std430",
        Scalar = "scalar",
    }
}

impl BlockPacking {
    /// `shared` and `packed` leave the choice to the compiler.
    pub const fn rules(self) -> Packing {
        match self {
            BlockPacking::Shared | BlockPacking::Packed | BlockPacking::Std140 => Packing::Std140,
            BlockPacking::Std430 => Packing::Std430,
            BlockPacking::Scalar => Packing::Scalar,
        }
    }
}

named_enum! {
    ImageFormat {
        Rgba32f = "rgba32f",
        Rgba16f = "rgba16f",
        Rg32f = "rg32f",
        Rg16f = "rg16f",
        R11fG11fB10f = "r11f_g11f_b10f",
        R32f = "r32f",
        R16f = "r16f",
        Rgba16 = "rgba16",
        Rgb10A2 = "rgb10_a2",
        Rgba8 = "rgba8",
        Rg16 = "rg16",
        Rg8 = "rg8",
        R16 = "r16",
        R8 = "r8",
        Rgba16Snorm = "rgba16_snorm",
        Rgba8Snorm = "rgba8_snorm",
        Rg16Snorm = "rg16_snorm",
        Rg8Snorm = "rg8_snorm",
        R16Snorm = "r16_snorm",
        R8Snorm = "r8_snorm",
        Rgba32i = "rgba32i",
        Rgba16i = "rgba16i",
        Rgba8i = "rgba8i",
        Rg32i = "rg32i",
        Rg16i = "rg16i",
        Rg8i = "rg8i",
        R32i = "r32i",
        R16i = "r16i",
        R8i = "r8i",
        Rgba32ui = "rgba32ui",
        Rgba16ui = "rgba16ui",
        Rgb10A2ui = "rgb10_a2ui",
        Rgba8ui = "rgba8ui",
        Rg32ui = "rg32ui",
        Rg16ui = "rg16ui",
        Rg8ui = "rg8ui",
        R32ui = "r32ui",
        R16ui = "r16ui",
        R8ui = "r8ui",
        R64i = "r64i",
        R64ui = "r64ui",
    }
}

impl ImageFormat {
    /// The scalar type of the images that may have this format.
    pub fn texel(self) -> Scalar {
        match self.name() {
            "r64i" => Scalar::I64,
            "r64ui" => Scalar::U64,
            name if name.ends_with("ui") => Scalar::U32,
            name if name.ends_with('i') => Scalar::I32,
            _ => Scalar::F32,
        }
    }
}

/// Qualifiers as resolved, with a note of which layout values the source spelled out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers {
    pub flags: Qualifier,
    pub precision: Precision,
    /// Every uniform, storage and push constant block has one.
    pub packing: Option<BlockPacking>,
    pub format: Option<ImageFormat>,
    /// An index into [`crate::RawSpirv::decorations`].
    pub decorations: Option<u16>,
    present: u16,
    written: u16,
    values: [u32; LayoutId::ALL.len()],
}

impl Qualifiers {
    pub const fn get(&self, id: LayoutId) -> Option<u32> {
        match self.present >> id as u16 & 1 {
            0 => None,
            _ => Some(self.values[id as usize]),
        }
    }

    /// The value, if the source spelled it out on this declaration.
    pub const fn written(&self, id: LayoutId) -> Option<u32> {
        match self.written >> id as u16 & 1 {
            0 => None,
            _ => self.get(id),
        }
    }

    /// Records a value that the source spells out.
    pub const fn write(&mut self, id: LayoutId, value: u32) {
        self.resolve(id, value);
        self.written |= 1 << id as u16;
    }

    /// Records a value that is inherited, computed or assigned.
    pub const fn resolve(&mut self, id: LayoutId, value: u32) {
        self.present |= 1 << id as u16;
        self.values[id as usize] = value;
    }

    pub const fn remove(&mut self, id: LayoutId) {
        self.present &= !(1 << id as u16);
        self.written &= !(1 << id as u16);
        self.values[id as usize] = 0;
    }

    /// The layout values that are present.
    pub fn layout_values(&self) -> impl Iterator<Item = (LayoutId, u32)> + '_ {
        LayoutId::ALL
            .iter()
            .filter_map(|&id| Some((id, self.get(id)?)))
    }
}
