//! When each held value is read, and where it goes.

use smallvec::SmallVec;
use tepui_ir::{Op, Region, Value};

use super::{Code, Placement, Time};

const MAX_SENDERS: usize = 4;

#[derive(Clone, Default)]
struct Facts {
    /// In order. A read in a loop that the value comes into counts at the loop's end.
    reads: SmallVec<[Time; 4]>,
    /// The parameter or result that it is passed to.
    receiver: Option<Value>,
    /// For a parameter or result, the first few held values that are passed to it.
    senders: SmallVec<[Value; MAX_SENDERS]>,
}

pub struct Liveness {
    facts: Vec<Facts>,
}

impl Liveness {
    pub(super) fn of(code: &Code, placements: &[Placement]) -> Liveness {
        let mut finder = Finder {
            code,
            placements,
            facts: vec![Facts::default(); code.body.value_count()],
        };
        for &value in code.timeline.order() {
            if matches!(
                placements[value.index()],
                Placement::Held | Placement::Statement
            ) {
                finder.statement(value);
            }
        }
        finder
            .facts
            .iter_mut()
            .for_each(|facts| facts.reads.sort_unstable());
        Liveness {
            facts: finder.facts,
        }
    }

    /// The first read of a value after `time`, in the order of the text.
    pub fn next_read(&self, value: Value, time: Time) -> Option<Time> {
        let reads = &self.facts[value.index()].reads;
        reads
            .get(reads.partition_point(|&read| read <= time))
            .copied()
    }

    pub fn receiver(&self, value: Value) -> Option<Value> {
        self.facts[value.index()].receiver
    }

    pub fn senders(&self, value: Value) -> &[Value] {
        &self.facts[value.index()].senders
    }
}

struct Finder<'a> {
    code: &'a Code<'a>,
    placements: &'a [Placement],
    facts: Vec<Facts>,
}

impl Finder<'_> {
    fn statement(&mut self, value: Value) {
        let code = self.code;
        let now = code.timeline.time(value);
        let counter = match code.body.inst(value).op {
            Op::Loop(control) => code
                .counter(control)
                .map(|counter| (counter, code.timeline.end(control))),
            _ => None,
        };
        if let Some((counter, end)) = counter {
            // The header steps it after each trip.
            self.facts[counter.counter.index()].reads.push(end);
        }
        for one in code.uses(value) {
            // The header starts the counter after the other parameters are set.
            let is_start = counter.is_some_and(|(counter, _)| counter.position == one.position);
            self.read(one.value, one.region, now + Time::from(is_start));

            if let Some(receiver) = code.receiver(value, one.position)
                && self.placements[one.value.index()] == Placement::Held
            {
                self.facts[one.value.index()]
                    .receiver
                    .get_or_insert(receiver);
                let senders = &mut self.facts[receiver.index()].senders;
                if senders.len() < MAX_SENDERS {
                    senders.push(one.value);
                }
            }
        }
    }

    fn read(&mut self, value: Value, region: Region, time: Time) {
        if self.placements[value.index()] == Placement::Folded {
            for one in self.code.uses(value) {
                self.read(one.value, region, time);
            }
        } else {
            let until = self.code.timeline.needed_until(value, region, time);
            self.facts[value.index()].reads.push(until);
        }
    }
}
