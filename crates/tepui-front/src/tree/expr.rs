//! Expressions, and the calls among them.

use tepui_ir::{Alu, Const, FunctionId, GlobalId, Lanes, Precision, Type};
use tepui_source::{Name, Span};

use super::{ExprId, List, LocalId};
use crate::builtins;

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
    /// Its operands are in [`Tree::operands`](super::Tree::operands).
    Construct(List),
    /// An index into [`Tree::calls`](super::Tree::calls).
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
    /// In [`Tree::arguments`](super::Tree::arguments).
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
