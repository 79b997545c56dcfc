//! How a body's regions nest, and which exits go where.

use tepui_ir::{Body, Control, Op, Region, Value};

/// A terminator that hands values to a control instruction.
#[derive(Clone, Copy)]
pub struct Exit {
    /// `Yield`, `Break`, `Continue` or `Fallthrough`.
    pub op: Op,
    pub inst: Value,
    /// The region that it ends.
    pub region: Region,
}

#[derive(Clone, Copy)]
struct Node {
    inst: Value,
    region: Region,
    last_exit: Option<u32>,
}

pub struct Structure {
    nodes: Vec<Node>,
    /// For each region, its control instruction and the parameters of that one's earlier regions.
    owners: Vec<Option<(Control, usize)>>,
    /// Each exit, and the one before it of the same control instruction.
    exits: Vec<(Exit, Option<u32>)>,
    /// Every control instruction, each after those inside it.
    pub inside_out: Vec<Control>,
    /// How deep regions nest, the root counting as one.
    pub depth: usize,
}

impl Structure {
    pub fn new(body: &Body) -> Structure {
        let blank = Node {
            inst: Value::local(0),
            region: Body::ROOT,
            last_exit: None,
        };
        let mut structure = Structure {
            nodes: vec![blank; body.control_count()],
            owners: Vec::new(),
            exits: Vec::new(),
            inside_out: Vec::with_capacity(body.control_count()),
            depth: 1,
        };
        if body.control_count() > 0 {
            structure.owners.resize(body.region_count(), None);
            structure.exits.reserve(body.region_count());
            structure.visit(body, Body::ROOT, 1);
        }
        structure
    }

    fn visit(&mut self, body: &Body, region: Region, depth: usize) {
        self.depth = self.depth.max(depth);
        for &inst in body.insts(region) {
            let op = body.inst(inst).op;
            if let Some(control) = op.control() {
                let node = &mut self.nodes[control.index()];
                (node.inst, node.region) = (inst, region);
                let mut earlier_params = 0;
                for inner in body.regions(control) {
                    self.owners[inner.index()] = Some((control, earlier_params));
                    earlier_params += body.params(inner).len();
                    self.visit(body, inner, depth + 1);
                }
                self.inside_out.push(control);
                continue;
            }
            let target = match op {
                Op::Break(target) | Op::Continue(target) => Some(target),
                Op::Yield | Op::Fallthrough => self.owner(region),
                _ => None,
            };
            if let Some(target) = target {
                let earlier = self.nodes[target.index()]
                    .last_exit
                    .replace(self.exits.len() as u32);
                self.exits.push((Exit { op, inst, region }, earlier));
            }
        }
    }

    /// The instruction that a control belongs to.
    pub fn inst(&self, control: Control) -> Value {
        self.nodes[control.index()].inst
    }

    /// The control instruction that owns a region. The root has none.
    pub fn owner(&self, region: Region) -> Option<Control> {
        Some((*self.owners.get(region.index())?)?.0)
    }

    /// Where the arguments of a case start among the operands of its `Switch`.
    pub fn first_argument(&self, case: Region) -> usize {
        1 + self.owners[case.index()].map_or(0, |owner| owner.1)
    }

    /// The region that a control instruction stands in.
    pub fn region(&self, control: Control) -> Region {
        self.nodes[control.index()].region
    }

    /// The control instructions around a region, from the innermost.
    pub fn enclosing(&self, region: Region) -> impl Iterator<Item = Control> + '_ {
        std::iter::successors(self.owner(region), |&inner| self.owner(self.region(inner)))
    }

    /// The exits of a control instruction, from the last in the code to the first.
    pub fn exits(&self, control: Control) -> impl Iterator<Item = Exit> + Clone + '_ {
        let entry = |index: Option<u32>| index.map(|index| self.exits[index as usize]);
        let last = entry(self.nodes[control.index()].last_exit);
        std::iter::successors(last, move |later| entry(later.1)).map(|(exit, _)| exit)
    }

    pub fn continues(&self, control: Control) -> impl Iterator<Item = Exit> + Clone + '_ {
        self.exits(control)
            .filter(|exit| matches!(exit.op, Op::Continue(_)))
    }

    /// The exits that give a control instruction its results.
    pub fn arrivals(&self, control: Control) -> impl Iterator<Item = Exit> + Clone + '_ {
        self.exits(control)
            .filter(|exit| matches!(exit.op, Op::Yield | Op::Break(_)))
    }
}

impl Exit {
    pub fn operands(self, body: &Body) -> &[Value] {
        body.operands(body.inst(self.inst))
    }
}
