//! A variable, block or member together with its module, so that two modules' can be compared.

use std::fmt::{self, Display};

use tepui_ir::{
    AddressSpace, Builtin, Global, LayoutId, Member, Module, Qualifier, Qualifiers, Struct, Type,
};
use tepui_source::{Diagnostic, Span};

#[derive(Clone, Copy)]
pub(crate) struct Declared<'a> {
    pub module: &'a Module,
    /// For a block, the block's name and not the instance's.
    pub name: &'a str,
    pub span: Span,
    pub ty: Type,
    pub space: AddressSpace,
    pub qualifiers: &'a Qualifiers,
    pub builtin: Option<Builtin>,
    /// The variable or block that it is, or is a member of.
    pub global: &'a Global,
}

impl<'a> Declared<'a> {
    pub fn new(module: &'a Module, global: &'a Global) -> Declared<'a> {
        let block = block_of(module, global.ty);
        Declared {
            module,
            name: module
                .names
                .text(block.map_or(global.name, |block| block.name)),
            span: global.span,
            ty: global.ty,
            space: global.space,
            qualifiers: &global.qualifiers,
            builtin: global.builtin,
            global,
        }
    }

    /// The globals of a module that are in one address space.
    pub fn all_in(module: &'a Module, space: AddressSpace) -> impl Iterator<Item = Declared<'a>> {
        let globals = module
            .globals
            .iter()
            .filter(move |global| global.space == space);
        globals.map(|global| Declared::new(module, global))
    }

    /// A built-in variable that the source declares or uses.
    pub fn builtin(module: &'a Module, builtin: Builtin) -> Option<Declared<'a>> {
        let global = module
            .globals
            .iter()
            .find(|global| global.builtin == Some(builtin));
        global.map(|global| Declared::new(module, global))
    }

    pub fn member(self, member: &'a Member) -> Declared<'a> {
        Declared {
            name: self.module.names.text(member.name),
            span: if member.span.is_none() {
                self.span
            } else {
                member.span
            },
            ty: member.ty,
            qualifiers: &member.qualifiers,
            builtin: member.builtin,
            ..self
        }
    }

    pub fn block(self) -> Option<&'a Struct> {
        block_of(self.module, self.ty)
    }

    /// The members of a block. Anything else has none.
    pub fn members(self) -> impl Iterator<Item = Declared<'a>> {
        let members = self.block().into_iter().flat_map(|block| &block.members);
        members.map(move |member| self.member(member))
    }

    /// Whether this is a built-in variable, or a block of them.
    pub fn is_builtin(self) -> bool {
        let first_member = self.block().and_then(|block| block.members.first());
        self.builtin.is_some() || first_member.is_some_and(|member| member.builtin.is_some())
    }

    /// An input or output as one vertex has it.
    pub fn of_one_vertex(mut self) -> Declared<'a> {
        if self.ty == self.global.ty && self.module.is_per_vertex(self.global) {
            self.ty = self.module.types.part(self.ty, 0);
        }
        self
    }

    /// How many elements it has in all dimensions together; 1 if it is no array.
    pub fn element_count(self) -> u32 {
        let (mut count, mut ty) = (1u32, self.ty);
        while let Some((element, length)) = self.module.types.as_array(ty) {
            (count, ty) = (count.saturating_mul(length.for_layout()), element);
        }
        count
    }

    /// How many arrays lie around its innermost type.
    pub fn dimensions(self) -> usize {
        let element = |&ty: &Type| Some(self.module.types.as_array(ty)?.0);
        std::iter::successors(element(&self.ty), element).count()
    }

    pub fn innermost(self) -> Type {
        self.module.types.innermost(self.ty)
    }

    pub fn has(self, flag: Qualifier) -> bool {
        self.qualifiers.flags.intersects(flag)
    }

    pub fn layout(self, id: LayoutId) -> Option<u32> {
        self.qualifiers.get(id)
    }

    /// The keyword, if the source has one.
    pub fn interpolation(self) -> Option<&'static str> {
        let keywords = [
            (Qualifier::FLAT, "flat"),
            (Qualifier::NOPERSPECTIVE, "noperspective"),
            (Qualifier::SMOOTH, "smooth"),
        ];
        keywords
            .into_iter()
            .find(|&(flag, _)| self.has(flag))
            .map(|(_, keyword)| keyword)
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span, message)
    }

    /// An error that points at another declaration too.
    pub fn conflict(self, other: Declared, message: impl Into<String>) -> Diagnostic {
        self.error(message)
            .with_label(other.span, format!("{other} is declared here"))
    }
}

impl Display for Declared<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "`{}`", self.name)
    }
}

fn block_of(module: &Module, ty: Type) -> Option<&Struct> {
    let definition = module.types.as_struct(module.types.innermost(ty));
    definition.filter(|definition| definition.is_block)
}

/// A stage as a sentence names it: "the vertex shader".
pub(crate) fn the_shader(module: &Module) -> String {
    format!("the {} shader", module.stage.description())
}
