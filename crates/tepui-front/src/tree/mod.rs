//! The typed tree: what checking hands to lowering.
//!
//! All of a shader's nodes lie in a few arenas. Conversions are explicit, and constant
//! expressions are already folded. Statements are flat: one that holds others is followed by them,
//! and says where they end.

mod expr;
mod statement;

use std::ops::{Index, IndexMut, Range};

use rustc_hash::FxHashMap;
use tepui_ir::{Const, FunctionId, GlobalId, Precision, Type};
use tepui_source::{Location, Name, Span};

pub use self::expr::{Argument, BinaryOp, Call, Callee, Expr, ExprKind, Passing, Traits};
pub use self::statement::{Latch, Local, Statement, StatementKind, Usage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExprId(u32);

impl ExprId {
    /// Stands for every expression whose fault has been reported.
    pub const ERROR: ExprId = ExprId(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LocalId(u32);

impl LocalId {
    pub const fn new(index: usize) -> LocalId {
        LocalId(index as u32)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A stretch of one of the arenas.
#[derive(Clone, Copy, Debug, Default)]
pub struct List {
    start: u32,
    end: u32,
}

impl List {
    pub const fn new(start: usize, end: usize) -> List {
        List {
            start: start as u32,
            end: end as u32,
        }
    }

    pub const fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The body of a function.
#[derive(Clone, Copy, Debug)]
pub struct Definition {
    /// The first parameter. The others follow it.
    pub parameters: LocalId,
    pub statements: List,
    /// How many expressions it has, to size what lowering builds.
    pub size: u32,
    /// The closing brace.
    pub end: Location,
    /// Whether its result is `precise`.
    pub is_precise: bool,
}

#[derive(Debug)]
pub struct Tree {
    exprs: Vec<Expr>,
    pub operands: Vec<ExprId>,
    pub calls: Vec<Call>,
    pub arguments: Vec<Argument>,
    pub statements: Vec<Statement>,
    pub locals: Vec<Local>,
    /// The functions to lower.
    pub reachable: Vec<(FunctionId, Definition)>,
    /// The globals whose initialiser is not a constant, in the source's order.
    pub initialisers: Vec<(GlobalId, ExprId)>,
    /// Whether some function says that a handle which it is passed is `nonuniformEXT`.
    pub has_nonuniform_parameter: bool,
    /// The first `const` variable to hold each constant array, struct or matrix.
    pub constant_names: FxHashMap<Const, (Name, Span)>,
}

impl Tree {
    /// A tree with room for what this many tokens usually make.
    pub fn for_tokens(tokens: usize) -> Tree {
        let mut exprs = Vec::with_capacity(tokens / 2 + 1);
        let nothing = ExprKind::Construct(List::default());
        exprs.push(Expr::leaf(
            nothing,
            Type::ERROR,
            Precision::None,
            Span::NONE,
        ));
        Tree {
            exprs,
            operands: Vec::with_capacity(tokens / 16),
            calls: Vec::with_capacity(tokens / 32),
            arguments: Vec::with_capacity(tokens / 16),
            statements: Vec::with_capacity(tokens / 8),
            locals: Vec::with_capacity(tokens / 16),
            reachable: Vec::new(),
            initialisers: Vec::new(),
            has_nonuniform_parameter: false,
            constant_names: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn add(&mut self, expr: Expr) -> ExprId {
        self.exprs.push(expr);
        ExprId(self.exprs.len() as u32 - 1)
    }

    pub fn expr_count(&self) -> usize {
        self.exprs.len()
    }

    pub fn add_operands(&mut self, operands: &[ExprId]) -> List {
        let start = self.operands.len();
        self.operands.extend_from_slice(operands);
        List::new(start, self.operands.len())
    }

    pub fn add_local(&mut self, local: Local) -> LocalId {
        self.locals.push(local);
        LocalId::new(self.locals.len() - 1)
    }

    /// What is left of an expression without its members, indices and swizzles.
    pub fn root(&self, mut expr: ExprId) -> ExprId {
        while let Some(whole) = self[expr].whole() {
            expr = whole;
        }
        expr
    }

    /// The index of the statement that follows one and all that it holds.
    pub fn statement_after(&self, index: usize) -> usize {
        match self.statements[index].kind {
            StatementKind::If { end, .. }
            | StatementKind::Loop { end, .. }
            | StatementKind::Switch { end, .. } => end as usize,
            _ => index + 1,
        }
    }
}

impl Index<ExprId> for Tree {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id.0 as usize]
    }
}

impl IndexMut<ExprId> for Tree {
    fn index_mut(&mut self, id: ExprId) -> &mut Expr {
        &mut self.exprs[id.0 as usize]
    }
}

impl Index<LocalId> for Tree {
    type Output = Local;

    fn index(&self, id: LocalId) -> &Local {
        &self.locals[id.index()]
    }
}

impl IndexMut<LocalId> for Tree {
    fn index_mut(&mut self, id: LocalId) -> &mut Local {
        &mut self.locals[id.index()]
    }
}
