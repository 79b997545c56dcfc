//! Prints a module. It also copes with one that the verifier refuses.

mod body;
mod declarations;
mod pool;
mod symbols;

use rustc_hash::FxHashMap;

use crate::{Body, Function, Module, Value};
use body::BodyPrinter;
use pool::Item;
use symbols::Symbols;

/// The whole module as text. Types and constants that nothing uses are left out.
pub fn print(module: &Module) -> String {
    let mut printer = Printer::new(module);
    let modes = printer.modes();
    let globals: String = module.global_ids().map(|id| printer.global(id)).collect();
    let globals = globals + &printer.named_constants();
    let no_body = Body::default();
    let functions: Vec<String> = module
        .function_ids()
        .map(|id| {
            let (function, symbol) = (module.function(id), printer.functions[id.index()].clone());
            let body = function.body.as_ref().unwrap_or(&no_body);
            BodyPrinter::new(&mut printer, body).function(function, &symbol)
        })
        .collect();
    let (header, roles) = (printer.header(), printer.roles());
    let paragraphs = [header, printer.pool, modes, globals, roles].into_iter();
    let paragraphs: Vec<_> = paragraphs
        .chain(functions)
        .filter(|text| !text.is_empty())
        .collect();
    paragraphs.join("\n")
}

/// One function with a body that is held outside the module, without the module's declarations.
pub fn print_function(module: &Module, function: &Function, body: &Body) -> String {
    let symbol = Symbols::new('@').unique(module.names.text(function.name));
    BodyPrinter::new(&mut Printer::new(module), body).function(function, &symbol)
}

/// One instruction as [`print_function`] has it, with the types of its operands.
pub(crate) fn print_instruction(
    module: &Module,
    function: &Function,
    body: &Body,
    value: Value,
) -> String {
    BodyPrinter::new(&mut Printer::new(module), body).instruction_of(function, value)
}

/// What the parts of one printout share: the spelling of each declaration.
struct Printer<'m> {
    module: &'m Module,
    globals: Vec<String>,
    functions: Vec<String>,
    spec_constants: Vec<String>,
    struct_symbols: Symbols,
    constant_symbols: Symbols,
    /// How each type and constant that has come up is written.
    spellings: FxHashMap<Item, String>,
    /// The declarations of those that have a name, each after what it refers to.
    pool: String,
}

impl<'m> Printer<'m> {
    fn new(module: &'m Module) -> Printer<'m> {
        let mut symbols = Symbols::new('@');
        let mut spell = |name| symbols.unique(module.names.text(name));
        let mut printer = Printer {
            module,
            functions: module.functions.iter().map(|f| spell(f.name)).collect(),
            globals: module.globals.iter().map(|g| spell(g.name)).collect(),
            spec_constants: Vec::new(),
            struct_symbols: Symbols::new('$'),
            constant_symbols: Symbols::new('^'),
            spellings: FxHashMap::default(),
            pool: String::new(),
        };
        printer.declare_spec_constants();
        printer.declare_references();
        printer
    }
}

/// What stands for something that does not exist.
const INVALID: &str = "<invalid>";

fn symbol(symbols: &[String], index: usize) -> String {
    symbols.get(index).map_or(INVALID, String::as_str).into()
}

fn comma_separated(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// Each word with a space before it.
fn words<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let append = |text: String, word: S| text + " " + word.as_ref();
    words.into_iter().fold(String::new(), append)
}
