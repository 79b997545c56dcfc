//! Building variables, pointers, loads and stores.

use tepui_source::Name;

use super::{Builder, Operands};
use crate::{Op, Type, Value};

impl Builder<'_> {
    /// A local variable that holds a `ty`.
    pub fn variable(&mut self, ty: Type, name: Name) -> Value {
        let variable = self.push(Op::Variable, ty.local_pointer(), &[]);
        self.suggest_name(variable, name);
        variable
    }

    /// A pointer to a part of what `pointer` points to.
    pub fn access(&mut self, pointer: Value, indices: &[Value]) -> Value {
        if indices.is_empty() {
            return pointer;
        }
        if let (&[index], false) = (indices, pointer.is_local()) {
            let (ty, index) = self.step(self.ty(pointer), index);
            return self.push(Op::Access, ty, &[pointer, index]);
        }
        let (ty, operands) = self.extended_path(pointer, indices);
        self.push(Op::Access, ty, &operands)
    }

    /// The type and operands of the `Access` that goes on from `pointer` by `indices`.
    pub fn extended_path(&mut self, pointer: Value, indices: &[Value]) -> (Type, Operands) {
        let mut ty = self.ty(pointer);
        let (root, earlier) = self.body.path(pointer);
        let mut operands = Operands::new();
        operands.push(root);
        earlier.iter().for_each(|&index| operands.push(index));
        for &(mut index) in indices {
            (ty, index) = self.step(ty, index);
            operands.push(index);
        }
        (ty, operands)
    }

    /// The type of a pointer to a part, and the index by which an `Access` names that part.
    ///
    /// An index that has turned out to be negative becomes 0. GLSL leaves that access undefined,
    /// but no target may state it, even in code that never runs.
    #[inline]
    pub fn step(&mut self, pointer: Type, index: Value) -> (Type, Value) {
        let number = self.module.as_integer(index).unwrap_or(0);
        let part = self.module.types.part_pointer(pointer, number as u32);
        (part, if number < 0 { self.int(0) } else { index })
    }

    /// A pointer to the member, element, column or component at a constant index.
    pub fn access_part(&mut self, pointer: Value, index: u32) -> Value {
        let index = self.int(index as i32);
        self.access(pointer, &[index])
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.push(Op::Load, self.ty(pointer).pointee(), &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.push(Op::Store, Type::VOID, &[pointer, value]);
    }
}
