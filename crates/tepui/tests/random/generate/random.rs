//! SplitMix64, so that a seed means the same program with any version of any crate.

#[derive(Clone, Copy, Default)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(Random(seed).next())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.next() % bound as u64) as usize
    }

    /// Both ends are included.
    pub fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below(most - least + 1)
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    pub fn pick_any<T>(&mut self, options: impl Iterator<Item = T>) -> Option<T> {
        let mut options: Vec<T> = options.collect();
        (!options.is_empty()).then(|| options.swap_remove(self.below(options.len())))
    }

    /// So many of the options, none twice.
    pub fn pick_some<T>(&mut self, mut options: Vec<T>, count: usize) -> Vec<T> {
        (0..count)
            .map(|_| options.remove(self.below(options.len())))
            .collect()
    }
}
