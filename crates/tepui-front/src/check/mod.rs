//! Parses and checks a shader in one pass, into a [`Tree`] and a module's declarations.
//!
//! It is a recursive-descent parser whose methods also apply the language's rules, since GLSL
//! declares everything before its use. A faulty expression has [`Type::ERROR`], about which nothing
//! more is reported. After a syntax error, parsing goes on at the next `;` or `}`.

mod classify;
mod cursor;
mod declarations;
mod directives;
mod expressions;
mod finish;
mod qualifiers;
mod recovery;
mod report;
mod scope;
mod statements;
mod words;

use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::{Const, Global, GlobalId, Limit, Module, Precision, Type};
use tepui_source::{Diagnostics, Name, Names, Span};

use self::classify::Word;
use self::declarations::{FunctionFacts, ImplicitArray, Interface};
use self::scope::Scopes;
use self::statements::Context;
use crate::Options;

use crate::language::{Availability, Extension, Language};
use crate::preprocess::{Directive, Preprocessed};
use crate::token::{Token, TokenKind};
use crate::tree::{Tree, Usage};

/// How deep statements and expressions may nest, together. It leaves room below
/// [`tepui_ir::MAX_REGION_DEPTH`] for the regions that lowering adds.
const MAX_NESTING: u32 = 400;

/// How many globals to make room for.
const USUAL_GLOBALS: usize = 24;

/// Qualifiers in any order, initialiser lists, and more.
const PACK_420: Availability =
    Availability::desktop(420).or(&[Extension::ArbShadingLanguage420pack]);
/// The part of [`PACK_420`] that GLSL ES has too.
const PACK_420_OR_ES: Availability =
    Availability::since(420, 310).or(&[Extension::ArbShadingLanguage420pack]);
const ENHANCED_LAYOUTS: Availability =
    Availability::desktop(440).or(&[Extension::ArbEnhancedLayouts]);
/// Arrays as values: constructed, assigned, compared and returned.
const ARRAY_VALUES: Availability = Availability::since(120, 300);

/// All that is known of the shader so far. Each file of this module adds the methods for its topic.
struct Checker<'a> {
    tokens: &'a [Token],
    directives: &'a [Directive],
    /// Of `token`, which is never a directive.
    position: usize,
    token: Token,
    /// The span of the token before.
    previous: Span,
    /// By name.
    words: Vec<Word>,
    /// The names whose [`Word`] an `#extension` may change.
    versioned_words: Vec<Name>,
    nesting: u32,

    language: Language,
    options: &'a Options,
    diagnostics: &'a mut Diagnostics,
    has_given_up: bool,
    reported_names: FxHashSet<Name>,

    module: Module,
    tree: Tree,
    scopes: Scopes,
    context: Context,
    interface: Interface,
    /// By global.
    global_usage: Vec<Usage>,
    /// By function.
    functions: Vec<FunctionFacts>,
    /// The members of large structs, by name.
    member_indices: FxHashMap<(Type, Name), u32>,
    /// The length that the constant indices so far ask of each array that has none.
    implicit_lengths: FxHashMap<ImplicitArray, u32>,
    /// The value of each specialised constant where nothing is specialised.
    specialised_defaults: FxHashMap<Const, Const>,
    /// The value as a double of each literal that has become one, if it is a float without a suffix.
    wide_literals: FxHashMap<Name, Option<f64>>,
    /// How a declaration without a precision counts in an operation.
    unqualified_precision: Precision,
}

/// The result may be lowered only if no error has been reported.
pub fn check(
    preprocessed: &Preprocessed,
    language: Language,
    names: Names,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> (Module, Tree) {
    let usual_functions = 1 + preprocessed.tokens.len() / 48;
    let mut checker = Checker {
        tokens: &preprocessed.tokens,
        directives: &preprocessed.directives,
        position: 0,
        token: Token::new(TokenKind::End, Name::NONE, Span::NONE),
        previous: Span::NONE,
        words: vec![Word::Unseen; names.count()],
        versioned_words: Vec::with_capacity(64),
        nesting: 0,
        language,
        options,
        diagnostics,
        has_given_up: false,
        reported_names: FxHashSet::default(),
        tree: Tree::for_tokens(preprocessed.tokens.len()),
        scopes: Scopes::new(names.count()),
        module: Module::new(language.stage, language.version, language.api, names),
        context: Context::default(),
        interface: Interface::new(language.api),
        global_usage: Vec::with_capacity(USUAL_GLOBALS),
        functions: Vec::with_capacity(usual_functions),
        member_indices: FxHashMap::default(),
        implicit_lengths: FxHashMap::default(),
        specialised_defaults: FxHashMap::default(),
        wide_literals: FxHashMap::default(),
        unqualified_precision: match language.is_vulkan() && !language.is_es() {
            true => Precision::High,
            false => Precision::None,
        },
    };
    checker.module.globals.reserve(USUAL_GLOBALS);
    checker.module.functions.reserve(usual_functions);
    checker.translation_unit();
    (checker.module, checker.tree)
}

impl Checker<'_> {
    fn translation_unit(&mut self) {
        self.move_to(0);
        self.require_stage();
        self.predeclare_precisions();
        let mut is_well_formed = true;
        while !self.at(TokenKind::End) {
            if !self.eat(TokenKind::Semicolon) && self.declaration().is_err() {
                is_well_formed = false;
                self.recover();
                self.eat(TokenKind::RightBrace);
            }
        }
        if !self.has_given_up {
            self.finish(is_well_formed);
        }
    }

    fn add_global(&mut self, global: Global) -> GlobalId {
        self.global_usage.push(Usage::empty());
        self.module.add_global(global)
    }

    fn limit(&self, limit: Limit) -> u32 {
        self.options.limits.count(limit)
    }
}
