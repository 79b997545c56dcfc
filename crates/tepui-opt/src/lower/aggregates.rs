//! Loads, stores and copies of whole arrays and structs, as those of their parts.

use smallvec::SmallVec;
use tepui_ir::{
    AddressSpace, Alu, ArrayLength, Body, ControlHint, Inst, LayoutId, Module, Op, Operands, Type,
    Value,
};
use tepui_source::Name;

use crate::PassSet;
use crate::rebuild::{Folder, Replay, Source};

/// An array with more scalars, vectors and matrices than this is copied by a loop.
const MAX_LEAVES_WITHOUT_LOOP: u32 = 8;
/// Small neighbours are loaded together and then stored together, up to what one message holds.
const MAX_BATCH_BYTES: usize = 16;

/// Leaves no `Load`, `Store` or `Copy` of a whole array or struct through a pointer whose type
/// `must_split` picks. All of a copy's loads come before its stores, unless it is large.
pub fn split_aggregate_accesses(module: &mut Module, must_split: impl Fn(&Module, Type) -> bool) {
    super::for_each_body(module, |module, body| {
        let mut insts = body.definitions().iter();
        insts.find(|inst| is_picked(module, body, inst, &must_split))?;
        let mut splitter = Splitter {
            out: Folder::new(module, body, PassSet::NONE),
            must_split: &must_split,
        };
        splitter.function(body);
        Some(splitter.out.finish())
    });
}

type Picker<'a> = &'a dyn Fn(&Module, Type) -> bool;

#[inline]
fn is_picked(module: &Module, body: &Body, inst: &Inst, must_split: Picker) -> bool {
    let pointers = match inst.op {
        Op::Load if inst.ty.is_numeric() => return false,
        Op::Load | Op::Store => &body.operands(inst)[..1],
        Op::Copy => body.operands(inst),
        _ => return false,
    };
    let mut types = pointers
        .iter()
        .map(|&pointer| module.type_of(body, pointer));
    types.any(|ty| module.types.is_aggregate(ty.pointee()) && must_split(module, ty))
}

struct Splitter<'a, 'm> {
    out: Folder<'m>,
    must_split: Picker<'a>,
}

impl<'m> Replay<'m> for Splitter<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        if !is_picked(self.out.module(), source.body, inst, self.must_split) {
            return self.copy(source, value, inst);
        }
        let operands = source.operands(inst);
        match inst.op {
            Op::Load => {
                let whole = self.load(operands[0]);
                source.bind_named(&mut self.out, value, whole);
            }
            Op::Store => self.store(operands[0], operands[1]),
            _ => {
                let whole = self.load(operands[1]);
                self.store(operands[0], whole);
            }
        }
    }
}

impl Splitter<'_, '_> {
    /// How many parts to move one by one. `None` for what a single instruction can move.
    fn parts(&self, pointer: Value) -> Option<Parts> {
        let (module, ty) = (self.out.module(), self.out.ty(pointer));
        parts(module, ty.pointee()).filter(|_| (self.must_split)(module, ty))
    }

    fn load(&mut self, pointer: Value) -> Value {
        let ty = self.out.ty(pointer).pointee();
        match self.parts(pointer) {
            None => self.out.load(pointer),
            Some(Parts::Few(count)) => {
                let load_part = |index| {
                    let part = self.out.access_part(pointer, index);
                    self.load(part)
                };
                let parts: Operands = (0..count).map(load_part).collect();
                self.out.emit(Op::Construct, ty, &parts)
            }
            Some(Parts::Many(_)) => {
                let staging = self.out.raw.variable(ty, Name::NONE);
                copy_in_order(&mut self.out, staging, pointer);
                self.out.load(staging)
            }
        }
    }

    fn store(&mut self, pointer: Value, value: Value) {
        match self.parts(pointer) {
            None => self.out.raw.store(pointer, value),
            Some(Parts::Few(count)) => {
                for index in 0..count {
                    let part = match self.out.body().view(value) {
                        Some((Op::Construct, parts)) => parts[index as usize],
                        _ => self.out.extract(value, index),
                    };
                    let target = self.out.access_part(pointer, index);
                    self.store(target, part);
                }
            }
            Some(Parts::Many(_)) => {
                let staging = self.out.raw.variable(self.out.ty(value), Name::NONE);
                self.out.raw.store(staging, value);
                copy_in_order(&mut self.out, pointer, staging);
            }
        }
    }
}

/// How an array or struct is gone through.
enum Parts {
    /// One by one.
    Few(u32),
    /// By a loop.
    Many(ArrayLength),
}

fn parts(module: &Module, ty: Type) -> Option<Parts> {
    match module.types.as_array(ty) {
        Some((_, ArrayLength::Literal(1))) => Some(Parts::Few(1)),
        Some((_, length)) if module.types.contents(ty).leaves > MAX_LEAVES_WITHOUT_LOOP => {
            Some(Parts::Many(length))
        }
        _ if !module.types.is_aggregate(ty) => None,
        _ => module.types.part_count(ty).map(Parts::Few),
    }
}

/// Emits a `Copy` as loads and stores of its scalars, vectors and matrices, a few words at a time.
pub fn copy_by_parts(out: &mut Folder, target: Value, source: Value) {
    if share_binding(out, target, source) {
        let staging = out.raw.variable(out.ty(source).pointee(), Name::NONE);
        copy_in_order(out, staging, source);
        copy_in_order(out, target, staging);
    } else {
        copy_in_order(out, target, source);
    }
}

/// Whether two pointers point into different storage blocks that are views of one buffer.
fn share_binding(out: &Folder, first: Value, second: Value) -> bool {
    let [first, second] = [first, second].map(|pointer| out.body().path(pointer).0);
    let binding = |root: Value| {
        let global = out.module().global(root.as_global()?);
        let [set, binding] = [LayoutId::Set, LayoutId::Binding].map(|id| global.qualifiers.get(id));
        (global.space == AddressSpace::StorageBlock).then_some((set.unwrap_or(0), binding?))
    };
    first != second && binding(first).is_some() && binding(first) == binding(second)
}

fn copy_in_order(out: &mut Folder, target: Value, source: Value) {
    let mut batch = Batch::default();
    batch.copy(out, target, source);
    batch.store(out);
}

/// The parts of a copy that have been loaded, but not yet stored.
#[derive(Default)]
struct Batch {
    /// Each target, and its value.
    stores: SmallVec<[(Value, Value); 4]>,
    bytes: usize,
}

impl Batch {
    fn copy(&mut self, out: &mut Folder, target: Value, source: Value) {
        let parts_at = |out: &mut Folder, index: Value| {
            [source, target].map(|whole| out.access(whole, &[index]))
        };
        match parts(out.module(), out.ty(source).pointee()) {
            None => self.load(out, target, source),
            Some(Parts::Few(count)) => {
                for index in 0..count {
                    let index = out.raw.int(index as i32);
                    let [source, target] = parts_at(out, index);
                    self.copy(out, target, source);
                }
            }
            Some(Parts::Many(length)) => {
                self.store(out);
                let length = match length {
                    ArrayLength::Specialised { length, .. } => length.into(),
                    _ => out.raw.int(length.for_layout() as i32),
                };
                count_up_to(out, length, |out, index| {
                    let [source, target] = parts_at(out, index);
                    copy_in_order(out, target, source);
                });
            }
        }
    }

    fn load(&mut self, out: &mut Folder, target: Value, source: Value) {
        let ty = out.ty(source).pointee();
        let word = ty.component().map_or(4, |scalar| scalar.bytes().max(4));
        let bytes = ty.columns() * ty.width() * word as usize;
        if self.bytes + bytes > MAX_BATCH_BYTES {
            self.store(out);
        }
        self.stores.push((target, out.load(source)));
        self.bytes += bytes;
        if self.bytes >= MAX_BATCH_BYTES {
            self.store(out);
        }
    }

    fn store(&mut self, out: &mut Folder) {
        for (target, value) in std::mem::take(self).stores {
            out.raw.store(target, value);
        }
    }
}

/// Emits `for (i = 0; i < limit; i++) body(i)`, as a loop that is not to be unrolled.
pub(super) fn count_up_to(out: &mut Folder, limit: Value, body: impl FnOnce(&mut Folder, Value)) {
    let ty = out.ty(limit);
    let [zero, one] = [0.0, 1.0].map(|number| out.raw.splat_number(ty, number));
    let mode = std::mem::take(&mut out.raw.mode);
    let repeat = out.begin_control(1);
    out.raw.set_hint(repeat, ControlHint::Keep);
    out.open(repeat, 0);
    let index = out.raw.param(ty);
    let is_inside = out.alu(Alu::Less, Type::BOOL, &[index, limit]);
    let test = out.begin_control(2);
    for (position, end) in [Op::Yield, Op::Break(repeat)].into_iter().enumerate() {
        out.open(test, position);
        out.terminate(end, &[]);
        out.close();
    }
    out.end_control(Op::If(test), &[is_inside]);
    body(out, index);
    let next = out.alu(Alu::Add, ty, &[index, one]);
    out.terminate(Op::Continue(repeat), &[next]);
    out.close();
    out.end_control(Op::Loop(repeat), &[zero]);
    out.raw.mode = mode;
}
