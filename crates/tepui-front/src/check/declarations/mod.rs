//! Declarations: telling their kinds apart, and giving names their meaning.

mod arrays;
mod block;
mod block_header;
mod block_layout;
mod block_member;
mod builtin;
mod builtin_block;
mod defaults;
mod feedback;
mod framebuffer_fetch;
mod function;
mod global;
mod local;
mod parameter;
mod payload;
mod per_vertex;
mod precision;
mod reference;
mod requalification;
mod specialisation;
mod subroutine;
mod types;
mod uniform;
mod variable;
mod varying;
mod varying_rules;

pub(super) use arrays::ImplicitArray;
pub(super) use function::FunctionFacts;
use rustc_hash::FxHashMap;
use tepui_ir::{AddressSpace, Api, BlockPacking, GlobalId, Qualifier, SpecConstantId, Type};
use tepui_source::{Name, Span};

use super::Checker;
use super::classify::holds_two_underscores;
use super::cursor::Parsed;
use super::qualifiers::{LayoutKey, Qualification};
use super::scope::Symbol;
use super::words::Keyword;
use crate::builtins::BuiltinVariable;
use crate::language::Extension;
use crate::token::{Token, TokenKind};

/// A name that is being declared, with its whole type.
#[derive(Clone, Copy, Debug)]
struct Declarator {
    name: Name,
    span: Span,
    ty: Type,
}

/// What `layout(...) uniform;` or `layout(...) buffer;` last said.
#[derive(Clone, Copy, Debug)]
struct BlockDefaults {
    packing: BlockPacking,
    is_row_major: bool,
}

/// What earlier declarations of the shader's interface mean for later ones.
#[derive(Debug)]
pub(super) struct Interface {
    /// A layout qualifier was misspelt, so a missing one is no news.
    pub has_unknown_layout: bool,
    uniform_defaults: BlockDefaults,
    buffer_defaults: BlockDefaults,
    shared_defaults: BlockDefaults,
    block_names: FxHashMap<(Name, AddressSpace), Span>,
    push_constants: Option<Span>,
    /// The payloads that must differ, by their space and any location.
    payloads: FxHashMap<(AddressSpace, Option<u32>), Span>,
    /// The memory qualifiers that variables have given to the block of each buffer reference.
    reference_demands: FxHashMap<Type, Qualifier>,
    /// The built-in variables that have been used or declared again.
    builtins: Vec<(BuiltinVariable, GlobalId)>,
    /// Where `gl_PerVertex` or `gl_PerFragment` is declared again.
    builtin_blocks: Vec<(AddressSpace, Span)>,
    /// The length of the per-vertex inputs or outputs, and what first gave it.
    vertex_count: Option<(u32, Span)>,
    xfb_buffer: u32,
    stream: Option<u32>,
    /// The next offset in each binding of atomic counters.
    counter_offsets: FxHashMap<u32, u32>,
    constant_ids: FxHashMap<u32, Span>,
    local_sizes: [Option<u32>; 3],
    local_size_ids: [Option<SpecConstantId>; 3],
}

impl Interface {
    pub fn new(api: Api) -> Interface {
        let defaults = |vulkan| BlockDefaults {
            packing: if api == Api::Vulkan {
                vulkan
            } else {
                BlockPacking::Shared
            },
            is_row_major: false,
        };
        Interface {
            has_unknown_layout: false,
            uniform_defaults: defaults(BlockPacking::Std140),
            buffer_defaults: defaults(BlockPacking::Std430),
            shared_defaults: defaults(BlockPacking::Std430),
            block_names: FxHashMap::default(),
            push_constants: None,
            payloads: FxHashMap::default(),
            reference_demands: FxHashMap::default(),
            builtins: Vec::new(),
            builtin_blocks: Vec::new(),
            vertex_count: None,
            xfb_buffer: 0,
            stream: None,
            counter_offsets: FxHashMap::default(),
            constant_ids: FxHashMap::default(),
            local_sizes: [None; 3],
            local_size_ids: [None; 3],
        }
    }
}

impl Checker<'_> {
    /// Any declaration with its `;`, or the definition of a function.
    pub(super) fn declaration(&mut self) -> Parsed<()> {
        if self.eat_keyword(Keyword::Precision) {
            return self.default_precision();
        }
        if self.at_attributes() {
            self.function_attributes()?;
        }
        if self.word().is_name() && self.named_type().is_none() {
            self.adopt_unavailable_qualifier();
        }
        let qualification = self.qualification()?;
        if !qualification.span.is_none() && self.declaration_without_type(&qualification)? {
            return Ok(());
        }
        let ty = self.type_specifier()?;
        let qualification = self.without_promises(&qualification, ty);
        if self.at(TokenKind::Semicolon) {
            self.empty_declaration(&qualification, ty);
            return self.expect_semicolon();
        }
        let mut name = self.expect_name()?;
        if self.at(TokenKind::LeftParen) {
            return self.function(&qualification, ty, name);
        }
        loop {
            self.variable_declarator(&qualification, ty, name)?;
            if !self.eat(TokenKind::Comma) {
                return self.expect_semicolon();
            }
            name = self.expect_name()?;
        }
    }

    /// Parses a block, `layout(...) in;` or `invariant name;`, if one follows the qualifiers.
    fn declaration_without_type(&mut self, qualification: &Qualification) -> Parsed<bool> {
        if self.at(TokenKind::Semicolon) {
            match qualification.states_mode {
                true => self.layout_beside_mode(qualification),
                false => self.default_layout(qualification),
            }
            self.advance();
            return Ok(true);
        }
        if !self.word().is_name() {
            return Ok(false);
        }
        match self.next_kind() {
            TokenKind::LeftBrace => self.block(qualification)?,
            TokenKind::Semicolon if qualification.find(LayoutKey::BufferReference).is_some() => {
                let name = self.advance();
                self.declare_reference(qualification, name);
                self.advance();
            }
            TokenKind::Semicolon | TokenKind::Comma if self.named_type().is_none() => {
                self.requalification(qualification)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Gives a name its meaning in the innermost scope.
    #[inline]
    fn declare(&mut self, name: Name, span: Span, symbol: Symbol) {
        self.check_spelling(name, span);
        if let Some(earlier) = self.earlier_declaration(name, symbol) {
            let message = format!("`{}` is already declared in this scope", self.text(name));
            self.conflict(span, message, earlier);
        }
        self.scopes.bind(name, span, symbol);
    }

    #[inline]
    fn earlier_declaration(&self, name: Name, symbol: Symbol) -> Option<Span> {
        if let Some(binding) = self.scopes.find_here(name) {
            return Some(binding.span);
        }
        let shares_names = self.scopes.is_global() && self.shares_names_with_functions(symbol);
        let function = self.scopes.function(name).filter(|_| shares_names)?;
        Some(self.module.function(function).span)
    }

    /// GLSL 1.10 keeps functions and variables apart.
    pub(super) fn shares_names_with_functions(&self, symbol: Symbol) -> bool {
        self.language.version.number != 110 || matches!(symbol, Symbol::Type(_))
    }

    #[inline]
    fn check_spelling(&mut self, name: Name, span: Span) {
        if !self.is_ordinary_name(name) {
            self.report_spelling(name, span);
        }
    }

    #[cold]
    fn report_spelling(&mut self, name: Name, span: Span) {
        let text = self.text(name);
        if self.language.has(Extension::ExtSpirvIntrinsics) {
            // A header of intrinsics declares the built-ins of other extensions.
        } else if text.starts_with("gl_") {
            self.error(
                span,
                format!("`{text}` cannot be declared: names that start with `gl_` are reserved"),
            );
        } else if holds_two_underscores(text) {
            self.warning(
                span,
                format!("`{text}` is reserved, as is every name that holds `__`"),
            );
        }
    }

    /// The name of a declaration, and its array dimensions.
    fn declarator(&mut self, name: Token, ty: Type) -> Parsed<Declarator> {
        let mut declarator = Declarator {
            name: name.name,
            span: name.span,
            ty: self.array_dimensions(ty)?,
        };
        if declarator.ty == Type::VOID {
            self.error(
                name.span,
                format!("`{}` cannot be `void`", self.text(name.name)),
            );
            declarator.ty = Type::ERROR;
        }
        Ok(declarator)
    }

    fn require_global_scope(&mut self, what: &str, span: Span) -> bool {
        if !self.scopes.is_global() {
            self.error(span, format!("{what} must stand outside all functions"));
        }
        self.scopes.is_global()
    }
}
