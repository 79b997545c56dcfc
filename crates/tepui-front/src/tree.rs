//! The typed tree: what checking hands to lowering.
//!
//! All of a shader's nodes lie in a few arenas. Conversions are explicit, and constant
//! expressions are already folded. Statements are flat: one that holds others is followed by them,
//! and says where they end.

use std::ops::{Index, IndexMut, Range};

use rustc_hash::FxHashMap;
use tepui_ir::{Alu, CaseLabel, Const, FunctionId, GlobalId, Lanes, Precision, Qualifier, Type};
use tepui_source::{Location, Name, Span};

use crate::builtins;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Xor,
    /// The comma operator.
    Sequence,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// With its spelling, if it is a literal or the negation of one.
    Const(Const, Name),
    Local(LocalId),
    Global(GlobalId),
    /// A member, or an element or column at a known index.
    Part(ExprId, u32),
    /// An element, column or component at an index that is not known.
    Index(ExprId, ExprId),
    /// Its operand is never another swizzle.
    Swizzle(ExprId, Lanes),
    Unary(Alu, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId),
    /// `=`, a compound assignment, or a prefix `++` or `--`.
    Assign(Option<BinaryOp>, ExprId, ExprId),
    /// A postfix `++` or `--`.
    Postfix(BinaryOp, ExprId),
    /// To the same shape of another scalar type.
    Convert(ExprId),
    /// Its operands are in [`Tree::operands`].
    Construct(List),
    /// An index into [`Tree::calls`].
    Call(u32),
    /// Vulkan's `sampler2D(texture, sampler)`.
    Combine(ExprId, ExprId),
    /// The block that a buffer reference points to.
    Dereference(ExprId),
    /// Of the runtime array that ends a storage block, or of an array whose length is settled late.
    ArrayLength(ExprId),
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u8 {
        /// It, or an operand, writes memory or calls a function that might.
        const HAS_EFFECTS = 1;
        /// It, or an operand, must not run unless the source says so: it may read out of bounds,
        /// or divide by zero.
        const IS_GUARDED = 1 << 1;
        /// It names a part of a `writeonly` buffer.
        const IS_WRITE_ONLY = 1 << 2;
        /// The language counts it as a constant expression, but it is computed as the shader runs.
        /// Most such depend on specialisation constants in a way that a driver cannot evaluate.
        const IS_LATE_CONSTANT = 1 << 3;
        /// It, or an operand, reads something that is declared `nonuniformEXT`.
        const IS_NONUNIFORM = 1 << 4;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
    /// Of the operation, so a comparison has one. Without one, it takes its consumer's.
    pub precision: Precision,
    pub traits: Traits,
    /// How deep lowering recurses.
    pub height: u16,
    /// Roughly its number of instructions. It saturates.
    pub cost: u8,
}

impl Expr {
    pub const fn leaf(kind: ExprKind, ty: Type, precision: Precision, span: Span) -> Expr {
        Expr {
            kind,
            ty,
            span,
            precision,
            traits: Traits::empty(),
            height: 0,
            cost: 0,
        }
    }

    pub const fn as_const(&self) -> Option<Const> {
        match self.kind {
            ExprKind::Const(constant, _) => Some(constant),
            _ => None,
        }
    }

    /// What this is a member, element or swizzle of.
    pub const fn whole(&self) -> Option<ExprId> {
        match self.kind {
            ExprKind::Part(whole, _) | ExprKind::Index(whole, _) | ExprKind::Swizzle(whole, _) => {
                Some(whole)
            }
            _ => None,
        }
    }

    /// The precision that it gives to an operation on it.
    pub const fn operand_precision(&self) -> Precision {
        if self.ty.is_bool() {
            Precision::None
        } else {
            self.precision
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Callee {
    Function(FunctionId),
    /// The first argument is the subroutine uniform.
    Subroutine,
    Builtin(builtins::Call),
}

#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub callee: Callee,
    /// In [`Tree::arguments`].
    pub arguments: List,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Value,
    /// A value that takes the call's precision, unless it has its own.
    Operand,
    /// A pointer to the variable itself.
    Pointer,
    Out,
    InOut,
}

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub expr: ExprId,
    pub passing: Passing,
    /// Of the parameter. Only for `out` does it differ from the expression's.
    pub ty: Type,
    /// Of the parameter.
    pub precision: Precision,
}

/// What runs between one trip of a loop and the next.
#[derive(Clone, Copy, Debug)]
pub enum Latch {
    None,
    /// The third clause of a `for`.
    Step(ExprId),
    /// The condition of a `do`.
    Test(ExprId),
}

/// Each `u32` is an index into [`Tree::statements`].
#[derive(Clone, Copy, Debug)]
pub enum StatementKind {
    Expression(ExprId),
    Declare(LocalId, Option<ExprId>),
    If {
        condition: ExprId,
        otherwise: u32,
        end: u32,
    },
    /// The statements before `body` are the condition of a `for` or `while`.
    Loop {
        body: u32,
        end: u32,
        latch: Latch,
        has_continue: bool,
    },
    BreakUnless(ExprId),
    Switch {
        selector: ExprId,
        end: u32,
    },
    Case(CaseLabel),
    Break,
    Continue,
    Return(Option<ExprId>),
    Discard,
}

#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub hint: tepui_ir::ControlHint,
    pub location: Location,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Usage: u8 {
        const IS_CONST = 1;
        /// As [`Traits::IS_LATE_CONSTANT`].
        const IS_LATE_CONSTANT = 1 << 1;
        /// Something other than its initialiser writes it.
        const IS_WRITTEN = 1 << 2;
        /// An array or matrix in it has an index that is not known.
        const IS_INDEXED = 1 << 3;
        /// It is declared directly in a `switch`, so that later cases see it.
        const SPANS_CASES = 1 << 4;
    }
}

/// A local variable or a parameter.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub name: Name,
    pub span: Span,
    pub ty: Type,
    pub precision: Precision,
    /// `precise`, and an image's memory qualifiers.
    pub flags: Qualifier,
    pub usage: Usage,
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
