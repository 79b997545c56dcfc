//! Recognises a loop that counts: `for (i = start; i < limit; i += step)` and its kin.

use smallvec::SmallVec;
use tepui_ir::{Alu, Body, Const, Control, Module, Op, Type, Value};

#[derive(Clone, Copy, Debug)]
pub struct CountedLoop {
    /// The loop's parameter that counts.
    pub counter: Value,
    /// Its place among the parameters.
    pub position: usize,
    pub start: Value,
    /// `Add` or `Sub`: every `Continue` passes `counter` and `step`, so combined.
    pub advance: Alu,
    /// Defined outside the loop.
    pub step: Value,
    /// The first `If` of the loop's own region that has an arm which ends in its `Break`.
    /// No `Continue` comes before it.
    pub test: Value,
    /// `Less`, `LessEqual`, `Equal` or `NotEqual`.
    pub comparison: Alu,
    /// The comparison's other operand. It need not be the same on every trip.
    pub limit: Value,
    /// Whether the limit is the comparison's first operand, as in `i > 0`.
    pub limit_is_first: bool,
    /// The outcome of the comparison on which the loop goes on.
    pub goes_on_if: bool,
    /// Whether the counter is compared after its step, as in a `do` loop.
    pub tests_next: bool,
}

/// Looks at the `Loop` instruction `inst`.
pub fn counted_loop(module: &Module, body: &Body, inst: Value) -> Option<CountedLoop> {
    let (Op::Loop(control), starts) = body.view(inst)? else {
        return None;
    };
    let region = body.region(control, 0);
    let (test, mut condition, mut goes_on_if) = find_test(body, control)?;
    if let (Op::Alu(Alu::Not), &[inner]) = body.view(condition)? {
        (condition, goes_on_if) = (inner, !goes_on_if);
    }
    let (Op::Alu(comparison), &[left, right]) = body.view(condition)? else {
        return None;
    };
    let is_comparison = matches!(
        comparison,
        Alu::Less | Alu::LessEqual | Alu::Equal | Alu::NotEqual
    );
    // The last in the code comes first.
    let continues: SmallVec<[Value; 4]> = body.continues(control).map(|exit| exit.inst).collect();
    if !is_comparison || *continues.last()? < test || module.type_of(body, left).is_bool() {
        return None;
    }

    let params = body.params(region);
    [(left, right, false), (right, left, true)]
        .into_iter()
        .find_map(|(tested, limit, limit_is_first)| {
            let tested_step = stepped(body, tested);
            let counter = tested_step.map_or(tested, |(_, counter, _)| counter);
            let position = params.position(counter)?;
            let next = |&exit: &Value| stepped(body, body.operands(body.inst(exit))[position]);
            let progress @ (advance, from, step) = next(&continues[0])?;
            let is_regular = from == counter
                && (!step.is_local() || step < params.get(0))
                && continues.iter().all(|exit| next(exit) == Some(progress))
                && tested_step.is_none_or(|tested| tested == progress);
            is_regular.then_some(CountedLoop {
                counter,
                position,
                start: starts[position],
                advance,
                step,
                test,
                comparison,
                limit,
                limit_is_first,
                goes_on_if,
                tests_next: tested_step.is_some(),
            })
        })
}

/// The `If` that ends a loop, its condition, and the value of that on which the loop goes on.
fn find_test(body: &Body, control: Control) -> Option<(Value, Value, bool)> {
    body.insts(body.region(control, 0))
        .iter()
        .find_map(|&test| {
            let (Op::If(branch), &[condition]) = body.view(test)? else {
                return None;
            };
            let breaks = |arm| body.terminator(arm).op == Op::Break(control);
            let leaving = body.regions(branch).position(breaks)?;
            // An arm that may continue before its `Break` does not end the loop.
            let mut continues = false;
            body.walk(body.region(branch, leaving), &mut |_, inst| {
                continues |= inst.op == Op::Continue(control);
            });
            (!continues).then_some((test, condition, leaving == 1))
        })
}

fn stepped(body: &Body, value: Value) -> Option<(Alu, Value, Value)> {
    match body.view(value)? {
        (Op::Alu(advance @ (Alu::Add | Alu::Sub)), &[from, step]) => Some((advance, from, step)),
        _ => None,
    }
}

impl CountedLoop {
    /// The counter's value at the start of each trip, the last being the trip whose test leaves.
    /// `None` if that is not known, or takes more than `most` trips.
    pub fn counter_values(&self, module: &mut Module, most: usize) -> Option<Vec<Const>> {
        let mut counter = self.start.as_const()?;
        let ty = module.constants.ty(counter);
        let mut values = Vec::new();
        while values.len() < most {
            values.push(counter);
            let next = module.fold(Op::Alu(self.advance), ty, &[counter.into(), self.step])?;
            let mut compared = [
                if self.tests_next { next } else { counter }.into(),
                self.limit,
            ];
            if self.limit_is_first {
                compared.reverse();
            }
            let outcome = module.fold(Op::Alu(self.comparison), Type::BOOL, &compared)?;
            if (module.constants.as_splat_bits(outcome)? != 0) != self.goes_on_if {
                return Some(values);
            }
            counter = next;
        }
        None
    }
}
