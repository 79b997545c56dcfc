//! Reads the text form. Every name but a function's is declared before it is used.

mod body;
mod declarations;
mod pool;
mod qualifiers;
mod tokens;

use std::fmt;

use rustc_hash::FxHashMap;
use tepui_source::{Name, Names};

use crate::{
    Api, Const, Control, Function, FunctionId, Module, Profile, Stage, Type, Value, Version,
};
use tokens::Tokens;

/// Why a text is not a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for ParseError {}

type Parsed<T> = Result<T, ParseError>;

/// Reads what [`print()`](super::print()) writes. Nothing is folded, and nothing is verified.
pub fn parse(text: &str) -> Result<Module, ParseError> {
    let version = Version {
        number: 450,
        profile: Profile::Core,
    };
    let mut module = Module::new(Stage::Fragment, version, Api::Vulkan, Names::default());
    let mut parser = Parser {
        tokens: Tokens::new(text),
        structs: Table::default(),
        constants: Table::default(),
        functions: Table::default(),
        defined_functions: Table::default(),
        globals: Table::default(),
        locals: Table::default(),
        labels: Table::default(),
        nesting: 0,
    };
    parser.declare_functions(&mut module);
    parser.tokens.skip_lines();
    while !parser.tokens.is_finished() {
        parser.declaration(&mut module)?;
        parser.tokens.end_statement()?;
    }
    Ok(module)
}

struct Parser<'t> {
    tokens: Tokens<'t>,
    structs: Table<'t, Type>,
    constants: Table<'t, Const>,
    functions: Table<'t, FunctionId>,
    defined_functions: Table<'t, ()>,
    globals: Table<'t, Value>,
    /// All of the current function's so far: scope is for the verifier to check.
    locals: Table<'t, Value>,
    labels: Table<'t, Control>,
    /// How deep the current type or constant is in others.
    nesting: u32,
}

impl Parser<'_> {
    /// Gives each function its id, so that a call may come before the callee.
    fn declare_functions(&mut self, module: &mut Module) {
        let tokens = self.tokens.siblings();
        for (keyword, symbol) in tokens.clone().zip(tokens.skip(1)) {
            if keyword == "fn" {
                let function = Function::new(intern(module, symbol));
                let id = module.add_function(function);
                self.functions.0.entry(symbol).or_insert(id);
            }
        }
        module.entry = self.functions.0.get("@main").copied();
    }

    /// One or more items with commas between. A line may end after a comma.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.tokens.eat(",") {
            self.tokens.skip_lines();
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// A list, which may be empty, between two marks.
    fn enclosed_list<T>(
        &mut self,
        [open, close]: [&str; 2],
        item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.tokens.expect(open)?;
        if self.tokens.eat(close) {
            return Ok(Vec::new());
        }
        let items = self.list(item)?;
        self.tokens.expect(close)?;
        Ok(items)
    }
}

const PARENTHESES: [&str; 2] = ["(", ")"];

fn intern(module: &mut Module, token: &str) -> Name {
    module.names.intern(&tokens::name_of(token))
}

/// What the symbols of one kind stand for.
struct Table<'t, T>(FxHashMap<&'t str, T>);

impl<T> Default for Table<'_, T> {
    fn default() -> Self {
        Table(FxHashMap::default())
    }
}

impl<'t, T: Copy> Table<'t, T> {
    fn define(&mut self, symbol: &'t str, meaning: T, tokens: &Tokens) -> Parsed<()> {
        match self.0.insert(symbol, meaning) {
            Some(_) => Err(tokens.error(format!("`{symbol}` is defined twice"))),
            None => Ok(()),
        }
    }

    /// Takes a symbol, and looks it up.
    fn read(&self, sigil: char, tokens: &mut Tokens) -> Parsed<T> {
        let symbol = tokens.symbol(sigil)?;
        let meaning = self.0.get(symbol).copied();
        meaning.ok_or_else(|| tokens.error(format!("`{symbol}` is not defined")))
    }
}
