//! The variables that are still in memory: in registers, or with a variable index in scratch.
//! Constant tables are read from a surface.

use tepui_ir::{Const, ConstData, Qualifier, Type, Value};
use tepui_opt::lower::lowered::constant_words;

use super::pointers::Place;
use super::{Selected, Selector, Words, data_type, each};
use crate::code::{Class, DataType, Effect, Function, Inst, Message, Opcode, Operand};
use crate::lower::TIGHT;
use crate::state::Surface;
use crate::too_many;

const MAX_SCRATCH_BYTES: u64 = 2 << 20;

impl Selector<'_> {
    pub(super) fn load_variable(&mut self, pointer: Value, ty: Type) -> Selected<Words> {
        let root = self.body.path(pointer).0;
        let global = root.as_global().map(|id| self.module.global(id));
        let table = global.filter(|global| global.qualifiers.flags.contains(Qualifier::READONLY));
        if let Some(table) = table.and_then(|global| global.initialiser) {
            return self.load_from_table(pointer, table, ty);
        }
        let place = self.tight_place(pointer, 0);
        let words = if self.survey.indexed.contains(&root) {
            let start = self.scratch_home(root)?;
            each(ty, |component| {
                let address = self.scratch_address(root, start, place, component);
                self.scattered(Function::ScatteredRead, &[address])
            })
        } else {
            each(ty, |component| {
                self.read_cell(root, place.offset_of(component))
            })
        };
        Ok(each(ty, |index| {
            self.b.as_type(words[index], data_type(ty))
        }))
    }

    pub(super) fn store_variable(&mut self, pointer: Value, words: Words) -> Selected {
        let (root, place) = (self.body.path(pointer).0, self.tight_place(pointer, 0));
        for (component, word) in words
            .into_iter()
            .enumerate()
            .filter(|w| !w.1.is_undefined())
        {
            if self.survey.indexed.contains(&root) {
                let start = self.scratch_home(root)?;
                let address = self.scratch_address(root, start, place, component);
                self.scattered(Function::ScatteredWrite, &[address, word]);
            } else {
                let key = (root, place.offset_of(component));
                let cell = self.cells.get(&key).copied();
                let cell = self.written_cell(root, cell, word);
                self.cells.insert(key, cell);
            }
        }
        Ok(())
    }

    /// Writes a word of a variable, and gives what holds it from now on. If the variable is written
    /// only in its own region, that is the value itself.
    pub(super) fn written_cell(
        &mut self,
        root: Value,
        cell: Option<Operand>,
        word: Operand,
    ) -> Operand {
        if !self.survey.written_within.contains(&root) {
            return word;
        }
        let reg = cell
            .and_then(Operand::reg)
            .unwrap_or_else(|| self.b.variable());
        self.b.assign(reg, word, Effect::Assigns);
        Operand::of(reg, word.ty)
    }

    fn read_cell(&mut self, root: Value, offset: u32) -> Operand {
        if !self.survey.written_within.contains(&root) {
            return self
                .cells
                .get(&(root, offset))
                .copied()
                .unwrap_or(Operand::UNDEFINED);
        }
        let fresh = || Operand::of(self.b.variable(), DataType::Ud);
        let cell = *self.cells.entry((root, offset)).or_insert_with(fresh);
        let copy = Inst::new(Opcode::Mov, cell.ty, &[cell]).with_effect(Effect::Reads);
        self.b.define(copy, Class::Varying)
    }

    fn load_from_table(&mut self, pointer: Value, table: Const, ty: Type) -> Selected<Words> {
        let (root, indices) = self.body.path(pointer);
        if let Some(words) = self.table_entry(table, indices) {
            return Ok(words);
        }
        let start = *self.homes.entry(root).or_insert_with(|| {
            let words = &mut self.state.constants;
            let start = 4 * words.len() as u32;
            words.extend(constant_words(self.module, table, 1));
            words.resize(words.len().next_multiple_of(16), 0);
            start
        });
        let place = self.tight_place(pointer, start);
        let binding = self.bind(&[Surface::Constants], Operand::NULL)?;
        Ok(self.load_constant(binding, place, ty))
    }

    fn table_entry(&self, whole: Const, indices: &[Value]) -> Option<Words> {
        let Some((&first, rest)) = indices.split_first() else {
            return Some(self.words(whole.into()));
        };
        let index = usize::try_from(self.module.as_integer(first)?).ok()?;
        match self.module.constants.data(whole) {
            ConstData::Composite(parts) => self.table_entry(*parts.get(index)?, rest),
            _ => Some(super::one(*self.words(whole.into()).get(index)?)),
        }
    }

    fn word_count(&self, root: Value) -> u64 {
        TIGHT
            .extent(&self.module.types, self.ty(root).pointee())
            .size
            / 4
    }

    /// The first word of a variable in scratch, where each of its words has one for every lane.
    fn scratch_home(&mut self, root: Value) -> Selected<u32> {
        if !self.homes.contains_key(&root) {
            let start = self.b.code.scratch_bytes;
            let size = self
                .word_count(root)
                .saturating_mul(4 * u64::from(self.b.width()));
            let end = size.saturating_add(start.into());
            if end > MAX_SCRATCH_BYTES {
                return Err(too_many(self.span(), "bytes of scratch space"));
            }
            self.b.code.scratch_bytes = end as u32;
            self.homes.insert(root, start / 4);
        }
        Ok(self.homes[&root])
    }

    /// An index out of range must not reach another variable, or a spilled register.
    fn scratch_address(
        &mut self,
        root: Value,
        start: u32,
        place: Place,
        component: usize,
    ) -> Operand {
        let width = u32::from(self.b.width());
        let within = component as u32 * place.spacing;
        let last = (4 * self.word_count(root) as u32).saturating_sub(4 + within);
        let (lanes, bytes) = (
            self.lane_numbers(),
            self.address(place.variable, place.constant),
        );
        let b = &mut self.b;
        let bytes = b.op(Opcode::Min, DataType::Ud, &[bytes, Operand::uint(last)]);
        let words = b.multiply(bytes, Operand::uint(width / 4));
        let own = b.int_op(Opcode::Add, words, lanes);
        b.int_op(Opcode::Add, own, Operand::uint(start + within / 4 * width))
    }

    fn scattered(&mut self, function: Function, parameters: &[Operand]) -> Operand {
        let is_read = function == Function::ScatteredRead;
        let message = Message::new(function, self.b.device.scratch_surface, parameters)
            .with_header(&[self.header_with(0)])
            .with_replies(usize::from(is_read));
        let effect = if is_read {
            Effect::Reads
        } else {
            Effect::Writes
        };
        self.send(message, Operand::NULL, effect)[0]
    }
}
