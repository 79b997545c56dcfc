//! Storage blocks, shared memory and atomic counters. Neighbouring words share a message.

use smallvec::SmallVec;
use tepui_ir::layout::{Layout, Packing};
use tepui_ir::{
    AddressSpace, AtomicOp as IrAtomic, Inst as IrInst, LayoutId, Qualifier, Type, Value,
};

use super::pointers::{Binding, Place};
use super::{Selected, Selector, Words, data_type, each};
use crate::code::{
    AtomicOp, Condition, DataType, Effect, Function, Opcode, Operand, SHARED_SURFACE, SamplerOp,
};
use crate::state::Surface;
use crate::too_many;

const SHARED_LAYOUT: Layout = Layout::new(Packing::Std430);
const MAX_SHARED_BYTES: u64 = 64 * 1024;
/// What one message reads or writes in each lane.
const MESSAGE_BYTES: u32 = 16;
/// How many reads are remembered.
const WINDOW: usize = 8;

/// Consecutive words of a surface.
struct Stretch {
    binding: Binding,
    variable: Operand,
    start: u32,
    words: SmallVec<[Operand; 4]>,
}

/// The reads that may serve again, and the write that may yet grow.
#[derive(Default)]
pub struct Traffic {
    reads: Vec<Stretch>,
    write: Option<Stretch>,
}

impl Selector<'_> {
    /// Sends the pending write, and forgets what has been read.
    pub(super) fn settle_traffic(&mut self) {
        self.traffic.reads.clear();
        self.flush_write();
    }

    fn flush_write(&mut self) {
        if let Some(write) = self.traffic.write.take() {
            let channels = write.words.len() as u8;
            let mut parameters = write.words;
            parameters.insert(0, self.address(write.variable, write.start));
            let function = Function::BufferWrite { channels };
            self.send_to(write.binding, function, &parameters, 0, Effect::Writes);
        }
    }

    /// Each message reads four words. Those at the end that nothing uses are left out later.
    pub(super) fn read(
        &mut self,
        binding: Binding,
        place: Place,
        ty: Type,
        effect: Effect,
    ) -> Words {
        each(ty, |component| {
            let offset = place.offset_of(component);
            let mut reads = self.traffic.reads.iter();
            let known = reads.find_map(|read| {
                let is_same = (read.binding, read.variable) == (binding, place.variable);
                let index = offset.wrapping_sub(read.start) / 4;
                read.words.get(index as usize).copied().filter(|_| is_same)
            });
            let word = known.unwrap_or_else(|| {
                // A read of constants starts at a round address, where its twins start too.
                let aligned = offset - offset % MESSAGE_BYTES;
                let last = place.offset_of(ty.width() - 1);
                let is_shared =
                    effect == Effect::Pinned && last.wrapping_sub(aligned) < MESSAGE_BYTES;
                let start = if is_shared && place.strides.is_multiple_of(MESSAGE_BYTES) {
                    aligned
                } else {
                    offset
                };
                self.read_stretch(binding, place.variable, start, effect)
                    [(offset - start) as usize / 4]
            });
            word.with_type(data_type(ty))
        })
    }

    fn read_stretch(
        &mut self,
        binding: Binding,
        variable: Operand,
        start: u32,
        effect: Effect,
    ) -> Words {
        let address = self.address(variable, start);
        let words = self.send_to(binding, Function::BufferRead, &[address], 4, effect);
        if self.traffic.reads.len() == WINDOW {
            self.traffic.reads.remove(0);
        }
        self.traffic.reads.push(Stretch {
            binding,
            variable,
            start,
            words: words.into(),
        });
        words
    }

    /// In memory that the application writes, anything but zero is true.
    pub(super) fn booleans_from_memory(&mut self, words: Words, ty: Type) -> Words {
        each(ty, |index| match ty.is_bool() {
            true => self.b.compare(
                Condition::NotEqual,
                DataType::D,
                words[index],
                Operand::int(0),
            ),
            false => words[index],
        })
    }

    pub(super) fn load_from_buffer(&mut self, pointer: Value, ty: Type) -> Selected<Words> {
        let (binding, place) = self.buffer_place(pointer)?;
        self.flush_write();
        let flags = self.all_qualifiers(self.module.global(self.global_of(pointer)?));
        if flags.intersects(Qualifier::VOLATILE | Qualifier::COHERENT) {
            self.traffic.reads.clear();
        }
        let words = self.read(binding, place, ty, Effect::Reads);
        Ok(self.booleans_from_memory(words, ty))
    }

    /// Undefined words are not written.
    pub(super) fn store_to_buffer(&mut self, pointer: Value, words: Words) -> Selected {
        let (binding, place) = self.buffer_place(pointer)?;
        let is_bool = self.ty(pointer).pointee().is_bool();
        self.traffic.reads.clear();
        for (component, mut word) in words
            .into_iter()
            .enumerate()
            .filter(|w| !w.1.is_undefined())
        {
            if is_bool {
                word = self.b.as_type(word, DataType::D).negated();
            }
            let (variable, start) = (place.variable, place.offset_of(component));
            match &mut self.traffic.write {
                Some(write)
                    if (write.binding, write.variable) == (binding, variable)
                        && write.words.len() < 4
                        && write.start.wrapping_add(4 * write.words.len() as u32) == start =>
                {
                    write.words.push(word);
                }
                _ => {
                    self.flush_write();
                    self.traffic.write = Some(Stretch {
                        binding,
                        variable,
                        start,
                        words: [word].into_iter().collect(),
                    });
                }
            }
        }
        Ok(())
    }

    fn buffer_place(&mut self, pointer: Value) -> Selected<(Binding, Place)> {
        let (root, indices) = self.body.path(pointer);
        let global = self.module.global(self.global_of(pointer)?);
        match global.space {
            AddressSpace::Workgroup => {
                let start = self.shared_home(root, global.ty)?;
                let place = self.place(global.ty, SHARED_LAYOUT, indices, start);
                Ok((Binding::fixed(SHARED_SURFACE), place))
            }
            AddressSpace::Uniform => {
                let [binding, offset] = [LayoutId::Binding, LayoutId::Offset]
                    .map(|qualifier| global.qualifiers.get(qualifier).unwrap_or(0));
                let binding = self.bind(&[Surface::Counters { binding }], Operand::NULL)?;
                Ok((binding, self.tight_place(pointer, offset)))
            }
            _ => self.block_place(pointer),
        }
    }

    fn shared_home(&mut self, root: Value, ty: Type) -> Selected<u32> {
        if !self.homes.contains_key(&root) {
            let start = self.state.shared_bytes;
            let size = SHARED_LAYOUT.extent(&self.module.types, ty).size;
            let end = size.saturating_add(start.into());
            if end > MAX_SHARED_BYTES {
                return Err(too_many(self.span(), "bytes of shared memory"));
            }
            self.state.shared_bytes = end as u32;
            self.homes.insert(root, start);
        }
        Ok(self.homes[&root])
    }

    pub(super) fn atomic(&mut self, op: IrAtomic, inst: &IrInst) -> Selected<Operand> {
        let operands = self.body.operands(inst);
        let (binding, place) = self.buffer_place(operands[0])?;
        self.settle_traffic();
        let mut parameters = vec![self.address(place.variable, place.constant)];
        parameters.extend(operands[1..].iter().map(|&data| self.words(data)[0]));
        let (function, effect) = match op {
            IrAtomic::Load => (Function::BufferRead, Effect::Reads),
            _ => (
                Function::BufferAtomic(self.atomic_op(op, inst.ty)?),
                Effect::Writes,
            ),
        };
        let reply = self.send_to(binding, function, &parameters, 1, effect);
        Ok(reply[0].with_type(data_type(inst.ty)))
    }

    pub(super) fn atomic_op(&self, op: IrAtomic, ty: Type) -> Selected<AtomicOp> {
        Ok(match op {
            IrAtomic::Exchange => AtomicOp::Exchange,
            _ if ty.is_float() => return Err(self.refusal("atomic arithmetic on floats")),
            IrAtomic::Add => AtomicOp::Add,
            IrAtomic::Subtract => AtomicOp::Subtract,
            IrAtomic::Min if ty.is_signed() => AtomicOp::SignedMin,
            IrAtomic::Max if ty.is_signed() => AtomicOp::SignedMax,
            IrAtomic::Min => AtomicOp::UnsignedMin,
            IrAtomic::Max => AtomicOp::UnsignedMax,
            IrAtomic::And => AtomicOp::And,
            IrAtomic::Or => AtomicOp::Or,
            IrAtomic::Xor => AtomicOp::Xor,
            IrAtomic::CompareExchange => AtomicOp::CompareExchange,
            IrAtomic::Increment => AtomicOp::Increment,
            IrAtomic::Decrement => AtomicOp::PreDecrement,
            _ => return Err(self.refusal("this atomic operation")),
        })
    }

    /// The sampler tells a buffer's size in bytes.
    pub(super) fn array_length(&mut self, pointer: Value) -> Selected<Operand> {
        let (binding, place) = self.block_place(pointer)?;
        let (array, types) = (self.ty(pointer), &self.module.types);
        let stride = array
            .layout()
            .array_stride(types, types.part(array.pointee(), 0));
        let size = self.query_size(binding, SamplerOp::Size, Operand::int(0))[0];
        let b = &mut self.b;
        let rest = b.int_op(
            Opcode::Add,
            size,
            Operand::uint(place.constant.wrapping_neg()),
        );
        let rest = b.int_op(Opcode::Max, rest, Operand::int(0));
        Ok(b.op(
            Opcode::Quotient,
            DataType::Ud,
            &[rest, Operand::uint(stride as u32)],
        ))
    }
}
