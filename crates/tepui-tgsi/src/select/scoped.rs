//! What selection remembers until the end of a region.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A map whose entries leave with the region that made them.
pub struct Scoped<K, V> {
    entries: FxHashMap<K, V>,
    order: Vec<K>,
}

impl<K, V> Default for Scoped<K, V> {
    fn default() -> Self {
        Scoped {
            entries: FxHashMap::default(),
            order: Vec::new(),
        }
    }
}

impl<K: Clone + Eq + Hash, V: Copy> Scoped<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.entries.get(key).copied()
    }

    pub fn insert(&mut self, key: K, value: V) {
        self.entries.insert(key.clone(), value);
        self.order.push(key);
    }

    pub fn mark(&self) -> usize {
        self.order.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        for key in self.order.drain(mark..) {
            self.entries.remove(&key);
        }
    }
}
