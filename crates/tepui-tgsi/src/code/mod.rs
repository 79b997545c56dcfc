//! TGSI as data: what selection makes, the passes change, and the text stands for.
//!
//! Until the last passes it is freer than the text. Each temporary array is numbered from 0, an
//! indirect index may lie in any plain register, and each use of an immediate has a line to itself.

mod declaration;
mod opcode;

use smallvec::SmallVec;
use tepui_ir::{ComponentMask, ImageFormat, Qualifier, Stage};

pub use declaration::{Declaration, File, Outer, Semantic, Target, format_name};
pub use opcode::{Opcode, Operands, Shape};

/// The most registers of one file: an index in a TGSI token has 16 bits and a sign.
pub const MAX_REGISTERS: u32 = 1 << 15;

/// The double whose low and high words these are.
pub fn double([low, high]: [u32; 2]) -> f64 {
    f64::from_bits(u64::from(high) << 32 | u64::from(low))
}

/// One stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Shader {
    pub stage: Stage,
    pub properties: Vec<(String, String)>,
    /// Of all but the temporaries, which `code` counts.
    pub declarations: Vec<Declaration>,
    pub code: Code,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    pub immediates: Vec<[u32; 4]>,
    /// How many temporaries there are outside arrays.
    pub temporaries: u32,
    /// The length of each array. In the text they follow the other temporaries.
    pub arrays: Vec<u32>,
}

impl Code {
    pub fn new_temporary(&mut self) -> Register {
        self.temporaries += 1;
        Register::new(File::Temporary, self.temporaries - 1)
    }

    /// The first register of a new array.
    pub fn new_array(&mut self, length: u32) -> Register {
        self.arrays.push(length);
        Register {
            array: self.arrays.len() as u32,
            ..Register::new(File::Temporary, 0)
        }
    }

    /// A source whose swizzle gives these words.
    pub fn immediate(&mut self, words: [u32; 4]) -> Source {
        self.immediates.push(words);
        Register::new(File::Immediate, self.immediates.len() as u32 - 1).into()
    }

    /// What an immediate source gives, after its swizzle.
    pub fn words(&self, source: &Source) -> Option<[u32; 4]> {
        let is_immediate = source.register.file == File::Immediate;
        let line = is_immediate.then(|| self.immediates[source.register.index.offset as usize])?;
        Some(source.swizzle.map(|channel| line[usize::from(channel)]))
    }

    /// How many temporaries the text declares.
    pub fn declared_temporaries(&self) -> u64 {
        let lengths = self.arrays.iter().map(|&length| u64::from(length));
        u64::from(self.temporaries) + lengths.sum::<u64>()
    }
}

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub opcode: Opcode,
    pub saturate: bool,
    pub precise: bool,
    pub destination: Option<Destination>,
    /// A lookup may have one more than its opcode: the offset. Unless the opcode is lanewise,
    /// each place of a swizzle names a channel that is really read.
    pub sources: SmallVec<[Source; 3]>,
    pub target: Option<Target>,
    pub format: Option<ImageFormat>,
    /// `COHERENT`, `RESTRICT` and `VOLATILE`.
    pub memory: Qualifier,
}

impl Instruction {
    pub fn new(
        opcode: Opcode,
        destination: Option<Destination>,
        sources: &[Source],
    ) -> Instruction {
        Instruction {
            opcode,
            saturate: false,
            precise: false,
            destination,
            sources: sources.into(),
            target: None,
            format: None,
            memory: Qualifier::empty(),
        }
    }

    /// Whether it only copies bits.
    pub fn is_copy(&self) -> bool {
        self.opcode == Opcode::Mov && !self.saturate && !self.sources[0].has_modifier()
    }

    /// The places of each swizzle that count.
    #[inline]
    pub fn places(&self) -> ComponentMask {
        match (self.opcode.shape(), self.destination) {
            (Shape::Lanewise, Some(destination)) => destination.mask,
            _ => ALL_CHANNELS,
        }
    }

    pub fn registers(&self) -> impl Iterator<Item = &Register> {
        let sources = self.sources.iter().map(|source| &source.register);
        sources.chain(self.destination.iter().map(|target| &target.register))
    }

    pub fn registers_mut(&mut self) -> impl Iterator<Item = &mut Register> {
        let sources = self.sources.iter_mut().map(|source| &mut source.register);
        sources.chain(
            self.destination
                .iter_mut()
                .map(|target| &mut target.register),
        )
    }

    /// The temporary outside any array that it writes, and the channels.
    #[inline]
    pub fn written(&self) -> Option<(usize, ComponentMask)> {
        let destination = self.destination.as_ref()?;
        Some((destination.register.temporary()?, destination.mask))
    }

    /// Visits each temporary outside any array that an operand or an index reads.
    #[inline]
    pub fn for_each_read(&self, mut visit: impl FnMut(usize, ComponentMask)) {
        let places = self.places();
        for source in &self.sources {
            if let Some(temporary) = source.register.temporary() {
                visit(temporary, source.channels(places));
            }
        }
        for address in self.registers().flat_map(Register::addresses) {
            if address.file == File::Temporary {
                visit(
                    address.index as usize,
                    ComponentMask::only(address.channel.into()),
                );
            }
        }
    }

    /// Makes it write to channel `map[c]` what it wrote to channel `c`.
    pub fn move_result(&mut self, map: [u8; 4]) {
        let Some(destination) = &mut self.destination else {
            return;
        };
        let old = destination.mask;
        destination.mask = old
            .iter()
            .map(|channel| usize::from(map[channel]))
            .collect();
        if self.opcode.shape() == Shape::Lanewise {
            let mut places = IDENTITY;
            for channel in old.iter() {
                places[usize::from(map[channel])] = channel as u8;
            }
            for source in &mut self.sources {
                *source = source.swizzled(places);
            }
        }
    }
}
