//! Operands: their types, places and regions.

use std::ops::Range;

use crate::REGISTER_BYTES;

/// `V`, `Uv` and `Vf` are vectors, which only an immediate can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Ub,
    B,
    Uw,
    W,
    Ud,
    D,
    Uq,
    Q,
    Hf,
    F,
    Df,
    Uv,
    V,
    Vf,
}

impl Type {
    /// The size of one element.
    #[inline]
    pub fn bytes(self) -> usize {
        use Type::*;
        match self {
            Ub | B => 1,
            Uw | W | Hf | Uv | V => 2,
            Ud | D | F | Vf => 4,
            Uq | Q | Df => 8,
        }
    }

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Type::Hf | Type::F | Type::Df | Type::Vf)
    }

    #[inline]
    pub fn is_signed_integer(self) -> bool {
        matches!(self, Type::B | Type::W | Type::D | Type::Q | Type::V)
    }
}

/// The registers other than the general ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    Null,
    Address,
    Accumulator(u8),
    Flag(u8),
    ChannelEnable,
    State,
    Control,
    Notification,
}

/// A direct place has its first byte in the register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    General(u8, u8),
    Special(Special, u8),
    /// At a word of the address register, plus a displacement.
    Indirect(u8, i16),
    Immediate(u64),
}

/// Which element each lane has. The strides count elements, and a destination is one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// `None` where each row has an address of its own.
    pub vertical: Option<u8>,
    /// A power of two.
    pub width: u8,
    pub horizontal: u8,
    /// In align16, the element of each column.
    pub swizzle: Option<[u8; 4]>,
}

impl Region {
    pub const SCALAR: Region = Region::new(0, 1, 0);

    pub const fn new(vertical: u8, width: u8, horizontal: u8) -> Region {
        Region {
            vertical: Some(vertical),
            width,
            horizontal,
            swizzle: None,
        }
    }

    pub const fn row(horizontal: u8) -> Region {
        Region::new(0, 32, horizontal)
    }

    #[inline]
    pub fn element(self, lane: usize) -> usize {
        let row = lane >> self.width.trailing_zeros();
        let column = match self.swizzle {
            Some(swizzle) => swizzle[lane % 4].into(),
            None => lane & (usize::from(self.width) - 1),
        };
        row * usize::from(self.vertical.unwrap_or(0)) + column * usize::from(self.horizontal)
    }

    pub fn is_scalar(self) -> bool {
        self.vertical == Some(0) && self.horizontal == 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub place: Place,
    pub ty: Type,
    pub region: Region,
    pub negate: bool,
    pub absolute: bool,
}

impl Operand {
    pub const NULL: Operand =
        Operand::new(Place::Special(Special::Null, 0), Type::Ud, Region::row(1));

    pub const fn new(place: Place, ty: Type, region: Region) -> Operand {
        Operand {
            place,
            ty,
            region,
            negate: false,
            absolute: false,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.place, Place::Special(Special::Null, _))
    }

    pub fn is_immediate(&self) -> bool {
        matches!(self.place, Place::Immediate(_))
    }

    pub fn is_accumulator(&self) -> bool {
        matches!(self.place, Place::Special(Special::Accumulator(_), _))
    }

    pub fn has_modifier(&self) -> bool {
        self.negate || self.absolute
    }

    /// The bytes of the general registers that a lane has, if the place is direct.
    pub(crate) fn bytes(&self, lane: usize) -> Option<Range<usize>> {
        let Place::General(number, byte) = self.place else {
            return None;
        };
        let first = REGISTER_BYTES * usize::from(number) + usize::from(byte);
        let start = first + self.region.element(lane) * self.ty.bytes();
        Some(start..start + self.ty.bytes())
    }
}
