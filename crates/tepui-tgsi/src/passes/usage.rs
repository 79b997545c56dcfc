//! Who reads and writes each channel of each temporary, and the removal of what nothing reads.

use smallvec::SmallVec;
use tepui_ir::ComponentMask;

use crate::code::{Code, Instruction, Opcode, Operands, Shape, Source};

pub struct Usage {
    /// How many operands read each channel.
    reads: Vec<[u32; 4]>,
    /// The instructions that write each channel, but for `Undefine`.
    writers: Vec<[SmallVec<[u32; 2]>; 4]>,
}

impl Usage {
    pub fn new(code: &Code) -> Usage {
        let mut writers = vec![<[SmallVec<_>; 4]>::default(); code.temporaries as usize];
        for (instruction, position) in code.instructions.iter().zip(0..) {
            let written = instruction
                .written()
                .filter(|_| instruction.opcode != Opcode::Undefine);
            if let Some((temporary, mask)) = written {
                mask.iter()
                    .for_each(|channel| writers[temporary][channel].push(position));
            }
        }
        Usage {
            reads: read_counts(code.temporaries, code.instructions.iter()),
            writers,
        }
    }

    pub fn reads(&self, temporary: usize, channel: usize) -> u32 {
        self.reads[temporary][channel]
    }

    /// Counts the reads of an instruction that has just been made.
    pub fn add(&mut self, instruction: &Instruction) {
        instruction.for_each_read(|temporary, mask| {
            mask.iter()
                .for_each(|channel| self.reads[temporary][channel] += 1);
        });
    }

    /// Forgets the reads of an instruction that is about to go.
    pub fn remove(&mut self, instruction: &Instruction) {
        instruction.for_each_read(|temporary, mask| {
            mask.iter()
                .for_each(|channel| self.reads[temporary][channel] -= 1);
        });
    }

    pub fn writers(&self, temporary: usize, channel: usize) -> &[u32] {
        &self.writers[temporary][channel]
    }

    /// The one instruction that writes all that these places of a source read.
    pub fn definition(&self, source: &Source, places: ComponentMask) -> Option<usize> {
        let (temporary, channels) = (source.register.temporary()?, source.channels(places));
        let &[first] = self.writers(temporary, channels.iter().next()?) else {
            return None;
        };
        let is_only = channels
            .iter()
            .all(|channel| self.writers(temporary, channel) == [first]);
        is_only.then_some(first as usize)
    }

    /// Whether this operand is all that reads what an instruction writes.
    pub fn is_only_reader(
        &self,
        source: &Source,
        places: ComponentMask,
        writer: &Instruction,
    ) -> bool {
        writer.written().is_some_and(|(temporary, mask)| {
            let own = |channel| u32::from(source.channels(places).contains(channel));
            mask.iter()
                .all(|channel| self.reads(temporary, channel) == own(channel))
        })
    }
}

/// How many operands of these instructions read each channel.
pub fn read_counts<'a>(
    temporaries: u32,
    readers: impl Iterator<Item = &'a Instruction>,
) -> Vec<[u32; 4]> {
    let mut counts = vec![[0; 4]; temporaries as usize];
    for instruction in readers {
        instruction.for_each_read(|temporary, mask| {
            mask.iter()
                .for_each(|channel| counts[temporary][channel] += 1);
        });
    }
    counts
}

/// For each temporary, whether its channels must keep their places.
pub fn pinned(code: &Code) -> Vec<bool> {
    let mut is_pinned = vec![false; code.temporaries as usize];
    for instruction in &code.instructions {
        let is_movable = matches!(
            instruction.opcode.shape(),
            Shape::Lanewise | Shape::Replicated
        );
        if let Some((temporary, _)) = instruction.written().filter(|_| !is_movable) {
            is_pinned[temporary] = true;
        }
        if instruction.opcode.operands() == Operands::Doubles {
            let read = instruction
                .sources
                .iter()
                .filter_map(|source| source.register.temporary());
            read.for_each(|temporary| is_pinned[temporary] = true);
        }
    }
    is_pinned
}

/// For each temporary, the channels that are read or written.
pub fn used_channels(code: &Code) -> Vec<ComponentMask> {
    let mut used = vec![ComponentMask::EMPTY; code.temporaries as usize];
    for instruction in &code.instructions {
        let mut note = |temporary: usize, mask| used[temporary] = used[temporary] | mask;
        instruction.for_each_read(&mut note);
        instruction
            .written()
            .into_iter()
            .for_each(|(temporary, mask)| note(temporary, mask));
    }
    used
}

/// Narrows each write mask to the channels that something reads.
pub fn remove_dead_channels(code: &mut Code) {
    let mut usage = Usage {
        reads: read_counts(code.temporaries, code.instructions.iter()),
        writers: Vec::new(),
    };
    for instruction in code.instructions.iter_mut().rev() {
        let Some((temporary, mask)) = instruction.written() else {
            continue;
        };
        let live: ComponentMask = mask
            .iter()
            .filter(|&c| usage.reads(temporary, c) > 0)
            .collect();
        let may_narrow = match instruction.opcode.shape() {
            Shape::Rigid => live.is_empty(),
            Shape::Effect => false,
            _ => live != mask,
        };
        if may_narrow {
            usage.remove(instruction);
            set_mask(instruction, live);
            if !live.is_empty() {
                usage.add(instruction);
            }
        }
    }
    remove_idle(code);
}

pub fn set_mask(instruction: &mut Instruction, mask: ComponentMask) {
    if let Some(destination) = &mut instruction.destination {
        destination.mask = mask;
    }
}

/// Takes from each copy the channels that it copies to themselves.
pub fn remove_self_copies(code: &mut Code) {
    for instruction in code.instructions.iter_mut().filter(|i| i.is_copy()) {
        let source = instruction.sources[0];
        if let Some(own) = instruction
            .destination
            .filter(|to| to.register == source.register)
        {
            let moved = own
                .mask
                .iter()
                .filter(|&c| usize::from(source.swizzle[c]) != c);
            set_mask(instruction, moved.collect());
        }
    }
    remove_idle(code);
}

/// Removes the instructions whose write masks are empty.
pub fn remove_idle(code: &mut Code) {
    code.instructions
        .retain(|i| i.destination.is_none_or(|to| !to.mask.is_empty()));
}
