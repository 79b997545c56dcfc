//! What an instruction reads and writes.

use tepui_ir::ComponentMask;

use super::File;

/// One channel of a register that is named by a single number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub file: File,
    pub index: u32,
    pub channel: u8,
}

/// What stands in a pair of brackets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Index {
    pub address: Option<Address>,
    pub offset: i32,
}

impl From<u32> for Index {
    fn from(offset: u32) -> Index {
        Index {
            address: None,
            offset: offset as i32,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    pub file: File,
    /// The vertex, uniform block or counter binding.
    pub outer: Option<Index>,
    pub index: Index,
    /// For a temporary, its array from 1, or else 0.
    pub array: u32,
}

impl Register {
    pub fn new(file: File, index: impl Into<Index>) -> Register {
        Register {
            file,
            outer: None,
            index: index.into(),
            array: 0,
        }
    }

    /// Its number, if it is a temporary outside any array.
    #[inline]
    pub fn temporary(&self) -> Option<usize> {
        (self.file == File::Temporary && self.array == 0).then_some(self.index.offset as usize)
    }

    #[inline]
    pub fn addresses(&self) -> impl Iterator<Item = Address> + use<> {
        let outer = self.outer.and_then(|outer| outer.address);
        self.index.address.into_iter().chain(outer)
    }

    pub fn addresses_mut(&mut self) -> impl Iterator<Item = &mut Address> {
        let outer = self.outer.as_mut().and_then(|outer| outer.address.as_mut());
        self.index.address.iter_mut().chain(outer)
    }

    pub fn masked(self, mask: ComponentMask) -> Destination {
        Destination {
            register: self,
            mask,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub register: Register,
    pub swizzle: [u8; 4],
    pub negate: bool,
    pub absolute: bool,
}

pub const IDENTITY: [u8; 4] = [0, 1, 2, 3];
pub const ALL_CHANNELS: ComponentMask = ComponentMask::all(4);

impl From<Register> for Source {
    fn from(register: Register) -> Source {
        Source {
            register,
            swizzle: IDENTITY,
            negate: false,
            absolute: false,
        }
    }
}

impl Source {
    pub fn has_modifier(&self) -> bool {
        self.negate || self.absolute
    }

    /// Whether the two differ at most in their swizzles.
    pub fn is_like(&self, other: &Source) -> bool {
        (self.register, self.negate, self.absolute)
            == (other.register, other.negate, other.absolute)
    }

    /// Gives in place `i` what it gave in place `places[i]`.
    pub fn swizzled(self, places: [u8; 4]) -> Source {
        Source {
            swizzle: places.map(|place| self.swizzle[usize::from(place)]),
            ..self
        }
    }

    /// The channels that these places of the swizzle name.
    #[inline]
    pub fn channels(&self, places: ComponentMask) -> ComponentMask {
        places
            .iter()
            .map(|place| usize::from(self.swizzle[place]))
            .collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Destination {
    pub register: Register,
    pub mask: ComponentMask,
}
