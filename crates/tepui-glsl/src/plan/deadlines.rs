//! The last time at which each instruction may still be evaluated.

use rustc_hash::FxHashMap;
use tepui_ir::{AddressSpace, Effects, Inst, Op, Value};
use tepui_opt::analysis::memory;

use super::{Code, Time};

const NEVER: Time = Time::MAX;

/// What a write can change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Memory {
    /// A variable of this function, or what an `out` parameter points to.
    Local(Value),
    Global(Value),
    /// Storage blocks, images and atomic counters, which may all be the same buffer.
    Resources,
}

/// The next time at which each kind of thing happens, for a walk from the end.
struct Upcoming {
    write: FxHashMap<Memory, Time>,
    /// A call or a barrier, which may change all but local variables.
    any_write: Time,
    /// Anything with an effect, a read included.
    effect: Time,
    /// A branch, or what may end the invocation.
    divergence: Time,
}

pub fn deadlines(code: &Code) -> Vec<Time> {
    let mut deadlines = vec![NEVER; code.body.value_count()];
    let mut next = Upcoming {
        write: FxHashMap::default(),
        any_write: NEVER,
        effect: NEVER,
        divergence: NEVER,
    };
    for &value in code.timeline.order().iter().rev() {
        let inst = code.body.inst(value);
        let effects = effects(code, inst);
        let mut deadline = NEVER;
        if effects.contains(Effects::READS) {
            deadline = next.write_to(touched(code, inst));
        }
        if effects.intersects(Effects::DERIVATIVE | Effects::SUBGROUP) {
            deadline = deadline.min(next.divergence);
        }
        if effects.are_observable() {
            deadline = next.effect.min(next.divergence);
        }
        deadlines[value.index()] = deadline;
        next.note(code, inst, effects, code.timeline.time(value));
    }
    deadlines
}

/// The effects that decide what an instruction may move past.
pub fn effects(code: &Code, inst: &Inst) -> Effects {
    let operands = code.body.operands(inst);
    match inst.op {
        Op::Load if memory::is_constant(code.module, code.body, operands[0]) => Effects::empty(),
        // Such loads keep their order among themselves.
        Op::Load | Op::Image(_) if memory::is_volatile(code.module, code.body, operands[0]) => {
            Effects::READS | Effects::WRITES
        }
        op => code.effects(op),
    }
}

/// What the first operand points to. `None` for a call or a barrier.
fn touched(code: &Code, inst: &Inst) -> Option<Memory> {
    match inst.op {
        Op::Call(_) | Op::CallSubroutine | Op::Intrinsic(_) => None,
        _ => Some(behind(code, *code.body.operands(inst).first()?)),
    }
}

fn behind(code: &Code, pointer: Value) -> Memory {
    let root = code.body.path(pointer).0;
    match code.module.type_of(code.body, root).space() {
        Some(AddressSpace::Function) => Memory::Local(root),
        Some(AddressSpace::StorageBlock | AddressSpace::Uniform) => Memory::Resources,
        _ => Memory::Global(root),
    }
}

impl Upcoming {
    fn write_to(&self, memory: Option<Memory>) -> Time {
        let direct = |memory| self.write.get(&memory).copied().unwrap_or(NEVER);
        match memory {
            Some(local @ Memory::Local(_)) => direct(local),
            Some(other) => direct(other).min(self.any_write),
            None => self.effect,
        }
    }

    fn note(&mut self, code: &Code, inst: &Inst, effects: Effects, now: Time) {
        if inst.op.control().is_some() || effects.contains(Effects::TERMINATES) {
            self.divergence = now;
        }
        if !effects.is_empty() {
            self.effect = now;
        }
        if !effects.intersects(Effects::WRITES | Effects::SYNCHRONISES) {
            return;
        }
        if let Some(memory) = touched(code, inst) {
            self.write.insert(memory, now);
            return;
        }
        self.any_write = now;
        for &argument in code.body.operands(inst) {
            if code.module.type_of(code.body, argument).is_pointer() {
                self.write.insert(behind(code, argument), now);
            }
        }
    }
}
