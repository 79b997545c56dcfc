//! Global variables: which are written, and which the entry point lists.

use smallvec::SmallVec;
use spirv::{Capability, Op as Spv};
use tepui_ir::{AddressSpace, ArrayLength, Builtin, Global, GlobalId, LayoutId, Module};
use tepui_source::Span;

use crate::Version;
use crate::lower::is_builtin;
use crate::writer::{Id, NO_ID, Writer};

/// A universal limit of SPIR-V.
const MAX_GLOBALS: usize = 65_535;

/// Both by [`GlobalId::index`].
pub(in crate::writer) struct GlobalIds {
    ids: Vec<Id>,
    is_used: Vec<bool>,
    count: usize,
}

impl GlobalIds {
    pub fn new(module: &Module) -> GlobalIds {
        GlobalIds {
            ids: vec![NO_ID; module.globals.len()],
            is_used: vec![false; module.globals.len()],
            count: 0,
        }
    }
}

impl<'a> Writer<'a> {
    /// Declares, in the source's order, what stays even if no code uses it.
    pub(in crate::writer) fn declare_interface(&mut self) {
        for id in self.module.global_ids() {
            if self.stays_unused(self.module.global(id)) {
                self.declare_global(id);
            }
        }
    }

    fn stays_unused(&self, global: &Global) -> bool {
        match (global.space, global.builtin) {
            (AddressSpace::Private | AddressSpace::Workgroup, _) => false,
            // To mention either is to ask for shading by sample.
            (_, Some(Builtin::SampleId | Builtin::SamplePosition)) => global.is_mentioned,
            _ if is_builtin(self.module, global) => {
                global.qualifiers.get(LayoutId::XfbOffset).is_some()
            }
            (AddressSpace::Output, _) => true,
            _ => global.is_mentioned || !self.options.strip,
        }
    }

    /// A global variable that code refers to.
    #[inline]
    pub(in crate::writer) fn global(&mut self, id: GlobalId) -> Id {
        if self.globals.ids[id.index()] == NO_ID {
            self.declare_global(id);
        }
        self.globals.is_used[id.index()] = true;
        self.globals.ids[id.index()]
    }

    fn declare_global(&mut self, id: GlobalId) {
        let global = self.module.global(id);
        let pointer = global.pointer_type();
        let mut operands = SmallVec::<[u32; 2]>::new();
        operands.push(self.storage_class(pointer) as u32);
        // Faults in the type or the initialiser belong to the declaration.
        let user = std::mem::replace(&mut self.current.location, global.span.start);
        let ty = self.pointer_id(pointer, global.qualifiers.format);
        let initialiser =
            (global.initialiser).filter(|_| global.space != AddressSpace::UniformBlock);
        let initialiser = initialiser.filter(|&value| !self.module.constants.is_undefined(value));
        operands.extend(initialiser.map(|value| self.constant(value)));
        self.current.location = user;

        let variable = self.declare(Spv::Variable, ty, &operands);
        self.globals.ids[id.index()] = variable;
        self.globals.count += 1;
        self.limit(
            Span::NONE,
            self.globals.count,
            MAX_GLOBALS,
            "global variables",
        );
        if let Some((_, ArrayLength::Runtime)) = self.module.types.as_array(global.ty) {
            self.require(Capability::RuntimeDescriptorArray);
        }
        if global.space != AddressSpace::Private {
            self.require_for_storing(pointer);
        }
        self.name(variable, global.name);
        self.decorate_global(variable, global);
    }

    pub(in crate::writer) fn declared_globals(&self) -> Vec<(&'a Global, Id)> {
        let globals = self
            .module
            .globals
            .iter()
            .zip(self.globals.ids.iter().copied());
        globals.filter(|&(_, id)| id != NO_ID).collect()
    }

    pub(in crate::writer) fn has_declared(&self, builtin: Builtin) -> bool {
        let mut globals = self.module.globals.iter().zip(&self.globals.ids);
        globals.any(|(global, &id)| global.builtin == Some(builtin) && id != NO_ID)
    }

    /// The variables that `OpEntryPoint` names: inputs and outputs, and from SPIR-V 1.4 the rest.
    /// Reflection then sees only those listed, so unused ones are, unless the module is stripped.
    pub(in crate::writer) fn interface_list(&self) -> Vec<Id> {
        let is_listed = |id: &GlobalId| match self.module.global(*id).space {
            AddressSpace::Input | AddressSpace::Output => true,
            _ if self.options.version < Version::V1_4 => false,
            _ => self.globals.is_used[id.index()] || !self.options.strip,
        };
        let listed = self.module.global_ids().filter(is_listed);
        let ids = listed.map(|id| self.globals.ids[id.index()]);
        ids.filter(|&id| id != NO_ID).collect()
    }
}
