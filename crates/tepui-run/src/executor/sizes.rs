//! Values as flat lists of words: one for each scalar or opaque handle, in the order of the source.

use tepui_ir::{Const, ConstData, Module, Scalar, Type, TypeData, Types};

use crate::Stop;

/// How many words each type takes. The counts saturate.
#[derive(Clone, Debug)]
pub(crate) struct Sizes {
    of_table: Vec<u32>,
}

impl Sizes {
    pub fn new(types: &Types) -> Sizes {
        let mut sizes = Sizes {
            of_table: vec![0; types.index_bound()],
        };
        for (ty, data) in types.iter() {
            let size = |part: Type| sizes.of(part) as u32;
            sizes.of_table[ty.index()] = match data {
                TypeData::Array(element, length) => {
                    size(*element).saturating_mul(length.for_layout())
                }
                TypeData::Struct(definition) => {
                    let members = definition.members.iter().map(|member| size(member.ty));
                    members.fold(0, u32::saturating_add)
                }
                TypeData::Opaque(_) | TypeData::Special(_) => 1,
            };
        }
        sizes
    }

    /// A pointer takes one word, and `void` none.
    #[inline]
    pub fn of(&self, ty: Type) -> usize {
        if ty.is_numeric() || ty.is_pointer() {
            ty.width() * ty.columns()
        } else {
            self.of_table[ty.index()] as usize
        }
    }

    /// Where a component, column, element or member starts.
    pub fn offset(&self, types: &Types, whole: Type, index: u32) -> usize {
        match types.as_struct(whole) {
            Some(definition) => {
                let earlier = definition.members.iter().take(index as usize);
                earlier.map(|member| self.of(member.ty)).sum()
            }
            None => index as usize * self.of(types.part(whole, 0)),
        }
    }
}

/// Appends a constant's words. `undefined` gives those of an undefined scalar.
pub(crate) fn constant_words(
    module: &Module,
    constant: Const,
    undefined: fn(Scalar) -> u64,
    words: &mut Vec<u64>,
) -> Result<(), Stop> {
    let ty = module.constants.ty(constant);
    match module.constants.data(constant) {
        ConstData::Bits(bits) => words.extend(&bits[..ty.width()]),
        ConstData::Composite(parts) => {
            for &part in parts {
                constant_words(module, part, undefined, words)?;
            }
        }
        ConstData::Undefined => fill_words(&module.types, ty, undefined, words),
        ConstData::Specialisation(_) | ConstData::Expression(..) => {
            let what = "running a shader with specialisation constants";
            return Err(Stop::Unsupported(what.into()));
        }
    }
    Ok(())
}

/// Appends a value of this type, each of whose scalars is `word` of its type.
pub(super) fn fill_words(types: &Types, ty: Type, word: fn(Scalar) -> u64, words: &mut Vec<u64>) {
    match types.data(ty) {
        Some(TypeData::Array(element, length)) => {
            (0..length.for_layout()).for_each(|_| fill_words(types, *element, word, words));
        }
        Some(TypeData::Struct(definition)) => {
            let members = definition.members.iter();
            members.for_each(|member| fill_words(types, member.ty, word, words));
        }
        _ => {
            let bits = ty.component().map_or(0, word);
            words.extend(std::iter::repeat_n(bits, ty.width() * ty.columns()));
        }
    }
}
