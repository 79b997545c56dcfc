//! `cse`: hashed value numbering over a whole function.
//!
//! An instruction's key is all of it: op, type, mode and operands, of which commuted ones are
//! equal. Dominance is scope, so the table holds just the instructions of the open regions.

use std::hash::{Hash, Hasher};

use tepui_ir::{Body, Mode, Op, Type, Value};

/// What an instruction must match to be the same.
pub struct Key<'a> {
    op: Op,
    ty: Type,
    mode: Mode,
    operands: &'a [Value],
    commutes: bool,
    hash: u32,
}

impl<'a> Key<'a> {
    #[inline(always)]
    pub fn new(op: Op, ty: Type, mode: Mode, operands: &'a [Value]) -> Key<'a> {
        // What is left out of the hash tells few instructions apart.
        let (commutes, detail) = match op {
            Op::Alu(alu) => (alu.is_commutative(), alu as usize),
            Op::Shuffle(lanes) => (false, lanes.bits().into()),
            Op::Extract(index) => (false, index as usize),
            Op::Call(function) => (false, function.index()),
            _ => (false, 0),
        };
        let mut hasher = rustc_hash::FxHasher::default();
        hasher.write_u64((ty.index() as u64) << 32 | detail as u64);
        let mut ordered = operands;
        if let [x, y, rest @ ..] = operands {
            hasher.write_u64((*x.min(y)).index() as u64 | ((*x.max(y)).index() as u64) << 32);
            ordered = rest;
        }
        ordered.iter().for_each(|operand| operand.hash(&mut hasher));
        Key {
            op,
            ty,
            mode,
            operands,
            commutes,
            hash: hasher.finish() as u32,
        }
    }

    #[inline(always)]
    fn matches(&self, body: &Body, value: Value) -> bool {
        let inst = body.inst(value);
        if (inst.op, inst.ty, inst.mode) != (self.op, self.ty, self.mode) {
            return false;
        }
        match (body.operands(inst), self.operands) {
            ([a, b, theirs @ ..], [x, y, ours @ ..]) if self.commutes && (a, b) == (y, x) => {
                theirs.iter().eq(ours)
            }
            (theirs, ours) => theirs.iter().eq(ours),
        }
    }
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    value: Value,
}

/// No instruction has this index, which marks a free slot.
const FREE: Value = Value::local(u32::MAX as usize);
const FREE_SLOT: Slot = Slot {
    hash: 0,
    value: FREE,
};

/// An open-addressed table whose entries leave in the reverse order of their coming, which
/// restores it exactly and needs no tombstones.
pub struct Numbering {
    slots: Vec<Slot>,
    /// The occupied slots, oldest first.
    filled: Vec<u32>,
}

impl Numbering {
    pub fn with_capacity(values: usize) -> Numbering {
        Numbering {
            slots: vec![FREE_SLOT; (2 * values).max(16).next_power_of_two()],
            filled: Vec::with_capacity(values),
        }
    }

    /// The twin of an instruction, or else the free slot where it belongs.
    #[inline(always)]
    pub fn find(&self, body: &Body, key: &Key) -> Result<Value, usize> {
        let mask = self.slots.len() - 1;
        let mut position = key.hash as usize & mask;
        loop {
            let slot = self.slots[position];
            if slot.value == FREE {
                return Err(position);
            } else if slot.hash == key.hash && key.matches(body, slot.value) {
                return Ok(slot.value);
            }
            position = (position + 1) & mask;
        }
    }

    /// Fills the slot that [`Self::find`] gave.
    #[inline(always)]
    pub fn insert(&mut self, position: usize, key: &Key, value: Value) {
        let hash = key.hash;
        self.slots[position] = Slot { hash, value };
        self.filled.push(position as u32);
        if 2 * self.filled.len() > self.slots.len() {
            self.grow();
        }
    }

    /// Forgets the values from this index on, whose region has ended.
    pub fn forget_from(&mut self, first: usize) {
        while let Some(&position) = self.filled.last()
            && self.slots[position as usize].value.index() >= first
        {
            self.slots[position as usize] = FREE_SLOT;
            self.filled.pop();
        }
    }

    fn place(&mut self, slot: Slot) {
        let mask = self.slots.len() - 1;
        let mut position = slot.hash as usize & mask;
        while self.slots[position].value != FREE {
            position = (position + 1) & mask;
        }
        self.slots[position] = slot;
        self.filled.push(position as u32);
    }

    #[cold]
    fn grow(&mut self) {
        let old = std::mem::replace(self, Numbering::with_capacity(self.slots.len()));
        for position in old.filled {
            self.place(old.slots[position as usize]);
        }
    }
}
