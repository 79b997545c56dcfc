//! Structured jumps, as the hardware takes them: each lane has a position of its own.
//!
//! A lane that leaves waits at an instruction, and is active again when the thread gets there. The
//! thread itself jumps only when no lane is left, so a wrong JIP leaves lanes behind, which shows at
//! the latest when the thread ends.

use super::{Outcome, Thread, lanes_of};
use crate::Kernel;
use crate::isa::{Instruction, Jump, Opcode};

impl Thread {
    pub(super) fn waiting_at(&self, position: usize) -> u32 {
        let waiting = lanes_of(self.dispatched & !self.active);
        waiting.fold(0, |mask, lane| {
            mask | u32::from(self.rejoins[lane] == position) << lane
        })
    }

    fn leave(&mut self, mask: u32, rejoin: usize) {
        self.active &= !mask;
        lanes_of(mask).for_each(|lane| self.rejoins[lane] = rejoin);
    }

    pub(super) fn jump(
        &mut self,
        kernel: &Kernel,
        instruction: &Instruction,
        jump: Jump,
    ) -> Outcome {
        let position = |target| kernel.position(target);
        let jip = position(jump.jip)?;
        let uip = jump.uip.map_or(Ok(jip), position)?;
        let predicate = self.predicate(instruction);
        if instruction.opcode == Opcode::Jmpi {
            if predicate.poison & 1 != 0 {
                return Err("the jump depends on an undefined value".into());
            }
            if predicate.bits & 1 != 0 {
                self.next = jip;
            }
            return Ok(());
        }
        if instruction.first_lane != 0 || self.active >> instruction.lanes != 0 {
            return Err("a jump must have all of the thread's lanes".into());
        }
        if let Some(lane) = lanes_of(predicate.poison & self.active & !self.helpers).next() {
            return Err(format!(
                "in lane {lane} the jump depends on an undefined value"
            ));
        }
        let (taken, others) = (self.active & predicate.bits, self.active & !predicate.bits);
        match instruction.opcode {
            Opcode::While => {
                if taken != 0 {
                    self.leave(others, self.next);
                    self.next = jip;
                }
                return Ok(());
            }
            Opcode::If => self.leave(others, jip),
            Opcode::Else | Opcode::Cont | Opcode::Halt => self.leave(taken, uip),
            // Its UIP is the `while`, which these lanes are past.
            Opcode::Break => self.leave(taken, uip + 1),
            _ => {}
        }
        if self.active == 0 && self.waiting_at(self.next) == 0 {
            self.next = jip;
        }
        Ok(())
    }
}
