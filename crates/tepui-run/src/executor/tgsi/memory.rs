//! Loads, stores, atomics and size queries, on buffers, shared memory, counters and images.

use tepui_ir::{AtomicOp, Scalar};
use tepui_tgsi::code::{File, Instruction, Opcode, Register};

use super::Machine;
use super::registers::Vector;
use crate::resources::{BufferKind, apply_atomic, read_scalar, write_scalar};

/// What one lane does to a resource.
struct Access {
    opcode: Opcode,
    /// An offset in bytes, or an image's coordinate.
    address: Vector,
    data: [Vector; 2],
    may_write: bool,
}

impl Access {
    /// What an atomic leaves in memory.
    fn updated(&self, old: u32) -> Option<u32> {
        let (op, scalar) = match self.opcode {
            Opcode::AtomUadd => (AtomicOp::Add, Scalar::U32),
            Opcode::AtomXchg => (AtomicOp::Exchange, Scalar::U32),
            Opcode::AtomCas => (AtomicOp::CompareExchange, Scalar::U32),
            Opcode::AtomAnd => (AtomicOp::And, Scalar::U32),
            Opcode::AtomOr => (AtomicOp::Or, Scalar::U32),
            Opcode::AtomXor => (AtomicOp::Xor, Scalar::U32),
            Opcode::AtomUmin => (AtomicOp::Min, Scalar::U32),
            Opcode::AtomUmax => (AtomicOp::Max, Scalar::U32),
            Opcode::AtomImin => (AtomicOp::Min, Scalar::I32),
            Opcode::AtomImax => (AtomicOp::Max, Scalar::I32),
            _ => return None,
        };
        let new = apply_atomic(op, scalar, old.into(), self.data.map(|data| data[0].into()));
        self.may_write.then_some(new as u32)
    }
}

impl Machine<'_, '_> {
    pub(super) fn memory(&mut self, instruction: &Instruction) {
        let (resource, operands) = match (instruction.opcode, instruction.destination) {
            (Opcode::Store, Some(destination)) => (destination.register, &instruction.sources[..]),
            _ => (instruction.sources[0].register, &instruction.sources[1..]),
        };
        let carry_out = |machine: &mut Self, lane: usize| {
            let read = |at: usize| {
                operands
                    .get(at)
                    .map_or([0; 4], |source| machine.read(source, lane))
            };
            let access = Access {
                opcode: instruction.opcode,
                address: read(0),
                data: [read(1), read(2)],
                may_write: !machine.batch.lanes[lane].is_helper,
            };
            match resource.file {
                File::Image => machine.access_image(&resource, &access, lane),
                _ => machine.access_bytes(instruction, &resource, &access, lane),
            }
        };
        if instruction.opcode == Opcode::Store {
            self.active
                .clone()
                .into_iter()
                .for_each(|lane| _ = carry_out(self, lane));
        } else {
            self.compute(instruction, carry_out);
        }
    }

    fn access_bytes(
        &mut self,
        instruction: &Instruction,
        resource: &Register,
        access: &Access,
        lane: usize,
    ) -> Vector {
        let (index, mut start) = (
            self.registers.index(resource.index, lane),
            u64::from(access.address[0]),
        );
        let bytes = match (resource.file, resource.outer) {
            (File::Memory, _) => &mut self.shared[..],
            (File::Counter, Some(binding)) => {
                start += 4 * index as u64;
                self.resources
                    .buffer_mut(BufferKind::Counters, binding.offset as u32)
            }
            _ => match self.program.bindings.storage_blocks.get(&index) {
                Some(&binding) => self.resources.buffer_mut(BufferKind::Storage, binding),
                None => &mut [],
            },
        };
        let offset = |channel: usize| start + 4 * channel as u64;
        let old =
            [0, 1, 2, 3].map(|c| read_scalar(bytes, offset(c), Scalar::U32).unwrap_or(0) as u32);
        match (access.opcode, instruction.destination) {
            (Opcode::Resq, _) => return [bytes.len() as u32; 4],
            (Opcode::Store, Some(destination)) if access.may_write => {
                for channel in destination.mask.iter() {
                    write_scalar(
                        bytes,
                        offset(channel),
                        Scalar::U32,
                        access.data[0][channel].into(),
                    );
                }
            }
            _ => {
                if let Some(new) = access.updated(old[0]) {
                    write_scalar(bytes, start, Scalar::U32, new.into());
                }
            }
        }
        old
    }

    fn access_image(&mut self, resource: &Register, access: &Access, lane: usize) -> Vector {
        let word = self
            .program
            .bindings
            .images
            .get(&self.registers.index(resource.index, lane));
        let Some(image) = word.and_then(|&word| self.resources.image(self.uniforms.words[word]))
        else {
            return [0; 4];
        };
        let [x, y, z, _] = access.address.map(|word| word as i32);
        let mut position = [x, y, z];
        position[image.shape.coordinates().min(3)..].fill(0);
        let old = image.load(position);
        match access.opcode {
            Opcode::Resq => {
                let [width, height, depth, _] = image.size(0);
                return [width, height, depth, 1];
            }
            Opcode::Store if access.may_write => image.store(position, access.data[0]),
            _ => access
                .updated(old[0])
                .into_iter()
                .for_each(|new| image.store(position, [new; 4])),
        }
        old
    }
}
