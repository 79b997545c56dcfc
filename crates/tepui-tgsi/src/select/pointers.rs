//! Turns the path of a pointer into an offset: a constant, and indices times strides.

use smallvec::SmallVec;
use tepui_ir::layout::Layout;
use tepui_ir::{Alu, Op, Type, Types, Value};

use super::Selector;
use super::lanes::Lane;
use crate::code::{Address, Index, Opcode};
use crate::layout::register_count;

pub const REGISTER_BYTES: u32 = 16;

/// Indices, each with its stride.
pub type Terms = SmallVec<[(Value, u32); 2]>;

#[derive(Clone, Default)]
pub struct Offset {
    pub constant: u32,
    pub terms: Terms,
}

impl Offset {
    pub fn new(constant: u32) -> Offset {
        Offset {
            constant,
            terms: Terms::new(),
        }
    }

    pub fn plus(&self, bytes: u32) -> Offset {
        Offset {
            constant: self.constant.wrapping_add(bytes),
            terms: self.terms.clone(),
        }
    }

    /// The same number of registers, if each index moves by whole ones.
    pub fn in_registers(&self) -> Option<Offset> {
        let whole = |&(index, stride): &(Value, u32)| {
            (stride % REGISTER_BYTES == 0).then_some((index, stride / REGISTER_BYTES))
        };
        Some(Offset {
            constant: self.constant / REGISTER_BYTES,
            terms: self.terms.iter().map(whole).collect::<Option<_>>()?,
        })
    }
}

/// Where a scalar or vector lies, in bytes.
pub struct Place {
    pub offset: Offset,
    /// The distance between its components.
    pub spacing: u32,
    pub layout: Layout,
}

impl Place {
    /// The offset of each word of a value of this type, from the first.
    pub fn word_offsets(&self, ty: Type) -> impl Iterator<Item = u32> + use<> {
        let (spacing, each) = (self.spacing, super::words_each(ty) as u32);
        (0..ty.width() as u32 * each).map(move |word| word / each * spacing + word % each * 4)
    }
}

impl Selector<'_, '_> {
    /// Follows indices into a type. Without a packing, each element, member and column starts a
    /// register.
    pub(super) fn place(
        &mut self,
        ty: Type,
        layout: Layout,
        indices: &[Value],
        start: u32,
    ) -> Place {
        let path = self.offsets.follow(self.module, ty, layout, indices);
        let mut offset = Offset::new(start).plus(path.members);
        for step in path.steps {
            self.add_index(&mut offset, step.index, step.stride, step.count);
        }
        Place {
            offset,
            spacing: path.spacing,
            layout: path.layout,
        }
    }

    /// A constant index past `count` counts as the last, so that no register is undeclared.
    pub(super) fn add_index(
        &self,
        offset: &mut Offset,
        index: Value,
        stride: u32,
        count: Option<u32>,
    ) {
        let last = i128::from(count.unwrap_or(u32::MAX).saturating_sub(1));
        let (variable, known) = match (self.module.as_integer(index), self.body.view(index)) {
            (Some(known), _) => (None, known.clamp(0, last)),
            (_, Some((Op::Alu(Alu::Add), &[variable, addend]))) => {
                match self.module.as_integer(addend) {
                    Some(known) if (0..=last).contains(&known) => (Some(variable), known),
                    _ => (Some(index), 0),
                }
            }
            _ => (Some(index), 0),
        };
        offset.constant = offset
            .constant
            .wrapping_add((known as u32).wrapping_mul(stride));
        offset
            .terms
            .extend(variable.map(|variable| (variable, stride)));
    }

    /// Follows indices through arrays, and if it may, through members of structs. Gives
    /// the element counted over all those arrays, the members, and how many indices it took.
    pub(super) fn element(
        &self,
        mut ty: Type,
        indices: &[Value],
        enters_structs: bool,
    ) -> (Offset, Vec<u32>, usize) {
        let types = &self.module.types;
        let (mut offset, mut members) = (Offset::default(), Vec::new());
        for (position, &index) in indices.iter().enumerate() {
            let member = self.module.as_integer(index).unwrap_or(0) as u32;
            if let Some((_, length)) = types.as_array(ty) {
                let count = length.for_layout();
                offset.constant = offset.constant.wrapping_mul(count);
                offset
                    .terms
                    .iter_mut()
                    .for_each(|term| term.1 = term.1.wrapping_mul(count));
                self.add_index(&mut offset, index, 1, Some(count));
            } else if enters_structs {
                members.push(member);
            } else {
                return (offset, members, position);
            }
            ty = types.part(ty, member);
        }
        (offset, members, indices.len())
    }

    fn sum(&mut self, terms: &Terms) -> Option<Lane> {
        if let Some(known) = self.sums.get(terms) {
            return Some(known);
        }
        let total = terms.iter().fold(None, |total, &(index, stride)| {
            let index = self.lanes(index)[0];
            let term = match stride {
                1 => index,
                _ => self.scalar(Opcode::Umul, [index, Lane::Bits(stride)]),
            };
            Some(total.map_or(term, |total| self.scalar(Opcode::Uadd, [total, term])))
        })?;
        self.sums.insert(terms.clone(), total);
        Some(total)
    }

    /// The value of an offset.
    pub(super) fn offset_lane(&mut self, offset: &Offset) -> Lane {
        match (self.sum(&offset.terms), offset.constant) {
            (None, constant) => Lane::Bits(constant),
            (Some(sum), 0) => sum,
            (Some(sum), constant) => self.scalar(Opcode::Uadd, [sum, Lane::Bits(constant)]),
        }
    }

    /// An offset that counts registers, as what stands in brackets.
    pub(super) fn index(&mut self, offset: &Offset) -> Index {
        Index {
            address: self.sum(&offset.terms).map(|sum| self.address(sum)),
            offset: offset.constant as i32,
        }
    }

    pub(super) fn address(&mut self, lane: Lane) -> Address {
        let source = match lane {
            Lane::Read(source)
                if source.register.outer.is_none()
                    && source.register.array == 0
                    && source.register.index.address.is_none()
                    && !source.has_modifier() =>
            {
                source
            }
            Lane::Undefined => self.gather(&[Lane::Bits(0)]),
            _ => self.gather(&[lane]),
        };
        Address {
            file: source.register.file,
            index: source.register.index.offset as u32,
            channel: source.swizzle[0],
        }
    }
}

pub fn register_bytes(types: &Types, ty: Type) -> u64 {
    register_count(types, ty).saturating_mul(REGISTER_BYTES.into())
}
