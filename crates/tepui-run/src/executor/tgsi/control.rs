//! Steps through the instructions. Lanes part at a branch and meet again at its end, so a barrier
//! has nothing to wait for.

use tepui_tgsi::code::{Instruction, Opcode};

use super::Machine;
use crate::Stop;

/// A branch or loop that is running.
struct Frame {
    /// For a loop, the place of its `BGNLOOP`.
    start: Option<usize>,
    /// The lanes that wait for its `ELSE` or its end.
    waiting: Vec<usize>,
}

impl Machine<'_, '_> {
    pub(super) fn run(&mut self, budget: u64) -> Result<(), Stop> {
        let instructions = &self.program.shader.code.instructions;
        let (mut frames, mut position) = (Vec::<Frame>::new(), 0);
        for _ in 0..budget {
            let Some(instruction) = instructions.get(position) else {
                return Err(Stop::Failed("the TGSI has no `END`".into()));
            };
            match (instruction.opcode, frames.last_mut()) {
                (Opcode::End, _) => return Ok(()),
                (Opcode::Uif, _) => {
                    let waiting = self.take_lanes(instruction, |test| test[0] == 0);
                    frames.push(Frame {
                        start: None,
                        waiting,
                    });
                }
                (Opcode::Else, Some(frame)) => std::mem::swap(&mut self.active, &mut frame.waiting),
                (Opcode::Bgnloop, _) => frames.push(Frame {
                    start: Some(position),
                    waiting: Vec::new(),
                }),
                (
                    Opcode::Endloop,
                    Some(Frame {
                        start: Some(start), ..
                    }),
                ) if !self.active.is_empty() => position = *start,
                (Opcode::Endif | Opcode::Endloop, _) => {
                    self.active
                        .extend(frames.pop().into_iter().flat_map(|frame| frame.waiting));
                    self.active.sort_unstable();
                }
                (Opcode::Brk, _) => {
                    if let Some(innermost) = frames.iter_mut().rfind(|frame| frame.start.is_some())
                    {
                        innermost.waiting.append(&mut self.active);
                    }
                }
                _ if self.active.is_empty() => {}
                _ => self.step(instruction)?,
            }
            position += 1;
        }
        Err(Stop::Failed("the shader seems to run for ever".into()))
    }

    /// Takes from the active lanes those in which the first source passes a test.
    fn take_lanes(&mut self, instruction: &Instruction, test: fn([u32; 4]) -> bool) -> Vec<usize> {
        let passes = |&lane: &usize| instruction.sources.iter().all(|s| test(self.read(s, lane)));
        let taken;
        (taken, self.active) = self.active.iter().copied().partition(passes);
        taken
    }

    fn step(&mut self, instruction: &Instruction) -> Result<(), Stop> {
        use Opcode::*;
        match instruction.opcode {
            Kill | KillIf => {
                let is_negative = |words: [u32; 4]| words.iter().any(|&w| f32::from_bits(w) < 0.0);
                for lane in self.take_lanes(instruction, is_negative) {
                    self.batch.lanes[lane].is_discarded = true;
                }
            }
            Barrier | Membar => {}
            Tex | Tex2 | Txp | Txb | Txb2 | Txl | Txl2 | Txd | Txf | Tg4 | Txq | Txqs | Lodq => {
                self.compute(instruction, |machine, lane| {
                    machine.texture(instruction, lane)
                });
            }
            Load | Store | Resq | AtomUadd | AtomXchg | AtomCas | AtomAnd | AtomOr | AtomXor
            | AtomUmin | AtomUmax | AtomImin | AtomImax => self.memory(instruction),
            Ddx | Ddy | DdxFine | DdyFine => self.derivative(instruction),
            VoteAny | VoteAll | VoteEq => self.vote(instruction),
            InterpOffset => self.interpolate(instruction),
            // A pixel has one sample, at its centre.
            Mov | Uarl | InterpCentroid | InterpSample => {
                self.compute(instruction, |machine, lane| {
                    machine.read(&instruction.sources[0], lane)
                });
            }
            _ => return self.arithmetic(instruction),
        }
        Ok(())
    }
}
