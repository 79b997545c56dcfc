//! Loose uniforms and uniform blocks: pushed into registers where they fit, and else pulled.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use tepui_ir::layout::location_count;
use tepui_ir::{AddressSpace, Stage, Type, Value};

use super::pointers::{Binding, Place};
use super::{Selected, Selector, Words, data_type, each};
use crate::code::{Class, DataType, Effect, Function, GRF_BYTES, Inst, Lanes, Message, Operand};
use crate::lower::TIGHT;
use crate::state::{Pushed, PushedRange, Surface, UniformWord};
use crate::too_many;

const MAX_PUSHED_REGISTERS: u32 = 64;
/// The hardware has four buffers of constants, and the loose uniforms take one.
const MAX_RANGES: usize = 3;
/// The registers that the inputs and the pushed constants may take together.
const PAYLOAD_ROOM: u32 = 96;
/// A range runs on over so many registers that nothing reads.
const MAX_GAP: u32 = 2;
const MAX_PULLED_BYTES: u64 = 1 << 27;

/// Registers of a block that are read, and how often.
struct Run {
    surface: u8,
    start: u32,
    end: u32,
    reads: u32,
}

impl Selector<'_> {
    /// Shares out the registers for constants: first to loose uniforms, then to the most read
    /// ranges of blocks.
    pub(super) fn push_blocks(&mut self) -> Selected {
        let mut loose = FxHashSet::default();
        let mut reads: BTreeMap<(u8, u32), u32> = BTreeMap::new();
        for &pointer in &self.survey.fixed_loads {
            let components = 0..self.ty(pointer).pointee().width();
            if self.ty(pointer).space() == Some(AddressSpace::Uniform) {
                let (root, place) = (self.body.path(pointer).0, self.tight_place(pointer, 0));
                loose.extend(components.map(|component| (root, place.offset_of(component))));
            } else if self.module.stage != Stage::Compute {
                let (binding, place) = self.block_place(pointer)?;
                for component in components {
                    let register = place.offset_of(component) / GRF_BYTES;
                    *reads.entry((binding.surface, register)).or_default() += 1;
                }
            }
        }
        let mut room = self.push_room();
        // A few words are kept for the system values.
        let loose_registers = (loose.len() as u32 + 4).div_ceil(8).min(room);
        self.push_limit = (8 * loose_registers as usize).saturating_sub(4);
        room -= loose_registers;
        for run in runs(&reads).into_iter().take(MAX_RANGES) {
            let count = (run.end - run.start).min(room);
            room -= count;
            self.state.ranges.push(PushedRange {
                surface: run.surface,
                start: run.start,
                regs: (0..count)
                    .map(|_| self.b.code.new_payload(Class::Block(1)))
                    .collect(),
            });
        }
        Ok(())
    }

    fn push_room(&self) -> u32 {
        let globals = self.module.globals.iter();
        let inputs = globals.filter(|g| g.space == AddressSpace::Input && g.is_mentioned);
        let slots = inputs.map(|global| location_count(&self.module.types, global.ty));
        let per_slot = if self.module.stage == Stage::Vertex {
            4
        } else {
            2
        };
        let taken = slots.fold(0, u32::saturating_add).saturating_mul(per_slot);
        PAYLOAD_ROOM.saturating_sub(taken).min(MAX_PUSHED_REGISTERS)
    }

    pub(super) fn pushed(&mut self, word: Pushed, ty: DataType) -> Operand {
        Operand::of(self.state.pushed(&mut self.b.code, word), ty)
    }

    pub(super) fn load_uniform(&mut self, pointer: Value, ty: Type) -> Selected<Words> {
        let (global, mut place) = (self.global_of(pointer)?, self.tight_place(pointer, 0));
        let size = TIGHT
            .extent(&self.module.types, self.module.global(global).ty)
            .size;
        let word = |component| {
            let word = place.offset_of(component) / 4;
            Pushed::Uniform(UniformWord { global, word })
        };
        let new = (0..ty.width()).filter(|&index| !self.state.is_pushed(word(index)));
        let fits = self.state.words.len() + new.count() <= self.push_limit;
        let is_inside = u64::from(place.constant) + 4 * ty.width() as u64 <= size;
        if place.is_fixed() && fits && is_inside {
            return Ok(each(ty, |index| self.pushed(word(index), data_type(ty))));
        }
        if !self.state.pulled.contains_key(&global) {
            let end = u64::from(self.state.pulled_bytes).saturating_add(size);
            if end > MAX_PULLED_BYTES {
                return Err(too_many(self.span(), "bytes of uniforms"));
            }
            self.state.pulled.insert(global, self.state.pulled_bytes);
            // Constants are pulled in blocks of two registers.
            self.state.pulled_bytes = (end as u32).next_multiple_of(2 * GRF_BYTES);
        }
        place.constant = place.constant.wrapping_add(self.state.pulled[&global]);
        let binding = self.bind(&[Surface::Uniforms], Operand::NULL)?;
        Ok(self.load_constant(binding, place, ty))
    }

    pub(super) fn load_from_block(&mut self, pointer: Value, ty: Type) -> Selected<Words> {
        let (binding, place) = self.block_place(pointer)?;
        let words = self.load_constant(binding, place, ty);
        Ok(self.booleans_from_memory(words, ty))
    }

    /// Reads from a surface that nothing changes.
    pub(super) fn load_constant(&mut self, binding: Binding, place: Place, ty: Type) -> Words {
        if !place.is_fixed() {
            return self.read(binding, place, ty, Effect::Pinned);
        }
        each(ty, |component| {
            let offset = place.offset_of(component);
            let register = self.constant_register(binding, offset / GRF_BYTES);
            register.element(data_type(ty), (offset % GRF_BYTES / 4) as u8)
        })
    }

    fn constant_register(&mut self, binding: Binding, register: u32) -> Operand {
        let ranges = self.state.ranges.iter();
        let mut own = ranges.filter(|range| Binding::fixed(range.surface) == binding);
        let pushed = own.find_map(|r| r.regs.get(register.checked_sub(r.start)? as usize));
        if let Some(&reg) = pushed {
            return Operand::of(reg, DataType::Ud);
        }
        // The offset counts halves of a register.
        let header = self.header_with(register / 2 * 4);
        let message = Message::new(Function::ConstantBlock, binding.surface, &[]);
        let mut inst = Inst::send(
            message.with_header(&[header]).with_replies(2),
            Effect::Pinned,
        );
        inst.sources[0] = binding.index;
        let replies = self.replies(inst.with_lanes(Lanes::Unmasked(8)), Class::Block(1), 2);
        replies[register as usize % 2]
    }
}

/// The runs of registers that are read, the most read first.
fn runs(reads: &BTreeMap<(u8, u32), u32>) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (&(surface, register), &reads) in reads {
        match runs.last_mut() {
            Some(run) if run.surface == surface && register <= run.end + MAX_GAP => {
                run.end = register + 1;
                run.reads += reads;
            }
            _ => runs.push(Run {
                surface,
                start: register,
                end: register + 1,
                reads,
            }),
        }
    }
    runs.sort_by_key(|run| Reverse(run.reads));
    runs
}
