//! Makes the loads and stores of varyings follow their components to new homes.

use smallvec::SmallVec;
use tepui_ir::{
    Alu, Body, ComponentMask, Inst, Lanes, Mode, Module, Op, Operands, Scalar, Type, Types, Value,
};
use tepui_opt::PassSet;
use tepui_opt::lower::for_each_body;
use tepui_opt::rebuild::{Folder, Replay, Source};

use super::homes::{Home, Homes};
use super::side::{Side, Target};
use super::writes::written_components;

pub fn accesses(module: &mut Module, side: &Side, homes: &Homes) {
    for_each_body(module, |module, body| {
        let mut rewriter = Rewriter {
            out: Folder::new(module, body, PassSet::NONE),
            side,
            homes,
        };
        rewriter.function(body);
        Some(rewriter.out.finish())
    });
}

struct Rewriter<'a, 'm> {
    out: Folder<'m>,
    side: &'a Side,
    homes: &'a Homes,
}

/// Memory as the new code sees it.
#[derive(Clone, Copy)]
enum Place {
    Pointer(Value),
    /// The leaves from `first` on that make up a `ty`, some of which move.
    Moved {
        first: usize,
        ty: Type,
        vertex: Option<Value>,
    },
}

impl<'m> Replay<'m> for Rewriter<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        let body = source.body;
        let operands = body.operands(inst);
        match inst.op {
            // Those that are still needed are built again where they are used.
            Op::Access if self.target(body, value).is_some() => return,
            Op::Load | Op::Store | Op::StoreMasked(_) | Op::Copy | Op::Intrinsic(_) => {}
            _ => return self.copy(source, value, inst),
        }
        let moved = |&pointer: &Value| self.moved_target(body, pointer);
        match (
            inst.op,
            operands.first().and_then(moved),
            operands.get(1).and_then(moved),
        ) {
            // A variable index moves only with a whole array that nothing reads.
            (_, Some(target), _) if !target.is_exact => {}
            (Op::Load, Some(target), _) => {
                let loaded = match target.component {
                    Some(component) => self.load_leaf(
                        target.leaves.start,
                        vertex(source, &target),
                        ComponentMask::only(component),
                    ),
                    None => {
                        let place = self.place(source, operands[0]);
                        self.load(place)
                    }
                };
                source.bind_named(&mut self.out, value, loaded);
            }
            (Op::Store | Op::StoreMasked(_), Some(target), _) => {
                self.store_through(source, inst, &target)
            }
            (Op::Copy, to, from) if to.is_some() || from.is_some() => {
                let [to, from] =
                    [operands[0], operands[1]].map(|pointer| self.place(source, pointer));
                self.copy_parts(to, from);
            }
            _ => {
                operands
                    .iter()
                    .for_each(|&operand| self.restore_pointer(source, operand));
                self.copy(source, value, inst);
            }
        }
    }
}

fn vertex(source: &Source, target: &Target) -> Option<Value> {
    target.vertex.map(|vertex| source.get(vertex))
}

impl Rewriter<'_, '_> {
    fn target(&self, body: &Body, pointer: Value) -> Option<Target> {
        self.side.target(self.out.module(), body, pointer)
    }

    /// The target of an old pointer, unless the access can stay as it is.
    fn moved_target(&self, body: &Body, pointer: Value) -> Option<Target> {
        self.target(body, pointer).filter(|target| {
            let mut leaves = target.leaves.clone();
            match target.is_exact {
                true => leaves.any(|leaf| self.homes.is_moved(leaf)),
                false => leaves.all(|leaf| self.homes.is_gone(leaf)),
            }
        })
    }

    /// Builds the `Access` that was left out, if this operand is one.
    fn restore_pointer(&mut self, source: &mut Source, old: Value) {
        if old.is_local() && self.target(source.body, old).is_some() {
            let path = source.operands(source.body.inst(old));
            let pointer = self.out.access(path[0], &path[1..]);
            source.bind(old, pointer);
        }
    }

    fn place(&mut self, source: &mut Source, old: Value) -> Place {
        match self.moved_target(source.body, old) {
            Some(target) => Place::Moved {
                first: target.leaves.start,
                ty: self.out.module().type_of(source.body, old).pointee(),
                vertex: vertex(source, &target),
            },
            None => {
                self.restore_pointer(source, old);
                Place::Pointer(source.get(old))
            }
        }
    }

    fn type_at(&self, place: Place) -> Type {
        match place {
            Place::Pointer(pointer) => self.out.ty(pointer).pointee(),
            Place::Moved { ty, .. } => ty,
        }
    }

    /// The columns, elements or members of a place.
    fn parts(&mut self, place: Place) -> Vec<Place> {
        let whole = self.type_at(place);
        let indices = 0..self.out.module().types.part_count(whole).unwrap_or(0);
        match place {
            Place::Pointer(pointer) => indices
                .map(|index| Place::Pointer(self.out.access_part(pointer, index)))
                .collect(),
            Place::Moved {
                mut first, vertex, ..
            } => {
                let types = &self.out.module().types;
                let part = |index| {
                    let ty = types.part(whole, index);
                    let place = Place::Moved { first, ty, vertex };
                    first += leaf_count(types, ty);
                    place
                };
                indices.map(part).collect()
            }
        }
    }

    fn load(&mut self, place: Place) -> Value {
        match place {
            Place::Pointer(pointer) => self.out.load(pointer),
            Place::Moved { first, ty, vertex } if ty.is_scalar_or_vector() => {
                self.load_leaf(first, vertex, ComponentMask::all(ty.width()))
            }
            Place::Moved { ty, .. } => {
                let mode = self.out.raw.mode;
                let parts: Operands = self
                    .parts(place)
                    .into_iter()
                    .map(|part| self.load(part))
                    .collect();
                self.out.raw.mode = mode;
                self.out.emit(Op::Construct, ty, &parts)
            }
        }
    }

    fn store_through(&mut self, source: &mut Source, inst: &Inst, target: &Target) {
        let operands = source.body.operands(inst);
        let value = source.get(operands[1]);
        if self.out.ty(value).is_scalar_or_vector() {
            let leaf = target.leaves.start;
            let mask = written_components(inst.op, target, self.side.leaves[leaf].components());
            self.store_leaf(leaf, vertex(source, target), mask, value);
        } else {
            let place = self.place(source, operands[0]);
            self.store(place, value);
        }
    }

    fn store(&mut self, place: Place, value: Value) {
        match place {
            Place::Pointer(pointer) => self.out.raw.store(pointer, value),
            Place::Moved { first, ty, vertex } if ty.is_scalar_or_vector() => {
                self.store_leaf(first, vertex, ComponentMask::all(ty.width()), value)
            }
            Place::Moved { .. } => {
                for (index, part) in (0..).zip(self.parts(place)) {
                    let extracted = self.out.extract(value, index);
                    self.store(part, extracted);
                }
            }
        }
    }

    fn copy_parts(&mut self, to: Place, from: Place) {
        if self.type_at(to).is_numeric() {
            let value = self.load(from);
            return self.store(to, value);
        }
        for (to, from) in self.parts(to).into_iter().zip(self.parts(from)) {
            self.copy_parts(to, from);
        }
    }

    /// Gives some components of a leaf as one scalar or vector.
    fn load_leaf(&mut self, index: usize, vertex: Option<Value>, mask: ComponentMask) -> Value {
        let leaf = &self.side.leaves[index];
        self.out.raw.mode = Mode::new(leaf.precision);
        let homes = || {
            mask.iter()
                .map(|component| self.homes.get(index, component))
        };
        // What has no home is not needed, and repeating a neighbour keeps the shuffle simple.
        let filler = homes()
            .find(|&home| home != Home::Nowhere)
            .unwrap_or(Home::Constant(0));
        let homes: SmallVec<[Home; 4]> = homes()
            .map(|home| if home == Home::Nowhere { filler } else { home })
            .collect();
        let mut components = SmallVec::<[(Value, usize); 4]>::new();
        for (position, &home) in homes.iter().enumerate() {
            let picked = match home {
                Home::Lane { cell, component } => {
                    let is_in_cell = |other: &Home| matches!(*other, Home::Lane { cell: known, .. } if known == cell);
                    let value = match homes[..position].iter().position(is_in_cell) {
                        Some(earlier) => components[earlier].0,
                        None => self.load_cell(cell, vertex, leaf.scalar()),
                    };
                    (value, component)
                }
                Home::Constant(bits) => (
                    self.out
                        .constants()
                        .splat_bits(Type::scalar(leaf.scalar()), bits)
                        .into(),
                    0,
                ),
                Home::Nowhere => continue,
            };
            components.push(picked);
        }
        self.out.raw.gather(&components)
    }

    fn load_cell(&mut self, cell: usize, vertex: Option<Value>, scalar: Scalar) -> Value {
        let pointer = self.pointer(cell, vertex);
        let own = std::mem::replace(
            &mut self.out.raw.mode,
            Mode::new(self.homes.cells[cell].precision),
        );
        let loaded = self.out.load(pointer);
        let cast = self.same_bits(loaded, scalar);
        self.out.raw.mode = own;
        cast
    }

    /// `value` has a component for each in `mask`.
    fn store_leaf(
        &mut self,
        leaf: usize,
        vertex: Option<Value>,
        mask: ComponentMask,
        value: Value,
    ) {
        let mut moves: SmallVec<[(usize, usize, usize); 4]> = SmallVec::new();
        for (from, component) in mask.iter().enumerate() {
            if let Home::Lane { cell, component } = self.homes.get(leaf, component) {
                moves.push((cell, component, from));
            }
        }
        moves.sort_unstable();
        for group in moves.chunk_by(|one, next| one.0 == next.0) {
            let cell = &self.homes.cells[group[0].0];
            let written: ComponentMask = group.iter().map(|&(_, to, _)| to).collect();
            self.out.raw.mode = Mode::new(cell.precision);
            let picked = self.out.raw.shuffle(
                &[value],
                Lanes::swizzle(group.iter().map(|&(_, _, from)| from)),
            );
            let cast = self.same_bits(picked, cell.ty.component().unwrap_or(Scalar::F32));
            let pointer = self.pointer(group[0].0, vertex);
            let op = if written.count() == cell.ty.width() {
                Op::Store
            } else {
                Op::StoreMasked(written)
            };
            self.out.raw.push(op, Type::VOID, &[pointer, cast]);
        }
    }

    fn pointer(&mut self, cell: usize, vertex: Option<Value>) -> Value {
        let cell = &self.homes.cells[cell];
        let mut indices: Operands = vertex.into_iter().collect();
        indices.extend(
            cell.path
                .iter()
                .map(|&index| self.out.raw.int(index as i32)),
        );
        self.out.access(cell.global.into(), &indices)
    }

    fn same_bits(&mut self, value: Value, scalar: Scalar) -> Value {
        let from = self.out.ty(value);
        match from.with_component(scalar) {
            to if to == from => value,
            to if to.is_integer() && from.is_integer() => self.out.alu(Alu::Convert, to, &[value]),
            to => self.out.alu(Alu::Bitcast, to, &[value]),
        }
    }
}

fn leaf_count(types: &Types, ty: Type) -> usize {
    match types.part_count(ty).filter(|_| !ty.is_vector()) {
        Some(count) => (0..count)
            .map(|index| leaf_count(types, types.part(ty, index)))
            .sum(),
        None => 1,
    }
}
