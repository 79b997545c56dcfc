//! Replaces a variable index by a choice among constant ones, where a target cannot address so.
//!
//! A load reads every candidate and selects; a store stands in an `if` for each. A vector of the
//! shader's own is loaded and stored whole instead. It runs after `expand_composites`.

use tepui_ir::{
    AddressSpace, Alu, Body, GlobalId, Inst, Intrinsic, Module, Op, Operands, Type, Value,
};

use super::math::Math;
use crate::PassSet;
use crate::rebuild::{Folder, Replay, Source};

/// Tells whether a variable index must go, from the variable that it is in, the place of the index
/// in the path, and the type that it indexes.
pub type IndexPicker<'a> = &'a dyn Fn(&Module, Variable, usize, Type) -> bool;

/// The root of a path.
#[derive(Clone, Copy)]
pub struct Variable {
    pub root: Value,
    pub pointer_type: Type,
}

/// Tells whether any index had to go.
pub fn expand_indices(module: &mut Module, passes: PassSet, must_expand: IndexPicker) -> bool {
    let mut is_changed = false;
    super::for_each_body(module, |module, body| {
        super::find_inst(body, |inst| {
            goes_through_pointer(inst.op)
                && picked_index(module, body, body.operands(inst)[0], must_expand).is_some()
        })?;
        let mut expander = Expander {
            out: Folder::new(module, body, passes),
            must_expand,
        };
        expander.function(body);
        is_changed = true;
        Some(expander.out.finish())
    });
    is_changed
}

/// The globals that have an index which must go.
pub(super) fn indexed_globals(
    module: &Module,
    body: &Body,
    must_expand: IndexPicker,
) -> Vec<GlobalId> {
    let mut globals = Vec::new();
    body.walk(Body::ROOT, &mut |value, inst| {
        if inst.op == Op::Access && picked_index(module, body, value, must_expand).is_some() {
            globals.extend(body.path(value).0.as_global());
        }
    });
    globals.sort_unstable();
    globals.dedup();
    globals
}

fn goes_through_pointer(op: Op) -> bool {
    use Intrinsic::*;
    matches!(
        op,
        Op::Load
            | Op::Store
            | Op::StoreMasked(_)
            | Op::Intrinsic(InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset)
    )
}

/// The place in its path of a pointer's first index that must go, and the type that it indexes.
fn picked_index(
    module: &Module,
    body: &Body,
    pointer: Value,
    must_expand: IndexPicker,
) -> Option<(usize, Type)> {
    let (root, indices) = body.path(pointer);
    let pointer_type = module.type_of(body, root);
    let mut ty = pointer_type.pointee();
    for (position, &index) in indices.iter().enumerate() {
        let known = module.as_integer(index);
        if known.is_none()
            && module.types.part_count(ty) > Some(0)
            && must_expand(module, Variable { root, pointer_type }, position, ty)
        {
            return Some((position, ty));
        }
        ty = module.types.part(ty, known.unwrap_or(0) as u32);
    }
    None
}

struct Expander<'a, 'm> {
    out: Folder<'m>,
    must_expand: IndexPicker<'a>,
}

impl<'m> Replay<'m> for Expander<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        if goes_through_pointer(inst.op) {
            let new = self.expand(inst, source.operands(inst));
            source.bind_named(&mut self.out, value, new);
        } else {
            self.copy(source, value, inst);
        }
    }
}

impl Expander<'_, '_> {
    /// Emits an instruction whose first operand is a pointer, and gives its value.
    fn expand(&mut self, inst: &Inst, mut operands: Operands) -> Value {
        let (module, body) = (self.out.module(), self.out.body());
        let Some((position, whole)) = picked_index(module, body, operands[0], self.must_expand)
        else {
            return self.out.emit(inst.op, inst.ty, &operands);
        };
        let count = module.types.part_count(whole).unwrap_or(1);
        let (root, indices) = body.path(operands[0]);
        let (mut path, index) = (Operands::from_slice(indices), indices[position]);
        let space = self.out.ty(root).space();
        let is_own = matches!(space, Some(AddressSpace::Function | AddressSpace::Private));
        if whole.is_vector() && (inst.op != Op::Store || is_own) {
            operands[0] = self.out.access(root, &path[..position]);
            return self.on_whole_vector(inst, operands, index);
        }

        let mut chosen = None;
        for candidate in 0..count {
            path[position] = self
                .out
                .raw
                .splat_number(self.out.ty(index), candidate.into());
            operands[0] = self.out.access(root, &path);
            let is_hit = self
                .out
                .alu(Alu::Equal, Type::BOOL, &[index, path[position]]);
            if inst.ty == Type::VOID {
                self.store_if(is_hit, inst, operands.clone());
            } else {
                let value = self.expand(inst, operands.clone());
                let m = Math::new(&mut self.out, &|_, _| false);
                chosen = Some(chosen.map_or(value, |others| m.select(is_hit, value, others)));
            }
        }
        chosen.unwrap_or(index)
    }

    fn on_whole_vector(&mut self, inst: &Inst, operands: Operands, index: Value) -> Value {
        let (pointer, ty) = (operands[0], self.out.ty(operands[0]).pointee());
        if inst.op == Op::Store {
            let old = self.out.load(pointer);
            let new = self
                .out
                .alu(Alu::InsertDynamic, ty, &[old, operands[1], index]);
            return self.out.emit(Op::Store, Type::VOID, &[pointer, new]);
        }
        let vector = self.out.emit(inst.op, ty, &operands);
        self.out.alu(Alu::ExtractDynamic, inst.ty, &[vector, index])
    }

    fn store_if(&mut self, condition: Value, inst: &Inst, operands: Operands) {
        let branch = self.out.begin_control(2);
        self.out.open(branch, 0);
        self.expand(inst, operands);
        self.out.terminate(Op::Yield, &[]);
        self.out.close();
        self.out.open(branch, 1);
        self.out.terminate(Op::Yield, &[]);
        self.out.close();
        self.out.end_control(Op::If(branch), &[condition]);
    }
}
