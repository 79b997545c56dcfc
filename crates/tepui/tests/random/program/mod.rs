//! A program as a tree. Every node keeps its children in plain lists, which is all that shrinking
//! needs to know.

mod types;

use std::rc::Rc;

pub use self::types::{Scalar, Struct, Type, Value};
use crate::operations::Operation;

/// The side of the window, whose lower left half one triangle covers.
pub const WINDOW: usize = 8;
pub const ATOMICS: [&str; 3] = ["atomicAdd", "atomicMax", "atomicXor"];

/// Nothing is recursive, so each variable has addresses of its own.
#[derive(Clone)]
pub struct Variable {
    /// As an expression spells it, such as `v7` or `v9[id]`.
    pub name: Rc<str>,
    pub ty: Type,
    pub address: usize,
}

#[derive(Clone)]
pub struct Expression {
    pub kind: Form,
    pub ty: Type,
    pub operands: Vec<Expression>,
}

#[derive(Clone)]
pub enum Form {
    Literal(Value),
    Variable(Variable),
    Member(usize),
    /// `whole, index`
    Index,
    Swizzle(Vec<usize>),
    Construct,
    Operation(&'static Operation),
    /// `condition, if_true, if_false`
    Conditional,
    And,
    Or,
    /// Of one of the shader's functions.
    Call(usize),
}

impl Expression {
    pub fn new(kind: Form, ty: &Type, operands: impl Into<Vec<Expression>>) -> Expression {
        Expression {
            kind,
            ty: ty.clone(),
            operands: operands.into(),
        }
    }

    pub fn literal(ty: &Type, number: f64) -> Expression {
        Expression::new(Form::Literal(vec![number; ty.size()]), ty, [])
    }

    pub fn variable(variable: &Variable) -> Expression {
        Expression::new(Form::Variable(variable.clone()), &variable.ty, [])
    }
}

pub type Block = Vec<Statement>;

#[derive(Clone)]
pub struct Statement {
    pub kind: Action,
    pub operands: Vec<Expression>,
    pub blocks: Vec<Block>,
}

#[derive(Clone)]
pub enum Action {
    /// With a qualifier, and perhaps an initial value.
    Declare(&'static str, Variable),
    /// `place, value`, perhaps with an infix operator.
    Assign(Option<&'static Operation>),
    If,
    /// With the label of each block, or `None` for the default.
    Switch(Vec<Option<u32>>),
    /// `limit`: counts by a step, in a variable that the body cannot write.
    Loop(LoopForm, Variable, usize),
    Break,
    Continue,
    Return,
    Discard,
    /// `value`, for one of [`ATOMICS`].
    Atomic(usize),
    /// `value`: declares a variable with that of the workgroup's next invocation. It stands at the
    /// top level of `main`, before any `return`.
    Exchange(Variable),
}

#[derive(Clone, Copy, PartialEq)]
pub enum LoopForm {
    For,
    While,
    DoWhile,
    /// `for (;;)`, with a `break`.
    Endless,
    /// From the limit less one, down to 0.
    Down,
    /// `while (i-- > 0)`, which tests the counter as it was before the step.
    Decrementing,
    /// `for`, until the counter equals the limit.
    Unequal,
    /// `do`, for as long as the stepped counter equals the limit. So the counter's first value
    /// would fail the test that its second passes.
    DoWhileEqual,
}

impl Statement {
    pub fn new(kind: Action, operands: impl Into<Vec<Expression>>) -> Statement {
        Statement {
            kind,
            operands: operands.into(),
            blocks: Vec::new(),
        }
    }

    pub fn with_blocks(self, blocks: Vec<Block>) -> Statement {
        Statement { blocks, ..self }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Clone)]
pub struct Function {
    pub result: Type,
    pub params: Vec<(Direction, Variable)>,
    pub body: Block,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stage {
    Vertex,
    #[default]
    Fragment,
    Compute,
}

#[derive(Clone)]
pub struct Shader {
    pub stage: Stage,
    /// The `uint` into which it folds what it computes. The vertex shader's is a varying.
    pub hash: Variable,
    pub globals: Block,
    pub functions: Vec<Function>,
    pub main: Block,
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub is_std140: bool,
    pub is_row_major: bool,
}

/// Where a variable's value comes from, or goes to.
#[derive(Clone)]
pub enum Storage {
    Uniform(Value),
    UniformBlock(Layout, Value),
    /// A storage block that is only read.
    Source(Layout, Value),
    /// An invocation's own element in a storage block. It starts as zero.
    Target(Layout),
    /// With a value for each vertex.
    Attribute([Value; 3]),
    /// With its interpolation qualifiers.
    Varying(&'static str),
    /// It has a value for the numbers of a vertex, of a pixel, or of an invocation and its group.
    Builtin(fn(Position) -> Value),
}

#[derive(Clone, Copy, Default)]
pub struct Position {
    pub x: usize,
    pub y: usize,
    /// Of the vertex, or of the invocation in its workgroup.
    pub index: usize,
    pub group: usize,
}

#[derive(Clone)]
pub enum Launch {
    /// One triangle, of which these pixels are probed.
    Draw(Vec<[usize; 2]>),
    Dispatch {
        size: [usize; 2],
        groups: usize,
    },
}

#[derive(Clone)]
pub struct Program {
    pub structs: Vec<Rc<Struct>>,
    pub interface: Vec<(Variable, Storage)>,
    pub shaders: Vec<Shader>,
    pub launch: Launch,
    pub memory_size: usize,
}
