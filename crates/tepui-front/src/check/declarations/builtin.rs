//! Built-in variables: declaring one at its first use, and the shader's own declarations of them.

use tepui_ir::{AddressSpace, Global, GlobalId, LayoutId, Precision, Qualifier, Qualifiers, Type};
use tepui_source::{Diagnostic, Name, Span};

use super::{Declarator, ImplicitArray};
use crate::builtins::{BuiltinName, BuiltinVariable, Redeclaration};
use crate::check::Checker;
use crate::check::qualifiers::{Accepted, INTERPOLATION_FLAGS, LayoutKey, Qualification};

fn accepted_by_redeclaration(kinds: Redeclaration) -> Accepted {
    use LayoutId::{XfbBuffer, XfbOffset, XfbStride};
    let mut accepted = Accepted::stored(
        "this built-in variable",
        Qualifier::INVARIANT | Qualifier::PRECISE,
        |key| matches!(key, LayoutKey::Id(XfbBuffer | XfbOffset | XfbStride)),
    );
    if kinds.contains(Redeclaration::INTERPOLATION) {
        accepted.flags |= INTERPOLATION_FLAGS;
    }
    if kinds.intersects(Redeclaration::INTERPOLATION | Redeclaration::LENGTH) {
        accepted.flags |= Qualifier::CENTROID | Qualifier::SAMPLE;
    }
    if kinds.contains(Redeclaration::COORDINATE_CONVENTIONS) {
        accepted.layout = |key| {
            matches!(
                key,
                LayoutKey::OriginUpperLeft | LayoutKey::PixelCenterInteger
            )
        };
    }
    if kinds.contains(Redeclaration::DEPTH_LAYOUT) {
        accepted.layout = |key| matches!(key, LayoutKey::Depth(_));
    }
    if kinds.contains(Redeclaration::FETCH) {
        accepted.layout = |key| key == LayoutKey::Noncoherent;
    }
    accepted
}

impl Checker<'_> {
    pub(super) fn visible_builtin_variable(&mut self, name: Name) -> Option<BuiltinVariable> {
        if self.is_ordinary_name(name) {
            return None;
        }
        match self
            .builtin(name)
            .filter(|builtin| builtin.is_visible(&self.language))?
        {
            BuiltinName::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    pub(super) fn declared_builtin(&self, variable: BuiltinVariable) -> Option<GlobalId> {
        let mut declared = self.interface.builtins.iter();
        declared
            .find(|entry| entry.0 == variable)
            .map(|entry| entry.1)
    }

    /// The global of a built-in variable, unless the shader's own `gl_PerVertex` leaves it out.
    pub(in crate::check) fn builtin_variable(
        &mut self,
        variable: BuiltinVariable,
        span: Span,
    ) -> Option<GlobalId> {
        if let Some(id) = self.declared_builtin(variable) {
            return Some(id);
        }
        let module = &mut self.module;
        let mut global = variable.declare(
            &self.language,
            &self.options.limits,
            &mut module.names,
            &mut module.types,
        );
        if let Some(block) = self.builtin_block(global.space)
            && self
                .builtin_block_members(global.space)
                .iter()
                .any(|member| member.name == global.name)
        {
            let message = format!(
                "`{}` is left out of the shader's own block of built-ins",
                variable.name()
            );
            self.report(Diagnostic::error(span, message).with_label(block, "declared here"));
            return None;
        }
        if let (AddressSpace::Output, Some(stream)) = (global.space, self.interface.stream) {
            global.qualifiers.resolve(LayoutId::Stream, stream);
        }
        Some(self.add_builtin(variable, global, span))
    }

    pub(super) fn add_builtin(
        &mut self,
        variable: BuiltinVariable,
        global: Global,
        span: Span,
    ) -> GlobalId {
        let id = self.add_global(global);
        self.interface.builtins.push((variable, id));
        self.size_per_vertex(id, span);
        id
    }

    /// Takes a declaration of a built-in variable, if it is one.
    pub(super) fn redeclares_builtin(
        &mut self,
        qualification: &Qualification,
        declarator: Declarator,
        space: AddressSpace,
    ) -> bool {
        let Declarator { name, span, ty } = declarator;
        let Some(variable) = self.visible_builtin_variable(name) else {
            return false;
        };
        let Some(id) = self.builtin_variable(variable, span) else {
            return true;
        };
        let (kinds, global) = (
            variable.redeclaration(&self.language),
            self.module.global(id),
        );
        let is_in_block = global
            .qualifiers
            .flags
            .contains(Qualifier::REDECLARED_IN_BLOCK);
        if kinds.is_empty() || is_in_block {
            self.error(
                span,
                format!("`{}` cannot be declared again here", variable.name()),
            );
            return true;
        }
        let own_space = match kinds.contains(Redeclaration::FETCH) {
            true => AddressSpace::Private,
            false => global.space,
        };
        if own_space != space || !self.redeclares_type(global.ty, ty) {
            let side = if global.space == AddressSpace::Input {
                "an input"
            } else {
                "an output"
            };
            let message = format!(
                "`{}` is {side} of type `{}`",
                variable.name(),
                self.spell(global.ty)
            );
            self.error(span, message);
            return true;
        }
        if self.module.global(id).ty != ty && self.implicit_element(ty).is_none() {
            self.check_builtin_length(name, self.module.types.part_count(ty).unwrap_or(0), span);
            self.resize(ImplicitArray::Global(id), ty, span);
        }
        self.qualify_builtin(qualification, declarator, id, kinds, space);
        true
    }

    fn qualify_builtin(
        &mut self,
        qualification: &Qualification,
        Declarator { span, ty, .. }: Declarator,
        id: GlobalId,
        kinds: Redeclaration,
        space: AddressSpace,
    ) {
        let mut qualifiers =
            self.accept_qualifiers(qualification, &accepted_by_redeclaration(kinds));
        self.check_invariance(
            qualifiers.flags,
            space,
            self.module.global(id).builtin,
            span,
        );
        self.fragment_conventions(qualification, id, kinds, span);
        self.qualify_fetch(
            qualification,
            self.module.global(id).builtin,
            &mut qualifiers,
        );
        if space == AddressSpace::Output {
            self.resolve_feedback(&mut qualifiers, ty, span);
        }
        if qualification.precision != Precision::None {
            qualifiers.precision = self.declared_precision(qualification, ty, span);
        }
        qualifiers.flags |= Qualifier::REDECLARED;
        let global = self.module.global_mut(id);
        (global.span, global.qualifiers) = (span, merged(global.qualifiers, qualifiers));
    }

    /// Whether a built-in may be declared with a type: its own, with or without a length.
    pub(super) fn redeclares_type(&self, own: Type, declared: Type) -> bool {
        let element = |ty| self.module.types.as_array(ty).map(|array| array.0);
        let is_open = self
            .implicit_element(own)
            .or(self.implicit_element(declared))
            .is_some();
        own == declared || (is_open && element(own) == element(declared))
    }

    /// The layouts of `gl_FragCoord` and `gl_FragDepth`.
    fn fragment_conventions(
        &mut self,
        qualification: &Qualification,
        id: GlobalId,
        kinds: Redeclaration,
        span: Span,
    ) {
        let (global, modes) = (&self.module.globals[id.index()], &mut self.module.modes);
        let is_unchanged = if kinds.contains(Redeclaration::COORDINATE_CONVENTIONS) {
            let earlier = (modes.origin_upper_left, modes.pixel_center_integer);
            modes.origin_upper_left = qualification.find(LayoutKey::OriginUpperLeft).is_some();
            modes.pixel_center_integer =
                qualification.find(LayoutKey::PixelCenterInteger).is_some();
            earlier == (modes.origin_upper_left, modes.pixel_center_integer)
        } else if kinds.contains(Redeclaration::DEPTH_LAYOUT) {
            let layout = qualification
                .layout
                .iter()
                .rev()
                .find_map(|item| match item.key {
                    LayoutKey::Depth(layout) => Some(layout),
                    _ => None,
                });
            std::mem::replace(&mut modes.depth_layout, layout) == layout
        } else {
            return;
        };
        let (name, earlier) = (self.module.names.text(global.name), global.span);
        if !global.qualifiers.flags.contains(Qualifier::REDECLARED) {
            if global.is_mentioned {
                self.error(
                    span,
                    format!("`{name}` must be declared before its first use"),
                );
            }
        } else if !is_unchanged {
            self.conflict(
                span,
                format!("each declaration of `{name}` must have the same layout"),
                earlier,
            );
        }
    }
}

/// What the shader states of a built-in, over what the built-in has.
pub(super) fn merged(own: Qualifiers, mut stated: Qualifiers) -> Qualifiers {
    stated.flags |= own.flags;
    if stated.precision == Precision::None {
        stated.precision = own.precision;
    }
    stated
}
