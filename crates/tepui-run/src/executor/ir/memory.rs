//! Runs variables, pointers, loads, stores and atomics.
//!
//! A pointer is one word. Into a buffer, it is the buffer's number and a byte offset; into any
//! other memory, the number of a word. An index out of range gives a pointer to nowhere, through
//! which a load gives zero and a store does nothing.

use smallvec::SmallVec;
use tepui_ir::{AddressSpace, AtomicOp, ComponentMask, Scalar, Type, Value};

use super::{Frame, Machine, Step, poison};
use crate::executor::sizes::fill_words;
use crate::resources::{BufferKind, Place, apply_atomic, block_count, read_scalar, write_scalar};

const NOWHERE: u64 = u64::MAX;
const BUFFER_SHIFT: u32 = 32;

pub(super) fn buffer_pointer(buffer: u32, offset: u32) -> u64 {
    u64::from(buffer) << BUFFER_SHIFT | u64::from(offset)
}

/// The buffer and the offset in it.
fn split(pointer: u64) -> (u32, u64) {
    ((pointer >> BUFFER_SHIFT) as u32, u64::from(pointer as u32))
}

fn is_buffer(pointer: Type) -> bool {
    use AddressSpace::*;
    matches!(pointer.space(), Some(UniformBlock | StorageBlock))
}

/// One scalar of what a pointer points to.
#[derive(Clone, Copy)]
struct Cell {
    space: Option<AddressSpace>,
    /// What to add to the pointer.
    offset: u64,
    /// Only a buffer needs it.
    scalar: Scalar,
}

impl Machine<'_, '_> {
    pub(super) fn variable(&mut self, step: &Step) {
        let mut words = vec![step.result as u64 + 1];
        fill_words(&self.module.types, step.ty.pointee(), poison, &mut words);
        self.registers.splat(step.result, &words);
    }

    pub(super) fn access(&mut self, step: &Step) {
        let (types, sizes) = (&self.module.types, &self.plan.sizes);
        let root = step.operand_type(0);
        let mut place = Place::new(root);
        self.registers.copy(step.register(0), step.result, 1);
        for &index in &step.operands[1..] {
            let whole = place.ty;
            let is_struct = types.as_struct(whole).is_some();
            let member = self.module.as_integer(index).filter(|_| is_struct);
            let member = member.unwrap_or(0) as u32;
            let start = place.offset;
            // The distance to the member, or between the elements.
            let distance = if !is_buffer(root) {
                place.ty = types.part(whole, member);
                sizes.offset(types, whole, if is_struct { member } else { 1 }) as u64
            } else {
                let second = place.part(types, 1);
                place = place.part(types, member);
                let block = types.as_struct(types.innermost(whole));
                match block.is_some_and(|block| block.is_block) {
                    _ if is_struct => place.offset - start,
                    true => buffer_pointer(block_count(types, place.ty), 0),
                    false => second.offset - start,
                }
            };
            match is_struct {
                true => self.advance(step, |_, _| Some(distance)),
                false => self.advance_by_index(step, index, distance, types.part_count(whole)),
            }
        }
    }

    fn advance_by_index(&mut self, step: &Step, index: Value, stride: u64, count: Option<u32>) {
        let register = step.frame.register(index);
        let count = match count {
            Some(count) => count.into(),
            // A runtime array must not run on into the next buffer.
            None => u64::from(u32::MAX / 2) / stride.max(1),
        };
        self.advance(step, |machine, lane| {
            let index = machine.registers.get(register, lane);
            index.checked_mul(stride).filter(|_| index < count)
        });
    }

    fn advance(&mut self, step: &Step, distance: impl Fn(&Self, usize) -> Option<u64>) {
        for &lane in step.lanes {
            let pointer = self.registers.get(step.result, lane);
            let moved = distance(self, lane).map_or(NOWHERE, |by| pointer.saturating_add(by));
            self.registers.set(step.result, lane, moved);
        }
    }

    /// Each scalar that a pointer points to.
    fn cells(&self, frame: Frame, pointer: Value) -> SmallVec<[Cell; 4]> {
        let (types, ty) = (&self.module.types, frame.ty(pointer));
        let space = ty.space();
        let cell = |offset, scalar| Cell {
            space,
            offset,
            scalar,
        };
        if !is_buffer(ty) {
            let words = 0..self.plan.sizes.of(ty.pointee()) as u64;
            return words.map(|word| cell(word, Scalar::U64)).collect();
        }
        // Only the path tells how far apart the components of a matrix's column are.
        let (root, indices) = frame.body.path(pointer);
        let place = indices
            .iter()
            .fold(Place::new(frame.ty(root)), |at, &index| {
                at.part(types, self.module.as_integer(index).unwrap_or(0) as u32)
            });
        let mut cells = SmallVec::new();
        let place = Place { offset: 0, ..place };
        place.for_each_scalar(types, &mut |offset, scalar| {
            cells.push(cell(offset, scalar))
        });
        cells
    }

    #[inline]
    fn read(&self, cell: Cell, pointer: u64, lane: usize) -> u64 {
        if pointer == NOWHERE {
            return 0;
        }
        let address = pointer.saturating_add(cell.offset);
        let (buffer, offset) = split(address);
        let bytes = match cell.space {
            Some(AddressSpace::Uniform) => return self.uniforms.words[address as usize],
            Some(AddressSpace::Workgroup) => return self.shared[address as usize],
            Some(AddressSpace::UniformBlock) => self.uniforms.buffer(buffer),
            Some(AddressSpace::StorageBlock) => self.resources.buffer(BufferKind::Storage, buffer),
            _ => return self.registers.get(address as usize, lane),
        };
        read_scalar(bytes, offset, cell.scalar).unwrap_or(0)
    }

    #[inline]
    fn write(&mut self, cell: Cell, pointer: u64, lane: usize, bits: u64) {
        if pointer == NOWHERE {
            return;
        }
        let address = pointer.saturating_add(cell.offset);
        match cell.space {
            Some(AddressSpace::Workgroup) => self.shared[address as usize] = bits,
            Some(AddressSpace::StorageBlock) if self.batch.lanes[lane].is_helper => {}
            Some(AddressSpace::StorageBlock) => {
                let (buffer, offset) = split(address);
                let bytes = self.resources.buffer_mut(BufferKind::Storage, buffer);
                write_scalar(bytes, offset, cell.scalar, bits);
            }
            _ => self.registers.set(address as usize, lane, bits),
        }
    }

    pub(super) fn load(&mut self, step: &Step) {
        let pointer = step.register(0);
        for (to, cell) in (step.result..).zip(self.cells(step.frame, step.operands[0])) {
            for &lane in step.lanes {
                let bits = self.read(cell, self.registers.get(pointer, lane), lane);
                self.registers.set(to, lane, bits);
            }
        }
    }

    pub(super) fn store(&mut self, mask: Option<ComponentMask>, step: &Step) {
        let pointer = step.register(0);
        let cells = self.cells(step.frame, step.operands[0]).into_iter();
        let written = (cells.enumerate()).filter(|(at, _)| mask.is_none_or(|m| m.contains(*at)));
        for (from, (_, cell)) in (step.register(1)..).zip(written) {
            for &lane in step.lanes {
                let bits = self.registers.get(from, lane);
                self.write(cell, self.registers.get(pointer, lane), lane, bits);
            }
        }
    }

    pub(super) fn copy(&mut self, step: &Step) {
        let [targets, sources] = [0, 1].map(|at| self.cells(step.frame, step.operands[at]));
        for &lane in step.lanes {
            let [target, source] = [0, 1].map(|at| self.registers.get(step.register(at), lane));
            let words: Vec<u64> = (sources.iter())
                .map(|&cell| self.read(cell, source, lane))
                .collect();
            for (&cell, bits) in targets.iter().zip(words) {
                self.write(cell, target, lane, bits);
            }
        }
    }

    pub(super) fn array_length(&mut self, step: &Step) {
        let second = Place::new(step.operand_type(0)).part(&self.module.types, 1);
        for &lane in step.lanes {
            let (buffer, offset) = split(self.registers.get(step.register(0), lane));
            let size = self.resources.buffer(BufferKind::Storage, buffer).len() as u64;
            let length = size.saturating_sub(offset) / second.offset.max(1);
            self.registers.set(step.result, lane, length);
        }
    }

    /// The word of the opaque uniform that the first operand points to.
    pub(super) fn handle(&self, step: &Step, lane: usize) -> u64 {
        let pointer = self.registers.get(step.register(0), lane);
        let word = self.uniforms.words.get(pointer as usize);
        word.copied().unwrap_or(NOWHERE)
    }

    pub(super) fn atomic(&mut self, op: AtomicOp, step: &Step) {
        let scalar = step.ty.component().unwrap_or(Scalar::U32);
        let is_counter = step.operand_type(0).space() == Some(AddressSpace::Uniform);
        let cell = self.cells(step.frame, step.operands[0])[0];
        for &lane in step.lanes {
            let data = self.atomic_data(step, 1, lane);
            let update = |old| apply_atomic(op, scalar, old, data);
            let result = if is_counter {
                let (buffer, offset) = split(self.handle(step, lane));
                let bytes = self.resources.buffer_mut(BufferKind::Counters, buffer);
                let old = read_scalar(bytes, offset, scalar).unwrap_or(0);
                if !self.batch.lanes[lane].is_helper {
                    write_scalar(bytes, offset, scalar, update(old));
                }
                match op {
                    AtomicOp::Decrement => update(old),
                    _ => old,
                }
            } else {
                let pointer = self.registers.get(step.register(0), lane);
                let old = self.read(cell, pointer, lane);
                self.write(cell, pointer, lane, update(old));
                old
            };
            self.registers.set(step.result, lane, result);
        }
    }

    /// The operands from `first` on, of which there are at most two.
    pub(super) fn atomic_data(&self, step: &Step, first: usize, lane: usize) -> [u64; 2] {
        [first, first + 1].map(|position| match position < step.operands.len() {
            true => self.registers.get(step.register(position), lane),
            false => 0,
        })
    }
}
