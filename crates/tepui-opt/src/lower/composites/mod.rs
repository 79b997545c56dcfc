//! Leaves only scalars and vectors as values, for targets whose registers hold nothing else.
//!
//! A matrix, array or struct becomes the list of the vectors in it: in loads, stores, copies, and
//! the parameters and results of control instructions. Variables keep their types. It runs after
//! all calls have been inlined.

mod matrices;

use tepui_ir::{
    Alu, Body, Control, Inst, Intrinsic, Module, Op, Operands, Type, TypeData, Types, Value,
};
use tepui_source::{Diagnostic, Span};

use super::aggregates::count_up_to;
use super::math::Math;
use crate::PassSet;
use crate::analysis::memory::is_in_buffer;
use crate::rebuild::{Folder, Replay, Source, end_control};

/// An array with more scalars, vectors and matrices than this is copied by a loop.
const MAX_LEAVES_WITHOUT_LOOP: u32 = 32;
/// The most scalars, vectors and matrices in all the values of a function that are taken apart.
const MAX_LEAVES: u64 = 1 << 20;

/// Tells whether there was anything to expand. It fails where the values are too large.
pub fn expand_composites(module: &mut Module, passes: PassSet) -> Result<bool, Diagnostic> {
    let mut outcome = Ok(false);
    super::for_each_body(module, |module, body| {
        super::find_inst(body, |inst| is_picked(module, body, inst))?;
        if let Some(span) = excess(module, body) {
            let message = "the arrays and structs that this shader passes around are too large for this target";
            outcome = Err(Diagnostic::error(span, message));
            return None;
        }
        let mut expander = Expander {
            out: Folder::new(module, body, passes),
            parts: vec![Operands::new(); body.value_count()],
        };
        expander.function(body);
        outcome = outcome.clone().map(|_| true);
        Some(expander.out.finish())
    });
    outcome
}

fn is_composite(types: &Types, ty: Type) -> bool {
    ty.is_matrix() || types.is_aggregate(ty)
}

fn is_picked(module: &Module, body: &Body, inst: &Inst) -> bool {
    let is_whole = |&operand: &Value| is_composite(&module.types, module.type_of(body, operand));
    match inst.op {
        Op::Copy => true,
        // The four offsets of a gather stay one constant.
        Op::Texture(_) => false,
        _ => is_composite(&module.types, inst.ty) || body.operands(inst).iter().any(is_whole),
    }
}

/// The place at which the values pass the limit on size.
fn excess(module: &Module, body: &Body) -> Option<Span> {
    let mut total = 0;
    let inst = super::find_inst(body, |inst| {
        let types = body.operands(inst).iter().map(|&v| module.type_of(body, v));
        let size = |ty: Type| match module.types.contents(ty.pointee()) {
            contents if inst.op == Op::Copy && !is_in_buffer(ty) => contents.fields,
            contents if inst.op == Op::Copy || module.types.is_aggregate(ty) => contents.leaves,
            _ => 0,
        };
        total += types
            .chain([inst.ty])
            .map(|ty| u64::from(size(ty)))
            .sum::<u64>();
        total > MAX_LEAVES
    })?;
    Some(Span::new(inst.origin.location, inst.origin.location))
}

/// How many scalars and vectors a type is made of.
fn vector_count(types: &Types, ty: Type) -> usize {
    match types.data(ty) {
        Some(TypeData::Array(element, length)) => {
            vector_count(types, *element) * length.for_layout() as usize
        }
        Some(TypeData::Struct(definition)) => {
            let members = definition.members.iter();
            members.map(|member| vector_count(types, member.ty)).sum()
        }
        _ => ty.columns(),
    }
}

fn vector_types(types: &Types, ty: Type) -> Vec<Type> {
    match types.part_count(ty).filter(|_| is_composite(types, ty)) {
        Some(count) => (0..count)
            .flat_map(|index| vector_types(types, types.part(ty, index)))
            .collect(),
        None => vec![ty],
    }
}

struct Expander<'m> {
    out: Folder<'m>,
    /// The vectors of each old value that is a composite.
    parts: Vec<Operands>,
}

impl<'m> Replay<'m> for Expander<'m> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        if let Some(control) = inst.op.control() {
            return self.control(source, control, inst);
        }
        if !is_picked(self.out.module(), source.body, inst) {
            return self.copy(source, value, inst);
        }
        let old = source.body.operands(inst);
        let parts = match inst.op {
            Op::Load => self.load(source.get(old[0])),
            Op::Store => {
                let parts = self.flatten(source, &old[1..]);
                return self.store(source.get(old[0]), &parts);
            }
            Op::Copy => return self.copy_memory(source.get(old[0]), source.get(old[1])),
            Op::Extract(index) => self.extract(source, old[0], index),
            Op::Alu(alu) => self.matrix_op(source, alu, old),
            Op::Intrinsic(Intrinsic::FixedTransform) => self.matrix_op(source, Alu::MatrixMul, old),
            op if op.is_terminator() => {
                let parts = self.flatten(source, old);
                return self.out.terminate(source.op(op), &parts);
            }
            _ => self.flatten(source, old),
        };
        self.bind(source, value, parts);
    }
}

impl<'m> Expander<'m> {
    fn bind(&mut self, source: &mut Source, old: Value, parts: Operands) {
        if is_composite(&self.out.module().types, source.body.inst(old).ty) {
            self.parts[old.index()] = parts;
        } else {
            source.bind_named(&mut self.out, old, parts[0]);
        }
    }

    /// The vectors of some old values, one value after another.
    fn flatten(&mut self, source: &Source, values: &[Value]) -> Operands {
        let mut all = Operands::new();
        for &value in values {
            match self.parts.get(value.index()) {
                Some(parts) if !parts.is_empty() => all.extend_from_slice(parts),
                _ => self.descend(source.get(value), Folder::extract, &mut all),
            }
        }
        all
    }

    /// Lists the vectors in a constant, or pointers to those behind a pointer.
    fn descend(
        &mut self,
        whole: Value,
        part: fn(&mut Folder<'m>, Value, u32) -> Value,
        all: &mut Operands,
    ) {
        let (types, ty) = (&self.out.module().types, self.out.ty(whole).pointee());
        match types.part_count(ty).filter(|_| is_composite(types, ty)) {
            Some(count) => {
                for index in 0..count {
                    let inner = part(&mut self.out, whole, index);
                    self.descend(inner, part, all);
                }
            }
            None => all.push(whole),
        }
    }

    fn pointers(&mut self, pointer: Value) -> Operands {
        let mut all = Operands::new();
        self.descend(pointer, Folder::access_part, &mut all);
        all
    }

    fn load(&mut self, pointer: Value) -> Operands {
        let pointers = self.pointers(pointer).into_iter();
        pointers.map(|part| self.out.load(part)).collect()
    }

    fn store(&mut self, pointer: Value, parts: &[Value]) {
        for (target, &part) in self.pointers(pointer).into_iter().zip(parts) {
            self.out.raw.store(target, part);
        }
    }

    /// The sides of a buffer's copy may overlap. It is still whole only without `split-copies`.
    fn copy_memory(&mut self, target: Value, origin: Value) {
        if [target, origin]
            .iter()
            .any(|&p| is_in_buffer(self.out.ty(p)))
        {
            let parts = self.load(origin);
            self.store(target, &parts);
        } else {
            copy_vectors(&mut self.out, target, origin);
        }
    }

    fn extract(&mut self, source: &Source, whole: Value, index: u32) -> Operands {
        if whole.is_const() {
            let part = self.out.extract(whole, index);
            return self.flatten(source, &[part]);
        }
        let (types, ty) = (&self.out.module().types, source.body.inst(whole).ty);
        let size = |index| vector_count(types, types.part(ty, index));
        let start = match types.as_struct(ty) {
            Some(_) => (0..index).map(size).sum(),
            None => index as usize * size(0),
        };
        self.parts[whole.index()][start..][..size(index)].into()
    }

    fn matrix_op(&mut self, source: &Source, alu: Alu, old: &[Value]) -> Operands {
        let [left, right] = [&old[..1], &old[1..]].map(|side| self.flatten(source, side));
        matrices::expand(&Math::new(&mut self.out, &|_, _| false), alu, &left, &right)
    }

    fn control(&mut self, source: &mut Source, control: Control, inst: &Inst) {
        let body = source.body;
        let operands = self.flatten(source, body.operands(inst));
        let new = source.begin_control(&mut self.out, control);
        for (position, region) in body.regions(control).enumerate() {
            source.open(&mut self.out, control, position);
            for param in body.params(region).iter() {
                self.declare(source, param, |out, ty| out.raw.param(ty));
            }
            self.region(source, region);
            self.out.close();
        }
        if end_control(&mut self.out, source, inst, &operands) {
            for result in body.results(control).iter() {
                self.declare(source, result, |out, ty| out.result(new, ty));
            }
        }
    }

    /// Adds a parameter or result for each vector of an old one.
    fn declare(
        &mut self,
        source: &mut Source,
        old: Value,
        add: impl Fn(&mut Folder, Type) -> Value,
    ) {
        let inst = source.body.inst(old);
        self.out.raw.mode = inst.mode;
        let types = vector_types(&self.out.module().types, inst.ty).into_iter();
        let parts = types.map(|ty| add(&mut self.out, ty)).collect();
        self.bind(source, old, parts);
    }
}

/// Copies a vector at a time.
fn copy_vectors(out: &mut Folder, target: Value, origin: Value) {
    let copy_part = |out: &mut Folder, index: Value| {
        let [origin, target] = [origin, target].map(|whole| out.access(whole, &[index]));
        copy_vectors(out, target, origin);
    };
    let (types, ty) = (&out.module().types, out.ty(origin).pointee());
    let is_long =
        types.as_array(ty).is_some() && types.contents(ty).leaves > MAX_LEAVES_WITHOUT_LOOP;
    match types.part_count(ty).filter(|_| is_composite(types, ty)) {
        Some(count @ 2..) if is_long => {
            let limit = out.raw.int(count as i32);
            count_up_to(out, limit, copy_part);
        }
        Some(count) => {
            for index in 0..count {
                let index = out.raw.int(index as i32);
                copy_part(out, index);
            }
        }
        None => {
            let vector = out.load(origin);
            out.raw.store(target, vector);
        }
    }
}
