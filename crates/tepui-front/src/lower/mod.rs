//! Lowers the reachable functions of a checked [`Tree`] to IR.
//!
//! A local that keeps the value of its initialiser is that value. Every other is a `Variable`,
//! which the optimiser promotes. Operands are evaluated from left to right.

mod calls;
mod expressions;
pub mod operations;
mod places;
mod statements;

use rustc_hash::FxHashMap;
use tepui_ir::{
    Body, Builder, Const, Function, FunctionId, GlobalId, Mode, Module, Op, Precision, Qualifier,
    Type, Value,
};
use tepui_source::{Location, Name};

use crate::Options;
use crate::tree::{Definition, ExprId, Local, LocalId, Tree, Usage};
use statements::Exit;

pub fn lower(tree: &Tree, module: &mut Module, options: &Options) {
    let mut shared = Shared {
        keeps_variables: options.keeps_variables,
        locals: vec![Value::local(0); tree.locals.len()],
        tables: FxHashMap::default(),
    };
    for &(function, definition) in &tree.reachable {
        let lowerer = Lowerer::new(tree, module, &mut shared, definition.size as usize);
        let body = lowerer.function(function, definition);
        module.function_mut(function).body = Some(body);
    }
    if !tree.initialisers.is_empty() {
        let body = Lowerer::new(tree, module, &mut shared, 0).initialisers();
        let name = module.names.intern("initialise_globals");
        let function = module.add_function(Function {
            body: Some(body),
            ..Function::new(name)
        });
        module.initialisers.push(function);
    }
}

/// What outlasts one function.
struct Shared {
    keeps_variables: bool,
    /// The value of each local, or the pointer to it.
    locals: Vec<Value>,
    /// The global that holds each constant that has an unknown index.
    tables: FxHashMap<Const, GlobalId>,
}

struct Lowerer<'a> {
    tree: &'a Tree,
    shared: &'a mut Shared,
    builder: Builder<'a>,
    /// The enclosing loops and switches, the innermost last.
    exits: Vec<Exit>,
    result_precision: Precision,
    is_result_precise: bool,
    /// What `highp` becomes: desktop GLSL has no use for it.
    high: Precision,
}

impl<'a> Lowerer<'a> {
    fn new(tree: &'a Tree, module: &'a mut Module, shared: &'a mut Shared, size: usize) -> Self {
        let high = match module.version.is_es() {
            true => Precision::High,
            false => Precision::None,
        };
        Lowerer {
            tree,
            shared,
            builder: Builder::with_capacity(module, size + 8),
            exits: Vec::new(),
            result_precision: Precision::None,
            is_result_precise: false,
            high,
        }
    }

    fn function(mut self, id: FunctionId, definition: Definition) -> Body {
        let function = self.builder.module.function(id);
        let (result, count) = (function.result, function.params.len());
        self.result_precision = function.result_precision;
        self.is_result_precise = definition.is_precise && result != Type::VOID;
        let parameters = (0..count).map(|n| LocalId::new(definition.parameters.index() + n));
        for (position, local) in parameters.clone().enumerate() {
            let ty = self.builder.module.function(id).params[position].ty;
            let declared = &self.tree[local];
            self.set_origin(declared.span.start, declared.precision);
            let value = self.builder.param(ty);
            self.builder.suggest_name(value, declared.name);
            self.shared.locals[local.index()] = value;
        }
        for local in parameters {
            let value = self.shared.locals[local.index()];
            if !self.builder.ty(value).is_pointer() && self.needs_variable(&self.tree[local]) {
                let variable = self.declare_variable(local);
                self.builder.store(variable, value);
            }
        }
        self.statements(definition.statements.range());
        if !self.builder.is_terminated() {
            self.set_origin(definition.end, Precision::None);
            let undefined = (result != Type::VOID).then(|| self.builder.undefined(result));
            self.builder.terminate(Op::Return, undefined.as_slice());
        }
        self.builder.finish()
    }

    fn initialisers(mut self) -> Body {
        for &(global, initialiser) in &self.tree.initialisers {
            let precision = self.builder.module.global(global).qualifiers.precision;
            self.initialise(global.into(), initialiser, precision);
        }
        self.builder.terminate(Op::Return, &[]);
        self.builder.finish()
    }

    /// What a `return` gives. A `precise` result passes through a `precise` variable, from which
    /// the optimiser spreads it backwards.
    fn returned(&mut self, expr: ExprId) -> Value {
        let value = self.value(expr, self.result_precision);
        if !self.is_result_precise {
            return value;
        }
        self.set_origin(self.tree[expr].span.start, self.result_precision);
        self.builder.mode.exact = true;
        let variable = self.builder.variable(self.tree[expr].ty, Name::NONE);
        self.builder.mode.exact = false;
        self.builder.store(variable, value);
        self.builder.load(variable)
    }

    fn declare_variable(&mut self, id: LocalId) -> Value {
        let local = &self.tree[id];
        self.set_origin(local.span.start, local.precision);
        self.builder.mode.exact = local.flags.contains(Qualifier::PRECISE);
        let variable = self.builder.variable(local.ty, local.name);
        self.builder.mode.exact = false;
        self.shared.locals[id.index()] = variable;
        variable
    }

    /// Sets the place and the precision of the instructions to come.
    #[inline]
    fn set_origin(&mut self, location: Location, precision: Precision) {
        self.builder.location = location;
        self.builder.mode = Mode::new(self.in_ir(precision));
    }

    /// Whether a value is moved by a `Copy`, and not by a load and a store.
    #[inline]
    fn is_copied(&self, ty: Type) -> bool {
        self.builder.module.types.is_aggregate(ty)
    }

    fn in_ir(&self, precision: Precision) -> Precision {
        match precision {
            Precision::High => self.high,
            other => other,
        }
    }

    /// Whether a local cannot simply be the value that it starts with.
    fn needs_variable(&self, local: &Local) -> bool {
        let in_memory = Usage::IS_WRITTEN | Usage::IS_INDEXED | Usage::SPANS_CASES;
        local.usage.intersects(in_memory)
            || local.flags.contains(Qualifier::PRECISE)
            || self.shared.keeps_variables
    }
}
