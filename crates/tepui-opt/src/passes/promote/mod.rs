//! Turns variables into SSA values, which is what lets every other pass see through them.
//!
//! A variable qualifies if each access names its part by constant indices. Each scalar, vector
//! and matrix in it becomes a slot with a current value: a load reads that, and a store replaces
//! it. A control instruction gains a result, and a loop a parameter, for each slot that is written
//! inside it, so that a merge costs what its arms wrote. Private globals that only `main` uses
//! qualify too, and so do its outputs, which are then stored once, at the end.

mod accesses;
mod plan;

use smallvec::SmallVec;
use tepui_ir::{Body, Const, Control, Inst, Module, Op, Operands, Region, Type, Value};

use self::plan::{Plan, Slot, VariableKind};
use crate::context::Context;
use crate::rebuild::{Folder, Replay, Source, end_control, known_arm};

pub fn run(module: &mut Module, body: &Body, context: &Context) -> Option<Body> {
    let plan = Plan::new(module, body, context)?;
    let mut promoter = Promoter {
        out: Folder::new(module, body, context.passes),
        current: vec![Value::local(0); plan.slots.len()],
        plan: &plan,
        innermost: None,
    };
    for variable in plan
        .promoted()
        .filter(|variable| variable.kind != VariableKind::Local)
    {
        let global = variable
            .root
            .as_global()
            .map(|global| promoter.out.module().global(global));
        let initialiser = global.and_then(|global| global.initialiser);
        promoter.initialise(variable.first_slot, variable.ty, initialiser);
    }
    promoter.function(body);
    Some(promoter.out.finish())
}

struct Promoter<'a, 'm> {
    out: Folder<'m>,
    plan: &'a Plan,
    /// The value of each slot at this point of the code.
    current: Vec<Value>,
    /// The old control instruction that a `Yield` or `Fallthrough` here belongs to.
    innermost: Option<Control>,
}

impl<'m> Replay<'m> for Promoter<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        let is_done = match inst.op {
            Op::Variable => self.plan.variable(value).is_some_and(|variable| {
                self.initialise(variable.first_slot, variable.ty, None);
                true
            }),
            Op::Access => self.plan.variable(source.body.operands(inst)[0]).is_some(),
            Op::Load | Op::Store | Op::StoreMasked(_) | Op::Copy => {
                self.access_whole(source, value, inst) || self.access(source, value, inst)
            }
            Op::If(control) | Op::Switch(control) | Op::Loop(control) | Op::Block(control) => {
                self.control(source, control, inst);
                true
            }
            Op::Break(target) | Op::Continue(target) => self.exit(source, inst, Some(target)),
            Op::Yield | Op::Fallthrough => self.exit(source, inst, self.innermost),
            Op::Return => {
                self.store_outputs();
                false
            }
            _ => false,
        };
        if !is_done {
            self.copy(source, value, inst);
        }
    }
}

impl Promoter<'_, '_> {
    fn initialise(&mut self, first: Slot, ty: Type, initialiser: Option<Const>) {
        let value = initialiser.unwrap_or_else(|| self.out.constants().undefined(ty));
        self.write(first, ty, value.into());
    }

    #[inline(never)]
    fn store_outputs(&mut self) {
        for variable in self
            .plan
            .promoted()
            .filter(|v| v.kind == VariableKind::Output)
        {
            self.store_slots(variable.first_slot, variable.ty, variable.root);
        }
    }

    /// The current values of the slots that a control instruction writes.
    fn carried(&self, control: Control) -> impl Iterator<Item = Value> + '_ {
        self.plan
            .written(control)
            .iter()
            .map(|&slot| self.current[slot as usize])
    }

    #[inline(never)]
    fn exit(&mut self, source: &Source, inst: &Inst, target: Option<Control>) -> bool {
        let mut operands = source.operands(inst);
        operands.extend(target.into_iter().flat_map(|target| self.carried(target)));
        self.out.terminate(source.op(inst.op), &operands);
        true
    }

    #[inline(never)]
    fn control(&mut self, source: &mut Source, control: Control, inst: &Inst) {
        let old_operands = source.operands(inst);
        if let Some(arm) = known_arm(&self.out, source, inst, &old_operands) {
            return self.splice(source, control, arm);
        }
        let written = self.plan.written(control);
        let before: SmallVec<[Value; 8]> = self.carried(control).collect();
        let outer = self.innermost.replace(control);
        let new = source.begin_control(&mut self.out, control);

        // The condition or selector, and then the arguments of each region in turn.
        let mut unused = old_operands.iter().copied();
        let has_selector = matches!(inst.op, Op::If(_) | Op::Switch(_));
        let mut operands: Operands = unused.by_ref().take(has_selector.into()).collect();
        let mut is_reentered = matches!(inst.op, Op::Loop(_));
        for (position, region) in source.body.regions(control).enumerate() {
            source.open(&mut self.out, control, position);
            source.copy_params(&mut self.out, region);
            operands.extend(unused.by_ref().take(source.body.params(region).len()));
            for (&slot, &initial) in written.iter().zip(&before) {
                self.current[slot as usize] = initial;
                if is_reentered {
                    operands.push(initial);
                    self.merge(slot, |out, ty| out.raw.param(ty));
                }
            }
            if let Op::If(_) = inst.op {
                self.out.assume(operands[0], position == 0);
            }
            self.region(source, region);
            self.out.close();
            is_reentered = falls_through(self.out.body(), self.out.body().region(new, position));
        }

        self.innermost = outer;
        if end_control(&mut self.out, source, inst, &operands) {
            source.copy_results(&mut self.out, control);
            written
                .iter()
                .for_each(|&slot| self.merge(slot, |out, ty| out.result(new, ty)));
        }
    }

    /// Gives a slot the value of a new parameter or result.
    fn merge(&mut self, slot: Slot, define: impl FnOnce(&mut Folder, Type) -> Value) {
        let leaf = &self.plan.slots[slot as usize];
        self.out.raw.mode = leaf.mode;
        let value = define(&mut self.out, leaf.ty);
        self.set(slot, value);
    }

    fn set(&mut self, slot: Slot, value: Value) {
        self.out
            .raw
            .suggest_name(value, self.plan.slots[slot as usize].name);
        self.current[slot as usize] = value;
    }
}

fn falls_through(body: &Body, case: Region) -> bool {
    matches!(body.terminator(case).op, Op::Fallthrough)
}
