//! Picks the nodes that become varyings.
//!
//! The measure is a scalar GPU's fragment instructions: one for each interpolated component that
//! is read, none for a flat one, and the arithmetic that stays. Moves are tried one node at a time,
//! and in groups that may free an input only together. Those that take no more components go
//! first, and then those that save the most for each component, while the slots last.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tepui_ir::{Alu, Scalar};

use super::graph::{Graph, Kind, Node, NodeId, NodeIds, Rate};
use super::trace::Trace;
use crate::varyings::boundary::Boundary;
use crate::varyings::pack::Class;

/// One move can make room for another, or make it pay.
const MAX_SWEEPS: usize = 4;
/// The most instructions that a move may add to the vertex stage, for each that it saves.
const MAX_VERTEX_PRICE: i32 = 2;
const SLOT_WIDTH: usize = 4;

pub fn choose(boundary: &Boundary, trace: &Trace) -> Vec<NodeId> {
    let mut state = State::new(boundary, trace);
    let max_slots = state.slots();
    let groups = state.groups(trace);
    for _ in 0..MAX_SWEEPS {
        let mut ranked: Vec<(Gain, &NodeIds)> = groups
            .iter()
            .map(|group| (state.try_moving(group, |_, _| false), group))
            .filter(|(gain, _)| gain.pays())
            .collect();
        ranked.sort_by_key(|(gain, _)| gain.rank());
        let before = state.instructions;
        for (_, group) in ranked {
            state.try_moving(group, |gain, slots| gain.pays() && slots <= max_slots);
        }
        if state.instructions == before {
            break;
        }
    }
    let is_carried = |&id: &NodeId| state.is_moved[id] && state.users[id] > 0;
    (0..trace.graph.nodes.len()).filter(is_carried).collect()
}

#[derive(Clone, Copy)]
struct Gain {
    instructions: i32,
    vertex_instructions: i32,
    /// Negative where the move frees components.
    components_taken: i32,
}

impl Gain {
    fn pays(self) -> bool {
        self.instructions > 0 && self.vertex_instructions <= MAX_VERTEX_PRICE * self.instructions
    }

    /// Lower is better.
    fn rank(self) -> impl Ord + use<> {
        const PRECISION: i32 = 64;
        let saved_by_each = self.instructions * PRECISION / self.components_taken.max(1);
        (self.components_taken > 0, Reverse(saved_by_each))
    }
}

/// The fragment stage as it would be with some nodes moved.
struct State<'a> {
    graph: &'a Graph,
    costs: Vec<i32>,
    /// For each node that a varying can carry, an index into `components`.
    classes: Vec<Option<usize>>,
    is_moved: Vec<bool>,
    /// How often the code that stays uses each node.
    users: Vec<u32>,
    instructions: i32,
    /// The same two for the code that the vertex stage gains.
    vertex_users: Vec<u32>,
    vertex_instructions: i32,
    /// How many are read of each class.
    components: Vec<i32>,
}

impl<'a> State<'a> {
    fn new(boundary: &Boundary, trace: &'a Trace) -> State<'a> {
        let nodes = &trace.graph.nodes;
        let mut indices: BTreeMap<Option<Class>, usize> = BTreeMap::new();
        let class_of = |node: &Node| {
            let scalar = node.ty.component().filter(|_| node.ty.is_scalar())?;
            let class = Class::new(boundary, node.rate.interpolation(), node.precision, scalar);
            // A legacy varying shares its slot with no other.
            let is_legacy =
                matches!(node.kind, Kind::Input(leaf, _) if boundary.fog_source(leaf).is_some());
            let (class, next) = ((!is_legacy).then_some(class), indices.len());
            matches!(scalar, Scalar::F32 | Scalar::I32 | Scalar::U32)
                .then(|| *indices.entry(class).or_insert(next))
        };
        let classes = nodes.iter().map(class_of).collect();
        let mut state = State {
            graph: &trace.graph,
            costs: costs(trace),
            classes,
            is_moved: vec![false; nodes.len()],
            users: vec![0; nodes.len()],
            instructions: 0,
            vertex_users: vec![0; nodes.len()],
            vertex_instructions: 0,
            components: vec![0; indices.len()],
        };
        state.count_uses(&trace.roots, 1);
        state
    }

    fn slots(&self) -> usize {
        let slots = |&count: &i32| (count as usize).div_ceil(SLOT_WIDTH);
        self.components.iter().map(slots).sum()
    }

    /// Each node alone, the last first; the components of each vector; all that each input feeds.
    fn groups(&self, trace: &Trace) -> Vec<NodeIds> {
        let nodes = &self.graph.nodes;
        let can_move = |&id: &NodeId| {
            self.users[id] > 0 && self.classes[id].is_some() && !nodes[id].operands.is_empty()
        };
        let singles = (0..nodes.len()).rev().filter(can_move);
        let mut groups: Vec<NodeIds> = singles.map(|id| NodeIds::from_slice(&[id])).collect();

        let vectors = trace
            .values
            .iter()
            .map(|value| value.iter().flatten().copied().collect());
        let mut joint: Vec<NodeIds> = vectors.chain(roots_by_input(trace)).collect();
        for group in &mut joint {
            group.retain(|id| can_move(id));
            group.sort_unstable();
            group.dedup();
        }
        joint.retain(|group| group.len() > 1);
        joint.sort_unstable();
        joint.dedup();
        groups.extend(joint.into_iter().rev());
        groups
    }

    /// Moves a group, and takes that back unless `keeps` likes the gain and the number of slots.
    fn try_moving(&mut self, group: &[NodeId], keeps: impl Fn(Gain, usize) -> bool) -> Gain {
        let is_open = |id: &NodeId| self.users[*id] > 0 && !self.is_moved[*id];
        let open: NodeIds = group.iter().copied().filter(is_open).collect();
        let (instructions, components) = (self.instructions, self.components.iter().sum::<i32>());
        let vertex_instructions = self.vertex_instructions;
        open.iter().for_each(|&id| self.toggle(id));
        let gain = Gain {
            instructions: instructions - self.instructions,
            vertex_instructions: self.vertex_instructions - vertex_instructions,
            components_taken: self.components.iter().sum::<i32>() - components,
        };
        if !keeps(gain, self.slots()) {
            open.iter().rev().for_each(|&id| self.toggle(id));
        }
        gain
    }

    fn toggle(&mut self, id: NodeId) {
        let is_live = self.users[id] > 0;
        if is_live {
            let operands = self.charge(id, -1);
            self.count_uses(operands, -1);
        }
        self.is_moved[id] ^= true;
        if is_live {
            let operands = self.charge(id, 1);
            self.count_uses(operands, 1);
        }
    }

    /// Adds a use to each node, or takes one away, and follows those that come to life or die.
    fn count_uses(&mut self, nodes: &[NodeId], step: i32) {
        let mut pending = NodeIds::from_slice(nodes);
        while let Some(id) = pending.pop() {
            if count_use(&mut self.users[id], step) {
                pending.extend_from_slice(self.charge(id, step));
            }
        }
    }

    /// Adds what a live node costs, or takes it away. Gives the nodes that it uses.
    fn charge(&mut self, id: NodeId, step: i32) -> &'a [NodeId] {
        let node = &self.graph[id];
        let is_varying = self.is_moved[id] || matches!(node.kind, Kind::Input(..));
        let Some(class) = self.classes[id].filter(|_| is_varying) else {
            self.instructions += step * self.costs[id];
            return &node.operands;
        };
        self.components[class] += step;
        self.instructions += step * i32::from(matches!(node.rate, Rate::Linear(_)));
        self.charge_vertex(id, step);
        &[]
    }

    /// Adds what the vertex stage does to write a varying, or takes it away.
    fn charge_vertex(&mut self, varying: NodeId, step: i32) {
        self.vertex_instructions += step;
        let mut pending = NodeIds::from_slice(&[varying]);
        while let Some(id) = pending.pop() {
            if count_use(&mut self.vertex_users[id], step) {
                self.vertex_instructions += step * self.costs[id];
                pending.extend_from_slice(&self.graph[id].operands);
            }
        }
    }
}

/// Tells whether that was the first use, or the last.
fn count_use(users: &mut u32, step: i32) -> bool {
    let was_used = *users > 0;
    *users = users.saturating_add_signed(step);
    was_used != (*users > 0)
}

/// For each input leaf, the roots that depend on it.
fn roots_by_input(trace: &Trace) -> impl Iterator<Item = NodeIds> {
    // Leaves that share a bit only make a larger group.
    let mut leaves: Vec<u64> = Vec::new();
    for node in &trace.graph.nodes {
        leaves.push(match node.kind {
            Kind::Input(leaf, _) => 1 << (leaf as u32 % u64::BITS),
            _ => node.operands.iter().fold(0, |all, &id| all | leaves[id]),
        });
    }
    let all = leaves.iter().fold(0, |all, bits| all | bits);
    let bits = (0..u64::BITS).map(|index| 1 << index);
    bits.filter(move |bit| all & bit != 0).map(move |bit| {
        let roots = trace.roots.iter().copied();
        roots.filter(|&root| leaves[root] & bit != 0).collect()
    })
}

/// The instructions of each node. A product that only a sum uses is part of a multiply-add.
fn costs(trace: &Trace) -> Vec<i32> {
    let graph = &trace.graph;
    let mut uses = vec![0; graph.nodes.len()];
    let operands = graph.nodes.iter().flat_map(|node| &node.operands);
    operands.chain(&trace.roots).for_each(|&id| uses[id] += 1);
    let mut costs: Vec<i32> = graph
        .nodes
        .iter()
        .map(|node| cost(graph, node) as i32)
        .collect();
    let is_lone_product =
        |&&id: &&NodeId| uses[id] == 1 && matches!(graph[id].kind, Kind::Alu(Alu::Mul, _));
    for node in &graph.nodes {
        if let Kind::Alu(Alu::Add | Alu::Sub, _) = node.kind
            && let Some(&product) = node.operands.iter().find(is_lone_product)
        {
            costs[product] = 0;
        }
    }
    costs
}

fn cost(graph: &Graph, node: &Node) -> usize {
    let last_width = |node: &Node| node.operands.last().map_or(1, |&id| graph[id].ty.width());
    match node.kind {
        Kind::Alu(Alu::Dot, _) => last_width(node),
        // Their parts pay.
        Kind::Alu(
            Alu::MatrixMul | Alu::MatrixScale | Alu::OuterProduct | Alu::Cross | Alu::Transpose,
            _,
        ) => 0,
        Kind::Alu(alu, _) => alu.cost() as usize,
        Kind::Part(_) => match graph[node.operands[0]].kind {
            Kind::Alu(Alu::MatrixMul, _) => last_width(&graph[node.operands[0]]),
            Kind::Alu(Alu::Cross, _) => 2,
            Kind::Alu(Alu::Transpose, _) => 0,
            _ => 1,
        },
        _ => 0,
    }
}
