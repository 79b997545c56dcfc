//! The shader's own `gl_PerVertex`, and the other blocks of built-in variables.

use tepui_ir::{AddressSpace, Global, LayoutId, Member, Qualifier, Stage, Struct};
use tepui_source::{Name, Span};

use super::builtin::merged;
use crate::builtins::BuiltinVariable;
use crate::check::Checker;
use crate::token::Token;

fn member_as_global(member: &Member, space: AddressSpace) -> Global {
    Global {
        span: member.span,
        qualifiers: member.qualifiers,
        builtin: member.builtin,
        ..Global::new(member.name, member.ty, space)
    }
}

impl Checker<'_> {
    pub(super) fn builtin_block(&self, space: AddressSpace) -> Option<Span> {
        let mut blocks = self.interface.builtin_blocks.iter();
        blocks.find(|entry| entry.0 == space).map(|entry| entry.1)
    }

    pub(super) fn builtin_block_members(&mut self, space: AddressSpace) -> Vec<Member> {
        let module = &mut self.module;
        BuiltinVariable::block_members(
            space,
            &self.language,
            &self.options.limits,
            &mut module.names,
            &mut module.types,
        )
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
        self.add_builtin_block(global);
    }

    /// Without an instance name, each member is a variable of its own.
    fn add_builtin_block(&mut self, global: Global) {
        let globals = match global.name {
            Name::NONE => self
                .members_of(global.ty)
                .iter()
                .map(|member| member_as_global(member, global.space))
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
