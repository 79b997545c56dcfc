//! The tree of the shader to write: GLSL's statements and expressions, before any name is picked.

mod expr;

pub use expr::{Binary, Callee, Comparison, Expr, Unary};

use tepui_ir::{CaseLabel, ComponentMask, Const, FunctionId, GlobalId, Precision, Type};
use tepui_source::Name;

pub struct Shader {
    /// Each after those that it calls.
    pub functions: Vec<Function>,
    /// The constants that are declared under a name, each after those that it refers to.
    pub constants: Vec<(Const, Expr)>,
    /// The default of each of the module's specialisation constants.
    pub spec_defaults: Vec<Expr>,
    /// The global variables to declare, with their initialisers.
    pub globals: Vec<(GlobalId, Option<Expr>)>,
}

pub struct Function {
    pub id: FunctionId,
    /// The parameters come first.
    pub variables: Vec<Variable>,
    /// None if another unit defines it.
    pub body: Option<Vec<Stmt>>,
}

/// An index into [`Function::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var(pub u32);

impl Var {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// What the source called it, if anything.
    pub name: Name,
    /// Or else the vector that it becomes some components of.
    pub part_of: Option<(Name, ComponentMask)>,
    /// What to call it otherwise.
    pub role: &'static str,
    pub ty: Type,
    pub precision: Precision,
    pub is_precise: bool,
}

impl Variable {
    /// One that the source did not have, of the default precision.
    pub fn plain(ty: Type, role: &'static str) -> Variable {
        Variable {
            name: Name::NONE,
            part_of: None,
            role,
            ty,
            precision: Precision::None,
            is_precise: false,
        }
    }
}

#[derive(Debug)]
pub enum Stmt {
    Declare(Var, Option<Expr>),
    /// With an operator, `target += value` and the like.
    Assign(Expr, Option<Binary>, Expr),
    Evaluate(Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    Switch(Expr, Vec<Case>),
    Loop(Box<Loop>),
    DoWhile(Vec<Stmt>, Expr),
    Break,
    Continue,
    Return(Option<Expr>),
    Discard,
}

#[derive(Debug)]
pub struct Case {
    pub labels: Vec<CaseLabel>,
    pub selector: Type,
    pub body: Vec<Stmt>,
}

/// A `for` loop, or with neither start nor step a `while` loop.
#[derive(Debug, Default)]
pub struct Loop {
    pub start: Option<Stmt>,
    pub condition: Option<Expr>,
    pub step: Option<Stmt>,
    pub body: Vec<Stmt>,
}

impl Stmt {
    /// `target = value`, as a compound assignment where it is one.
    pub fn assign(target: Expr, value: Expr) -> Stmt {
        match value {
            Expr::Binary(op, left, right) if op.has_assignment() && *left == target => {
                Stmt::Assign(target, Some(op), *right)
            }
            Expr::Binary(op, left, right)
                if op.has_assignment() && op.is_commutative() && *right == target =>
            {
                Stmt::Assign(target, Some(op), *left)
            }
            _ => Stmt::Assign(target, None, value),
        }
    }

    pub fn is_jump(&self) -> bool {
        matches!(
            self,
            Stmt::Break | Stmt::Continue | Stmt::Return(_) | Stmt::Discard
        )
    }
}
