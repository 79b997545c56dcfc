//! Checks an allocation, with none of the analyses that made it.
//!
//! It follows the code forwards, noting which virtual registers lie intact in the general ones and
//! which have been overwritten, until the loops add nothing new. Reading an overwritten one is a
//! fault. Lanes that wait for another arm or have left a loop have states of their own, which a
//! write spoils unless it keeps to the enabled lanes of a register of the same layout.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::code::{Class, Code, GRF_BYTES, Inst, Opcode, Reg};

/// What some lanes know.
#[derive(Clone, Default, PartialEq, Eq)]
struct Lane {
    intact: BTreeSet<Reg>,
    spoilt: BTreeSet<Reg>,
}

/// `None` where no lane comes.
type State = Option<Lane>;

fn merge(into: &mut State, other: State) {
    if let Some(other) = other {
        let lane = into.get_or_insert_default();
        lane.intact.extend(other.intact);
        lane.spoilt.extend(other.spoilt);
    }
}

struct Frame {
    opener: usize,
    /// Of a branch: the lanes of the other arm. Of a loop: those that have left, and those that continue.
    waiting: [State; 2],
}

struct Checker<'a> {
    code: &'a Code,
    addresses: &'a [u16],
    /// The last place at which each register is mentioned, or the end of a loop around that.
    horizons: Vec<usize>,
    running: State,
    frames: Vec<Frame>,
    /// For each loop, what its earlier trips may leave.
    repeats: Vec<[State; 2]>,
    has_grown: bool,
}

/// Gives the first read of a register that something else has overwritten.
pub fn run(code: &Code, addresses: &[u16]) -> Result<(), String> {
    let mut checker = Checker {
        code,
        addresses,
        horizons: horizons(code),
        running: None,
        frames: Vec::new(),
        repeats: vec![[None, None]; code.insts.len()],
        has_grown: true,
    };
    while std::mem::take(&mut checker.has_grown) {
        let regs = (0..code.regs.len() as u32).map(Reg);
        let intact = regs
            .filter(|reg| code.regs[reg.index()].is_payload)
            .collect();
        checker.running = Some(Lane {
            intact,
            spoilt: BTreeSet::new(),
        });
        for (place, inst) in code.insts.iter().enumerate() {
            checker.step(place, inst)?;
        }
    }
    Ok(())
}

/// Past its horizon a register can be forgotten, which keeps the sets small.
fn horizons(code: &Code) -> Vec<usize> {
    let mut horizons = vec![0; code.regs.len()];
    let (mut depth, mut mentioned) = (0, Vec::new());
    for (place, inst) in code.insts.iter().enumerate() {
        inst.for_each_read(|reg| mentioned.push(reg));
        depth += i32::from(matches!(inst.op, Opcode::Do | Opcode::DoOnce))
            - i32::from(inst.op == Opcode::While);
        if depth == 0 {
            mentioned
                .drain(..)
                .for_each(|reg| horizons[reg.index()] = place);
        }
    }
    horizons
}

impl Checker<'_> {
    fn bytes(&self, reg: Reg) -> Range<u32> {
        let start = u32::from(self.addresses[reg.index()]);
        start
            ..start
                + if self.code.class(reg) == Class::Scalar {
                    4
                } else {
                    GRF_BYTES * self.code.size(reg)
                }
    }

    fn step(&mut self, place: usize, inst: &Inst) -> Result<(), String> {
        let mut fault = None;
        inst.for_each_read(|reg| {
            if self
                .running
                .as_ref()
                .is_some_and(|lane| lane.spoilt.contains(&reg))
            {
                fault = Some(format!(
                    "instruction {place} reads {reg:?}, which has been overwritten"
                ));
            }
        });
        inst.results().for_each(|reg| self.write(place, inst, reg));
        if inst.op.is_control() {
            self.jump(place, inst.op);
        }
        fault.map_or(Ok(()), Err)
    }

    fn write(&mut self, place: usize, inst: &Inst, reg: Reg) {
        let bytes = self.bytes(reg);
        let source = inst.copied().and_then(|source| source.whole_reg());
        let changes_nothing = source.is_some_and(|source| self.bytes(source) == bytes)
            || inst.copied().is_some_and(|source| source.is_undefined());
        let is_masked = !inst.lanes.is_unmasked() && self.code.class(reg) == Class::Varying;
        let (mut running, mut frames) = (self.running.take(), std::mem::take(&mut self.frames));
        let waiting = frames
            .iter_mut()
            .flat_map(|frame| frame.waiting.iter_mut().flatten());
        let lanes = running
            .iter_mut()
            .map(|lane| (lane, true))
            .chain(waiting.map(|lane| (lane, false)));
        for (Lane { intact, spoilt }, is_running) in lanes.filter(|_| !changes_nothing) {
            intact.retain(|&other| {
                let theirs = self.bytes(other);
                let is_spared = !is_running
                    && is_masked
                    && theirs == bytes
                    && self.code.class(other) == Class::Varying;
                let is_hit = other != reg
                    && !is_spared
                    && theirs.start < bytes.end
                    && bytes.start < theirs.end;
                if is_hit && self.horizons[other.index()] > place {
                    spoilt.insert(other);
                }
                !is_hit
            });
        }
        if let Some(lane) = &mut running {
            lane.intact.insert(reg);
            lane.spoilt.remove(&reg);
        }
        (self.running, self.frames) = (running, frames);
    }

    fn jump(&mut self, place: usize, op: Opcode) {
        let insts = &self.code.insts;
        let mut frames = self.frames.iter_mut().rev();
        match op {
            Opcode::If => self.frames.push(Frame {
                opener: place,
                waiting: [self.running.clone(), None],
            }),
            Opcode::Else => frames
                .take(1)
                .for_each(|frame| std::mem::swap(&mut frame.waiting[0], &mut self.running)),
            Opcode::Do | Opcode::DoOnce => {
                let [left, again] = self.repeats[place].clone();
                merge(&mut self.running, again);
                self.frames.push(Frame {
                    opener: place,
                    waiting: [left, None],
                });
            }
            Opcode::Break | Opcode::Continue => {
                if let Some(frame) = frames.find(|frame| insts[frame.opener].op != Opcode::If) {
                    merge(
                        &mut frame.waiting[usize::from(op == Opcode::Continue)],
                        self.running.take(),
                    );
                }
            }
            Opcode::EndIf | Opcode::While => self.close(op),
            // An arm that discards leaves its results unwritten.
            Opcode::Halt
                if matches!(
                    insts[place + 1].op,
                    Opcode::Else | Opcode::EndIf | Opcode::Break
                ) =>
            {
                self.running = None;
            }
            _ => {}
        }
    }

    fn close(&mut self, op: Opcode) {
        let Some(Frame {
            opener,
            waiting: [waiting, mut again],
        }) = self.frames.pop()
        else {
            return;
        };
        if op == Opcode::While {
            merge(&mut again, self.running.take());
            if self.code.insts[opener].op == Opcode::Do {
                let before = self.repeats[opener].clone();
                merge(&mut self.repeats[opener][0], waiting.clone());
                merge(&mut self.repeats[opener][1], again);
                self.has_grown |= self.repeats[opener] != before;
            }
        }
        merge(&mut self.running, waiting);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::{DataType, Operand};

    /// Two registers, the second of which has this class, share r1 in a program of `steps`:
    /// `a` and `b` write them, `A` and `B` read them, and the rest are brackets and jumps.
    fn shares_safely(steps: &str, class: Class) -> bool {
        let mut code = Code::new(8);
        let [a, b] =
            [Class::Varying, class].map(|class| Operand::of(code.new_reg(class), DataType::F));
        let inst = |step| match step {
            "a" => Inst::writing(Opcode::Mov, a, &[Operand::float(1.0)]),
            "b" => Inst::writing(Opcode::Mov, b, &[Operand::float(2.0)]),
            "A" => Inst::new(Opcode::Rndd, DataType::F, &[a]),
            "B" => Inst::new(Opcode::Rndd, DataType::F, &[b]),
            "if" => Inst::control(Opcode::If, None),
            "else" => Inst::control(Opcode::Else, None),
            "endif" => Inst::control(Opcode::EndIf, None),
            "do" => Inst::control(Opcode::Do, None),
            "break" => Inst::control(Opcode::Break, None),
            _ => Inst::control(Opcode::While, None),
        };
        code.insts = steps.split(' ').map(inst).collect();
        run(&code, &[0, 32, 32]).is_ok()
    }

    #[test]
    fn finds_values_that_overwrite_each_other() {
        assert!(shares_safely("a A b B", Class::Varying));
        assert!(!shares_safely("a b B A", Class::Varying));
        assert!(!shares_safely("a if b B endif A", Class::Varying));
        assert!(!shares_safely(
            "a do A b B if break endif while",
            Class::Varying
        ));
    }

    #[test]
    fn knows_which_writes_spare_the_lanes_that_wait() {
        for steps in ["a if b B else A endif", "do b B if a break endif while A"] {
            assert!(shares_safely(steps, Class::Varying), "{steps}");
            assert!(!shares_safely(steps, Class::Scalar), "{steps}");
        }
    }
}
