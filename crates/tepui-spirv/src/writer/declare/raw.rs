//! The modes, decorations and types that a shader states in SPIR-V's own numbers.

use spirv::Op as Spv;
use tepui_ir::{Qualifiers, RawItem, RawOperand};

use super::literal_words;
use crate::writer::section::{Section, Target};
use crate::writer::{Id, Writer};

impl Writer<'_> {
    pub(in crate::writer) fn raw_modes(&mut self, main: Id) {
        for mode in &self.module.raw.modes {
            let op = if has_ids(mode) {
                Spv::ExecutionModeId
            } else {
                Spv::ExecutionMode
            };
            let operands = self.raw_operands(mode);
            self.entry_point
                .push_parts(op, &[main, mode.number], &operands);
        }
    }

    pub(super) fn decorate_raw(&mut self, target: Target, qualifiers: &Qualifiers) {
        let lists = &self.module.raw.decorations;
        let list = qualifiers
            .decorations
            .and_then(|index| lists.get(usize::from(index)));
        for decoration in list.into_iter().flatten() {
            let has_text = matches!(decoration.operands.first(), Some(RawOperand::Text(_)));
            let (op, head) = match target {
                Target::Whole(id) if has_ids(decoration) => (Spv::DecorateId, vec![id]),
                Target::Whole(id) if has_text => (Spv::DecorateString, vec![id]),
                Target::Whole(id) => (Spv::Decorate, vec![id]),
                Target::Member(..) if has_ids(decoration) => {
                    self.unsupported(tepui_source::Span::NONE, "`spirv_decorate_id` on a member");
                    continue;
                }
                Target::Member(id, index) if has_text => {
                    (Spv::MemberDecorateString, vec![id, index])
                }
                Target::Member(id, index) => (Spv::MemberDecorate, vec![id, index]),
            };
            let operands = self.raw_operands(decoration);
            self.decorations
                .push_parts(op, &[&head[..], &[decoration.number]].concat(), &operands);
        }
    }

    pub(super) fn is_raw_builtin(&self, qualifiers: &Qualifiers) -> bool {
        let list = qualifiers
            .decorations
            .and_then(|index| self.module.raw.decorations.get(usize::from(index)));
        list.into_iter()
            .flatten()
            .any(|one| one.number == spirv::Decoration::BuiltIn as u32)
    }

    pub(super) fn raw_type(&mut self, index: u32) -> Id {
        let Some(item) = self.module.raw.types.get(index as usize) else {
            return self.unsupported(tepui_source::Span::NONE, "this type");
        };
        let operands = self.raw_operands(item);
        match Spv::from_u32(item.number) {
            // It may be a type that GLSL has too, which must not be declared twice.
            Some(op) => self.unique_type(op, &operands),
            None => {
                let id = self.fresh_id();
                self.declarations.push_raw(item.number, &[id], &operands);
                id
            }
        }
    }

    fn raw_operands(&mut self, item: &RawItem) -> Vec<u32> {
        let mut words = Vec::new();
        for operand in &item.operands {
            match *operand {
                RawOperand::Literal(constant) => words.extend(self.raw_literal(constant)),
                RawOperand::Id(constant) => words.push(self.constant(constant)),
                RawOperand::Type(ty) => words.push(self.type_id(ty)),
                RawOperand::Text(ref text) => {
                    let mut spelled = Section::default();
                    spelled.push_with_text(Spv::Nop, &[], text, &[]);
                    words.extend(&spelled.words[1..]);
                }
            }
        }
        words
    }

    /// The words of each component of a known number.
    pub(in crate::writer) fn raw_literal(&self, constant: tepui_ir::Const) -> Vec<u32> {
        let constants = &self.module.constants;
        let components = constants
            .ty(constant)
            .component()
            .zip(constants.bits(constant));
        let words = |(scalar, bits): (_, &[u64])| {
            bits.iter()
                .flat_map(|&one| literal_words(scalar, one))
                .collect()
        };
        components.map_or(Vec::new(), words)
    }
}

fn has_ids(item: &RawItem) -> bool {
    matches!(item.operands.first(), Some(RawOperand::Id(_)))
}
