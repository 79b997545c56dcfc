//! Lays a body out in the order of the text, and gives each instruction a time.

use tepui_ir::{Body, Control, Op, Region, Value};

/// Instructions have even times. An odd one is just after the instruction before it.
pub type Time = u32;

#[derive(Clone, Copy, Default)]
struct RegionFacts {
    owner: Option<Control>,
    /// The region of the innermost loop that is this region or contains it.
    repeated: Option<Region>,
    /// The same for the region around this one.
    repeated_outside: Option<Region>,
    loop_depth: u32,
}

pub struct Timeline {
    order: Vec<Value>,
    times: Vec<Time>,
    regions: Vec<Region>,
    facts: Vec<RegionFacts>,
    ends: Vec<Time>,
}

impl Timeline {
    pub fn of(body: &Body) -> Timeline {
        let mut timeline = Timeline {
            order: Vec::with_capacity(body.value_count()),
            times: vec![0; body.value_count()],
            regions: vec![Body::ROOT; body.value_count()],
            facts: vec![RegionFacts::default(); body.region_count()],
            ends: vec![0; body.control_count()],
        };
        timeline.lay_out(body, Body::ROOT);
        timeline
    }

    fn lay_out(&mut self, body: &Body, region: Region) {
        body.params(region)
            .iter()
            .for_each(|param| self.note(param, region));
        for &value in body.insts(region) {
            self.order.push(value);
            self.note(value, region);
            let op = body.inst(value).op;
            let Some(control) = op.control() else {
                continue;
            };
            let outer = self.facts[region.index()];
            let is_loop = matches!(op, Op::Loop(_));
            for inner in body.regions(control) {
                self.facts[inner.index()] = RegionFacts {
                    owner: Some(control),
                    repeated: if is_loop { Some(inner) } else { outer.repeated },
                    repeated_outside: outer.repeated,
                    loop_depth: outer.loop_depth + u32::from(is_loop),
                };
                self.lay_out(body, inner);
            }
            self.ends[control.index()] = self.now() + 1;
            body.results(control)
                .iter()
                .for_each(|result| self.note(result, region));
        }
    }

    fn now(&self) -> Time {
        2 * self.order.len() as Time
    }

    fn note(&mut self, value: Value, region: Region) {
        self.times[value.index()] = self.now();
        self.regions[value.index()] = region;
    }

    /// Every instruction, with a control instruction before its regions.
    pub fn order(&self) -> &[Value] {
        &self.order
    }

    pub fn time(&self, value: Value) -> Time {
        self.times[value.index()]
    }

    /// The time after all of a control instruction's regions.
    pub fn end(&self, control: Control) -> Time {
        self.ends[control.index()]
    }

    /// The region in which a local value is defined.
    pub fn region(&self, value: Value) -> Region {
        self.regions[value.index()]
    }

    pub fn owner(&self, region: Region) -> Option<Control> {
        self.facts[region.index()].owner
    }

    /// How long `value` is needed for a use at `time` in `region`: a loop that it comes into from
    /// outside needs it on every trip.
    pub fn needed_until(&self, value: Value, region: Region, time: Time) -> Time {
        let depth = self.facts[self.region(value).index()].loop_depth;
        let mut until = time;
        let mut repeated = self.facts[region.index()].repeated;
        while let Some(facts) = repeated.map(|region| self.facts[region.index()])
            && facts.loop_depth > depth
        {
            until = facts.owner.map_or(until, |control| self.end(control));
            repeated = facts.repeated_outside;
        }
        until
    }
}
