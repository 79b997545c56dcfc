//! Hands out locations or bindings around those that the source has taken.

use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Slots {
    /// The start and end of each stretch in use. No two touch.
    taken: BTreeMap<u32, u32>,
}

impl Slots {
    /// Records a number that the source chose.
    pub fn reserve(&mut self, start: u32, count: u32) {
        let (mut start, mut end) = (start, start.saturating_add(count));
        while let Some((&other_start, &other_end)) = self.taken.range(..=end).next_back()
            && other_end >= start
        {
            self.taken.remove(&other_start);
            (start, end) = (start.min(other_start), end.max(other_end));
        }
        self.taken.insert(start, end);
    }

    /// Takes the first `count` free numbers in a row, from `lowest` on.
    pub fn allocate(&mut self, lowest: u32, count: u32) -> u32 {
        let mut start = lowest;
        for (&other_start, &other_end) in &self.taken {
            if other_start >= start.saturating_add(count) {
                break;
            }
            start = start.max(other_end);
        }
        self.reserve(start, count);
        start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_is_used_only_by_what_fits() {
        let mut slots = Slots::default();
        slots.reserve(1, 2);
        assert_eq!(slots.allocate(0, 2), 3);
        assert_eq!(slots.allocate(0, 1), 0);
        assert_eq!(slots.allocate(0, 1), 5);
        assert_eq!(slots.allocate(10, 1), 10);
    }
}
