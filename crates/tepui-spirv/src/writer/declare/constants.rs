//! Constants, specialisation constants and expressions over them.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use spirv::{Decoration, Op as Spv};
use tepui_ir::{Const, ConstData, Module, Scalar, Type};
use tepui_source::Span;

use crate::writer::section::MAX_WORDS;
use crate::writer::{Id, NO_ID, Writer};

pub(in crate::writer) struct ConstantIds {
    /// By [`Const::index`].
    pooled: Vec<Id>,
    /// In the order of the module's list.
    specialisations: Vec<Id>,
    /// The writer needs many that are not in the pool, such as each component of a vector.
    scalars: FxHashMap<(Scalar, u64), Id>,
    vectors: FxHashMap<[Id; 4], Id>,
}

impl ConstantIds {
    pub fn new(module: &Module) -> ConstantIds {
        ConstantIds {
            pooled: vec![NO_ID; module.constants.count()],
            specialisations: Vec::new(),
            scalars: FxHashMap::with_capacity_and_hasher(56, Default::default()),
            vectors: FxHashMap::default(),
        }
    }
}

impl Writer<'_> {
    /// Declares them all, used or not: the application may set any.
    pub(in crate::writer) fn declare_specialisation_constants(&mut self) {
        let constants = &self.module.constants;
        for constant in &self.module.spec_constants {
            let scalar = constants.ty(constant.default).component();
            let bits = constants.as_splat_bits(constant.default).unwrap_or(0);
            let ops = [
                Spv::SpecConstantFalse,
                Spv::SpecConstantTrue,
                Spv::SpecConstant,
            ];
            let id = self.declare_literal(ops, scalar.unwrap_or(Scalar::U32), bits);
            self.name(id, constant.name);
            self.decorations
                .decorate(id, Decoration::SpecId, &[constant.id]);
            self.constants.specialisations.push(id);
        }
    }

    #[inline]
    pub(in crate::writer) fn constant(&mut self, constant: Const) -> Id {
        if self.constants.pooled[constant.index()] == NO_ID {
            self.declare_with_parts(constant);
        }
        self.constants.pooled[constant.index()]
    }

    /// An expression can be deep, so this keeps a stack of its own.
    fn declare_with_parts(&mut self, constant: Const) {
        let mut pending: SmallVec<[Const; 16]> = smallvec![constant];
        while let Some(&next) = pending.last() {
            let pooled = &self.constants.pooled;
            if pooled[next.index()] != NO_ID {
                pending.pop();
                continue;
            }
            let height = pending.len();
            if let ConstData::Composite(parts) | ConstData::Expression(_, parts) =
                self.module.constants.data(next)
            {
                pending.extend(
                    parts
                        .iter()
                        .rev()
                        .copied()
                        .filter(|p| pooled[p.index()] == NO_ID),
                );
            }
            if pending.len() == height {
                self.constants.pooled[next.index()] = self.declare_pooled(next);
            }
        }
    }

    fn declare_pooled(&mut self, constant: Const) -> Id {
        let constants = &self.module.constants;
        let ty = constants.ty(constant);
        match constants.data(constant) {
            ConstData::Bits(bits) => self.vector_constant(ty, bits),
            ConstData::Undefined => {
                let ty = self.type_id(ty);
                self.declare(Spv::Undef, ty, &[])
            }
            ConstData::Specialisation(id) => self.constants.specialisations[id.index()],
            ConstData::Composite(parts) => {
                self.limit(
                    Span::NONE,
                    parts.len(),
                    MAX_WORDS - 3,
                    "elements of a constant",
                );
                let op = match constants.is_specialised(constant) {
                    true => Spv::SpecConstantComposite,
                    false => Spv::ConstantComposite,
                };
                let parts: SmallVec<[Id; 16]> = parts.iter().map(|&p| self.constant(p)).collect();
                let ty = self.type_id(ty);
                self.declare(op, ty, &parts)
            }
            ConstData::Expression(op, operands) => self.constant_expression(*op, ty, operands),
        }
    }

    /// A scalar or vector. Components past the type's width are ignored.
    pub(in crate::writer) fn vector_constant(&mut self, ty: Type, bits: &[u64; 4]) -> Id {
        let scalar = ty.component().unwrap_or(Scalar::U32);
        let mut components = [NO_ID; 4];
        for (id, &bits) in components[..ty.width()].iter_mut().zip(bits) {
            *id = self.scalar_constant(scalar, bits);
        }
        if ty.is_scalar() {
            return components[0];
        } else if let Some(&known) = self.constants.vectors.get(&components) {
            return known;
        }
        let type_id = self.type_id(ty);
        let id = self.declare(Spv::ConstantComposite, type_id, &components[..ty.width()]);
        self.constants.vectors.insert(components, id);
        id
    }

    /// A scalar or vector whose every component is `number`.
    pub(in crate::writer) fn splat_constant(&mut self, ty: Type, number: f64) -> Id {
        let bits = ty.component().map_or(0, |scalar| scalar.encode(number));
        self.vector_constant(ty, &[bits; 4])
    }

    /// An index or a length. Either sign would do, so all take one and share their constants.
    pub(in crate::writer) fn index_constant(&mut self, index: u32) -> Id {
        let fits = i32::try_from(index).is_ok();
        self.scalar_constant(if fits { Scalar::I32 } else { Scalar::U32 }, index.into())
    }

    pub(in crate::writer) fn u32_constant(&mut self, value: u32) -> Id {
        self.scalar_constant(Scalar::U32, value.into())
    }

    pub(in crate::writer) fn scalar_constant(&mut self, scalar: Scalar, bits: u64) -> Id {
        if let Some(&known) = self.constants.scalars.get(&(scalar, bits)) {
            return known;
        }
        let ops = [Spv::ConstantFalse, Spv::ConstantTrue, Spv::Constant];
        let id = self.declare_literal(ops, scalar, bits);
        self.constants.scalars.insert((scalar, bits), id);
        id
    }

    fn declare_literal(&mut self, [no, yes, number]: [Spv; 3], scalar: Scalar, bits: u64) -> Id {
        let ty = self.type_id(Type::scalar(scalar));
        match scalar {
            Scalar::Bool => self.declare(if bits == 0 { no } else { yes }, ty, &[]),
            _ => self.declare(number, ty, &literal_words(scalar, bits)),
        }
    }
}

/// A number as an operand. A narrow signed one is extended to fill its word.
pub(in crate::writer) fn literal_words(scalar: Scalar, bits: u64) -> SmallVec<[u32; 2]> {
    let extended = scalar.integer(bits) as u64;
    match scalar.bits() {
        64 => smallvec![extended as u32, (extended >> 32) as u32],
        _ => smallvec![extended as u32],
    }
}
