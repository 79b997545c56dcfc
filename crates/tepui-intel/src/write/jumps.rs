//! Finds where each jump goes.
//!
//! The JIP is where the thread goes on if no lane is left running: the next place at which lanes
//! may come back. The UIP is where the lanes that take the jump do.

use crate::Device;
use crate::code::{Inst, Opcode};

/// The numbers of two instructions, counting only those that are encoded.
#[derive(Clone, Copy, Default)]
pub struct Targets {
    pub jip: usize,
    pub uip: usize,
}

/// A region that is open.
#[derive(Default)]
struct Open {
    /// The number of its `if`, or of a loop's first instruction.
    start: usize,
    is_loop: bool,
    else_at: Option<usize>,
    /// The jumps whose JIP is the next end of this region, or `halt` in it.
    unjoined: Vec<usize>,
    /// The `break`s and `cont`s of a loop, or the `halt`s of the kernel.
    exits: Vec<usize>,
}

pub fn is_encoded(inst: &Inst) -> bool {
    !matches!(inst.op, Opcode::Do | Opcode::DoOnce)
}

/// For each encoded instruction. Those of one that is no jump mean nothing.
pub fn targets(insts: &[Inst], device: &Device) -> Vec<Targets> {
    let mut targets: Vec<Targets> = Vec::with_capacity(insts.len());
    let (mut innermost, mut outer) = (Open::default(), Vec::new());
    for inst in insts {
        let here = targets.len();
        if is_encoded(inst) {
            targets.push(Targets {
                jip: here + 1,
                uip: here + 1,
            });
        }
        if matches!(
            inst.op,
            Opcode::Else | Opcode::EndIf | Opcode::While | Opcode::Halt | Opcode::Resume
        ) {
            innermost
                .unjoined
                .drain(..)
                .for_each(|jump| targets[jump].jip = here);
        }
        match inst.op {
            Opcode::If | Opcode::Do | Opcode::DoOnce => {
                let is_loop = inst.op != Opcode::If;
                outer.push(std::mem::replace(
                    &mut innermost,
                    Open {
                        start: here,
                        is_loop,
                        ..Open::default()
                    },
                ));
            }
            Opcode::Else => innermost.else_at = Some(here),
            Opcode::EndIf => {
                let branch = std::mem::replace(&mut innermost, outer.pop().unwrap_or_default());
                let jip = branch.else_at.map_or(here, |at| at + 1);
                targets[branch.start] = Targets { jip, uip: here };
                if let Some(at) = branch.else_at {
                    let jip = here - usize::from(device.errata.else_joins_early);
                    targets[at] = Targets { jip, uip: here };
                }
                innermost.unjoined.push(here);
            }
            Opcode::While => {
                let repeated = std::mem::replace(&mut innermost, outer.pop().unwrap_or_default());
                targets[here].jip = repeated.start;
                repeated
                    .exits
                    .into_iter()
                    .for_each(|exit| targets[exit].uip = here);
            }
            Opcode::Break | Opcode::Continue | Opcode::Halt => {
                innermost.unjoined.push(here);
                let mut around = outer.iter_mut().chain([&mut innermost]);
                let left = match inst.op {
                    Opcode::Halt => around.next(),
                    _ => around.rfind(|region| region.is_loop),
                };
                left.into_iter().for_each(|region| region.exits.push(here));
            }
            Opcode::Resume => innermost
                .exits
                .drain(..)
                .for_each(|halt| targets[halt].uip = here + 1),
            _ => {}
        }
    }
    targets
}
