//! Turns the path of a pointer into an offset in bytes, or into a choice among surfaces.

use tepui_ir::layout::Layout;
use tepui_ir::{GlobalId, Type, Value};
use tepui_opt::lower::lowered::element_count;

use super::{Selected, Selector};
use crate::code::{DataType, Opcode, Operand};
use crate::lower::TIGHT;
use crate::state::{Surface, UniformWord};
use crate::too_many;

/// No binding table has room for more.
const MAX_CHOICES: u64 = 256;

/// Where a scalar or vector lies, in bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub constant: u32,
    /// What is added at run time. It may be the immediate 0.
    pub variable: Operand,
    /// The distance between its components.
    pub spacing: u32,
    /// The bits of all the strides in `variable`, whose lowest tells how that is aligned.
    pub strides: u32,
}

impl Place {
    pub fn is_fixed(self) -> bool {
        self.variable.bits() == Some(0)
    }

    pub fn offset_of(self, component: usize) -> u32 {
        self.constant.wrapping_add(component as u32 * self.spacing)
    }
}

/// An entry of the binding table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Binding {
    pub surface: u8,
    /// What is added at run time: a scalar, or null.
    pub index: Operand,
}

impl Binding {
    pub const fn fixed(surface: u8) -> Binding {
        Binding {
            surface,
            index: Operand::NULL,
        }
    }
}

/// The elements of arrays that a path may lead to.
pub struct Choice {
    /// The offset of each, as the caller counts.
    pub offsets: Vec<u32>,
    /// Which of them: a scalar, or null if there is one.
    pub index: Operand,
}

impl Selector<'_> {
    pub(super) fn global_of(&self, pointer: Value) -> Selected<GlobalId> {
        let global = self.body.path(pointer).0.as_global();
        global.ok_or_else(|| self.refusal("this pointer"))
    }

    /// A constant index past the end counts as the last.
    fn constant_index(&self, index: Value, count: Option<u32>) -> Option<u32> {
        let count = count.unwrap_or(u32::MAX);
        let known = self.module.as_integer(index)?;
        Some(known.clamp(0, count.saturating_sub(1).into()) as u32)
    }

    /// Follows indices into a type that starts at byte `start`.
    pub(super) fn place(
        &mut self,
        ty: Type,
        layout: Layout,
        indices: &[Value],
        start: u32,
    ) -> Place {
        let path = self.offsets.follow(self.module, ty, layout, indices);
        let mut place = Place {
            constant: start.wrapping_add(path.members),
            variable: Operand::int(0),
            spacing: path.spacing,
            strides: 0,
        };
        for step in path.steps {
            let known = self.constant_index(step.index, step.count);
            let index = known.map_or_else(|| self.words(step.index)[0], Operand::uint);
            self.add_index(&mut place, index, step.stride);
        }
        place
    }

    /// A constant that is added to the index goes to the constant part, so that neighbours share
    /// the rest.
    fn add_index(&mut self, place: &mut Place, index: Operand, stride: u32) {
        let (variable, known) = match (index.bits(), self.b.view(index)) {
            (Some(known), _) => (None, known),
            (_, Some((Opcode::Add, [variable, addend, _]))) if addend.ty == DataType::D => addend
                .bits()
                .map_or((Some(index), 0), |known| (Some(variable), known)),
            _ => (Some(index), 0),
        };
        place.constant = place.constant.wrapping_add(known.wrapping_mul(stride));
        if let Some(variable) = variable.filter(|variable| !variable.is_undefined()) {
            place.strides |= stride;
            let scaled = self.b.multiply(variable, Operand::uint(stride));
            place.variable = match place.is_fixed() {
                true => scaled,
                false => self.b.int_op(Opcode::Add, place.variable, scaled),
            };
        }
    }

    /// The place of a pointer into a variable that is laid out tightly from byte `start`.
    pub(super) fn tight_place(&mut self, pointer: Value, start: u32) -> Place {
        let (root, indices) = self.body.path(pointer);
        self.place(self.ty(root).pointee(), TIGHT, indices, start)
    }

    /// The value of a place's offset, at one of its bytes.
    pub(super) fn address(&mut self, variable: Operand, constant: u32) -> Operand {
        self.b
            .int_op(Opcode::Add, variable, Operand::uint(constant))
    }

    /// Follows indices through arrays and structs. `size` tells how far apart the parts lie.
    fn choice(
        &mut self,
        mut ty: Type,
        indices: &[Value],
        size: impl Fn(Type) -> u32,
    ) -> Selected<Choice> {
        let types = &self.module.types;
        let (mut offsets, mut index) = (vec![0], Operand::int(0));
        for &value in indices {
            let known = self.constant_index(value, types.part_count(ty));
            let (part, count) = (
                types.part(ty, known.unwrap_or(0)),
                types.part_count(ty).unwrap_or(1),
            );
            if let Some(position) = known {
                let skipped = match types.as_array(ty) {
                    Some(_) => position.wrapping_mul(size(part)),
                    None => (0..position)
                        .map(|member| size(types.part(ty, member)))
                        .sum(),
                };
                offsets.iter_mut().for_each(|offset| *offset += skipped);
            } else if offsets.len() as u64 * u64::from(count) > MAX_CHOICES {
                return Err(too_many(self.span(), "surfaces"));
            } else {
                let elements = |&offset: &u32| (0..count).map(move |element| (offset, element));
                let all = offsets.iter().flat_map(elements);
                offsets = all
                    .map(|(offset, element)| offset + element * size(part))
                    .collect();
                let outer = self.b.multiply(index, Operand::uint(count));
                index = self.b.int_op(Opcode::Add, outer, self.words(value)[0]);
            }
            ty = part;
        }
        let index = match offsets.len() as u32 {
            0 | 1 => Operand::NULL,
            count => {
                let index = self.uniformised(index);
                self.b.op(
                    Opcode::Min,
                    DataType::Ud,
                    &[index, Operand::uint(count - 1)],
                )
            }
        };
        Ok(Choice { offsets, index })
    }

    /// The samplers or images that a pointer may stand for, and which of them it does.
    pub(super) fn handles(&mut self, pointer: Value) -> Selected<(Vec<UniformWord>, Operand)> {
        let (global, module) = (self.global_of(pointer)?, self.module);
        let words = |ty| (TIGHT.extent(&module.types, ty).size / 4) as u32;
        let choice = self.choice(module.global(global).ty, self.body.path(pointer).1, words)?;
        let handles = choice
            .offsets
            .iter()
            .map(|&word| UniformWord { global, word });
        Ok((handles.collect(), choice.index))
    }

    pub(super) fn bind(&mut self, run: &[Surface], index: Operand) -> Selected<Binding> {
        let surface = self.state.surfaces(run);
        let surface = surface.ok_or_else(|| too_many(self.span(), "surfaces"))?;
        Ok(Binding { surface, index })
    }

    /// The surface of a pointer into a uniform or storage block, and the place in it.
    pub(super) fn block_place(&mut self, pointer: Value) -> Selected<(Binding, Place)> {
        let (global, types) = (self.global_of(pointer)?, &self.module.types);
        let whole = self.module.global(global);
        let dimensions = |ty| std::iter::successors(types.as_array(ty), |a| types.as_array(a.0));
        let blocks = |ty| u32::try_from(element_count(types, ty)).unwrap_or(u32::MAX);
        let path = self.body.path(pointer).1;
        let (outer, inner) = path.split_at(dimensions(whole.ty).count().min(path.len()));
        let choice = self.choice(whole.ty, outer, blocks)?;
        let elements = choice.offsets.iter();
        let run: Vec<Surface> = elements
            .map(|&element| Surface::Block { global, element })
            .collect();
        let binding = self.bind(&run, choice.index)?;
        let layout = whole.pointer_type().layout();
        Ok((
            binding,
            self.place(types.innermost(whole.ty), layout, inner, 0),
        ))
    }
}
