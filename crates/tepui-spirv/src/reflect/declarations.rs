//! A module's names, decorations, types, constants and variables, by id.

use rustc_hash::FxHashMap;
use spirv::{Decoration, Op};

use crate::disassemble::{instructions, text};

/// An id, and perhaps the index of one of its members.
pub(super) type Subject = (u32, Option<u32>);

#[derive(Default)]
pub(crate) struct Declarations<'a> {
    /// The result of each declaration, in order.
    pub(super) order: Vec<u32>,
    /// The opcode and all operands but the result.
    definitions: FxHashMap<u32, (Op, Vec<u32>)>,
    names: FxHashMap<Subject, &'a [u32]>,
    decorations: FxHashMap<(Subject, u32), &'a [u32]>,
}

impl<'a> Declarations<'a> {
    /// Learns from instructions that stand before a module's functions.
    pub fn add(&mut self, words: &'a [u32]) {
        for (op, operands) in instructions(words) {
            match (op, operands) {
                (Op::Name, &[id, ref name @ ..]) => {
                    self.names.insert((id, None), name);
                }
                (Op::MemberName, &[id, index, ref name @ ..]) => {
                    self.names.insert((id, Some(index)), name);
                }
                (Op::Decorate, &[id, kind, ref values @ ..]) => {
                    self.decorations.insert(((id, None), kind), values);
                }
                (Op::MemberDecorate, &[id, index, kind, ref values @ ..]) => {
                    self.decorations.insert(((id, Some(index)), kind), values);
                }
                (Op::TypeForwardPointer, _) => {}
                (_, &[id, ref rest @ ..]) if op.is_type() => self.define(id, op, rest.to_vec()),
                (_, &[ty, id, ref rest @ ..]) if op.is_constant() || op == Op::Variable => {
                    self.define(id, op, [&[ty], rest].concat());
                }
                _ => {}
            }
        }
    }

    fn define(&mut self, id: u32, op: Op, operands: Vec<u32>) {
        self.order.push(id);
        self.definitions.insert(id, (op, operands));
    }

    /// The opcode that defines `id`, and its operands without the result.
    pub(super) fn definition(&self, id: u32) -> (Op, &[u32]) {
        let found = self.definitions.get(&id);
        found.map_or((Op::Nop, &[]), |(op, operands)| (*op, operands))
    }

    pub(super) fn name(&self, subject: Subject) -> Option<String> {
        self.names.get(&subject).map(|words| text(words).0)
    }

    pub(super) fn has(&self, subject: Subject, decoration: Decoration) -> bool {
        self.decorations.contains_key(&(subject, decoration as u32))
    }

    pub(super) fn value(&self, subject: Subject, decoration: Decoration) -> Option<u32> {
        let values = self.decorations.get(&(subject, decoration as u32))?;
        values.first().copied()
    }

    /// The types of a struct's members, each with what its decorations are kept under.
    pub(super) fn members(&self, ty: u32) -> impl Iterator<Item = (Subject, u32)> {
        let members = match self.definition(ty) {
            (Op::TypeStruct, members) => members,
            _ => &[],
        };
        (0..)
            .zip(members)
            .map(move |(index, &member)| ((ty, Some(index)), member))
    }

    /// What is left of a type without its array dimensions.
    pub(super) fn innermost(&self, mut ty: u32) -> u32 {
        while let (Op::TypeArray | Op::TypeRuntimeArray, &[element, ..]) = self.definition(ty) {
            ty = element;
        }
        ty
    }
}
