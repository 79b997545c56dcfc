//! `-Windex-out-of-range`: an index that is known, though it is no constant expression, lies
//! outside its array. A constant expression that does is an error.
//!
//! An index is known if its variable was just given a constant, or counts the trips of a `for`
//! that has no other way out.

use std::cell::OnceCell;

use tepui_ir::{Alu, Body, Control, Inst, Module, Op, Qualifier, Region, Type, Value};
use tepui_source::{Diagnostic, Diagnostics, Lint};

use crate::flow::live_regions;

/// How many instructions back a variable's value is sought.
const WINDOW: usize = 64;

/// The first and the last value that an integer takes.
type Extremes = [i128; 2];

pub fn check(module: &Module, diagnostics: &mut Diagnostics) {
    for (_, body) in crate::bodies(module) {
        let code = Code { module, body };
        if body.definitions().iter().any(|inst| code.is_indexing(inst)) {
            code.region(Body::ROOT, None, diagnostics);
        }
    }
}

#[derive(Clone, Copy)]
struct Code<'a> {
    module: &'a Module,
    body: &'a Body,
}

/// A loop, whose counter is sought only if an index needs it.
struct Loop<'a> {
    control: Control,
    /// The instructions before it, in its region.
    earlier: &'a [Value],
    counter: OnceCell<Option<(Value, Extremes)>>,
}

impl Code<'_> {
    /// Most accesses only name a member of a block.
    #[inline(always)]
    fn is_indexing(self, inst: &Inst) -> bool {
        match inst.op {
            Op::Access => match *self.body.operands(inst) {
                [root, _] => {
                    let whole = self.module.type_of(self.body, root).pointee();
                    self.module.types.as_struct(whole).is_none()
                }
                _ => true,
            },
            Op::Alu(Alu::ExtractDynamic) => true,
            _ => false,
        }
    }

    /// `trips` is the loop whose own region this is, so that each trip runs all of it.
    fn region(self, region: Region, trips: Option<&Loop>, diagnostics: &mut Diagnostics) {
        let insts = self.body.insts(region);
        for (position, &value) in insts.iter().enumerate() {
            let (inst, earlier) = (self.body.inst(value), &insts[..position]);
            match inst.op {
                _ if self.is_indexing(inst) => self.indices(inst, earlier, trips, diagnostics),
                Op::Loop(control) => {
                    let inner = Loop {
                        control,
                        earlier,
                        counter: OnceCell::new(),
                    };
                    self.region(self.body.region(control, 0), Some(&inner), diagnostics);
                }
                Op::If(control) | Op::Switch(control) | Op::Block(control) => {
                    for inner in live_regions(self.module, self.body, inst, control) {
                        self.region(inner, None, diagnostics);
                    }
                }
                _ => {}
            }
        }
    }

    fn indices(
        self,
        inst: &Inst,
        earlier: &[Value],
        trips: Option<&Loop>,
        diagnostics: &mut Diagnostics,
    ) {
        let (module, operands) = (self.module, self.body.operands(inst));
        let global = operands[0].as_global().map(|id| module.global(id));
        if global.is_some_and(|g| g.qualifiers.flags.contains(Qualifier::IMPLICIT_LENGTH)) {
            return;
        }
        let mut ty: Type = module.type_of(self.body, operands[0]).pointee();
        for &index in &operands[1..] {
            let extremes = self.extremes(index, earlier, trips);
            if let (Some(extremes), Some(count)) = (extremes, module.types.part_count(ty))
                && let Some(outside) = extremes.iter().find(|e| !(0..count.into()).contains(*e))
            {
                let verb = if extremes[0] == extremes[1] {
                    "is"
                } else {
                    "reaches"
                };
                let ty = module.type_name(ty);
                let message = format!("the index {verb} {outside}, which is outside `{ty}`");
                let span = crate::at(inst.origin.location);
                diagnostics.report(Diagnostic::lint(Lint::IndexOutOfRange, span, message));
            }
            ty = module.types.part(ty, extremes.map_or(0, |e| e[0] as u32));
        }
    }

    fn extremes(self, index: Value, earlier: &[Value], trips: Option<&Loop>) -> Option<Extremes> {
        if index.is_const() {
            return self.module.as_integer(index).map(|index| [index; 2]);
        }
        let (load, offset) = self.sum(index).unwrap_or((index, 0));
        let variable = self.loaded(load)?;
        let position = earlier.binary_search(&load).ok()?;
        let extremes = match self.last_constant(variable, &earlier[..position]) {
            Some(constant) => [constant; 2],
            None => {
                let trips = trips?;
                let counter = *trips.counter.get_or_init(|| self.counter(trips));
                counter.filter(|counter| counter.0 == variable)?.1
            }
        };
        Some(extremes.map(|extreme| extreme + offset))
    }

    /// A value that is another plus a constant.
    fn sum(self, value: Value) -> Option<(Value, i128)> {
        match self.body.view(value)? {
            (Op::Alu(Alu::Add), &[x, y]) => Some((x, self.module.as_integer(y)?)),
            (Op::Alu(Alu::Sub), &[x, y]) => Some((x, -self.module.as_integer(y)?)),
            _ => None,
        }
    }

    /// The local variable that a value is loaded from.
    fn loaded(self, value: Value) -> Option<Value> {
        match self.body.view(value)? {
            (Op::Load, &[pointer]) if self.body.definition(pointer)?.op == Op::Variable => {
                Some(pointer)
            }
            _ => None,
        }
    }

    /// The constant that a variable holds after some straight code.
    fn last_constant(self, variable: Value, earlier: &[Value]) -> Option<i128> {
        for &value in earlier.iter().rev().take(WINDOW) {
            match self.body.view(value)? {
                (Op::Store, &[to, stored]) if to == variable => {
                    return self.module.as_integer(stored);
                }
                (op, _) if op.control().is_some() => return None,
                _ => {}
            }
        }
        None
    }

    /// The variable of `for (i = A; i < B; i += C)` and its kin, and the values that the body sees.
    fn counter(self, trips: &Loop) -> Option<(Value, Extremes)> {
        let (module, body) = (self.module, self.body);
        let region = body.region(trips.control, 0);
        let &[load, test, exit, .., store, next_trip] = body.insts(region) else {
            return None;
        };
        let variable = self.loaded(load)?;
        let (Op::Store, &[to, stepped]) = body.view(store)? else {
            return None;
        };
        let (old, step) = self.sum(stepped)?;
        let (Op::If(guard), &[condition]) = body.view(exit)? else {
            return None;
        };
        let is_counted = [to, self.loaded(old)?] == [variable; 2]
            && condition == test
            && body.inst(next_trip).op == Op::Continue(trips.control)
            && body.terminator(body.region(guard, 1)).op == Op::Break(trips.control)
            && self.has_one_store_and_exit(trips.control, variable);
        let first = self.last_constant(variable, trips.earlier)?;
        let (Op::Alu(comparison @ (Alu::Less | Alu::LessEqual)), &[low, high]) = body.view(test)?
        else {
            return None;
        };
        let room = match step.signum() {
            1 if low == load => module.as_integer(high)? - first,
            -1 if high == load => first - module.as_integer(low)?,
            _ => return None,
        } - i128::from(comparison == Alu::Less);
        (is_counted && room >= 0).then(|| (variable, [first, first + room / step.abs() * step]))
    }

    fn has_one_store_and_exit(self, control: Control, variable: Value) -> bool {
        let (mut stores, mut exits) = (0, 0);
        let region = self.body.region(control, 0);
        self.body.walk(region, &mut |_, inst| match inst.op {
            Op::Store => stores += usize::from(self.body.operands(inst)[0] == variable),
            Op::Break(target) => exits += usize::from(target == control),
            Op::Return | Op::Discard => exits += 1,
            _ => {}
        });
        (stores, exits) == (1, 1)
    }
}
