//! Loose uniforms as OpenGL names them.

use serde_json::{Map, Value, json};
use tepui_ir::{GlobalId, LayoutId, Module, Scalar, Type};
use tepui_opt::analysis::interface::part_name;
use tepui_opt::lower::lowered::constant_words;

use super::UniformWord;
use crate::lower::TIGHT;

fn word_count(module: &Module, ty: Type) -> u32 {
    (TIGHT.extent(&module.types, ty).size / 4) as u32
}

/// Whether OpenGL gives one name to all of a type.
fn is_leaf(module: &Module, ty: Type) -> bool {
    let element = module.types.as_array(ty).map_or(ty, |array| array.0);
    !module.types.is_aggregate(element)
}

/// The name of the uniform that a word lies in, and its number there.
pub fn name_of(module: &Module, UniformWord { global, mut word }: UniformWord) -> (String, u32) {
    let (types, global) = (&module.types, module.global(global));
    let (mut name, mut ty) = (module.names.text(global.name).to_owned(), global.ty);
    while !is_leaf(module, ty) {
        let (position, start) = match types.as_array(ty) {
            Some((element, _)) => {
                let size = word_count(module, element).max(1);
                (word / size, word / size * size)
            }
            None => {
                let offsets = TIGHT.member_offsets(types, ty);
                let position = offsets.partition_point(|&at| at / 4 <= word.into()) - 1;
                (position as u32, (offsets[position] / 4) as u32)
            }
        };
        name = part_name(module, &name, ty, position);
        (ty, word) = (types.part(ty, position), word - start);
    }
    (name, word)
}

/// Makes the entries of the side-car's `uniforms` for one variable.
pub struct Listing<'a> {
    module: &'a Module,
    /// The initial value of each word, if there is any.
    initial: Vec<u32>,
    offset: Option<u32>,
}

impl<'a> Listing<'a> {
    /// `subroutine` is the function that a subroutine uniform starts with.
    pub fn add(
        module: &'a Module,
        id: GlobalId,
        offset: Option<u32>,
        subroutine: Option<u32>,
        entries: &mut Map<String, Value>,
    ) {
        let global = module.global(id);
        let count = word_count(module, global.ty) as usize;
        let mut initial = Vec::new();
        if let Some(value) = global.initialiser {
            initial = constant_words(module, value, 1);
        } else if let Some(number) = subroutine {
            initial.resize(count, number);
        } else if let Some(binding) = global.qualifiers.get(LayoutId::Binding) {
            initial.extend((binding..=u32::MAX).take(count));
        }
        let listing = Listing {
            module,
            initial,
            offset,
        };
        listing.list(module.names.text(global.name), global.ty, 0, entries);
    }

    fn list(&self, name: &str, ty: Type, mut word: u32, entries: &mut Map<String, Value>) {
        let (module, types) = (self.module, &self.module.types);
        if !is_leaf(module, ty) {
            for position in 0..types.part_count(ty).unwrap_or(0) {
                let part = types.part(ty, position);
                self.list(&part_name(module, name, ty, position), part, word, entries);
                word += word_count(module, part);
            }
            return;
        }
        let element = types.innermost(ty);
        let mut entry = json!({"type": module.type_name(element)});
        if element != ty {
            entry["length"] = types.part_count(ty).into();
        }
        if let Some(offset) = self.offset.filter(|_| element.is_numeric()) {
            entry["offset"] = (offset + 4 * word).into();
        }
        let range = word as usize..(word + word_count(module, ty)) as usize;
        if let Some(words) = self.initial.get(range) {
            entry["initial"] = words.iter().map(|&bits| number(element, bits)).collect();
        }
        entries.insert(name.to_owned(), entry);
    }
}

/// JSON has no infinity or NaN, so these are strings.
fn number(ty: Type, bits: u32) -> Value {
    let float = f32::from_bits(bits);
    match ty.component() {
        Some(Scalar::F32) if float.is_finite() => float.into(),
        Some(Scalar::F32) => float.to_string().into(),
        Some(Scalar::I32) => (bits as i32).into(),
        Some(Scalar::Bool) => (bits & 1).into(),
        _ => bits.into(),
    }
}
