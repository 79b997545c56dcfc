//! Which general registers are taken at each time, as a mask with a bit for each.
//!
//! Most lifetimes are short, and are looked through a moment at a time. A long one takes whole
//! periods at once, and few can be long, since each keeps a register to itself.

use std::ops::Range;

const PERIOD: usize = 32;

pub struct Occupancy {
    moments: Vec<u128>,
    /// For each period, what is taken all through it. Its moments need not say so too.
    throughout: Vec<u128>,
    /// For each period, what is taken at any time in it.
    ever: Vec<u128>,
}

/// The whole periods in a stretch of time, and the moments before and after them.
fn split(times: &Range<u32>) -> (Range<usize>, [Range<usize>; 2]) {
    let (start, end) = (times.start as usize, times.end as usize);
    let first = start.div_ceil(PERIOD);
    let whole = first..(end / PERIOD).max(first);
    let ends = [start..end.min(first * PERIOD), whole.end * PERIOD..end];
    (whole, ends)
}

fn union(masks: &[u128]) -> u128 {
    masks.iter().fold(0, |all, one| all | one)
}

fn add(masks: &mut [u128], added: u128) {
    masks.iter_mut().for_each(|mask| *mask |= added);
}

impl Occupancy {
    pub fn new(moments: usize) -> Occupancy {
        let periods = moments.div_ceil(PERIOD);
        Occupancy {
            moments: vec![0; moments],
            throughout: vec![0; periods],
            ever: vec![0; periods],
        }
    }

    /// What is taken at any of these times.
    pub fn taken(&self, times: &Range<u32>) -> u128 {
        let (whole, ends) = split(times);
        let mut mask = union(&self.ever[whole]);
        for moments in ends.into_iter().filter(|moments| !moments.is_empty()) {
            mask |= self.throughout[moments.start / PERIOD] | union(&self.moments[moments]);
        }
        mask
    }

    pub fn take(&mut self, times: &Range<u32>, mask: u128) {
        let (whole, ends) = split(times);
        add(&mut self.ever[whole.clone()], mask);
        add(&mut self.throughout[whole], mask);
        for moments in ends.into_iter().filter(|moments| !moments.is_empty()) {
            self.ever[moments.start / PERIOD] |= mask;
            add(&mut self.moments[moments], mask);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_just_the_stretches_that_overlap() {
        let stretches = [0..1, 5..32, 31..33, 32..96, 40..130, 95..97, 129..130];
        let mut occupancy = Occupancy::new(130);
        for (register, times) in stretches.iter().enumerate() {
            occupancy.take(times, 1 << register);
        }
        for start in 0..130 {
            for end in start + 1..=130 {
                let meets = |times: &Range<u32>| times.start < end && start < times.end;
                let met = (0..stretches.len()).filter(|&register| meets(&stretches[register]));
                let expected: u128 = met.map(|register| 1 << register).sum();
                assert_eq!(occupancy.taken(&(start..end)), expected, "{start}..{end}");
            }
        }
    }
}
