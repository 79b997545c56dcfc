//! What an instruction reads and writes.

use std::hash::{Hash, Hasher};

/// The bytes in one of the 128 general registers.
pub const GRF_BYTES: u32 = 32;

/// A virtual register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(pub u32);

impl Reg {
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DataType {
    F,
    D,
    Ud,
    W,
    Uw,
    Ub,
    Hf,
    /// An immediate of eight 4-bit integers.
    V,
    /// An immediate of four 8-bit floats.
    Vf,
}

impl DataType {
    /// Of one element, once an immediate vector is spread out.
    pub const fn bytes(self) -> u32 {
        match self {
            DataType::F | DataType::D | DataType::Ud | DataType::Vf => 4,
            DataType::W | DataType::Uw | DataType::Hf | DataType::V => 2,
            DataType::Ub => 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Storage {
    Null,
    /// Any value will do. Moving it costs nothing.
    Undefined,
    Reg(Reg),
    Immediate(u32),
    /// A general register, once allocation has chosen it.
    Grf(u8),
    /// One of the four flags of 16 lanes, from `f0.0` to `f1.1`.
    Flag(u8),
    Accumulator,
    Address,
    State,
    Notification,
}

/// Which element each lane reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Region {
    /// An element for each lane, this many apart.
    Lanes(u8),
    /// The same element for all.
    Scalar,
    /// Each run of `width` lanes has one element. They lie `stride` apart.
    Runs { stride: u8, width: u8 },
    /// An align16 swizzle within each quad: two bits a lane, the first lowest.
    Quad(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Operand {
    pub storage: Storage,
    pub ty: DataType,
    /// In bytes.
    pub offset: u8,
    pub region: Region,
    pub absolute: bool,
    /// In a logic instruction it inverts the bits.
    pub negate: bool,
}

/// Value numbering hashes every operand, so the small fields go in as one word.
impl Hash for Operand {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let [kind, first, second] = match self.region {
            Region::Lanes(stride) => [0, stride, 0],
            Region::Scalar => [1, 0, 0],
            Region::Runs { stride, width } => [2, stride, width],
            Region::Quad(swizzle) => [3, swizzle, 0],
        };
        let (ty, absolute, negate) = (self.ty as u8, self.absolute.into(), self.negate.into());
        self.storage.hash(state);
        state.write_u64(u64::from_le_bytes([
            ty,
            self.offset,
            kind,
            first,
            second,
            absolute,
            negate,
            0,
        ]));
    }
}

impl Operand {
    pub const NULL: Operand = Operand::new(Storage::Null, DataType::Ud);
    pub const UNDEFINED: Operand = Operand::new(Storage::Undefined, DataType::Ud);

    pub const fn new(storage: Storage, ty: DataType) -> Operand {
        Operand {
            storage,
            ty,
            offset: 0,
            region: Region::Lanes(1),
            absolute: false,
            negate: false,
        }
    }

    pub const fn of(reg: Reg, ty: DataType) -> Operand {
        Operand::new(Storage::Reg(reg), ty)
    }

    pub const fn immediate(bits: u32, ty: DataType) -> Operand {
        Operand::new(Storage::Immediate(bits), ty)
    }

    pub const fn float(value: f32) -> Operand {
        Operand::immediate(value.to_bits(), DataType::F)
    }

    pub const fn int(value: i32) -> Operand {
        Operand::immediate(value as u32, DataType::D)
    }

    pub const fn uint(value: u32) -> Operand {
        Operand::immediate(value, DataType::Ud)
    }

    pub const fn flag(flag: u8) -> Operand {
        Operand::new(Storage::Flag(flag), DataType::Uw).with_region(Region::Scalar)
    }

    pub const fn reg(self) -> Option<Reg> {
        match self.storage {
            Storage::Reg(reg) => Some(reg),
            _ => None,
        }
    }

    /// The register, if this reads all of it and nothing else, a word for each lane.
    pub fn whole_reg(self) -> Option<Reg> {
        let is_whole = self.offset == 0 && self.region == Region::Lanes(1) && self.ty.bytes() == 4;
        self.reg().filter(|_| is_whole)
    }

    /// The same, without a modifier.
    pub fn plain_reg(self) -> Option<Reg> {
        self.whole_reg().filter(|_| !self.has_modifier())
    }

    pub const fn bits(self) -> Option<u32> {
        match self.storage {
            Storage::Immediate(bits) => Some(bits),
            _ => None,
        }
    }

    pub const fn is_immediate(self) -> bool {
        self.bits().is_some()
    }

    pub const fn is_null(self) -> bool {
        matches!(self.storage, Storage::Null)
    }

    pub const fn is_undefined(self) -> bool {
        matches!(self.storage, Storage::Undefined)
    }

    /// The value of an immediate of 32 bits.
    pub fn number(self) -> Option<f64> {
        let bits = self.bits()?;
        match self.ty {
            DataType::F => Some(f32::from_bits(bits).into()),
            DataType::D => Some((bits as i32).into()),
            DataType::Ud => Some(bits.into()),
            _ => None,
        }
    }

    pub const fn has_modifier(self) -> bool {
        self.negate || self.absolute
    }

    /// The same bits as another type. A modifier then means something else.
    pub const fn with_type(self, ty: DataType) -> Operand {
        Operand { ty, ..self }
    }

    pub const fn with_region(self, region: Region) -> Operand {
        Operand { region, ..self }
    }

    /// One element of a register, for all lanes.
    pub const fn element(self, ty: DataType, index: u8) -> Operand {
        Operand {
            ty,
            offset: index * ty.bytes() as u8,
            region: Region::Scalar,
            ..self
        }
    }

    /// The low or high 16 bits of each lane's word.
    pub const fn half_word(self, ty: DataType, half: u8) -> Operand {
        Operand {
            ty,
            offset: self.offset + 2 * half,
            region: match self.region {
                Region::Lanes(_) => Region::Lanes(2),
                other => other,
            },
            ..self
        }
    }

    pub fn negated(self) -> Operand {
        match (self.storage, self.ty) {
            (Storage::Undefined, _) => self,
            (Storage::Immediate(bits), DataType::F) => Operand::float(-f32::from_bits(bits)),
            (Storage::Immediate(bits), ty) => Operand::immediate(bits.wrapping_neg(), ty),
            _ => Operand {
                negate: !self.negate,
                ..self
            },
        }
    }

    pub fn negated_if(self, negates: bool) -> Operand {
        if negates { self.negated() } else { self }
    }

    pub fn magnitude(self) -> Operand {
        match (self.storage, self.ty) {
            (Storage::Undefined, _) => self,
            (Storage::Immediate(bits), DataType::F) => Operand::float(f32::from_bits(bits).abs()),
            (Storage::Immediate(bits), _) => Operand::int((bits as i32).wrapping_abs()),
            _ => Operand {
                negate: false,
                absolute: true,
                ..self
            },
        }
    }

    /// This without its sign, and whether it had one.
    pub fn split_sign(self) -> (Operand, bool) {
        let is_negative = match (self.storage, self.ty) {
            (Storage::Immediate(bits), DataType::F) => bits >> 31 != 0,
            _ => self.negate,
        };
        (self.negated_if(is_negative), is_negative)
    }

    /// As a destination: how many elements apart the lanes write.
    pub const fn stride(self) -> u8 {
        match self.region {
            Region::Lanes(stride) => stride,
            _ => 1,
        }
    }

    /// How many bytes lie between what lane 0 and lane 8 read.
    pub const fn half_distance(self) -> u32 {
        self.ty.bytes()
            * match self.region {
                Region::Lanes(stride) => 8 * stride as u32,
                Region::Scalar => 0,
                Region::Runs { stride, width } => (8 / width * stride) as u32,
                Region::Quad(_) => 8,
            }
    }

    /// The operand that starts this many bytes further on in the general registers.
    pub const fn advanced(self, bytes: u32) -> Operand {
        let Storage::Grf(grf) = self.storage else {
            return self;
        };
        let offset = self.offset as u32 + bytes;
        Operand {
            storage: Storage::Grf(grf + (offset / GRF_BYTES) as u8),
            offset: (offset % GRF_BYTES) as u8,
            ..self
        }
    }
}
