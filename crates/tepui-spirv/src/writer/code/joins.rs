//! Blocks, the edges between them, and the `OpPhi`s where edges meet.
//!
//! Every edge but a loop's back edge goes forwards. So a block that several edges reach is
//! written after them all, when it is known which values differ and need a phi.

use spirv::Op as Spv;
use tepui_ir::{Body, Control, Value, Values};

use super::Ids;
use crate::writer::{Id, NO_ID, Writer};

/// A block that is yet to be written.
#[derive(Clone, Default)]
pub(super) struct Join {
    pub label: Id,
    /// For each edge into it, the block that the edge leaves and then the values that it carries.
    pub edges: Ids,
}

/// Which of a control instruction's joins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    Merge(Control),
    /// The continue target of a loop, or the next case of a switch.
    Next(Control),
}

/// A loop that is being written.
#[derive(Clone, Copy)]
pub(super) struct OpenLoop {
    pub control: Control,
    pub header: Id,
    /// [`Flow::depth`] at the top level of its body.
    pub depth: u32,
    /// Where in the code its `OpLoopMerge` starts. `None` until the header has ended.
    pub merge_at: Option<usize>,
    pub has_back_edge: bool,
}

pub(super) struct Flow {
    /// The block that receives instructions. `NO_ID` after a terminator.
    pub block: Id,
    /// Whether no merge instruction names that block, so that it is free to take on a role.
    pub is_plain: bool,
    /// Whether that block has an `OpAccessChain`.
    pub has_access_chain: bool,
    /// How many selections and loops are open.
    pub depth: u32,
    pub innermost_loop: Option<OpenLoop>,
    /// By control instruction.
    joins: Vec<[Join; 2]>,
}

impl Flow {
    pub fn new(body: &Body) -> Flow {
        Flow {
            block: NO_ID,
            is_plain: false,
            has_access_chain: false,
            depth: 0,
            innermost_loop: None,
            joins: vec![Default::default(); body.control_count()],
        }
    }

    pub fn join(&mut self, target: Target) -> &mut Join {
        match target {
            Target::Merge(control) => &mut self.joins[control.index()][0],
            Target::Next(control) => &mut self.joins[control.index()][1],
        }
    }
}

impl Writer<'_> {
    pub(super) fn is_reachable(&self) -> bool {
        self.current.flow.block != NO_ID
    }

    pub(super) fn start_block(&mut self, label: Id) {
        self.code.push(Spv::Label, &[label]);
        self.current.flow.block = label;
        self.current.flow.is_plain = false;
        self.current.flow.has_access_chain = false;
        self.lines.current = None;
        self.forget_position();
    }

    pub(super) fn start_plain_block(&mut self, label: Id) {
        self.start_block(label);
        self.current.flow.is_plain = true;
    }

    pub(super) fn end_block(&mut self, op: Spv, operands: &[u32]) {
        self.end_loop_header();
        self.code.push(op, operands);
        self.current.flow.block = NO_ID;
    }

    pub(super) fn label(&mut self, target: Target) -> Id {
        if self.current.flow.join(target).label == NO_ID {
            self.current.flow.join(target).label = self.fresh_id();
        }
        self.current.flow.join(target).label
    }

    /// Notes that the current block will branch to `target`, and gives the label to branch to.
    pub(super) fn add_edge(&mut self, target: Target, values: &[Value]) -> Id {
        let (from, values) = (self.current.flow.block, self.ids(values));
        let edges = &mut self.current.flow.join(target).edges;
        edges.push(from);
        edges.extend_from_slice(&values);
        self.label(target)
    }

    pub(super) fn jump(&mut self, target: Target, values: &[Value]) {
        let label = self.add_edge(target, values);
        self.end_block(Spv::Branch, &[label]);
    }

    /// Starts the block after a construct, which SPIR-V wants even where nothing reaches it.
    pub(super) fn start_merge_block(&mut self, control: Control) {
        let target = Target::Merge(control);
        self.label(target);
        let join = std::mem::take(self.current.flow.join(target));
        self.start_join(&join, self.current.body.results(control));
    }

    /// Starts a join's block, and gives each of `values` what the edges carry for it.
    pub(super) fn start_join(&mut self, join: &Join, values: Values) {
        self.start_block(join.label);
        if join.edges.is_empty() {
            return self.end_block(Spv::Unreachable, &[]);
        }
        for (position, value) in values.iter().enumerate() {
            self.current.ids[value.index()] = self.merge_value(join, values, position);
        }
    }

    /// What the edges of a join carry for one of `values`: a phi only if they disagree.
    pub(super) fn merge_value(&mut self, join: &Join, values: Values, position: usize) -> Id {
        let edges = join.edges.chunks_exact(1 + values.len());
        let first = join.edges[1 + position];
        if edges.clone().all(|edge| edge[1 + position] == first) {
            return first;
        }
        let incoming: Ids = edges
            .flat_map(|edge| [edge[1 + position], edge[0]])
            .collect();
        self.phi(values.get(position), &incoming)
    }

    pub(super) fn phi(&mut self, value: Value, incoming: &[Id]) -> Id {
        let inst = self.current.body.inst(value);
        self.current.mode = inst.mode;
        let id = self.compute(Spv::Phi, inst.ty, incoming);
        if self.options.debug {
            self.name(id, inst.origin.name);
        }
        if self.options.source_level {
            self.describe_result(inst, id);
        }
        id
    }
}
