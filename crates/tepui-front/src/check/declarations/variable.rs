//! Variables and constants, and their initialisers.

use tepui_ir::{
    AddressSpace, Const, ConstData, Global, GlobalId, Opaque, Precision, Qualifier, SpecConstant,
    SpecConstantId, Type,
};

use super::{Declarator, ImplicitArray};
use crate::check::cursor::Parsed;
use crate::check::qualifiers::{Accepted, LayoutItem, LayoutKey, Qualification};
use crate::check::scope::Symbol;
use crate::check::words::Storage;
use crate::check::{ARRAY_VALUES, Checker, PACK_420};
use crate::language::{Availability, Extension};
use crate::token::{Token, TokenKind};
use crate::tree::{ExprId, Local, StatementKind, Usage};

const LOCAL: Accepted = Accepted {
    is_const: true,
    flags: Qualifier::PRECISE,
    ..Accepted::nothing("a local variable")
};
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
    /// Parses from after the name of a variable.
    pub(super) fn variable_declarator(
        &mut self,
        qualification: &Qualification,
        ty: Type,
        name: Token,
    ) -> Parsed<()> {
        let mut declarator = self.declarator(name, ty)?;
        if qualification.storage == Some(Storage::Shared)
            && self.language.has(Extension::ExtNullInitializer)
            && self.eat(TokenKind::Equal)
        {
            self.expect(TokenKind::LeftBrace)?;
            self.expect(TokenKind::RightBrace)?;
            self.require_lengths(declarator.ty, declarator.span);
            if self.require_global_scope("a `shared` variable", declarator.span) {
                let flags = qualification.flags | Qualifier::ZEROED;
                self.global_variable(
                    &Qualification {
                        flags,
                        ..qualification.clone()
                    },
                    declarator,
                    None,
                );
            }
            return Ok(());
        }
        // After a syntax error the variable still exists, so that its uses are not reported.
        let parsed = self
            .eat(TokenKind::Equal)
            .then(|| self.initialiser(declarator.ty));
        let initialiser = parsed
            .map(|parsed| self.fit_initialiser(&mut declarator, parsed.unwrap_or(ExprId::ERROR)));
        self.check_size(declarator.ty, declarator.span);
        if qualification.is_const && initialiser.is_none() && qualification.storage.is_none() {
            self.error(
                name.span,
                format!(
                    "`{}` is `const`, and needs an initialiser",
                    self.text(name.name)
                ),
            );
            declarator.ty = Type::ERROR;
        }
        match self.scopes.is_global() {
            true => self.global_variable(qualification, declarator, initialiser),
            false => self.local_variable(qualification, declarator, initialiser),
        }
        parsed.transpose().map(|_| ())
    }

    /// Converts an initialiser, and takes from it the lengths that the declaration leaves out.
    fn fit_initialiser(&mut self, declarator: &mut Declarator, initialiser: ExprId) -> ExprId {
        if !declarator.ty.is_numeric() {
            if self.module.types.contents(declarator.ty).has_array {
                self.require(&ARRAY_VALUES, "initialising an array", declarator.span);
            }
            declarator.ty = self.with_lengths_of(declarator.ty, self.type_of(initialiser));
        }
        let initialiser = self.coerce(initialiser, declarator.ty, "the initialiser");
        if initialiser == ExprId::ERROR && self.implicit_element(declarator.ty).is_some() {
            declarator.ty = Type::ERROR;
        }
        initialiser
    }

    /// `bool name = value` as the condition of a loop.
    pub(in crate::check) fn condition_variable(&mut self) -> Parsed<ExprId> {
        let qualification = self.qualification()?;
        let ty = self.type_specifier()?;
        let name = self.expect_name()?;
        if !self.at(TokenKind::Equal) {
            return Err(self.expected(format_args!("`=`")));
        }
        self.variable_declarator(&qualification, ty, name)?;
        let symbol = self
            .scopes
            .find(name.name)
            .map_or(Symbol::Error, |binding| binding.symbol);
        Ok(self.variable(symbol, name.span))
    }

    fn local_variable(
        &mut self,
        qualification: &Qualification,
        declarator: Declarator,
        initialiser: Option<ExprId>,
    ) {
        let Declarator { name, span, ty } = declarator;
        self.check_qualifiers(qualification, &LOCAL);
        if !ty.is_numeric() {
            // No function calls itself, so one query serves all of its calls.
            if self.is_ray_query(ty) {
                let query = Global {
                    span,
                    is_local: true,
                    ..Global::new(name, ty, AddressSpace::Private)
                };
                self.require_lengths(ty, span);
                self.refuse_query_initialiser(ty, initialiser);
                self.declare_global(query);
                return;
            }
            if !qualification.is_const
                && let Some(ImplicitArray::Local(local)) = self.redeclared_array(declarator)
            {
                if let Some(initialiser) = initialiser {
                    let target = self.variable(Symbol::Local(local), span);
                    let assignment = self.assign_initialiser(target, initialiser);
                    self.add_statement(StatementKind::Expression(assignment), span);
                }
                return;
            }
            self.check_plain_type(declarator);
        }
        let precision = self.declared_precision(qualification, ty, span);
        let mut usage = Usage::empty();
        if let Some(initialiser) = initialiser.filter(|_| qualification.is_const) {
            if self.declares_constant(declarator, initialiser, precision) {
                return;
            }
            usage = self.usage_of_const(initialiser);
            if usage == Usage::IS_CONST {
                let what = "a `const` whose initialiser is not a constant expression";
                self.require(&PACK_420, what, self.tree[initialiser].span);
            }
        }
        usage.set(Usage::SPANS_CASES, self.is_directly_in_switch());
        let flags = qualification.flags;
        let local = self.tree.add_local(Local {
            name,
            span,
            ty,
            precision,
            flags,
            usage,
        });
        self.declare(name, span, Symbol::Local(local));
        self.add_statement(StatementKind::Declare(local, initialiser), span);
    }

    pub(super) fn is_ray_query(&self, ty: Type) -> bool {
        self.module.types.as_opaque(self.module.types.innermost(ty)) == Some(Opaque::RayQuery)
    }

    fn refuse_query_initialiser(&mut self, ty: Type, initialiser: Option<ExprId>) {
        if let Some(initialiser) = initialiser.filter(|_| self.is_ray_query(ty)) {
            self.error(self.tree[initialiser].span, "a ray query cannot be copied");
        }
    }

    /// Checks the type of a variable that is no uniform, input or output.
    fn check_plain_type(&mut self, Declarator { name, span, ty }: Declarator) {
        self.require_lengths_of_variable(ty, span);
        if self.module.types.contents(ty).has_opaque {
            let message = format!(
                "`{}` holds an opaque handle, so it must be a uniform or a parameter",
                self.text(name)
            );
            self.error(span, message);
        }
    }

    /// Declares a `const` as its value, if that is known or has been reported.
    fn declares_constant(
        &mut self,
        declarator: Declarator,
        initialiser: ExprId,
        precision: Precision,
    ) -> bool {
        let Declarator { name, span, ty } = declarator;
        let symbol = match self.tree[initialiser].as_const() {
            Some(value) => {
                if !ty.is_scalar_or_vector() {
                    self.tree
                        .constant_names
                        .entry(value)
                        .or_insert((name, span));
                }
                Symbol::Constant(value, precision)
            }
            None if initialiser == ExprId::ERROR => Symbol::Error,
            None => return false,
        };
        self.declare(name, span, symbol);
        true
    }

    fn usage_of_const(&self, initialiser: ExprId) -> Usage {
        match self.is_constant(initialiser) {
            true => Usage::IS_CONST | Usage::IS_LATE_CONSTANT,
            false => Usage::IS_CONST,
        }
    }

    #[inline(never)]
    fn global_variable(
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
                global.qualifiers = self.accept_qualifiers(qualification, &super::payload::PAYLOAD);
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
        let earlier = self
            .scopes
            .find_here(declarator.name)
            .map(|binding| binding.symbol);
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
                    let constant = tepui_ir::NamedConstant { name, span, value };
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

    fn specialisation_constant(
        &mut self,
        declarator: Declarator,
        id: LayoutItem,
        default: Option<Const>,
    ) -> Option<Const> {
        let Declarator { name, span, ty } = declarator;
        let Some(default) =
            default.filter(|&value| ty.is_scalar() && self.module.constants.is_known(value))
        else {
            self.error(
                id.span,
                "`constant_id` needs a `const` scalar whose value is known without specialising",
            );
            return None;
        };
        if let Some(earlier) = self.interface.constant_ids.insert(id.value, id.span) {
            self.conflict(
                id.span,
                format!("the `constant_id` {} is already in use", id.value),
                earlier,
            );
        }
        let index = self.add_specialisation(SpecConstant {
            name,
            span,
            id: id.value,
            default,
        });
        Some(
            self.module
                .constants
                .intern(ty, ConstData::Specialisation(index)),
        )
    }

    pub(super) fn add_specialisation(&mut self, constant: SpecConstant) -> SpecConstantId {
        self.module.spec_constants.push(constant);
        SpecConstantId::new(self.module.spec_constants.len() - 1)
    }

    /// A type and its `;`: a struct's definition, or the default offset of atomic counters.
    pub(super) fn empty_declaration(&mut self, qualification: &Qualification, ty: Type) {
        const EMPTY: Accepted = Accepted {
            is_const: true,
            ..Accepted::stored("a declaration without a name", Qualifier::all(), |_| true)
        };
        let span = self.previous;
        if self.module.types.as_opaque(ty) == Some(Opaque::AtomicCounter) {
            return self.default_counter_offset(qualification, span);
        }
        self.check_qualifiers(qualification, &EMPTY);
        if self.language.is_es() {
            self.require_lengths(ty, span);
        }
        if qualification.precision != Precision::None {
            self.declared_precision(qualification, ty, span);
        }
        if self.module.types.as_struct(ty).is_none() && ty != Type::ERROR {
            self.warning(span, "this declares nothing");
        }
    }
}
