//! Whether a type or a constant of one module equals one of another.

use std::iter::zip;

use rustc_hash::FxHashSet;
use tepui_ir::{Const, ConstData, Module, Opaque, Struct, Type, TypeData};

/// Compares the types of two modules by their structure.
pub(crate) struct Comparison<'a> {
    left: &'a Module,
    right: &'a Module,
    pub ignores_struct_names: bool,
    /// Without these, nested structs could take exponential time.
    equal_structs: FxHashSet<(Type, Type)>,
}

impl<'a> Comparison<'a> {
    pub fn new(left: &'a Module, right: &'a Module) -> Comparison<'a> {
        Comparison {
            left,
            right,
            ignores_struct_names: false,
            equal_structs: FxHashSet::default(),
        }
    }

    pub fn are_equal(&mut self, left: Type, right: Type) -> bool {
        use TypeData::*;
        match (self.left.types.data(left), self.right.types.data(right)) {
            (None, None) => left == right,
            (Some(Array(left, n)), Some(Array(right, m))) => {
                n.for_layout() == m.for_layout() && self.are_equal(*left, *right)
            }
            (Some(Opaque(left)), Some(Opaque(right))) => self.are_equal_opaques(*left, *right),
            (Some(Struct(a)), Some(Struct(b))) => {
                // A pair that was met before was equal, or the comparison would have ended.
                !self.equal_structs.insert((left, right)) || self.are_equal_structs(a, b)
            }
            _ => false,
        }
    }

    fn are_equal_opaques(&self, left: Opaque, right: Opaque) -> bool {
        match (left, right) {
            (Opaque::Subroutine(left), Opaque::Subroutine(right)) => {
                self.left.names.text(self.left.function(left).name)
                    == self.right.names.text(self.right.function(right).name)
            }
            _ => left == right,
        }
    }

    fn are_equal_structs(&mut self, left: &Struct, right: &Struct) -> bool {
        if left.is_block || right.is_block {
            return left.is_block == right.is_block;
        }
        let (left_names, right_names) = (&self.left.names, &self.right.names);
        let is_same_name = |left, right| left_names.text(left) == right_names.text(right);
        (self.ignores_struct_names || is_same_name(left.name, right.name))
            && left.members.len() == right.members.len()
            && zip(&left.members, &right.members).all(|(left, right)| {
                is_same_name(left.name, right.name) && self.are_equal(left.ty, right.ty)
            })
    }
}

/// Whether two constants of equal types have the same value. A specialised one equals any other.
pub(crate) fn are_equal_constants(left: &Module, a: Const, right: &Module, b: Const) -> bool {
    let (mut pending, mut seen) = (vec![(a, b)], FxHashSet::default());
    while let Some((a, b)) = pending.pop() {
        match (left.constants.data(a), right.constants.data(b)) {
            (ConstData::Bits(a), ConstData::Bits(b)) if a != b => return false,
            (ConstData::Composite(a), ConstData::Composite(b)) => {
                let parts = zip(a.iter().copied(), b.iter().copied());
                pending.extend(parts.filter(|&pair| seen.insert(pair)));
            }
            _ => {}
        }
    }
    true
}
