//! Types, and the declarations of structs and constants.

use std::borrow::Cow;

use tepui_ir::{ArrayLength, Body, Module, Precision, Qualifier, Type, TypeData};

use super::Printer;
use super::names::{Item, is_built_in};
use super::qualifiers::Layout;
use crate::build::parameters;
use crate::syntax::{Expr, Shader};

/// By [`Type::index`], whether a type is one of these or a part of one.
pub fn with_parts(module: &Module, types: impl IntoIterator<Item = Type>) -> Vec<bool> {
    let mut is_used = vec![false; module.types.index_bound()];
    types.into_iter().for_each(|ty| is_used[ty.index()] = true);
    let table: Vec<_> = module.types.iter().collect();
    for (ty, data) in table.into_iter().rev() {
        match data {
            _ if !is_used[ty.index()] => {}
            TypeData::Array(element, _) => is_used[element.index()] = true,
            TypeData::Struct(definition) => definition
                .members
                .iter()
                .for_each(|m| is_used[m.ty.index()] = true),
            TypeData::Opaque(_) | TypeData::Special(_) => {}
        }
    }
    is_used
}

/// The structs and blocks that the text mentions, each after those that it contains.
pub fn used_structs(module: &Module, shader: &Shader) -> Vec<Type> {
    let mut types: Vec<Type> = shader
        .globals
        .iter()
        .map(|&(id, _)| module.global(id).ty)
        .collect();
    let functions = shader.functions.iter().map(|function| function.id);
    for id in functions.chain(super::names::subroutine_types(module)) {
        let function = module.function(id);
        types.extend(
            parameters(module, id)
                .iter()
                .map(|param| param.ty)
                .chain([function.result]),
        );
        if let Some(body) = &function.body {
            body.walk(Body::ROOT, &mut |_, inst| {
                let operands = body
                    .operands(inst)
                    .iter()
                    .map(|&operand| module.type_of(body, operand));
                types.extend(operands.chain([inst.ty]).filter(|ty| !ty.is_numeric()));
            });
        }
    }
    let is_used = with_parts(module, types);
    let structs = module
        .types
        .iter()
        .filter(|(_, data)| matches!(data, TypeData::Struct(_)));
    structs
        .map(|(ty, _)| ty)
        .filter(|ty| is_used[ty.index()])
        .collect()
}

impl Printer<'_> {
    /// The name of a type without its array dimensions.
    pub(super) fn element_name(&self, ty: Type) -> Cow<'_, str> {
        let ty = self.module.types.innermost(ty.pointee());
        match self.module.types.as_struct(ty) {
            Some(definition) if !is_built_in(self.module, definition.name) => {
                self.names.get(Item::Struct(ty)).into()
            }
            _ if ty == Type::U32 && !self.dialect.is_modern => "unsigned int".into(),
            _ => self.module.type_name(ty).into(),
        }
    }

    /// The precision, where it is not the default, and the element type.
    pub(super) fn qualified_type(&self, ty: Type, precision: Precision) -> String {
        match self.precision_keyword(ty, precision) {
            Some(keyword) => format!("{keyword} {}", self.element_name(ty)),
            None => self.element_name(ty).into_owned(),
        }
    }

    pub(super) fn dimensions(&mut self, mut ty: Type) {
        while let Some((element, length)) = self.module.types.as_array(ty) {
            self.text.token("[");
            match length {
                ArrayLength::Literal(length) => self.text.token(&length.to_string()),
                ArrayLength::Specialised { length, .. } => {
                    self.text.token(self.names.get(Item::Constant(length)))
                }
                ArrayLength::Runtime | ArrayLength::Implicit => {}
            }
            self.text.token("]");
            ty = element;
        }
    }

    /// What follows the type of a declaration.
    pub(super) fn declarator(&mut self, item: Item, ty: Type, initialiser: Option<&Expr>) {
        self.text.token(self.names.get(item));
        self.dimensions(ty);
        if let Some(value) = initialiser {
            self.text.infix("=");
            self.expression(value);
        }
    }

    pub(super) fn member(&mut self, whole: Type, index: usize, qualifiers: String) {
        let Some(member) = self
            .module
            .types
            .as_struct(whole)
            .map(|definition| &definition.members[index])
        else {
            return;
        };
        let ty = self.qualified_type(member.ty, member.qualifiers.precision);
        self.text.begin_declaration(qualifiers + &ty);
        self.text.token(self.names.member(whole, index));
        self.dimensions(member.ty);
        self.text.end_declaration();
    }

    pub(super) fn structs(&mut self, structs: &[Type]) {
        for &ty in structs {
            let definition = self.module.types.as_struct(ty);
            let Some(definition) =
                definition.filter(|s| !s.is_block && !is_built_in(self.module, s.name))
            else {
                continue;
            };
            self.text.token("struct");
            self.text.token(self.names.get(Item::Struct(ty)));
            self.text.open_brace();
            for (index, member) in definition.members.iter().enumerate() {
                let flags = member.qualifiers.flags & Qualifier::PRECISE;
                self.member(ty, index, self.qualifiers(&Layout::default(), flags, ""));
            }
            self.text.close_brace();
            self.text.end_statement();
            self.text.paragraph();
        }
    }

    /// Specialisation constants and what is computed from them, which may size arrays in structs.
    pub(super) fn scalar_constants(&mut self, shader: &Shader) {
        let module = self.module;
        for (index, constant) in module.spec_constants.iter().enumerate() {
            let item = Item::SpecConstant(index);
            if !self.names.get(item).starts_with("gl_") {
                let mut layout = Layout::default();
                layout.value("constant_id", Some(constant.id));
                self.constant(
                    item,
                    module.constants.ty(constant.default),
                    &layout,
                    &shader.spec_defaults[index],
                );
            }
        }
        self.named_constants(shader, true);
    }

    pub(super) fn aggregate_constants(&mut self, shader: &Shader) {
        self.named_constants(shader, false);
    }

    fn named_constants(&mut self, shader: &Shader, are_numeric: bool) {
        for (constant, value) in &shader.constants {
            let ty = self.module.constants.ty(*constant);
            if ty.is_numeric() == are_numeric {
                self.constant(Item::Constant(*constant), ty, &Layout::default(), value);
            }
        }
        self.text.paragraph();
    }

    fn constant(&mut self, item: Item, ty: Type, layout: &Layout, value: &Expr) {
        let qualifiers = self.qualifiers(layout, Qualifier::empty(), "const");
        self.text
            .begin_declaration(qualifiers + &self.qualified_type(ty, Precision::None));
        self.declarator(item, ty, Some(value));
        self.text.end_declaration();
    }
}
