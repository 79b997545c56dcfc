//! Picks names. The interface keeps its own; all else gets one that hides nothing.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::{Const, ConstData, FunctionId, GlobalId, Module, Opaque, Type, TypeData};
use tepui_source::Name;

use super::declarations::with_parts;
use super::reserved;
use crate::dialect::{Dialect, is_interface};
use crate::syntax::{Shader, Var, Variable};

const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// What has a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Item {
    Global(GlobalId),
    Function(FunctionId),
    Struct(Type),
    Constant(Const),
    SpecConstant(usize),
    Local(Var),
}

/// An item that is declared outside functions.
struct Outer {
    item: Item,
    /// In the source.
    name: Name,
    /// What to call it without one.
    role: &'static str,
    /// Whether the application, another stage or another unit knows it by its name.
    is_shared: bool,
}

/// A name that is visible, and how to forget it.
struct Visible {
    name: String,
    stem: String,
    /// The stem's next number before this name was picked.
    number: usize,
}

pub struct Names<'a> {
    module: &'a Module,
    dialect: &'a Dialect,
    names: FxHashMap<Item, String>,
    taken: FxHashSet<Cow<'static, str>>,
    /// The names that must stay as they are, besides those that the dialect knows.
    kept: FxHashSet<&'a str>,
    next_numbers: FxHashMap<String, usize>,
    visible: Vec<Visible>,
    /// By [`Type::index`].
    is_in_interface: Vec<bool>,
    /// In minified text, the names of the members of the other structs.
    short_members: Vec<String>,
}

impl<'a> Names<'a> {
    /// Names all that is declared outside functions.
    pub fn new(
        module: &'a Module,
        dialect: &'a Dialect,
        shader: &Shader,
        structs: &[Type],
    ) -> Names<'a> {
        // Another unit, which defines what is missing here, shares every global name.
        let is_partial =
            module.entry.is_none() || shader.functions.iter().any(|f| f.body.is_none());
        let is_shared = |space| is_partial || is_interface(space);
        let shared_types = module
            .globals
            .iter()
            .filter(|g| is_shared(g.space))
            .map(|g| g.ty);
        let mut names = Names {
            module,
            dialect,
            names: FxHashMap::default(),
            taken: reserved::words().map(Cow::Borrowed).collect(),
            kept: FxHashSet::default(),
            next_numbers: FxHashMap::default(),
            visible: Vec::new(),
            short_members: Vec::new(),
            is_in_interface: with_parts(module, shared_types),
        };

        let items = names.outer_items(shader, structs, is_partial);
        for one in items
            .iter()
            .filter(|one| one.is_shared && !one.name.is_none())
        {
            names.keep(one.item, module.names.text(one.name));
        }
        names.name_workgroup_size();
        for one in items {
            match one.item {
                _ if names.names.contains_key(&one.item) => {}
                Item::Struct(ty) if one.is_shared => names.name_shared_struct(ty),
                // A block without an instance name.
                Item::Global(id) if is_interface(module.global(id).space) => {}
                _ => names.pick(one.item, module.names.text(one.name), one.role),
            }
        }
        names.visible.clear();
        if dialect.minify {
            names.shorten_members(structs);
        }
        names
    }

    fn outer_items(&self, shader: &Shader, structs: &[Type], is_partial: bool) -> Vec<Outer> {
        let module = self.module;
        let mut items = Vec::new();
        let mut add = |item, name, role, is_shared| {
            items.push(Outer {
                item,
                name,
                role,
                is_shared,
            })
        };
        for &(id, _) in &shader.globals {
            let global = module.global(id);
            let is_shared = is_partial || is_interface(global.space);
            add(Item::Global(id), global.name, "table", is_shared);
        }
        for &ty in structs {
            let definition = module.types.as_struct(ty);
            let name = definition.map_or(Name::NONE, |definition| definition.name);
            let is_shared = self.is_in_interface[ty.index()];
            add(Item::Struct(ty), name, "Anonymous", is_shared);
        }
        for id in shader.functions.iter().map(|function| function.id) {
            let function = module.function(id);
            let is_shared = is_partial || function.subroutine.is_some() || module.entry == Some(id);
            add(Item::Function(id), function.name, "function", is_shared);
        }
        for id in subroutine_types(module) {
            add(Item::Function(id), module.function(id).name, "", true);
        }
        for (index, constant) in module.spec_constants.iter().enumerate() {
            add(Item::SpecConstant(index), constant.name, "constant", true);
        }
        for &(id, _) in &shader.constants {
            add(Item::Constant(id), Name::NONE, "constant", false);
        }
        items
    }

    /// Empty for a block without an instance name.
    pub fn get(&self, item: Item) -> &str {
        let item = match item {
            Item::Constant(constant) => match self.module.constants.data(constant) {
                ConstData::Specialisation(id) => Item::SpecConstant(id.index()),
                _ => item,
            },
            _ => item,
        };
        self.names.get(&item).map_or("", String::as_str)
    }

    pub fn member(&self, ty: Type, index: usize) -> &str {
        let Some(definition) = self.module.types.as_struct(ty) else {
            return "";
        };
        let is_private =
            !self.is_in_interface[ty.index()] && !is_built_in(self.module, definition.name);
        match self.short_members.get(index).filter(|_| is_private) {
            Some(short) => short,
            None => self.module.names.text(definition.members[index].name),
        }
    }

    /// After a comma, a member that is named like a struct would be read as its type.
    fn shorten_members(&mut self, structs: &[Type]) {
        let types: FxHashSet<&str> = structs
            .iter()
            .map(|&ty| self.get(Item::Struct(ty)))
            .chain(reserved::words().map(|word| -> &str { word }))
            .collect();
        let most = structs
            .iter()
            .filter_map(|&ty| self.module.types.part_count(ty))
            .max();
        let free = (0..)
            .map(short_name)
            .filter(|name| !types.contains(name.as_str()));
        self.short_members = free.take(most.unwrap_or(0) as usize).collect();
    }

    /// Whether a name that cannot change hides the built-in function of this name.
    pub fn hides(&self, function: &str) -> bool {
        self.dialect.is_interface_name(function) || self.kept.contains(function)
    }

    pub fn declare(&mut self, var: Var, variable: &Variable) {
        let text = |name| self.module.names.text(name);
        let name = match variable.part_of.filter(|_| variable.name.is_none()) {
            Some((whole, components)) => {
                format!("{}_{}", text(whole), swizzle_letters(components.iter())).into()
            }
            None => Cow::Borrowed(text(variable.name)),
        };
        self.pick(Item::Local(var), &name, variable.role);
    }

    /// What [`Names::leave`] takes at the end of the block.
    pub fn enter(&self) -> usize {
        self.visible.len()
    }

    pub fn leave(&mut self, scope: usize) {
        for Visible { name, stem, number } in self.visible.drain(scope..).rev() {
            self.taken.remove(name.as_str());
            self.next_numbers.insert(stem, number);
        }
    }

    fn keep(&mut self, item: Item, name: &'a str) {
        self.kept.insert(name);
        self.names.insert(item, name.to_owned());
    }

    /// What `local_size_x_id` and its kin declare has no name but this.
    fn name_workgroup_size(&mut self) {
        let sizes = self.module.modes.workgroup_size.into_iter().flatten();
        for (size, axis) in sizes.zip(["x", "y", "z"]) {
            if let ConstData::Specialisation(id) = self.module.constants.data(size) {
                let name = self.names.entry(Item::SpecConstant(id.index()));
                name.or_insert_with(|| format!("gl_WorkGroupSize.{axis}"));
            }
        }
    }

    /// Another stage must come to the same name, so it is made from the first member's.
    fn name_shared_struct(&mut self, ty: Type) {
        let stem = reserved::cleaned(&format!("Struct_{}", self.member(ty, 0)));
        self.number(Item::Struct(ty), stem, suffixed);
    }

    fn pick(&mut self, item: Item, name: &str, role: &str) {
        if self.dialect.minify {
            self.number(item, String::new(), |_, number| short_name(number));
        } else if name.is_empty() {
            self.number(item, role.to_owned(), |role, number| match number {
                0 => role.to_owned(),
                _ => format!("{role}{}", number + 1),
            });
        } else {
            let mut stem = reserved::cleaned(name);
            if reserved::is_in_family(&stem) {
                stem.insert(0, '_');
            }
            self.number(item, stem, suffixed);
        }
    }

    /// Gives an item the first free name of a series.
    fn number(&mut self, item: Item, stem: String, spell: impl Fn(&str, usize) -> String) {
        let first = self.next_numbers.get(&stem).copied().unwrap_or(0);
        let mut number = first;
        let name = loop {
            let name = spell(&stem, number);
            number += 1;
            if !self.taken.contains(name.as_str()) && !self.hides(&name) {
                break name;
            }
        };
        self.next_numbers.insert(stem.clone(), number);
        self.taken.insert(name.clone().into());
        self.names.insert(item, name.clone());
        self.visible.push(Visible {
            name,
            stem,
            number: first,
        });
    }
}

pub fn is_built_in(module: &Module, name: Name) -> bool {
    module.names.text(name).starts_with("gl_")
}

/// The bodiless functions that stand for subroutine types.
pub fn subroutine_types(module: &Module) -> impl Iterator<Item = FunctionId> + '_ {
    module.types.iter().filter_map(|(_, data)| match *data {
        TypeData::Opaque(Opaque::Subroutine(function)) => Some(function),
        _ => None,
    })
}

pub fn swizzle_letters(components: impl Iterator<Item = usize>) -> String {
    components
        .map(|component| ['x', 'y', 'z', 'w'][component])
        .collect()
}

fn suffixed(stem: &str, number: usize) -> String {
    match number {
        0 => stem.to_owned(),
        _ => format!("{stem}_{}", number + 1),
    }
}

/// `a` to `Z`, then `aa`, `ba` and so on.
fn short_name(mut number: usize) -> String {
    let mut name = String::new();
    loop {
        name.push(LETTERS[number % LETTERS.len()].into());
        match (number / LETTERS.len()).checked_sub(1) {
            Some(rest) => number = rest,
            None => return name,
        }
    }
}
