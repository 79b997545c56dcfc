//! One instruction, and the channels that it reads and writes.

use smallvec::SmallVec;
use tepui_ir::{ComponentMask, ImageFormat, Qualifier};

use super::{ALL_CHANNELS, Destination, File, IDENTITY, Opcode, Register, Shape, Source, Target};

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
