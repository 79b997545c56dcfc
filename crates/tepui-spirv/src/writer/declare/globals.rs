//! Global variables: which are written, and which the entry point lists.

use smallvec::SmallVec;
use spirv::{Capability, Op as Spv};
use tepui_ir::layout::Layout;
use tepui_ir::{
    AddressSpace, ArrayLength, Builtin, Global, GlobalId, LayoutId, Module, Qualifier, Scalar, Type,
};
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

/// Whether this is a mask of `GL_ARB_shader_ballot`: a `uint64_t` that SPIR-V has as a `uvec4`.
pub(in crate::writer) fn is_old_mask(global: &Global) -> bool {
    global.builtin.is_some() && global.ty == Type::scalar(Scalar::U64)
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
        // SPIR-V has one variable for a built-in that GLSL has two names for.
        let is_twin = |other: &GlobalId| {
            let (twin, declared) = (self.module.global(*other), self.globals.ids[other.index()]);
            (twin.builtin, twin.space) == (global.builtin, global.space) && declared != NO_ID
        };
        if global.builtin.is_some()
            && let Some(twin) = self.module.global_ids().find(is_twin)
        {
            self.globals.ids[id.index()] = self.globals.ids[twin.index()];
            return;
        }
        let pointer = match is_old_mask(global) {
            true => Type::vector(Scalar::U32, 4).pointer(global.space, Layout::NONE),
            false => global.pointer_type(),
        };
        let mut operands = SmallVec::<[u32; 2]>::new();
        operands.push(self.storage_class(pointer) as u32);
        // Faults in the type or the initialiser belong to the declaration.
        let user = std::mem::replace(&mut self.current.location, global.span.start);
        let ty = self.pointer_id(pointer, global.qualifiers.format);
        let initialiser =
            (global.initialiser).filter(|_| global.space != AddressSpace::UniformBlock);
        let initialiser = initialiser.filter(|&value| !self.module.constants.is_undefined(value));
        operands.extend(initialiser.map(|value| self.constant(value)));
        if global.qualifiers.flags.contains(Qualifier::ZEROED) {
            let held = self.pointee_id(pointer, None);
            operands.push(self.declare(Spv::ConstantNull, held, &[]));
        }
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
            // Of several that come in, only one may be listed.
            space if space.is_extended() => self.globals.is_used[id.index()],
            _ if self.options.version < Version::V1_4 => false,
            _ => self.globals.is_used[id.index()] || !self.options.strip,
        };
        let listed = self.module.global_ids().filter(is_listed);
        let ids = listed.map(|id| self.globals.ids[id.index()]);
        let mut seen = rustc_hash::FxHashSet::default();
        ids.filter(|&id| id != NO_ID && (self.module.extensions.is_empty() || seen.insert(id)))
            .collect()
    }
}
