//! The interned pool of constants, specialisation constants and expressions over them.

use rustc_hash::FxHashMap;

use crate::id::id;
use crate::{Op, Scalar, SpecConstantId, Type};

id! {
    /// An entry of the pool. Constants are equal by their bits, so `0.0` is not `-0.0`.
    Const
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstData {
    /// A scalar or vector: each component's bits, zero-extended. Unused components are zero.
    Bits([u64; 4]),
    /// The columns, elements or members. A vector is one only if a component is specialised,
    /// and then lists scalars.
    Composite(Box<[Const]>),
    /// Any value: what a variable holds before it is written.
    Undefined,
    Specialisation(SpecConstantId),
    /// A pure op with a specialised operand, which the driver evaluates.
    Expression(Op, Box<[Const]>),
}

#[derive(Clone, Debug)]
struct Entry {
    ty: Type,
    is_known: bool,
    is_specialised: bool,
    /// The number that all components share, which the algebraic rules keep asking for.
    splat: Option<f64>,
    data: ConstData,
}

#[derive(Clone, Debug)]
pub struct Constants {
    entries: Vec<Entry>,
    scalars: FxHashMap<(Type, u64), Const>,
    vectors: FxHashMap<(Type, [u64; 4]), Const>,
    others: FxHashMap<(Type, ConstData), Const>,
}

impl Default for Constants {
    /// With room for what most shaders have.
    fn default() -> Constants {
        Constants {
            entries: Vec::with_capacity(48),
            scalars: FxHashMap::with_capacity_and_hasher(56, Default::default()),
            vectors: FxHashMap::with_capacity_and_hasher(14, Default::default()),
            others: FxHashMap::default(),
        }
    }
}

impl Constants {
    pub fn intern(&mut self, ty: Type, data: ConstData) -> Const {
        let next = Const::new(self.entries.len());
        let id = match data {
            ConstData::Bits([bits, ..]) if ty.is_scalar() => return self.scalar(ty, bits),
            ConstData::Bits(bits) => *self.vectors.entry((ty, bits)).or_insert(next),
            _ => *self.others.entry((ty, data.clone())).or_insert(next),
        };
        if id == next {
            self.add(ty, data);
        }
        id
    }

    fn scalar(&mut self, ty: Type, bits: u64) -> Const {
        let next = Const::new(self.entries.len());
        let id = *self.scalars.entry((ty, bits)).or_insert(next);
        if id == next {
            self.add(ty, ConstData::Bits([bits, 0, 0, 0]));
        }
        id
    }

    fn add(&mut self, ty: Type, data: ConstData) {
        let (is_known, is_specialised) = match &data {
            ConstData::Bits(_) => (true, false),
            ConstData::Undefined => (false, false),
            ConstData::Specialisation(_) | ConstData::Expression(..) => (false, true),
            ConstData::Composite(parts) => (
                parts.iter().all(|&part| self.is_known(part)),
                parts.iter().any(|&part| self.is_specialised(part)),
            ),
        };
        let splat = match &data {
            ConstData::Bits(bits) if bits[..ty.width()].iter().all(|&one| one == bits[0]) => {
                ty.component().map(|scalar| scalar.decode(bits[0]))
            }
            _ => None,
        };
        self.entries.push(Entry {
            ty,
            is_known,
            is_specialised,
            splat,
            data,
        });
    }

    /// A scalar or vector with these components. Any past the type's width are ignored.
    pub fn vector(&mut self, ty: Type, components: &[u64]) -> Const {
        let mask = ty.component().map_or(0, Scalar::mask);
        let mut bits = [0; 4];
        for (slot, component) in bits[..ty.width()].iter_mut().zip(components) {
            *slot = component & mask;
        }
        self.intern(ty, ConstData::Bits(bits))
    }

    /// A scalar or vector whose every component has these bits.
    pub fn splat_bits(&mut self, ty: Type, bits: u64) -> Const {
        match ty.component() {
            Some(scalar) if ty.is_scalar() => self.scalar(ty, bits & scalar.mask()),
            _ => self.vector(ty, &[bits; 4]),
        }
    }

    /// A scalar or vector whose every component is the nearest to `number`.
    pub fn splat(&mut self, ty: Type, number: f64) -> Const {
        self.splat_bits(ty, ty.component().map_or(0, |scalar| scalar.encode(number)))
    }

    pub fn bool(&mut self, value: bool) -> Const {
        self.splat_bits(Type::BOOL, value.into())
    }

    pub fn i32(&mut self, value: i32) -> Const {
        self.splat_bits(Type::I32, value as u64)
    }

    pub fn u32(&mut self, value: u32) -> Const {
        self.splat_bits(Type::U32, value.into())
    }

    pub fn f32(&mut self, value: f32) -> Const {
        self.splat_bits(Type::F32, value.to_bits().into())
    }

    /// A text, as an array of its characters and a zero. `array` gives the type for a length.
    pub fn text(&mut self, text: &str, array: impl FnOnce(u32) -> Type) -> Const {
        let characters = text.chars().chain(['\0']);
        let parts: Box<[Const]> = characters.map(|one| self.u32(one.into())).collect();
        self.intern(array(parts.len() as u32), ConstData::Composite(parts))
    }

    /// What [`Self::text`] was given.
    pub fn as_text(&self, constant: Const) -> Option<String> {
        let ConstData::Composite(parts) = self.data(constant) else {
            return None;
        };
        let character = |&part: &Const| char::from_u32(self.as_integer(part)? as u32);
        parts.split_last()?.1.iter().map(character).collect()
    }

    pub fn undefined(&mut self, ty: Type) -> Const {
        self.intern(ty, ConstData::Undefined)
    }

    pub fn ty(&self, constant: Const) -> Type {
        self.entries[constant.index()].ty
    }

    pub fn data(&self, constant: Const) -> &ConstData {
        &self.entries[constant.index()].data
    }

    /// Whether every bit is fixed: no part is undefined or specialised.
    pub fn is_known(&self, constant: Const) -> bool {
        self.entries[constant.index()].is_known
    }

    pub fn is_specialised(&self, constant: Const) -> bool {
        self.entries[constant.index()].is_specialised
    }

    pub fn is_undefined(&self, constant: Const) -> bool {
        matches!(self.data(constant), ConstData::Undefined)
    }

    /// The components of a known scalar or vector.
    pub fn bits(&self, constant: Const) -> Option<&[u64]> {
        let entry = &self.entries[constant.index()];
        match &entry.data {
            ConstData::Bits(bits) => Some(&bits[..entry.ty.width()]),
            _ => None,
        }
    }

    /// The bits that all components of a known scalar or vector share.
    pub fn as_splat_bits(&self, constant: Const) -> Option<u64> {
        let entry = &self.entries[constant.index()];
        match entry.data {
            ConstData::Bits([bits, ..]) if entry.splat.is_some() => Some(bits),
            _ => None,
        }
    }

    /// The number that all components of a known scalar or vector share.
    pub fn as_splat(&self, constant: Const) -> Option<f64> {
        self.entries[constant.index()].splat
    }

    /// The value of a known integer scalar.
    #[inline]
    pub fn as_integer(&self, constant: Const) -> Option<i128> {
        let Entry { ty, ref data, .. } = self.entries[constant.index()];
        match *data {
            ConstData::Bits([bits, ..]) if ty == Type::I32 => Some((bits as i32).into()),
            ConstData::Bits([bits, ..]) if ty.is_scalar() && ty.is_integer() => {
                Some(ty.component()?.integer(bits))
            }
            _ => None,
        }
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Every constant, each after those that it refers to.
    pub fn iter(&self) -> impl Iterator<Item = Const> + use<> {
        (0..self.count()).map(Const::new)
    }
}
