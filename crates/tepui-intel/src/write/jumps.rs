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
    let mut finder = Finder {
        targets: Vec::with_capacity(insts.len()),
        innermost: Open::default(),
        outer: Vec::new(),
        else_joins_early: device.errata.else_joins_early,
    };
    for inst in insts {
        let here = finder.targets.len();
        if is_encoded(inst) {
            finder.targets.push(Targets {
                jip: here + 1,
                uip: here + 1,
            });
        }
        if inst.op.is_control() {
            finder.follow(inst.op, here);
        }
    }
    finder.targets
}

struct Finder {
    targets: Vec<Targets>,
    innermost: Open,
    /// From the whole kernel inwards.
    outer: Vec<Open>,
    else_joins_early: bool,
}

impl Finder {
    fn follow(&mut self, op: Opcode, here: usize) {
        use Opcode::*;
        if matches!(op, Else | EndIf | While | Halt | Resume) {
            for jump in self.innermost.unjoined.drain(..) {
                self.targets[jump].jip = here;
            }
        }
        match op {
            If | Do | DoOnce => {
                let new = Open {
                    start: here,
                    is_loop: op != If,
                    ..Open::default()
                };
                self.outer.push(std::mem::replace(&mut self.innermost, new));
            }
            Else => self.innermost.else_at = Some(here),
            EndIf => self.end_branch(here),
            While => self.end_loop(here),
            Break | Continue | Halt => self.exit(op, here),
            Resume => {
                for halt in self.innermost.exits.drain(..) {
                    self.targets[halt].uip = here + 1;
                }
            }
            _ => {}
        }
    }

    fn close(&mut self) -> Open {
        std::mem::replace(&mut self.innermost, self.outer.pop().unwrap_or_default())
    }

    fn end_branch(&mut self, here: usize) {
        let branch = self.close();
        let jip = branch.else_at.map_or(here, |at| at + 1);
        self.targets[branch.start] = Targets { jip, uip: here };
        if let Some(at) = branch.else_at {
            let jip = here - usize::from(self.else_joins_early);
            self.targets[at] = Targets { jip, uip: here };
        }
        self.innermost.unjoined.push(here);
    }

    fn end_loop(&mut self, here: usize) {
        let repeated = self.close();
        self.targets[here].jip = repeated.start;
        for exit in repeated.exits {
            self.targets[exit].uip = here;
        }
    }

    fn exit(&mut self, op: Opcode, here: usize) {
        self.innermost.unjoined.push(here);
        let mut around = self.outer.iter_mut().chain([&mut self.innermost]);
        let left = match op {
            Opcode::Halt => around.next(),
            _ => around.rfind(|region| region.is_loop),
        };
        if let Some(region) = left {
            region.exits.push(here);
        }
    }
}
