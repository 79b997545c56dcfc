//! Variables and their parts: finding them, loading them and storing to them.

use tepui_ir::{
    AddressSpace, Alu, ComponentMask, Const, Global, Intrinsic, Lanes, Op, Operands, Precision,
    Qualifier, Scalar, Type, Value,
};

use super::{Lowerer, operations};
use crate::tree::{Expr, ExprId, ExprKind};

/// What a chain of members, indices and swizzles leads to.
#[derive(Clone, Copy)]
pub(super) enum Located {
    Memory(Place),
    /// A part of something that is not in memory.
    Value(Value),
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub pointer: Value,
    pub swizzle: Option<Lanes>,
}

impl Located {
    fn pointer(pointer: Value) -> Located {
        Located::Memory(Place {
            pointer,
            swizzle: None,
        })
    }
}

impl Lowerer<'_> {
    /// Evaluates the indices of an expression, but does not load it.
    pub(super) fn locate(&mut self, id: ExprId, consumer: Precision) -> Located {
        let mut indices = Operands::new();
        let mut located = self.follow(id, consumer, &mut indices);
        if let Located::Memory(place) = &mut located
            && !indices.is_empty()
        {
            self.set_origin(self.tree[id].span.start, Precision::None);
            place.pointer = self.builder.access(place.pointer, &indices);
        }
        located
    }

    /// The place of what the checker has found to be in memory.
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let (pointer, swizzle) = match self.locate(id, Precision::None) {
            Located::Memory(place) => return place,
            Located::Value(value) => (operations::spill(&mut self.builder, value), None),
        };
        Place { pointer, swizzle }
    }

    /// Gives the root, and gathers the indices from there, so that one `Access` serves.
    fn follow(&mut self, id: ExprId, consumer: Precision, indices: &mut Operands) -> Located {
        let expr = &self.tree[id];
        match expr.kind {
            ExprKind::Global(global) => Located::pointer(global.into()),
            ExprKind::Dereference(reference) => {
                let address = self.value(reference, Precision::None);
                let declared = self
                    .builder
                    .module
                    .types
                    .as_reference(self.tree[reference].ty);
                let ty = declared
                    .and_then(|declared| declared.pointer_type())
                    .unwrap_or(Type::ERROR);
                self.set_origin(expr.span.start, Precision::None);
                Located::pointer(self.builder.push(
                    Op::Intrinsic(Intrinsic::Dereference),
                    ty,
                    &[address],
                ))
            }
            ExprKind::Local(local) => match self.shared.locals[local.index()] {
                pointer if self.builder.ty(pointer).is_pointer() => Located::pointer(pointer),
                value => Located::Value(value),
            },
            ExprKind::Part(whole, index) => match self.follow(whole, consumer, indices) {
                Located::Value(whole) => {
                    self.enter(expr, consumer);
                    Located::Value(self.builder.extract(whole, index))
                }
                memory => {
                    indices.push(self.builder.int(index as i32));
                    memory
                }
            },
            ExprKind::Swizzle(whole, lanes) => match self.follow(whole, consumer, indices) {
                Located::Value(whole) => {
                    self.enter(expr, consumer);
                    Located::Value(self.builder.shuffle(&[whole], lanes))
                }
                Located::Memory(place) => Located::Memory(Place {
                    swizzle: Some(lanes),
                    ..place
                }),
            },
            ExprKind::Index(whole, index) => {
                let located = self.follow(whole, consumer, indices);
                let index = self.value(index, Precision::None);
                self.enter(expr, consumer);
                self.element(&self.tree[whole], located, index, indices)
            }
            _ => Located::Value(self.value(id, consumer)),
        }
    }

    /// The part of `whole` at an index that the checker did not know.
    fn element(
        &mut self,
        whole: &Expr,
        located: Located,
        mut index: Value,
        indices: &mut Operands,
    ) -> Located {
        let pointer = match located {
            Located::Value(vector) if whole.ty.is_vector() => {
                let ty = whole.ty.with_width(1);
                return Located::Value(self.builder.alu(Alu::ExtractDynamic, ty, &[vector, index]));
            }
            Located::Value(value) => match value.as_const() {
                Some(constant) => self.table(constant, whole.precision),
                None => operations::spill(&mut self.builder, value),
            },
            Located::Memory(place) => place.pointer,
        };
        if let (Located::Memory(_), ExprKind::Swizzle(vector, lanes)) = (located, whole.kind) {
            if self.tree[vector].ty.is_scalar() {
                return Located::pointer(pointer);
            }
            index = self.index_through(lanes, index);
        }
        indices.push(index);
        Located::pointer(pointer)
    }

    /// The component that a swizzle has at `index`.
    fn index_through(&mut self, lanes: Lanes, index: Value) -> Value {
        let components: Vec<u64> = lanes.iter().map(|lane| lane.component as u64).collect();
        let ty = Type::vector(Scalar::I32, lanes.count());
        let components = self.builder.module.constants.vector(ty, &components);
        (self.builder).alu(Alu::ExtractDynamic, Type::I32, &[components.into(), index])
    }

    /// The one global that holds a constant.
    fn table(&mut self, constant: Const, precision: Precision) -> Value {
        let precision = self.in_ir(precision);
        let module = &mut *self.builder.module;
        let id = *self.shared.tables.entry(constant).or_insert_with(|| {
            let named = self.tree.constant_names.get(&constant);
            let (name, span) = named.copied().unwrap_or_default();
            let mut table = Global::new(name, module.constants.ty(constant), AddressSpace::Private);
            table.span = span;
            table.initialiser = Some(constant);
            table.qualifiers.flags = Qualifier::READONLY;
            table.qualifiers.precision = precision;
            table.is_mentioned = true;
            module.add_global(table)
        });
        // Equal constants of different precisions share it.
        let held = &mut module.global_mut(id).qualifiers.precision;
        if *held != precision {
            *held = self.high;
        }
        id.into()
    }

    pub(super) fn load(&mut self, place: Place) -> Value {
        let whole = self.builder.load(place.pointer);
        match place.swizzle {
            Some(lanes) => self.builder.shuffle(&[whole], lanes),
            None => whole,
        }
    }

    pub(super) fn store(&mut self, place: Place, value: Value) {
        let Some(lanes) = place.swizzle else {
            return self.builder.store(place.pointer, value);
        };
        let mask: ComponentMask = lanes.iter().map(|lane| lane.component).collect();
        let position = |component| lanes.iter().position(|lane| lane.component == component);
        let in_order = Lanes::swizzle(mask.iter().filter_map(position));
        let value = self.builder.shuffle(&[value], in_order);
        if mask.count() == self.builder.ty(place.pointer).pointee().width() {
            self.builder.store(place.pointer, value);
        } else {
            (self.builder).push(Op::StoreMasked(mask), Type::VOID, &[place.pointer, value]);
        }
    }

    /// Gives all of what `pointer` points to the value of an expression.
    pub(super) fn initialise(&mut self, pointer: Value, source: ExprId, precision: Precision) {
        let expr = &self.tree[source];
        let located = match self.is_copied(expr.ty) {
            true => self.locate(source, precision),
            false => Located::Value(self.value(source, precision)),
        };
        self.set_origin(expr.span.start, precision);
        match located {
            Located::Value(value) => self.builder.store(pointer, value),
            Located::Memory(from) => {
                (self.builder).push(Op::Copy, Type::VOID, &[pointer, from.pointer]);
            }
        }
    }
}
