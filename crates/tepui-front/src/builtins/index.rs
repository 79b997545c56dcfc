//! Finds the rows of a name in a table, through a hash table that the Rust compiler fills.

const SLOTS: usize = 2048;

/// The neighbouring rows of a table that share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rows {
    first: u16,
    count: u16,
}

impl Rows {
    pub fn of<T>(self, table: &[T]) -> &[T] {
        &table[self.first as usize..][..self.count as usize]
    }

    pub const fn first(self) -> usize {
        self.first as usize
    }
}

/// Open addressing. An empty slot has no rows.
pub(super) struct NameIndex([Rows; SLOTS]);

impl NameIndex {
    pub const EMPTY: NameIndex = NameIndex([Rows { first: 0, count: 0 }; SLOTS]);

    /// Adds a row, which follows the one added last. `previous` is the name of that one.
    pub const fn add(&mut self, row: usize, name: &str, previous: &str) {
        assert!(row < SLOTS, "the index must keep an empty slot");
        let continues = is_same(name, previous);
        let mut slot = home(name);
        loop {
            let rows = &mut self.0[slot];
            if rows.count == 0 {
                rows.first = row as u16;
            }
            if rows.count == 0 || (continues && (rows.first + rows.count) as usize == row) {
                rows.count += 1;
                return;
            }
            slot = (slot + 1) % SLOTS;
        }
    }

    pub fn find(&self, name: &str, name_of: impl Fn(usize) -> &'static str) -> Option<Rows> {
        let probes = (home(name)..).map(|slot| self.0[slot % SLOTS]);
        probes
            .take_while(|rows| rows.count != 0)
            .find(|rows| name_of(rows.first()) == name)
    }

    pub fn iter(&self) -> impl Iterator<Item = Rows> {
        self.0.iter().copied().filter(|rows| rows.count != 0)
    }
}

/// The index of a table whose rows have a `name`.
macro_rules! name_index {
    ($table:expr) => {{
        let mut index = NameIndex::EMPTY;
        let (mut row, mut previous) = (0, "");
        while row < $table.len() {
            index.add(row, $table[row].name, previous);
            previous = $table[row].name;
            row += 1;
        }
        index
    }};
}

pub(super) use name_index;

const fn home(name: &str) -> usize {
    let (mut hash, mut rest) = (0u32, name.as_bytes());
    while let [byte, others @ ..] = rest {
        hash = hash.wrapping_mul(33) ^ *byte as u32;
        rest = others;
    }
    hash as usize % SLOTS
}

const fn is_same(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right)
        && *a == *b
    {
        (left, right) = (left_rest, right_rest);
    }
    left.is_empty() && right.is_empty()
}
