//! Statements, and the locals that they declare.

use tepui_ir::{CaseLabel, ControlHint, Precision, Qualifier, Type};
use tepui_source::{Location, Name, Span};

use super::{ExprId, LocalId};

/// What runs between one trip of a loop and the next.
#[derive(Clone, Copy, Debug)]
pub enum Latch {
    None,
    /// The third clause of a `for`.
    Step(ExprId),
    /// The condition of a `do`.
    Test(ExprId),
}

/// Each `u32` is an index into [`Tree::statements`](super::Tree::statements).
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
    pub hint: ControlHint,
    pub location: Location,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Usage: u8 {
        const IS_CONST = 1;
        /// As [`Traits::IS_LATE_CONSTANT`](super::Traits::IS_LATE_CONSTANT).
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
