//! Expressions of the fragment stage that the vertex stage could compute, each listed once.

use std::ops::Index;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tepui_ir::{Alu, GlobalId, Mode, Precision, Qualifier, Type};

use crate::varyings::side::Path;

/// A node's operands come before it.
pub type NodeId = usize;
pub type NodeIds = SmallVec<[NodeId; 4]>;

/// How a value varies over a primitive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rate {
    /// It depends on constants and uniforms alone.
    Uniform,
    /// It is that of the provoking vertex.
    Flat,
    /// It is interpolated, with these qualifiers.
    Linear(Qualifier),
}

impl Rate {
    pub fn of_input(interpolation: Qualifier) -> Rate {
        match interpolation.contains(Qualifier::FLAT) {
            true => Rate::Flat,
            false => Rate::Linear(interpolation),
        }
    }

    /// The qualifiers of a varying that carries such a value.
    pub fn interpolation(self) -> Qualifier {
        match self {
            Rate::Linear(qualifiers) => qualifiers,
            Rate::Uniform | Rate::Flat => Qualifier::FLAT,
        }
    }

    /// A flat value is no coefficient for a linear one: the other vertices would use their own.
    fn join(self, other: Rate) -> Option<Rate> {
        match (self, other) {
            (Rate::Uniform, rate) | (rate, Rate::Uniform) => Some(rate),
            _ => (self == other).then_some(self),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Kind {
    Constant(u64),
    /// A component of a scalar, vector or column in a loose uniform.
    Uniform(GlobalId, Path, usize),
    /// A component of an input leaf.
    Input(usize, usize),
    /// Its operand, an input that is the same at every vertex.
    Steady,
    Alu(Alu, Mode),
    /// The vector or matrix of its operands, for an op that is not component-wise.
    Gather,
    /// A component of the result of such an op, counted column by column.
    Part(usize),
}

pub struct Node {
    pub kind: Kind,
    pub ty: Type,
    pub operands: NodeIds,
    pub rate: Rate,
    /// What a varying needs to carry it: no less than its inputs had.
    pub precision: Precision,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    known: FxHashMap<(Kind, Type, NodeIds), NodeId>,
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl Graph {
    pub fn leaf(&mut self, kind: Kind, ty: Type, rate: Rate, precision: Precision) -> NodeId {
        self.intern(Node {
            kind,
            ty,
            operands: NodeIds::new(),
            rate,
            precision,
        })
    }

    pub fn steady(&mut self, input: NodeId) -> NodeId {
        self.intern(Node {
            kind: Kind::Steady,
            operands: NodeIds::from_slice(&[input]),
            rate: Rate::Uniform,
            ..self.nodes[input]
        })
    }

    /// `None` if the result could not be interpolated from the vertices.
    pub fn combine(&mut self, kind: Kind, ty: Type, operands: NodeIds) -> Option<NodeId> {
        let nodes = || operands.iter().map(|&id| &self.nodes[id]);
        let rate = nodes().try_fold(Rate::Uniform, |rate, node| rate.join(node.rate))?;
        let varies: SmallVec<[bool; 4]> = nodes().map(|node| node.rate != Rate::Uniform).collect();
        let own_precision = match (&kind, rate) {
            (&Kind::Alu(alu, _), Rate::Linear(_)) if !is_affine(alu, &varies) => return None,
            (Kind::Alu(_, mode), _) => mode.precision,
            (Kind::Part(_), _) => self.nodes[operands[0]].precision,
            _ => Precision::Low,
        };
        let varying = nodes().filter(|node| node.rate != Rate::Uniform);
        let precision = varying.fold(own_precision, |so_far, node| wider(so_far, node.precision));
        Some(self.intern(Node {
            kind,
            ty,
            operands,
            rate,
            precision,
        }))
    }

    fn intern(&mut self, node: Node) -> NodeId {
        let key = (node.kind.clone(), node.ty, node.operands.clone());
        *self.known.entry(key).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }
}

/// Whether an op is affine in the operands that vary, the others being its coefficients.
fn is_affine(alu: Alu, varies: &[bool]) -> bool {
    use Alu::*;
    match (alu, varies) {
        (Neg | Add | Sub | Radians | Degrees | Transpose, _) => true,
        (Mul | Fma | Dot | Cross | MatrixMul | MatrixScale | OuterProduct, &[x, y, ..]) => {
            !(x && y)
        }
        (Div | ExtractDynamic, &[_, second]) => !second,
        (Mix, &[x, y, weight]) => !(weight && (x || y)),
        (Select, &[condition, ..]) => !condition,
        _ => false,
    }
}

fn wider(first: Precision, second: Precision) -> Precision {
    std::cmp::max_by_key(first, second, |&one| (!one.is_relaxed(), one))
}
