//! How an instruction's operands appear in its text.

use smallvec::SmallVec;
use tepui_ir::{Alu, Body, Lane, Lanes, Op, Region, Value};

use super::Code;

/// One operand that is a local value.
#[derive(Clone, Copy)]
pub struct Use {
    pub value: Value,
    /// Among the instruction's operands.
    pub position: usize,
    /// How many times it is written.
    pub copies: u32,
    /// Whether it is not always evaluated, as in an arm of `?:`.
    pub is_guarded: bool,
    /// Where it is evaluated.
    pub region: Region,
}

impl Code<'_> {
    pub(super) fn uses(&self, user: Value) -> SmallVec<[Use; 4]> {
        let inst = self.body.inst(user);
        let region = self.timeline.region(user);
        let mut uses = SmallVec::<[Use; 4]>::new();
        for (position, &value) in self.body.operands(inst).iter().enumerate() {
            let copies = match inst.op {
                Op::Shuffle(lanes) => {
                    runs(lanes).iter().filter(|run| run.0 == position).count() as u32
                }
                Op::Continue(control) => {
                    u32::from(self.counter(control).is_none_or(|c| c.position != position))
                }
                _ => 1,
            };
            let is_guarded = match inst.op {
                Op::Alu(Alu::Select) => position > 0,
                Op::Alu(Alu::And | Alu::Or) => position > 0 && inst.ty.is_bool(),
                _ => false,
            };
            uses.push(Use {
                value,
                position,
                copies,
                is_guarded,
                region,
            });
        }
        if let Op::Loop(control) = inst.op
            && let Some(counter) = self.counter(control)
        {
            uses.push(Use {
                value: counter.step,
                position: uses.len(),
                copies: 1,
                is_guarded: false,
                region: self.body.region(control, 0),
            });
        }
        uses.retain(|one| one.value.is_local() && one.copies > 0);
        uses
    }
}

/// The stretches of a shuffle that come from one source: the arguments of its constructor. Each
/// is the source's position, and a swizzle of it.
pub fn runs(lanes: Lanes) -> SmallVec<[(usize, Lanes); 4]> {
    let mut runs = SmallVec::<[(usize, Lanes); 4]>::new();
    for Lane { source, component } in lanes.iter() {
        match runs.last_mut() {
            Some((last, swizzle)) if *last == source => swizzle.push(Lane {
                source: 0,
                component,
            }),
            _ => runs.push((source, Lanes::swizzle([component]))),
        }
    }
    runs
}

/// The value and the component of it that a vector repeats.
pub fn splatted(body: &Body, value: Value) -> Option<(Value, usize)> {
    match body.view(value)? {
        (Op::Shuffle(lanes), sources) if lanes.is_splat() => {
            Some((sources[lanes.get(0).source], lanes.get(0).component))
        }
        _ => None,
    }
}
