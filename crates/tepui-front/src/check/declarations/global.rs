//! Global variables: their address space, and their initialisers.

use tepui_ir::{AddressSpace, Global, GlobalId, NamedConstant, Qualifier};

use super::Declarator;
use super::payload::PAYLOAD;
use crate::check::Checker;
use crate::check::qualifiers::{Accepted, LayoutKey, Qualification};
use crate::check::scope::Symbol;
use crate::check::words::Storage;
use crate::language::{Availability, Extension};
use crate::tree::{ExprId, Usage};

const PRIVATE: Accepted = Accepted {
    is_const: true,
    // Only a geometry shader's `varying`, which has had its warning.
    storage: true,
    flags: Qualifier::PRECISE,
    layout: |key| key == LayoutKey::ConstantId,
    ..Accepted::nothing("a plain global variable")
};

const SHARED: Accepted = Accepted::stored(
    "a `shared` variable",
    Qualifier::PRECISE
        .union(Qualifier::ANY_COHERENT)
        .union(Qualifier::VOLATILE)
        .union(Qualifier::NONPRIVATE)
        .union(Qualifier::ZEROED),
    |_| false,
);

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn global_variable(
        &mut self,
        qualification: &Qualification,
        declarator: Declarator,
        initialiser: Option<ExprId>,
    ) {
        if let (Some(storage), Some(_)) = (
            qualification.storage.filter(|&s| s != Storage::Uniform),
            initialiser,
        ) {
            self.error(
                declarator.span,
                format!(
                    "`{}` variables cannot have an initialiser",
                    storage.keyword()
                ),
            );
        }
        let Some(space) = self.space_of_variable(qualification) else {
            return self.declare(declarator.name, declarator.span, Symbol::Error);
        };
        if (initialiser.is_none() && self.redeclares_builtin(qualification, declarator, space))
            || (!qualification.is_const
                && self.redeclares_global_array(declarator, space, initialiser))
        {
            return;
        }
        let mut global = Global::new(declarator.name, declarator.ty, space);
        global.span = declarator.span;
        match space {
            AddressSpace::Private => {
                return self.private_variable(qualification, global, initialiser);
            }
            AddressSpace::Uniform => self.uniform_variable(qualification, &mut global),
            AddressSpace::Workgroup => {
                self.check_plain_type(declarator);
                global.qualifiers = self.accept_qualifiers(qualification, &SHARED);
            }
            _ if space.is_extended() => {
                self.require_lengths(global.ty, global.span);
                global.qualifiers = self.accept_qualifiers(qualification, &PAYLOAD);
                self.check_payload(&mut global);
            }
            _ => self.varying_variable(qualification, &mut global),
        }
        global.qualifiers.precision =
            self.declared_precision(qualification, global.ty, global.span);
        let id = self.declare_global(global);
        self.initialise_global(id, initialiser);
    }

    fn redeclares_global_array(
        &mut self,
        declarator: Declarator,
        space: AddressSpace,
        initialiser: Option<ExprId>,
    ) -> bool {
        let earlier = self.scopes.symbol_here(declarator.name);
        let Some(Symbol::Global(id)) = earlier else {
            return false;
        };
        if self.module.global(id).space != space || self.redeclared_array(declarator).is_none() {
            return false;
        }
        self.size_per_vertex(id, declarator.span);
        self.initialise_global(id, initialiser);
        true
    }

    pub(super) fn declare_global(&mut self, global: Global) -> GlobalId {
        let (name, span) = (global.name, global.span);
        let id = self.add_global(global);
        self.size_per_vertex(id, span);
        if !name.is_none() {
            self.declare(name, span, Symbol::Global(id));
        }
        id
    }

    fn space_of_variable(&mut self, qualification: &Qualification) -> Option<AddressSpace> {
        let fault = match (qualification.storage, self.language.stage) {
            (None, _) => return Some(AddressSpace::Private),
            (Some(Storage::Uniform), _) => return Some(AddressSpace::Uniform),
            (Some(Storage::Shared), stage) if stage.has_workgroups() => {
                return Some(AddressSpace::Workgroup);
            }
            (Some(Storage::Payload(space)), _) => {
                return Some(self.payload_space(space, qualification.span));
            }
            (Some(Storage::Shared), _) => "`shared` is only available in a compute shader",
            (Some(Storage::Buffer), _) => "a `buffer` variable must be a member of a block",
            (Some(storage), _) => return self.varying_space(storage, qualification.span),
        };
        self.error(qualification.span, fault);
        None
    }

    fn private_variable(
        &mut self,
        qualification: &Qualification,
        mut global: Global,
        initialiser: Option<ExprId>,
    ) {
        let declarator = Declarator {
            name: global.name,
            span: global.span,
            ty: global.ty,
        };
        match self.is_ray_query(global.ty) {
            true => self.refuse_query_initialiser(global.ty, initialiser),
            false => self.check_plain_type(declarator),
        }
        global.qualifiers = self.accept_qualifiers(qualification, &PRIVATE);
        if qualification.is_const && qualification.decorations.is_some() {
            self.error(
                qualification.span,
                "`spirv_decorate` on a constant is not supported",
            );
        }
        let precision = self.declared_precision(qualification, global.ty, global.span);
        global.qualifiers.precision = precision;

        if let Some(id) = qualification.find(LayoutKey::ConstantId) {
            let default = initialiser
                .filter(|_| qualification.is_const)
                .and_then(|expr| self.tree[expr].as_const());
            let value = (initialiser != Some(ExprId::ERROR))
                .then(|| self.specialisation_constant(declarator, id, default));
            let symbol = value
                .flatten()
                .map_or(Symbol::Error, |value| Symbol::Constant(value, precision));
            return self.declare(global.name, global.span, symbol);
        }
        let mut usage = Usage::empty();
        if let Some(initialiser) = initialiser.filter(|_| qualification.is_const) {
            if self.declares_constant(declarator, initialiser, precision) {
                let value = self.tree[initialiser].as_const();
                if let Some(value) = value.filter(|_| self.options.is_unit) {
                    let Declarator { name, span, .. } = declarator;
                    let constant = NamedConstant { name, span, value };
                    self.module.named_constants.push(constant);
                }
                return;
            }
            usage = self.usage_of_const(initialiser);
        }
        let id = self.declare_global(global);
        self.global_usage[id.index()] = usage;
        self.initialise_global(id, initialiser);
    }

    fn initialise_global(&mut self, id: GlobalId, initialiser: Option<ExprId>) {
        let Some(initialiser) = initialiser.filter(|&expr| expr != ExprId::ERROR) else {
            return;
        };
        let (value, span) = (
            self.tree[initialiser].as_const(),
            self.tree[initialiser].span,
        );
        let is_uniform = self.module.global(id).space == AddressSpace::Uniform;
        if is_uniform {
            self.require(&Availability::desktop(120), "initialising a uniform", span);
        }
        self.module.global_mut(id).initialiser = value;
        if value.is_none() {
            self.tree.initialisers.push((id, initialiser));
            let needs_constant = (self.language.is_es()
                && !self
                    .language
                    .has(Extension::ExtShaderNonConstantGlobalInitializers))
                || self.global_usage[id.index()].contains(Usage::IS_CONST);
            if is_uniform || (needs_constant && !self.is_constant(initialiser)) {
                self.error(
                    span,
                    "the initialiser of this global must be a constant expression",
                );
            }
        }
    }
}
