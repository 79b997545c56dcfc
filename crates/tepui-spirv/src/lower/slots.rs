//! Hands out locations or bindings around those that the source has taken.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

/// One range of numbers, shared by declarations that are the same where their names are.
#[derive(Default)]
pub(super) struct Slots {
    /// The start and end of each stretch in use. No two touch.
    taken: BTreeMap<u32, u32>,
    by_name: FxHashMap<String, u32>,
}

impl Slots {
    /// Records a number that the source chose.
    pub fn reserve(&mut self, name: &str, start: u32, count: u32) {
        self.by_name.insert(name.to_owned(), start);
        let (mut start, mut end) = (start, start.saturating_add(count));
        while let Some((&other_start, &other_end)) = self.taken.range(..=end).next_back()
            && other_end >= start
        {
            self.taken.remove(&other_start);
            (start, end) = (start.min(other_start), end.max(other_end));
        }
        self.taken.insert(start, end);
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.by_name.get(name).copied()
    }

    /// The number that `name` has, or else the first from `lowest` on with `count` free.
    pub fn allocate(&mut self, name: &str, lowest: u32, count: u32) -> u32 {
        if let Some(known) = self.find(name) {
            return known;
        }
        let mut start = lowest;
        for (&other_start, &other_end) in &self.taken {
            if other_start >= start.saturating_add(count) {
                break;
            }
            start = start.max(other_end);
        }
        self.reserve(name, start, count);
        start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_is_used_only_by_what_fits() {
        let mut slots = Slots::default();
        slots.reserve("fixed", 1, 2);
        assert_eq!(slots.allocate("wide", 0, 2), 3);
        assert_eq!(slots.allocate("narrow", 0, 1), 0);
        assert_eq!(slots.allocate("next", 0, 1), 5);
        assert_eq!(slots.allocate("based", 10, 1), 10);
        assert_eq!(slots.allocate("fixed", 0, 2), 1);
    }
}
