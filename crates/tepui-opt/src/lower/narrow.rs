//! Holds in 32 bits the narrow numbers that a shader only loads, stores and converts.
//!
//! Many devices can keep 8- and 16-bit numbers in buffers, but cannot compute with them, not even
//! to pick a component or to choose between two. A shader that does no more than store them must
//! not come to need more by being optimised. Afterwards each such value is converted as soon as it
//! is loaded, or is converted just to be stored.

use tepui_ir::{AddressSpace, Alu, Body, Effects, Inst, Module, Op, Scalar, Type, Value};

use crate::PassSet;
use crate::context::Context;
use crate::passes::dead_code;
use crate::rebuild::{Folder, Replay, Source};

/// The types that a device has or lacks together.
const FAMILIES: [&[Scalar]; 3] = [
    &[Scalar::I8, Scalar::U8],
    &[Scalar::I16, Scalar::U16],
    &[Scalar::F16],
];

/// Gives the narrow types with which the module does not compute.
pub fn widen_stored_numbers(module: &mut Module) -> Vec<Scalar> {
    let (mut used, mut computed) = (Vec::new(), Vec::new());
    survey(module, &mut |ty, is_only_moved| {
        let contents = module.types.contents(ty);
        for family in FAMILIES
            .into_iter()
            .filter(|family| contents.has_scalar(|s| family.contains(&s)))
        {
            let list = if is_only_moved && ty.is_scalar_or_vector() {
                &mut used
            } else {
                &mut computed
            };
            if !list.contains(&family[0]) {
                list.extend(family);
            }
        }
    });
    used.retain(|scalar| !computed.contains(scalar));
    if !used.is_empty() {
        super::for_each_body(module, |module, body| Some(widen(module, body, &used)));
    }
    let all = FAMILIES.into_iter().flatten().copied();
    all.filter(|scalar| !computed.contains(scalar)).collect()
}

/// Visits the type of each value and variable, and says whether it is only moved or converted.
fn survey(module: &Module, visit: &mut dyn FnMut(Type, bool)) {
    for constant in &module.spec_constants {
        visit(module.constants.ty(constant.default), false);
    }
    let is_unseen = |space: AddressSpace| {
        matches!(space, AddressSpace::Private | AddressSpace::Workgroup) || space.is_extended()
    };
    for global in &module.globals {
        if is_unseen(global.space)
            && (global.qualifiers.packing.is_none() || global.space.is_extended())
        {
            visit(global.ty, false);
        }
    }
    for function in &module.functions {
        let Some(body) = &function.body else { continue };
        for param in &function.params {
            visit(param.ty.pointee(), false);
        }
        visit(function.result, false);
        body.walk(Body::ROOT, &mut |_, inst| {
            survey_inst(module, body, inst, visit)
        });
    }
}

fn survey_inst(module: &Module, body: &Body, inst: &Inst, visit: &mut dyn FnMut(Type, bool)) {
    let operands = body.operands(inst);
    let takes_whole = matches!(inst.op, Op::Variable | Op::Copy);
    let types = operands
        .iter()
        .map(|&operand| module.type_of(body, operand));
    for ty in types.chain([inst.ty]) {
        if takes_whole || !ty.is_pointer() {
            visit(ty.pointee(), only_moves(inst.op));
        }
    }
    for constant in operands.iter().filter_map(|operand| operand.as_const()) {
        if module.constants.is_specialised(constant) {
            visit(module.constants.ty(constant), false);
        }
    }
}

fn only_moves(op: Op) -> bool {
    match op {
        Op::Load | Op::Store | Op::StoreMasked(_) | Op::Shuffle(_) | Op::Extract(_) => true,
        Op::Alu(alu) => matches!(alu, Alu::Convert | Alu::Select),
        _ => op.control().is_some() || op.is_terminator(),
    }
}

fn widened(ty: Type, narrow: &[Scalar]) -> Type {
    match ty.component() {
        Some(scalar) if narrow.contains(&scalar) => ty.with_component(scalar.as_word()),
        _ => ty,
    }
}

fn widen(module: &mut Module, old: &Body, narrow: &[Scalar]) -> Body {
    let mut retyped = old.clone();
    retyped.for_each_inst_mut(|inst| inst.ty = widened(inst.ty, narrow));
    retyped.map_operands(|operand| {
        let Some(ty) = operand
            .as_const()
            .map(|constant| module.constants.ty(constant))
        else {
            return operand;
        };
        match widened(ty, narrow) {
            wide if wide == ty => operand,
            wide => (module.fold(Op::Alu(Alu::Convert), wide, &[operand]))
                .unwrap_or_else(|| module.constants.undefined(wide))
                .into(),
        }
    });
    let mut widener = Widener {
        out: Folder::new(module, old, PassSet::NONE),
        old,
    };
    widener.function(&retyped);
    let body = widener.out.finish();
    let effects = vec![Effects::all(); module.functions.len()];
    let body = dead_code::run(module, &body, &Context::bare(&effects)).unwrap_or(body);
    let mut unfolder = Unfolder {
        out: Folder::new(module, &body, PassSet::NONE),
        narrow,
    };
    unfolder.function(&body);
    unfolder.out.finish()
}

/// Converts a constant as it is stored, since a narrow constant is a narrow value. Any later pass
/// would fold that again.
struct Unfolder<'a, 'm> {
    out: Folder<'m>,
    narrow: &'a [Scalar],
}

impl<'m> Replay<'m> for Unfolder<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        if let (Op::Store, &[pointer, stored]) = (inst.op, &source.operands(inst)[..])
            && let ty = self.out.ty(stored)
            && let wide = widened(ty, self.narrow)
            && wide != ty
            && stored.is_const()
        {
            let constant = self.out.alu(Alu::Convert, wide, &[stored]);
            let converted = self.out.raw.push(Op::Alu(Alu::Convert), ty, &[constant]);
            return self.out.raw.store(pointer, converted);
        }
        self.copy(source, value, inst);
    }
}

/// Replays a body whose values have been given their wide types.
struct Widener<'a, 'm> {
    out: Folder<'m>,
    /// The same body, with the narrow ones.
    old: &'a Body,
}

impl<'m> Replay<'m> for Widener<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        let (operands, narrow) = (source.operands(inst), self.old.inst(value).ty);
        let result = match (inst.op, &operands[..]) {
            (Op::Load, &[pointer]) => self.out.raw.load(pointer),
            (Op::Alu(Alu::Convert), &[x]) if narrow != inst.ty => {
                // A double would round twice on its way through a float.
                let x = if self.out.ty(x).is_float() && narrow.is_float() {
                    x
                } else {
                    self.convert(x, inst.ty)
                };
                self.convert(x, narrow)
            }
            (Op::Alu(Alu::Convert), &[x]) => x,
            (Op::Store, &[pointer, stored]) => return self.store(pointer, stored),
            (Op::StoreMasked(mask), &[pointer, stored])
                if self.out.ty(pointer).pointee().component()
                    != self.out.ty(stored).component() =>
            {
                return mask.iter().for_each(|component| {
                    let target = self.out.access_part(pointer, component as u32);
                    let part = self.out.extract(stored, mask.rank(component) as u32);
                    self.store(target, part);
                });
            }
            _ => return self.copy(source, value, inst),
        };
        let result = self.convert(result, inst.ty);
        source.bind_named(&mut self.out, value, result);
    }
}

impl Widener<'_, '_> {
    fn convert(&mut self, x: Value, to: Type) -> Value {
        match self.out.ty(x) == to {
            true => x,
            false => self.out.alu(Alu::Convert, to, &[x]),
        }
    }

    fn store(&mut self, pointer: Value, wide: Value) {
        let ty = self.out.ty(pointer).pointee();
        let narrow = match self.out.body().view(wide) {
            Some((Op::Alu(Alu::Convert), &[x]))
                if self.out.ty(x) == ty && self.out.ty(wide) != ty =>
            {
                x
            }
            _ => self.convert(wide, ty),
        };
        self.out.raw.store(pointer, narrow);
    }
}
