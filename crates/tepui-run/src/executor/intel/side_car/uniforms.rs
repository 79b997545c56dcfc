//! Finds the word of a uniform's scalar, by the name that the side-car gives it.

use rustc_hash::FxHashMap;
use serde_json::Value;
use tepui_ir::{Module, Opaque};

use super::json::{number, text};
use crate::executor::intel::Outcome;
use crate::executor::{Interface, Leaf};

/// What the driver puts in a dword of the push constants or of a buffer of its own.
#[derive(Clone, Copy)]
pub(crate) enum Constant {
    Anything,
    Literal(u32),
    /// These three have a word of the uniforms.
    Number(usize),
    Bool(usize),
    Subroutine(usize),
    /// With the axis.
    WorkgroupCount(usize),
    FramebufferHeight,
}

pub(super) struct Names<'a> {
    pub module: &'a Module,
    pub interface: &'a Interface,
    /// The elements of each array of uniforms. Any other uniform has one.
    elements: FxHashMap<&'a str, Vec<&'a Leaf>>,
}

impl<'a> Names<'a> {
    pub fn new(module: &'a Module, interface: &'a Interface) -> Self {
        let mut elements: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for leaf in &interface.uniforms.leaves {
            elements
                .entry(leaf.array_and_element().0)
                .or_default()
                .push(leaf);
        }
        Names {
            module,
            interface,
            elements,
        }
    }

    fn elements(&self, name: &str) -> Outcome<&[&'a Leaf]> {
        let elements = self.elements.get(name).map(Vec::as_slice);
        elements.ok_or_else(|| format!("there is no uniform `{name}`"))
    }

    /// What an entry's `uniform` and `element` name.
    pub fn element(&self, entry: &Value) -> Outcome<&'a Leaf> {
        let (name, element) = (text(&entry["uniform"]), number(&entry["element"]));
        let leaf = self.elements(name)?.get(element).copied();
        leaf.ok_or_else(|| format!("`{name}` has no element {element}"))
    }

    fn constant(&self, leaf: &Leaf, word: usize) -> Constant {
        match self.module.types.as_opaque(leaf.ty) {
            Some(Opaque::Subroutine(_)) => Constant::Subroutine(word),
            _ if leaf.ty.is_bool() => Constant::Bool(word),
            _ => Constant::Number(word),
        }
    }

    /// All the scalars of a uniform, in order.
    pub fn scalars(&self, name: &str) -> Outcome<impl Iterator<Item = Constant>> {
        let elements = self.elements(name)?.iter();
        Ok(elements.flat_map(move |leaf| leaf.words().map(move |word| self.constant(leaf, word))))
    }

    /// An entry of `push.words`.
    pub fn pushed(&self, entry: &Value) -> Outcome<Constant> {
        let scalar = number(&entry["scalar"]);
        if let Some(name) = entry["uniform"].as_str() {
            let elements = self.elements(name)?;
            let size = elements[0].words().len().max(1);
            let leaf = elements.get(scalar / size);
            let leaf = leaf.ok_or_else(|| format!("`{name}` has no scalar {scalar}"))?;
            return Ok(self.constant(leaf, leaf.word + scalar % size));
        }
        match (text(&entry["system"]), entry["float"].as_f64()) {
            _ if entry.is_null() => Ok(Constant::Anything),
            ("num_work_groups", _) if scalar < 3 => Ok(Constant::WorkgroupCount(scalar)),
            ("framebuffer_height", _) => Ok(Constant::FramebufferHeight),
            // Every target here has one sample.
            ("last_sample", _) => Ok(Constant::Literal(0)),
            (_, Some(float)) => Ok(Constant::Literal((float as f32).to_bits())),
            _ => Err(format!("the pushed word {entry} is unknown")),
        }
    }
}
