//! What a pass knows of the world outside the function that it works on.

use tepui_ir::{AddressSpace, Body, Effects, GlobalId, Module, Op, Qualifier, Value};

use crate::PassSet;

pub struct Context<'a> {
    pub passes: PassSet,
    /// What a call of each function does.
    pub effects: &'a [Effects],
    /// For each global, whether this function is `main` and no other mentions it.
    pub owned: &'a [bool],
    /// The varyings that only variable indices keep from being packed.
    pub packable: &'a [GlobalId],
    pub unrolls_freely: bool,
}

impl<'a> Context<'a> {
    /// For a pass that runs outside the pipeline: it owns no global, and applies no rule.
    pub fn bare(effects: &'a [Effects]) -> Context<'a> {
        Context {
            passes: PassSet::NONE,
            effects,
            owned: &[],
            packable: &[],
            unrolls_freely: false,
        }
    }

    pub fn effects_of(&self, op: Op) -> Effects {
        match op {
            Op::Call(callee) => self.effects[callee.index()],
            _ => op.effects(),
        }
    }

    /// The address space of a global that only this function can read or write.
    pub fn owned_space(&self, module: &Module, root: Value) -> Option<AddressSpace> {
        let id = root.as_global()?;
        let global = module.global(id);
        let is_table = global.qualifiers.flags.contains(Qualifier::READONLY);
        (!is_table && self.owned.get(id.index()) == Some(&true)).then_some(global.space)
    }

    /// Whether a variable ends with the function, so that only its own loads can see a store.
    pub fn is_temporary(&self, module: &Module, body: &Body, root: Value) -> bool {
        match body.definition(root) {
            Some(inst) => matches!(inst.op, Op::Variable),
            None => self.owned_space(module, root) == Some(AddressSpace::Private),
        }
    }
}
