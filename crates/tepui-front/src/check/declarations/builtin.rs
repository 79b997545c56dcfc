//! Built-in variables: declaring one at its first use, and the shader's own declarations of them.

use tepui_ir::{
    AddressSpace, Global, GlobalId, LayoutId, Member, Precision, Qualifier, Qualifiers, Stage,
    Struct, Type,
};
use tepui_source::{Diagnostic, Name, Span};

use super::{Declarator, ImplicitArray};
use crate::builtins::{BuiltinName, BuiltinVariable, Redeclaration};
use crate::check::Checker;
use crate::check::qualifiers::{Accepted, INTERPOLATION_FLAGS, LayoutKey, Qualification};
use crate::token::Token;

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

    fn declared_builtin(&self, variable: BuiltinVariable) -> Option<GlobalId> {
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

    fn add_builtin(&mut self, variable: BuiltinVariable, global: Global, span: Span) -> GlobalId {
        let id = self.add_global(global);
        self.interface.builtins.push((variable, id));
        self.size_per_vertex(id, span);
        id
    }

    fn builtin_block(&self, space: AddressSpace) -> Option<Span> {
        let mut blocks = self.interface.builtin_blocks.iter();
        blocks.find(|entry| entry.0 == space).map(|entry| entry.1)
    }

    fn builtin_block_members(&mut self, space: AddressSpace) -> Vec<Member> {
        let module = &mut self.module;
        BuiltinVariable::block_members(
            space,
            &self.language,
            &self.options.limits,
            &mut module.names,
            &mut module.types,
        )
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
        true
    }

    /// Whether a built-in may be declared with a type: its own, with or without a length.
    fn redeclares_type(&self, own: Type, declared: Type) -> bool {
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

    /// Checks the members of the shader's own `gl_PerVertex`, and marks them as built-ins.
    pub(super) fn take_builtin_members(&mut self, block: &mut Struct, space: AddressSpace) {
        let known = self.builtin_block_members(space);
        for member in &mut block.members {
            let Some(own) = known.iter().find(|own| own.name == member.name) else {
                let message = format!(
                    "`{}` has no member named `{}`",
                    self.text(block.name),
                    self.text(member.name)
                );
                self.error(member.span, message);
                continue;
            };
            if !self.redeclares_type(own.ty, member.ty) {
                self.error(
                    member.span,
                    format!(
                        "`{}` has the type `{}`",
                        self.text(own.name),
                        self.spell(own.ty)
                    ),
                );
            }
            if member.qualifiers.get(LayoutId::Location).is_some() {
                self.error(member.span, "a built-in variable cannot have a `location`");
            }
            self.check_builtin_length(
                own.name,
                self.module.types.part_count(member.ty).unwrap_or(0),
                member.span,
            );
            self.check_invariance(member.qualifiers.flags, space, own.builtin, member.span);
            member.builtin = own.builtin;
            member.qualifiers = merged(own.qualifiers, member.qualifiers);
            member.qualifiers.flags |= Qualifier::REDECLARED_IN_BLOCK;
        }
    }

    fn redeclare_mesh_block(&mut self, name: Token, mut global: Global) {
        let instance = match self.text(name.name) {
            "gl_MeshPerVertexEXT" => "gl_MeshVerticesEXT",
            "gl_MeshPerPrimitiveEXT" => "gl_MeshPrimitivesEXT",
            _ => return self.check_spelling(name.name, name.span),
        };
        let is_named =
            self.text(global.name) == instance && self.module.types.as_array(global.ty).is_some();
        let Some(variable) = BuiltinVariable::from_name(instance).filter(|_| is_named) else {
            return self.error(
                global.span,
                format!("this block must have the instance name `{instance}[]`"),
            );
        };
        let per_primitive = if instance.contains("Primitives") {
            Qualifier::PER_PRIMITIVE
        } else {
            Qualifier::empty()
        };
        let is_misplaced =
            |member: &&Member| member.qualifiers.flags & Qualifier::PER_PRIMITIVE != per_primitive;
        if let Some(member) = self.members_of(global.ty).iter().find(is_misplaced) {
            return self.error(
                member.span,
                "this belongs to the other block of a mesh's built-ins",
            );
        } else if self.declared_builtin(variable).is_some() {
            return self.error(
                name.span,
                format!("`{instance}` must be declared once, before it is used"),
            );
        }
        global.qualifiers.flags |= Qualifier::REDECLARED_IN_BLOCK | per_primitive;
        let span = global.span;
        self.add_builtin(variable, global, span);
    }

    pub(super) fn redeclare_builtin_block(&mut self, name: Token, mut global: Global) {
        let (stage, space) = (self.language.stage, global.space);
        if stage == Stage::Mesh {
            return self.redeclare_mesh_block(name, global);
        }
        let block_name = if stage == Stage::Fragment {
            "gl_PerFragment"
        } else {
            "gl_PerVertex"
        };
        let known = self.builtin_block_members(space);
        if self.text(name.name) != block_name
            || !matches!(space, AddressSpace::Input | AddressSpace::Output)
            || known.is_empty()
        {
            return self.check_spelling(name.name, name.span);
        }
        let instance = match space {
            _ if !self.module.is_per_vertex(&global) => "",
            AddressSpace::Input => "gl_in",
            _ => "gl_out",
        };
        let types = &self.module.types;
        let block = types.as_array(global.ty).map_or(global.ty, |array| array.0);
        let has_shape =
            (block == global.ty) == instance.is_empty() && types.as_array(block).is_none();
        if self.text(global.name) != instance || !has_shape {
            let rule = if instance.is_empty() {
                "no instance name".into()
            } else {
                format!("the instance name `{instance}[]`")
            };
            return self.error(global.span, format!("this `{block_name}` must have {rule}"));
        }
        if let Some(earlier) = self.builtin_block(space) {
            return self.conflict(
                name.span,
                format!("`{block_name}` can be declared only once"),
                earlier,
            );
        }
        let is_part = |other: &Global| {
            other.space == space
                && (other.name == global.name || known.iter().any(|m| m.name == other.name))
        };
        let mut declared = self
            .interface
            .builtins
            .iter()
            .map(|entry| self.module.global(entry.1));
        if let Some(used) = declared.find(|other| is_part(other)) {
            let message = format!(
                "`{block_name}` must be declared before `{}` is used or declared",
                self.text(used.name)
            );
            return self.error(name.span, message);
        }
        self.interface.builtin_blocks.push((space, name.span));
        global.qualifiers.flags |= Qualifier::REDECLARED_IN_BLOCK;
        let globals = match instance {
            "" => self
                .members_of(global.ty)
                .iter()
                .map(|member| member_as_global(member, space))
                .collect(),
            _ => vec![global],
        };
        for global in globals {
            if let Some(variable) = BuiltinVariable::from_name(self.text(global.name)) {
                let span = global.span;
                self.add_builtin(variable, global, span);
            }
        }
    }
}

fn member_as_global(member: &Member, space: AddressSpace) -> Global {
    Global {
        span: member.span,
        qualifiers: member.qualifiers,
        builtin: member.builtin,
        ..Global::new(member.name, member.ty, space)
    }
}

/// What the shader states of a built-in, over what the built-in has.
fn merged(own: Qualifiers, mut stated: Qualifiers) -> Qualifiers {
    stated.flags |= own.flags;
    if stated.precision == Precision::None {
        stated.precision = own.precision;
    }
    stated
}
