//! All stages share one set of uniforms and blocks.

use rustc_hash::FxHashMap;
use tepui_ir::{AddressSpace, Api, LayoutId, Limit, Module, Opaque};

use super::Linker;
use super::overlap::{Claim, check_disjoint};
use crate::compare::Pair;
use crate::copy;
use crate::declared::Declared;

const COUNTER_BYTES: u64 = 4;

/// What all declarations of one uniform or block have in common, if other stages share it.
fn shared_key(declared: Declared<'_>) -> Option<(AddressSpace, &str)> {
    use AddressSpace::*;
    let is_shared = match declared.module.api {
        Api::OpenGl => !is_subroutine(declared),
        // A binding identifies a resource, so one name may stand for several.
        Api::Vulkan => declared.qualifiers.written(LayoutId::Binding).is_none(),
    };
    let is_uniform = matches!(declared.space, Uniform | UniformBlock | StorageBlock);
    (is_uniform && is_shared && !declared.is_builtin()).then_some((declared.space, declared.name))
}

pub(super) fn is_subroutine(declared: Declared) -> bool {
    matches!(
        declared.module.types.as_opaque(declared.innermost()),
        Some(Opaque::Subroutine(_))
    )
}

/// Passes on each location and binding to the stages whose declaration has none.
pub(super) fn share_layouts(stages: &mut [Module]) {
    let mut known = FxHashMap::default();
    let mut wanting = Vec::new();
    for (stage, module) in stages.iter().enumerate() {
        for global in module.global_ids() {
            let declared = Declared::new(module, module.global(global));
            let Some(key) = shared_key(declared) else {
                continue;
            };
            for id in [LayoutId::Location, LayoutId::Binding] {
                match declared.layout(id) {
                    Some(value) => _ = known.insert((key, id), value),
                    None => wanting.push((stage, global, key, id)),
                }
            }
        }
    }
    let found = |(stage, global, key, id)| Some((stage, global, id, *known.get(&(key, id))?));
    let updates: Vec<_> = wanting.into_iter().filter_map(found).collect();
    for (stage, global, id, value) in updates {
        stages[stage]
            .global_mut(global)
            .qualifiers
            .resolve(id, value);
    }
}

/// Passes on each initial value of a uniform to the stages whose declaration has none.
pub(super) fn share_initialisers(stages: &mut [Module]) {
    let mut known = FxHashMap::default();
    let mut wanting = Vec::new();
    for (stage, module) in stages.iter().enumerate() {
        for (id, global) in module.global_ids().zip(&module.globals) {
            match (
                shared_key(Declared::new(module, global)),
                global.initialiser,
            ) {
                (Some(key), Some(value)) => _ = known.insert(key, (stage, value)),
                (Some(key), None) => wanting.push((stage, id, key)),
                (None, _) => {}
            }
        }
    }
    let found = |(stage, id, key)| Some((stage, id, *known.get(&key)?));
    let updates: Vec<_> = wanting.into_iter().filter_map(found).collect();
    for (stage, id, (origin, value)) in updates {
        if let Ok([module, origin]) = stages.get_disjoint_mut([stage, origin]) {
            let ty = module.global(id).ty;
            module.global_mut(id).initialiser = copy::constant(module, ty, origin, value);
        }
    }
}

impl<'a> Linker<'a> {
    pub(super) fn check_uniforms(&mut self) {
        let mut seen = FxHashMap::default();
        let mut distinct = Vec::new();
        for module in self.modules() {
            for here in module
                .globals
                .iter()
                .map(|global| Declared::new(module, global))
            {
                let Some(key) = shared_key(here) else {
                    continue;
                };
                match seen.insert(key, here) {
                    Some(there) => self.require(Pair { here, there }.same_variable()),
                    None => distinct.push(here),
                }
            }
        }
        if self.api == Api::OpenGl {
            self.check_bare_members(&distinct);
            self.check_uniform_locations(&distinct, Limit::MaxUniformLocations);
            self.check_counters(&distinct);
        }
    }

    /// The members of blocks without an instance name share the names of the loose uniforms.
    fn check_bare_members(&mut self, uniforms: &[Declared<'a>]) {
        let mut owners: FxHashMap<&str, (Declared, Declared)> = FxHashMap::default();
        for &owner in uniforms {
            let bare = owner.members().filter(|_| owner.global.name.is_none());
            for here in bare.chain(owner.block().is_none().then_some(owner)) {
                if let Some((there, other_owner)) = owners.insert(here.name, (here, owner)) {
                    let [place, other_place] =
                        [owner, other_owner].map(|owner| match owner.block() {
                            Some(_) => format!("is in the block {owner}"),
                            None => "is outside any block".to_owned(),
                        });
                    self.diagnostics
                        .report(Pair { here, there }.difference(&place, &other_place));
                }
            }
        }
    }

    pub(super) fn check_uniform_locations(&mut self, uniforms: &[Declared<'a>], limit: Limit) {
        let claim = |&uniform: &Declared<'a>| {
            let count = uniform.module.types.contents(uniform.ty).leaves;
            Some(Claim::new(
                0,
                uniform.layout(LayoutId::Location)?,
                count.into(),
                uniform,
            ))
        };
        let mut claims: Vec<Claim> = uniforms.iter().filter_map(claim).collect();
        self.require(check_disjoint(&mut claims, |_, location| {
            format!("location {location}")
        }));
        for claim in claims {
            self.check_end(claim.owner, "location", claim.range.end, limit);
        }
    }

    fn check_counters(&mut self, uniforms: &[Declared<'a>]) {
        let is_counter = |one: &&Declared| {
            one.module.types.as_opaque(one.innermost()) == Some(Opaque::AtomicCounter)
        };
        let claim = |&counter: &Declared<'a>| {
            let size = COUNTER_BYTES * u64::from(counter.element_count());
            Some(Claim::new(
                counter.layout(LayoutId::Binding)?,
                counter.layout(LayoutId::Offset)?,
                size,
                counter,
            ))
        };
        let mut claims: Vec<Claim> = uniforms
            .iter()
            .filter(is_counter)
            .filter_map(claim)
            .collect();
        self.require(check_disjoint(&mut claims, |binding, offset| {
            format!("offset {offset} of binding {binding}")
        }));
    }
}
