//! The instructions that look beyond their own lane: derivatives, votes and interpolation.

use tepui_tgsi::code::{Instruction, Opcode};

use super::Machine;
use crate::executor::lockstep::{AXES, neighbours};

impl Machine<'_, '_> {
    pub(super) fn derivative(&mut self, instruction: &Instruction) {
        let axis = AXES[usize::from(matches!(instruction.opcode, Opcode::Ddy | Opcode::DdyFine))];
        // `DDX` and `DDY` may be as fine as the others, and here they are.
        self.compute(instruction, |machine, lane| {
            let Some(pair) = neighbours(&machine.active, lane, axis) else {
                return [super::POISON; 4];
            };
            let [low, high] = pair.map(|at| {
                machine
                    .read(&instruction.sources[0], at)
                    .map(f32::from_bits)
            });
            std::array::from_fn(|channel| (high[channel] - low[channel]).to_bits())
        });
    }

    /// The whole batch is one subgroup.
    pub(super) fn vote(&mut self, instruction: &Instruction) {
        let says_yes = |lane: &&usize| self.read(&instruction.sources[0], **lane)[0] != 0;
        let (yes, all) = (
            self.active.iter().filter(says_yes).count(),
            self.active.len(),
        );
        let holds = match instruction.opcode {
            Opcode::VoteAny => yes > 0,
            Opcode::VoteAll => yes == all,
            _ => yes == 0 || yes == all,
        };
        self.compute(instruction, |_, _| [u32::from(holds).wrapping_neg(); 4]);
    }

    pub(super) fn interpolate(&mut self, instruction: &Instruction) {
        let (input, offset) = (&instruction.sources[0], &instruction.sources[1]);
        self.compute(instruction, |machine, lane| {
            let [x, y, ..] = machine.read(offset, lane).map(f32::from_bits);
            let at_centre = machine.read(input, lane);
            std::array::from_fn(|place| {
                let word = machine
                    .program
                    .ports
                    .float_input(input.register.index.offset, input.swizzle[place]);
                match (machine.batch.interpolate, word) {
                    (Some(interpolate), Some(word)) => interpolate(lane, word, [x, y]) as u32,
                    _ => at_centre[place],
                }
            })
        });
    }
}
