//! A shader's inputs, outputs and loose uniforms, each flattened into words.

use std::ops::Range;

use tepui_ir::layout::location_count;
use tepui_ir::{
    AddressSpace, Body, Builtin, GlobalId, LayoutId, Module, Op, Qualifier, Qualifiers, Scalar,
    Stage, Type, TypeData,
};

use super::Sizes;
use crate::Stop;

/// The most scalars that a stage's inputs, outputs or loose uniforms may have.
const MAX_WORDS: usize = 1 << 18;

/// A scalar, vector, matrix or opaque handle in a variable.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// As OpenGL's queries spell it: `lights[1].colour`, or `Block.member`.
    pub name: String,
    pub ty: Type,
    /// The first of its words.
    pub word: usize,
    pub global: GlobalId,
    pub builtin: Option<Builtin>,
    pub location: Option<u32>,
    pub component: u32,
    pub flags: Qualifier,
    /// Whether the code refers to its variable.
    pub is_used: bool,
}

impl Leaf {
    pub fn words(&self) -> Range<usize> {
        self.word..self.word + self.ty.width() * self.ty.columns()
    }

    /// The type of its words. A handle is a number.
    pub fn scalar(&self) -> Scalar {
        self.ty.component().unwrap_or(Scalar::I32)
    }

    /// Which 32-bit component of all locations its word at `index` starts at.
    pub fn slot(&self, index: usize) -> Option<usize> {
        let (width, size) = (self.ty.width(), self.scalar().bits().div_ceil(32) as usize);
        let first = 4 * self.location? as usize + self.component as usize;
        Some(first + index / width * (width * size).next_multiple_of(4) + index % width * size)
    }

    /// Its name without a last index, and that index.
    pub fn array_and_element(&self) -> (&str, usize) {
        let split = (self.name.strip_suffix(']')).and_then(|rest| rest.rsplit_once('['));
        split
            .and_then(|(array, index)| Some((array, index.parse().ok()?)))
            .unwrap_or((&self.name, 0))
    }

    /// Whether `name` is its name or its location. The name of an array stands for the first element.
    pub fn is_named(&self, name: &str) -> bool {
        matches!(self.name.strip_prefix(name), Some("" | "[0]"))
            || self
                .location
                .is_some_and(|location| name.parse() == Ok(location))
    }
}

/// The variables of one address space.
#[derive(Clone, Debug, Default)]
pub struct Variables {
    pub leaves: Vec<Leaf>,
    pub words: usize,
}

impl Variables {
    /// The leaves of a built-in, if the code refers to it.
    pub fn builtin(&self, builtin: Builtin) -> impl Iterator<Item = &Leaf> {
        let leaves = self.leaves.iter();
        leaves.filter(move |leaf| leaf.builtin == Some(builtin) && leaf.is_used)
    }
}

#[derive(Clone, Debug)]
pub struct Interface {
    pub inputs: Variables,
    pub outputs: Variables,
    pub uniforms: Variables,
    /// For each global of those three kinds, its first word.
    pub first_words: Vec<usize>,
    /// For each global, whether the code refers to it.
    pub is_used: Vec<bool>,
    /// Whether the code may write to a buffer or an image.
    pub has_side_effects: bool,
}

impl Interface {
    pub fn new(module: &Module) -> Result<Interface, Stop> {
        if let Some((_, what)) = module.first_extended_use() {
            return Err(Stop::Unsupported(what));
        }
        let mut interface = Interface {
            inputs: Variables::default(),
            outputs: Variables::default(),
            uniforms: Variables::default(),
            first_words: vec![0; module.globals.len()],
            is_used: vec![false; module.globals.len()],
            has_side_effects: false,
        };
        for body in module.functions.iter().filter_map(|f| f.body.as_ref()) {
            interface.note_uses(module, body);
        }
        let sizes = Sizes::new(&module.types);
        for id in module.global_ids() {
            interface.add(module, &sizes, id)?;
        }
        Ok(interface)
    }

    fn note_uses(&mut self, module: &Module, body: &Body) {
        body.walk(Body::ROOT, &mut |_, inst| {
            let operands = body.operands(inst);
            for global in operands.iter().filter_map(|operand| operand.as_global()) {
                self.is_used[global.index()] = true;
            }
            let is_call = matches!(inst.op, Op::Call(_) | Op::CallSubroutine);
            let target = operands.first().map(|&v| module.type_of(body, v));
            let is_resource = matches!(
                target.and_then(Type::space),
                Some(AddressSpace::StorageBlock | AddressSpace::Uniform)
            );
            self.has_side_effects |= !is_call && is_resource && inst.op.effects().are_observable();
        });
    }

    fn add(&mut self, module: &Module, sizes: &Sizes, id: GlobalId) -> Result<(), Stop> {
        let global = module.global(id);
        let variables = match global.space {
            AddressSpace::Input => &mut self.inputs,
            AddressSpace::Output => &mut self.outputs,
            AddressSpace::Uniform => &mut self.uniforms,
            _ => return Ok(()),
        };
        if variables.words + sizes.of(global.ty) > MAX_WORDS {
            let what = format!("an interface of more than {MAX_WORDS} scalars");
            return Err(Stop::Unsupported(what));
        }
        self.first_words[id.index()] = variables.words;
        let block = module.types.as_struct(module.types.innermost(global.ty));
        let name = block.filter(|s| s.is_block).map_or(global.name, |s| s.name);
        let mut whole = Leaf {
            name: module.names.text(name).into(),
            ty: global.ty,
            word: 0,
            global: id,
            builtin: global.builtin,
            location: None,
            component: 0,
            flags: Qualifier::empty(),
            is_used: self.is_used[id.index()],
        };
        qualify(&mut whole, &global.qualifiers);
        add_leaves(module, whole, variables);
        Ok(())
    }
}

fn qualify(part: &mut Leaf, qualifiers: &Qualifiers) {
    part.location = qualifiers.get(LayoutId::Location).or(part.location);
    part.component = qualifiers.get(LayoutId::Component).unwrap_or(0);
    part.flags |= qualifiers.flags;
}

/// Adds the leaves of `whole`, which may be an array or a struct.
fn add_leaves(module: &Module, whole: Leaf, variables: &mut Variables) {
    let types = &module.types;
    let locations = |ty: Type| match module.global(whole.global).space {
        AddressSpace::Uniform => types.contents(ty).leaves,
        // Even a `dvec4` attribute has one location.
        AddressSpace::Input if module.stage == Stage::Vertex => {
            types.contents(ty).leaves * types.innermost(ty).columns() as u32
        }
        _ => location_count(types, ty),
    };
    let after = |part: &Leaf| part.location?.checked_add(locations(part.ty));
    let mut location = whole.location;
    match types.data(whole.ty) {
        Some(&TypeData::Array(ty, length)) => {
            for index in 0..length.for_layout() {
                let element = Leaf {
                    name: format!("{}[{index}]", whole.name),
                    ty,
                    location,
                    ..whole
                };
                location = after(&element);
                add_leaves(module, element, variables);
            }
        }
        Some(TypeData::Struct(definition)) => {
            for member in &definition.members {
                let mut part = Leaf {
                    name: format!("{}.{}", whole.name, module.names.text(member.name)),
                    ty: member.ty,
                    builtin: member.builtin.or(whole.builtin),
                    location,
                    ..whole
                };
                qualify(&mut part, &member.qualifiers);
                // A member's location is that in the first block of an array.
                if whole.name.ends_with(']') && location.is_some() {
                    part.location = location;
                }
                location = after(&part);
                add_leaves(module, part, variables);
            }
        }
        _ => {
            let word = variables.words;
            let leaf = Leaf { word, ..whole };
            variables.words = leaf.words().end;
            variables.leaves.push(leaf);
        }
    }
}
