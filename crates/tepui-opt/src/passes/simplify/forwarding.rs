//! `forward-loads`: a load of writable memory takes the value that is known to be there.
//!
//! A store or a load tells what a pointer holds, until a store that may alias it, an atomic, a
//! barrier or a call. What a region learns ends with it, and what it forgets stays forgotten. A
//! loop starts by forgetting all that it may write. `volatile` and `coherent` memory is left alone.

use tepui_ir::{AddressSpace, Effects, ImageOp, Inst, Intrinsic, Op, Region, Value};

use super::Simplifier;
use crate::Pass;
use crate::analysis::memory::{self, Overlap};
use crate::rebuild::{Folder, Replay, Source};

/// How many pointers are remembered, which keeps the time linear.
const MAX_FACTS: usize = 64;

struct Fact {
    pointer: Value,
    value: Value,
    /// That of the region which learnt it.
    depth: usize,
}

/// What memory is known to hold.
#[derive(Default)]
pub struct Contents {
    facts: Vec<Fact>,
}

impl Contents {
    /// The region at this depth has ended.
    pub fn leave(&mut self, depth: usize) {
        while self.facts.pop_if(|fact| fact.depth >= depth).is_some() {}
    }

    fn find(&self, out: &Folder, pointer: Value) -> Option<Value> {
        let mut latest = self.facts.iter().rev();
        latest
            .find(|fact| overlap(out, fact.pointer, pointer) == Overlap::Same)
            .map(|fact| fact.value)
    }

    fn learn(&mut self, out: &Folder, pointer: Value, value: Value) {
        if memory::is_volatile(out.module(), out.body(), pointer) {
            return;
        }
        if self.facts.len() == MAX_FACTS {
            self.facts.remove(0);
        }
        let depth = out.raw.depth();
        self.facts.push(Fact {
            pointer,
            value,
            depth,
        });
    }

    fn forget(&mut self, out: &Folder, written: Value) {
        self.facts
            .retain(|fact| overlap(out, fact.pointer, written) == Overlap::None);
    }

    fn forget_spaces(&mut self, out: &Folder, is_lost: impl Fn(AddressSpace) -> bool) {
        self.facts
            .retain(|fact| !out.ty(fact.pointer).space().is_some_and(&is_lost));
    }
}

fn overlap(out: &Folder, first: Value, second: Value) -> Overlap {
    memory::overlap(out.module(), out.body(), first, second)
}

impl Simplifier<'_, '_> {
    /// Replays an instruction that may touch memory.
    pub(super) fn forward(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        let operands = source.operands(inst);
        match (inst.op, &operands[..]) {
            (Op::Load, &[pointer])
                if !memory::is_constant(self.out.module(), self.out.body(), pointer) =>
            {
                let loaded = self.contents.find(&self.out, pointer).unwrap_or_else(|| {
                    let loaded = self.out.load(pointer);
                    if self.context.passes.contains(Pass::Cse) {
                        self.contents.learn(&self.out, pointer, loaded);
                    }
                    loaded
                });
                source.bind_named(&mut self.out, value, loaded);
            }
            (Op::Store, &[pointer, stored]) => {
                if self.contents.find(&self.out, pointer) != Some(stored) {
                    self.contents.forget(&self.out, pointer);
                    self.contents.learn(&self.out, pointer, stored);
                    self.out.raw.store(pointer, stored);
                }
            }
            _ => {
                self.forget_writes_of(inst.op, operands.iter().copied());
                self.copy(source, value, inst);
            }
        }
    }

    /// Forgets what any trip of a loop may change. Another invocation may change shared memory.
    pub(super) fn forget_writes_in(&mut self, source: &Source, region: Region) {
        self.contents
            .forget_spaces(&self.out, |space| space == AddressSpace::Workgroup);
        if self.contents.facts.is_empty() {
            return;
        }
        // The indices are not built yet, and nothing is known of a variable declared inside.
        let first_inside = source.body.insts(region)[0];
        let outer_root = |&operand: &Value| {
            let root = source.body.path(operand).0;
            let is_variable = |inst: &Inst| inst.ty.is_pointer() && root < first_inside;
            let is_outer = source
                .body
                .definition(root)
                .map_or(!root.is_const(), is_variable);
            is_outer.then(|| source.get(root))
        };
        source.body.walk(region, &mut |_, inst| {
            let operands = source.body.operands(inst);
            // A reference that the loop computes may point into any buffer.
            let is_referenced = |&operand: &Value| {
                source
                    .body
                    .definition(operand)
                    .is_some_and(|inst| inst.ty.space() == Some(AddressSpace::Physical))
            };
            if inst.op.effects().contains(Effects::WRITES) && operands.iter().any(is_referenced) {
                self.contents
                    .forget_spaces(&self.out, AddressSpace::is_storage);
            }
            let targets = if inst.op == Op::Copy {
                &operands[..1]
            } else {
                operands
            };
            self.forget_writes_of(inst.op, targets.iter().filter_map(outer_root));
        });
    }

    /// Forgets what an instruction with these operands may change.
    fn forget_writes_of(&mut self, op: Op, operands: impl Iterator<Item = Value>) {
        use AddressSpace::{Function, Private};
        if !self
            .context
            .effects_of(op)
            .intersects(Effects::WRITES | Effects::SYNCHRONISES)
        {
            return;
        }
        let (out, contents) = (&self.out, &mut self.contents);
        let pointers = operands.filter(|&operand| out.ty(operand).is_pointer());
        match op {
            Op::Store | Op::StoreMasked(_) | Op::Copy => {
                pointers
                    .take(1)
                    .for_each(|pointer| contents.forget(out, pointer));
            }
            // A buffer texture may be a view of a storage block.
            Op::Image(ImageOp::Store) => contents.forget_spaces(out, AddressSpace::is_storage),
            Op::Call(_) | Op::CallSubroutine | Op::Intrinsic(Intrinsic::Raw) => {
                pointers.for_each(|pointer| contents.forget(out, pointer));
                contents.forget_spaces(out, |space| space != Function);
            }
            _ => contents.forget_spaces(out, |space| !matches!(space, Function | Private)),
        }
    }
}
