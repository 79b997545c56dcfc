//! Lookups and queries on textures.

use crate::Value;
use crate::id::named_enum;

named_enum! {
    TextureKind {
        /// A filtered lookup. With a `REFERENCE` it gives `f32`, but `f32x4` for the `shadow2D`
        /// family of old GLSL. Outside a fragment shader, the implicit level is 0.
        Sample = "sample",
        Fetch = "fetch",
        Gather = "gather",
        Size = "size",
        Levels = "levels",
        Samples = "samples",
        QueryLod = "query_lod",
    }
}

bitflags::bitflags! {
    /// The operands that follow the handle, in this order.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct TextureOperands: u16 {
        /// A pointer to a separate sampler.
        const SAMPLER = 1;
        /// Exactly the image's coordinates, then its layer or the projector.
        const COORDINATE = 1 << 1;
        /// The depth to compare with. The projector divides it too.
        const REFERENCE = 1 << 2;
        const BIAS = 1 << 3;
        const LOD = 1 << 4;
        const GRADIENT_X = 1 << 5;
        const GRADIENT_Y = 1 << 6;
        const OFFSET = 1 << 7;
        /// A constant array of four offsets.
        const OFFSETS = 1 << 8;
        const SAMPLE = 1 << 9;
        /// The constant that picks the channel to gather. Without it, that is 0.
        const COMPONENT = 1 << 10;
        /// The lowest level that may be used.
        const MIN_LOD = 1 << 11;
    }
}

/// A lookup is sparse if it gives a [`crate::Types::sparse_result`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureOp {
    pub kind: TextureKind,
    /// Whether the coordinate's last component divides the others.
    pub projective: bool,
    pub operands: TextureOperands,
}

impl TextureOp {
    /// Where one operand stands among all of the instruction's, the handle included.
    pub const fn position(self, operand: TextureOperands) -> Option<usize> {
        if self.operands.contains(operand) {
            Some(1 + (self.operands.bits() & (operand.bits() - 1)).count_ones() as usize)
        } else {
            None
        }
    }

    /// Picks one operand out of all of the instruction's.
    pub fn operand(self, operands: &[Value], operand: TextureOperands) -> Option<Value> {
        operands.get(self.position(operand)?).copied()
    }

    /// Whether the level of detail comes from derivatives of the coordinate.
    pub const fn has_implicit_level(self) -> bool {
        const EXPLICIT: TextureOperands = TextureOperands::LOD.union(TextureOperands::GRADIENT_X);
        match self.kind {
            TextureKind::Sample => !self.operands.intersects(EXPLICIT),
            TextureKind::QueryLod => true,
            _ => false,
        }
    }
}
