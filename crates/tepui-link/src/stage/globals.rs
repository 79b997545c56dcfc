//! Merges the global variables and blocks that several units declare.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::{
    AddressSpace, Global, GlobalId, LayoutId, Member, Module, Op, Qualifier, Qualifiers, Struct,
    Type, Types,
};
use tepui_source::{Diagnostic, Diagnostics};

use super::import::Import;
use super::lengths::with_innermost;
use crate::compare::{Agreement, Pair};
use crate::declared::Declared;
use crate::equality::{Comparison, are_equal_constants};
use crate::usage::walk;

impl Import<'_> {
    pub(super) fn add_globals(&mut self) {
        let computed = computed_globals(self.unit);
        for id in self.unit.global_ids() {
            let merged = self.add_global(self.unit.global(id), computed.contains(&id));
            if computed.contains(&id) {
                self.merged.computed.insert(merged);
            }
            self.globals.push(merged);
        }
    }

    fn add_global(&mut self, old: &Global, is_computed: bool) -> GlobalId {
        let new = Global {
            name: self.name(old.name),
            ty: self.ty(old.ty),
            initialiser: old.initialiser.map(|value| self.constant(value)),
            ..*old
        };
        let here = Declared::new(self.unit, old);
        let key = match here.block() {
            Some(block) => (Some(old.space), self.name(block.name)),
            None => (None, new.name),
        };
        let module = &mut self.merged.module;
        let is_table = old.space == AddressSpace::Private && here.has(Qualifier::READONLY);
        if is_table || old.is_local || key.1.is_none() {
            return module.add_global(new);
        }
        let id = match self.merged.globals.entry(key) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(vacant) => return *vacant.insert(module.add_global(new)),
        };
        let pair = Pair {
            here,
            there: Declared::new(module, module.global(id)),
        };
        let agreement = pair
            .same_variable()
            .and_then(|()| one_initialiser(pair, is_computed, self.merged.computed.contains(&id)));
        match agreement {
            Ok(()) => unite(module, id, new),
            Err(error) => self.diagnostics.report(error),
        }
        id
    }
}

/// The globals that a unit's initialiser functions write.
fn computed_globals(unit: &Module) -> FxHashSet<GlobalId> {
    let mut computed = FxHashSet::default();
    for &function in &unit.initialisers {
        walk(unit, function, |body, inst, operands| {
            if matches!(inst.op, Op::Store | Op::Copy) {
                computed.extend(body.path(operands[0]).0.as_global());
            }
        });
    }
    computed
}

/// Only constants may initialise a variable twice.
fn one_initialiser(pair: Pair, is_computed_here: bool, is_computed_there: bool) -> Agreement {
    let has_here = is_computed_here || pair.here.global.initialiser.is_some();
    let has_there = is_computed_there || pair.there.global.initialiser.is_some();
    if has_here && has_there && (is_computed_here || is_computed_there) {
        let message = format!(
            "{} is initialised in two units, and not with a constant in both",
            pair.here
        );
        return Err(pair.here.conflict(pair.there, message));
    }
    Ok(())
}

/// Adds what a second declaration says to the first.
fn unite(module: &mut Module, id: GlobalId, new: Global) {
    let types = &mut module.types;
    let known = &mut module.globals[id.index()];
    let blocks = [known.ty, new.ty].map(|ty| {
        types
            .as_struct(types.innermost(ty))
            .filter(|one| one.is_block)
            .cloned()
    });
    let mut ty = longer(types, known.ty, new.ty);
    if let [Some(first), Some(second)] = blocks {
        let block = unite_members(types, first, second);
        ty = with_innermost(types, ty, block);
    }
    known.ty = ty;
    unite_qualifiers(&mut known.qualifiers, &new.qualifiers);
    known.initialiser = known.initialiser.or(new.initialiser);
    known.is_mentioned |= new.is_mentioned;
    known.is_written |= new.is_written;
    if known.span.is_none() {
        known.span = new.span;
    }
}

/// Members keep their places, so that the code of earlier units stays right.
fn unite_members(types: &mut Types, mut block: Struct, other: Struct) -> Type {
    let mut has_grown = false;
    for (index, new) in other.members.into_iter().enumerate() {
        // Only blocks of built-ins may differ in their members.
        let is_same = |member: &&mut Member| member.name == new.name;
        let start = if new.builtin.is_some() { 0 } else { index };
        let Some(known) = block.members[start..].iter_mut().find(is_same) else {
            block.members.push(new);
            continue;
        };
        let ty = longer(types, known.ty, new.ty);
        unite_qualifiers(&mut known.qualifiers, &new.qualifiers);
        if has_grown && known.qualifiers.written(LayoutId::Offset).is_none() {
            known.qualifiers.remove(LayoutId::Offset);
        }
        has_grown |= known.ty != new.ty;
        known.ty = ty;
    }
    types.add_struct(block)
}

fn longer(types: &Types, first: Type, second: Type) -> Type {
    let length = |ty| types.as_array(ty).map(|(_, length)| length.for_layout());
    if length(second) > length(first) {
        second
    } else {
        first
    }
}

fn unite_qualifiers(known: &mut Qualifiers, new: &Qualifiers) {
    // These are true of the variable only if they are true of every declaration.
    let narrowing = Qualifier::IMPLICIT_LENGTH
        | Qualifier::READONLY
        | Qualifier::WRITEONLY
        | Qualifier::RESTRICT;
    known.flags = ((known.flags | new.flags) - narrowing) | (known.flags & new.flags);
    for (id, value) in new.layout_values() {
        match new.written(id) {
            Some(_) => known.write(id, value),
            None if known.get(id).is_none() => known.resolve(id, value),
            None => {}
        }
    }
}

/// A global `const` has the same value in every unit.
pub(super) fn check_constants(units: &[Module], diagnostics: &mut Diagnostics) {
    let mut seen = FxHashMap::default();
    for unit in units {
        for constant in &unit.named_constants {
            let name = unit.names.text(constant.name);
            let (other, earlier) = *seen.entry(name).or_insert((unit, constant));
            let (here, there) = (constant.value, earlier.value);
            let is_equal = Comparison::new(unit, other)
                .are_equal(unit.constants.ty(here), other.constants.ty(there))
                && are_equal_constants(unit, here, other, there);
            if !is_equal {
                let message = format!("`{name}` has one value here, but another in another unit");
                let error = Diagnostic::error(constant.span, message);
                diagnostics
                    .report(error.with_label(earlier.span, format!("`{name}` is declared here")));
            }
        }
    }
}
