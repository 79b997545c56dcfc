//! Decides, for one function, which values fold into the expressions that use them.
//!
//! A value that folds is computed where its user is, so it must be able to wait that long
//! (`deadlines`), and the line must stay readable (`width`). `placement` weighs the two, and
//! `liveness` then says how long each of the other values needs its variable.

mod deadlines;
mod liveness;
mod placement;
mod timeline;
mod uses;
mod width;

pub use liveness::Liveness;
pub use placement::Placement;
pub use timeline::{Time, Timeline};
pub use uses::{runs, splatted};

use tepui_ir::{Body, Control, Effects, Module, Op, Region, Value};
use tepui_opt::analysis::{CountedLoop, counted_loop};

use crate::dialect::Dialect;

/// A function's code, and what every step of the plan needs to know of it.
pub struct Code<'a> {
    pub module: &'a Module,
    pub dialect: &'a Dialect,
    pub body: &'a Body,
    pub timeline: Timeline,
    /// What a call of each function does.
    call_effects: &'a [Effects],
    /// For each loop, the counter whose step goes into the header of a `for`.
    counters: Vec<Option<CountedLoop>>,
}

impl<'a> Code<'a> {
    pub fn new(
        module: &'a Module,
        dialect: &'a Dialect,
        body: &'a Body,
        call_effects: &'a [Effects],
    ) -> Code<'a> {
        let timeline = Timeline::of(body);
        let mut counters = vec![None; body.control_count()];
        for &value in timeline.order() {
            if let Op::Loop(control) = body.inst(value).op {
                let counter = counted_loop(module, body, value);
                counters[control.index()] = counter.filter(|counter| !counter.tests_next);
            }
        }
        Code {
            module,
            dialect,
            body,
            timeline,
            call_effects,
            counters,
        }
    }

    pub fn counter(&self, control: Control) -> Option<&CountedLoop> {
        self.counters[control.index()].as_ref()
    }

    pub fn effects(&self, op: Op) -> Effects {
        match op {
            Op::Call(callee) => self.call_effects[callee.index()],
            _ => op.effects(),
        }
    }

    /// The parameter or result that one operand of a `Loop` or of an exit becomes.
    pub fn receiver(&self, inst: Value, position: usize) -> Option<Value> {
        let body = self.body;
        let region = self.timeline.region(inst);
        let receivers = match body.inst(inst).op {
            Op::Loop(control) | Op::Continue(control) => body.params(body.region(control, 0)),
            Op::Break(control) => body.results(control),
            Op::Yield => body.results(self.timeline.owner(region)?),
            // The regions of one control instruction are consecutive.
            Op::Fallthrough => body.params(Region::new(region.index() + 1)),
            _ => return None,
        };
        (position < receivers.len()).then(|| receivers.get(position))
    }
}

pub struct Plan {
    placements: Vec<Placement>,
    is_precise: Vec<bool>,
    pub liveness: Liveness,
}

impl Plan {
    pub fn of(code: &Code) -> Plan {
        let (placements, is_precise) = placement::place(code);
        Plan {
            liveness: Liveness::of(code, &placements),
            placements,
            is_precise,
        }
    }

    /// A constant or a global counts as folded.
    pub fn placement(&self, value: Value) -> Placement {
        self.placements
            .get(value.index())
            .copied()
            .unwrap_or(Placement::Folded)
    }

    /// Whether the variable that holds a value must be `precise`.
    pub fn is_precise(&self, value: Value) -> bool {
        self.is_precise[value.index()]
    }
}
