//! The `CONST` registers: loose uniforms, and tables of constants that the code indexes.
//!
//! virglrenderer cannot index immediates, so a table is a uniform with an initial value, unless it
//! is long.

use serde_json::{Value, json};
use tepui_ir::layout;
use tepui_ir::{AddressSpace, Const, ConstData, GlobalId, Module, Scalar, Type, TypeData, Types};
use tepui_opt::analysis::interface::part_name;
use tepui_opt::lower::lowered::{constant_words, for_each_vector};
use tepui_source::Diagnostic;

use super::{Layout, take};
use crate::code::MAX_REGISTERS;
use crate::too_many;

/// How many registers a value takes when each element, member and column starts one.
pub fn register_count(types: &Types, ty: Type) -> u64 {
    match types.data(ty) {
        Some(TypeData::Array(element, length)) => {
            register_count(types, *element).saturating_mul(length.for_layout().into())
        }
        Some(TypeData::Struct(definition)) => {
            let counts = definition
                .members
                .iter()
                .map(|m| register_count(types, m.ty));
            counts.fold(0, u64::saturating_add)
        }
        Some(TypeData::Opaque(_) | TypeData::Special(_)) => 0,
        None => layout::location_count(types, ty).into(),
    }
}

impl Layout<'_> {
    /// The first register of a loose uniform or a table.
    pub fn constants(&mut self, id: GlobalId) -> Result<u32, Diagnostic> {
        if let Some(first) = self.homes[id.index()] {
            return Ok(first);
        }
        let (module, global) = (self.module, self.module.global(id));
        let count = register_count(&module.types, global.ty);
        let first = take(&mut self.used.constants, count, MAX_REGISTERS);
        let first = first.ok_or_else(|| too_many(global.span, "constants", MAX_REGISTERS))?;
        self.homes[id.index()] = Some(first);
        if global.space == AddressSpace::Private {
            self.list_table(global.initialiser, first, count);
        } else {
            let name = module.names.text(global.name);
            let mut subroutines = self.subroutines.uniforms.iter();
            let default = subroutines.find(|pair| pair.0 == id).map(|pair| pair.1);
            let initial = default.map_or(Initial::Given(global.initialiser), Initial::Each);
            self.list_uniform(name, global.ty, first, initial);
        }
        Ok(first)
    }

    fn list_table(&mut self, value: Option<Const>, first: u32, count: u64) {
        let mut words = value.map_or(Vec::new(), |table| constant_words(self.module, table, 4));
        words.resize(4 * count as usize, 0);
        let entry = json!({"index": first, "type": "uvec4", "length": count, "initial": words});
        self.interface
            .add("uniforms", &format!("#table{}", self.used.tables), entry);
        self.used.tables += 1;
    }

    fn list_uniform(&mut self, name: &str, ty: Type, mut index: u32, initial: Initial) {
        let (module, types) = (self.module, &self.module.types);
        let (element, length) = match types.as_array(ty) {
            Some((element, length)) => (element, Some(length.for_layout())),
            None => (ty, None),
        };
        if element.is_numeric() {
            let mut entry = json!({"index": index, "type": module.type_name(element)});
            if let Some(length) = length {
                entry["length"] = length.into();
            }
            let numbers = initial.numbers(module, length.unwrap_or(1));
            if !numbers.is_empty() {
                entry["initial"] = numbers.into();
            }
            return self.interface.add("uniforms", name, entry);
        }
        if register_count(types, ty) == 0 {
            return;
        }
        for position in 0..types.part_count(ty).unwrap_or(0) {
            let part = types.part(ty, position);
            let part_name = part_name(module, name, ty, position);
            self.list_uniform(&part_name, part, index, initial.part(module, position));
            index += register_count(types, part) as u32;
        }
    }
}

/// What a uniform holds until the application sets it.
#[derive(Clone, Copy)]
enum Initial {
    Given(Option<Const>),
    /// The number of a subroutine, in every element.
    Each(u32),
}

impl Initial {
    fn part(self, module: &Module, position: u32) -> Initial {
        match self {
            Initial::Given(Some(whole)) => match module.constants.data(whole) {
                ConstData::Composite(parts) => {
                    Initial::Given(parts.get(position as usize).copied())
                }
                _ => Initial::Given(None),
            },
            other => other,
        }
    }

    fn numbers(self, module: &Module, length: u32) -> Vec<Value> {
        let mut numbers = Vec::new();
        match self {
            Initial::Each(number) => numbers.resize(length as usize, number.into()),
            Initial::Given(None) => {}
            Initial::Given(Some(value)) => {
                for_each_vector(module, value, &mut |scalar, components| {
                    numbers.extend(components.iter().map(|&bits| number(scalar, bits)));
                })
            }
        }
        numbers
    }
}

/// JSON has no infinity or NaN, so these are strings.
fn number(scalar: Scalar, bits: u64) -> Value {
    match scalar.decode(bits) {
        _ if !Type::scalar(scalar).is_float() => (scalar.integer(bits) as i64).into(),
        number if number.is_finite() => number.into(),
        number => number.to_string().into(),
    }
}
