//! Friendly names for ids: the debug name if there is one, or else what a declaration says.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, Op};
use tepui_ir::{Scalar, ScalarKind};

use super::grammar::{Operand, enumerant, result_position};
use super::literals;

/// The names of nested types repeat those of their parts. Past this length they stop.
const MAX_DERIVED_LENGTH: usize = 200;

#[derive(Default)]
pub(super) struct Names {
    names: FxHashMap<u32, String>,
    taken: FxHashSet<String>,
    /// For each name that was asked for twice, the next suffix to try.
    suffixes: FxHashMap<String, u32>,
    /// Each scalar type, and each value of one.
    scalars: FxHashMap<u32, Scalar>,
    /// The name of each imported set of instructions.
    sets: FxHashMap<u32, String>,
}

impl Names {
    /// Without the `%`.
    pub fn get(&self, id: u32) -> String {
        self.names
            .get(&id)
            .cloned()
            .unwrap_or_else(|| id.to_string())
    }

    pub fn scalar(&self, id: u32) -> Scalar {
        self.scalars.get(&id).copied().unwrap_or(Scalar::U32)
    }

    pub fn set(&self, id: u32) -> &str {
        self.sets.get(&id).map_or("", String::as_str)
    }

    /// Takes each instruction in order.
    pub fn learn(&mut self, op: Op, words: &[u32]) {
        self.learn_scalar(op, words);
        if let (Op::ExtInstImport, &[id, ref name @ ..]) = (op, words) {
            self.sets.insert(id, literals::text(name).0);
        }
        let suggestion = match (op, words) {
            (Op::Name, &[id, ref text @ ..]) => Some((id, literals::text(text).0)),
            (Op::Decorate, &[id, decoration, value])
                if decoration == Decoration::BuiltIn as u32 =>
            {
                enumerant(Operand::BuiltIn, value).map(|name| (id, format!("gl_{name}")))
            }
            _ => self
                .derive(op, words)
                .filter(|(_, name)| name.len() <= MAX_DERIVED_LENGTH),
        };
        if let Some((id, name)) = suggestion.filter(|(id, _)| !self.names.contains_key(id)) {
            self.assign(id, &name);
        }
    }

    fn learn_scalar(&mut self, op: Op, words: &[u32]) {
        let (id, scalar) = match (op, words) {
            (Op::TypeInt, &[id, bits, 0]) => (id, Scalar::of(ScalarKind::Unsigned, bits)),
            (Op::TypeInt, &[id, bits, _]) => (id, Scalar::of(ScalarKind::Signed, bits)),
            (Op::TypeFloat, &[id, bits]) => (id, Scalar::of(ScalarKind::Float, bits)),
            (_, &[ty, id, ..]) if result_position(op) == Some(1) => {
                (id, self.scalars.get(&ty).copied())
            }
            _ => return,
        };
        if let Some(scalar) = scalar {
            self.scalars.insert(id, scalar);
        }
    }

    fn derive(&self, op: Op, words: &[u32]) -> Option<(u32, String)> {
        let name = |id| self.get(id);
        Some(match (op, words) {
            (Op::TypeVoid, &[id]) => (id, "void".to_owned()),
            (Op::TypeBool, &[id]) => (id, "bool".to_owned()),
            (Op::TypeInt | Op::TypeFloat, &[id, ..]) => (id, c_name(self.scalar(id)).to_owned()),
            (Op::TypeVector, &[id, part, count]) => (id, format!("v{count}{}", name(part))),
            (Op::TypeMatrix, &[id, part, count]) => (id, format!("mat{count}{}", name(part))),
            (Op::TypeArray, &[id, part, count]) => {
                (id, format!("_arr_{}_{}", name(part), name(count)))
            }
            (Op::TypeRuntimeArray, &[id, part]) => (id, format!("_runtimearr_{}", name(part))),
            (Op::TypePointer, &[id, class, pointee]) => {
                let class = enumerant(Operand::StorageClass, class)?;
                (id, format!("_ptr_{class}_{}", name(pointee)))
            }
            (Op::ConstantTrue, &[_, id]) => (id, "true".to_owned()),
            (Op::ConstantFalse, &[_, id]) => (id, "false".to_owned()),
            (Op::Constant, &[ty, id, ref value @ ..]) => {
                let number = literals::number(self.scalar(ty), value).0;
                (id, format!("{}_{}", name(ty), number.replace('-', "n")))
            }
            _ => return None,
        })
    }

    fn assign(&mut self, id: u32, wanted: &str) {
        let keep = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
        let mut base: String = wanted.chars().map(keep).collect();
        // A name of digits alone would be another id's.
        if base.chars().all(|c| c.is_ascii_digit()) {
            base.insert(0, '_');
        }
        let mut name = base.clone();
        while !self.taken.insert(name.clone()) {
            let suffix = self.suffixes.entry(base.clone()).or_default();
            name = format!("{base}_{suffix}");
            *suffix += 1;
        }
        self.names.insert(id, name);
    }
}

fn c_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::I8 => "char",
        Scalar::U8 => "uchar",
        Scalar::I16 => "short",
        Scalar::U16 => "ushort",
        Scalar::I32 => "int",
        Scalar::U32 => "uint",
        Scalar::I64 => "long",
        Scalar::U64 => "ulong",
        Scalar::F16 => "half",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    }
}
