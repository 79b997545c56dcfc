//! Follows the fragment stage's `main` a component at a time, and builds the graph.

use smallvec::{SmallVec, smallvec};
use tepui_ir::{
    Alu, Body, ComponentMask, Const, ConstData, Inst, Module, Op, Precision, Type, Value,
};
use tepui_opt::analysis::demanded_components;

use super::graph::{Graph, Kind, NodeId, NodeIds, Rate};
use super::steady::{self, Steadiness};
use super::uniforms;
use crate::usage;
use crate::varyings::boundary::Boundary;
use crate::varyings::pack;

/// Arithmetic past this many nodes stays where it is, which bounds the time to choose.
const MAX_NODES: usize = 1024;

/// For each component of a numeric value, column by column, its node if it could move.
pub type Components = SmallVec<[Option<NodeId>; 4]>;

pub struct Trace {
    pub graph: Graph,
    /// For each value of `main`. Empty where nothing is known.
    pub values: Vec<Components>,
    /// The nodes that the code which must stay uses. Some are listed more than once.
    pub roots: Vec<NodeId>,
}

impl Trace {
    pub fn new(boundary: &Boundary, vertex: &Module, fragment: &Module) -> Option<Trace> {
        let entry = fragment.entry?;
        let body = fragment.function(entry).body.as_ref()?;
        let mut tracer = Tracer {
            boundary,
            vertex,
            fragment,
            body,
            demand: demanded_components(fragment, body),
            is_free: pack::free_inputs(boundary),
            steady: steady::find(boundary, vertex, fragment),
            trace: Trace {
                graph: Graph::default(),
                values: vec![Components::new(); body.value_count()],
                roots: Vec::new(),
            },
        };
        body.walk(Body::ROOT, &mut |value, inst| tracer.inst(value, inst));
        for function in fragment.function_ids().filter(|&id| id != entry) {
            usage::walk(fragment, function, |body, inst, _| {
                tracer.hold_inputs(body, inst)
            });
        }
        Some(tracer.trace)
    }
}

struct Tracer<'a> {
    boundary: &'a Boundary,
    vertex: &'a Module,
    fragment: &'a Module,
    body: &'a Body,
    demand: Vec<ComponentMask>,
    /// For each input leaf.
    is_free: Vec<bool>,
    steady: Steadiness,
    trace: Trace,
}

impl Tracer<'_> {
    fn inst(&mut self, value: Value, inst: &Inst) {
        let operands = self.body.operands(inst);
        let is_numeric = |&operand: &Value| self.fragment.type_of(self.body, operand).is_numeric();
        let found = match inst.op {
            _ if self.demand[value.index()].is_empty() && inst.op.is_pure() => return,
            Op::Load if inst.ty.is_numeric() => self.load(operands[0], inst.ty),
            _ if !inst.ty.is_numeric() || !operands.iter().all(is_numeric) => None,
            Op::Shuffle(lanes) => {
                let pick = |lane: tepui_ir::Lane| self.of(operands[lane.source])[lane.component];
                Some(lanes.iter().map(pick).collect())
            }
            Op::Extract(index) => {
                let width = inst.ty.width();
                Some(self.of(operands[0])[index as usize * width..][..width].into())
            }
            Op::Construct => Some(operands.iter().flat_map(|&part| self.of(part)).collect()),
            Op::Alu(_) if inst.mode.exact || self.trace.graph.nodes.len() > MAX_NODES => None,
            Op::Alu(alu) if alu.is_component_wise() => Some(self.each(value, inst, alu)),
            Op::Alu(alu) => self.whole(inst, alu),
            _ => None,
        };
        match found {
            Some(components) => self.trace.values[value.index()] = components,
            None => self.stay(inst),
        }
    }

    /// Notes what an instruction that stays needs.
    fn stay(&mut self, inst: &Inst) {
        self.hold_inputs(self.body, inst);
        for &operand in self.body.operands(inst).iter().filter(|one| one.is_local()) {
            let (ty, demand) = (self.body.inst(operand).ty, self.demand[operand.index()]);
            for (component, node) in self.trace.values[operand.index()].iter().enumerate() {
                if ty.is_matrix() || demand.contains(component) {
                    self.trace.roots.extend(*node);
                }
            }
        }
    }

    /// Keeps the inputs that an instruction reads in a way which is not followed.
    fn hold_inputs(&mut self, body: &Body, inst: &Inst) {
        let ((Op::Load | Op::Intrinsic(_), &[pointer, ..]) | (Op::Copy, &[_, pointer])) =
            (inst.op, body.operands(inst))
        else {
            return;
        };
        let inputs = &self.boundary.inputs;
        let target = inputs.target(self.fragment, body, pointer);
        for leaf in target.into_iter().flat_map(|target| target.leaves) {
            for component in inputs.leaves[leaf].read.iter() {
                let node = self.input(leaf, component);
                self.trace.roots.extend(node);
            }
        }
    }

    /// The components of a numeric value.
    fn of(&mut self, value: Value) -> Components {
        if let Some(constant) = value.as_const() {
            return self.constant(constant);
        }
        let mut known = self.trace.values[value.index()].clone();
        known.resize(component_count(self.body.inst(value).ty), None);
        known
    }

    fn constant(&mut self, constant: Const) -> Components {
        let constants = &self.fragment.constants;
        let ty = constants.ty(constant);
        match constants.data(constant) {
            ConstData::Bits(bits) => {
                let node = |&bits| Some(self.fixed(Kind::Constant(bits), ty));
                bits[..ty.width()].iter().map(node).collect()
            }
            ConstData::Composite(parts) => {
                parts.iter().flat_map(|&part| self.constant(part)).collect()
            }
            _ => smallvec![None; component_count(ty)],
        }
    }

    fn fixed(&mut self, kind: Kind, ty: Type) -> NodeId {
        (self.trace.graph).leaf(kind, ty.with_width(1), Rate::Uniform, Precision::None)
    }

    fn load(&mut self, pointer: Value, ty: Type) -> Option<Components> {
        let mut components = Components::new();
        if let Some(target) = self
            .boundary
            .inputs
            .target(self.fragment, self.body, pointer)
        {
            let first = target.component.unwrap_or(0);
            for leaf in target.is_exact.then_some(target.leaves)? {
                for component in first..first + ty.width() {
                    let input = self.input(leaf, component);
                    components.push(match self.steady.contains_key(&(leaf, component)) {
                        true => input.map(|input| self.trace.graph.steady(input)),
                        false => input,
                    });
                }
            }
            return Some(components);
        }
        let place = uniforms::find(self.vertex, self.fragment, self.body, pointer)?;
        for column in 0..ty.columns() as u32 {
            let mut path = place.path.clone();
            path.extend(ty.is_matrix().then_some(column));
            for component in place.component..place.component + ty.width() {
                let kind = Kind::Uniform(place.global, path.clone(), component);
                components.push(Some(self.fixed(kind, ty)));
            }
        }
        Some(components)
    }

    fn input(&mut self, index: usize, component: usize) -> Option<NodeId> {
        let leaf = &self.boundary.inputs.leaves[index];
        let rate = Rate::of_input(self.boundary.interpolation(leaf));
        let (kind, ty) = (Kind::Input(index, component), leaf.ty.with_width(1));
        let is_free = self.is_free[index] || self.boundary.fog_source(index).is_some();
        (is_free && leaf.scalar().bits() == 32)
            .then(|| self.trace.graph.leaf(kind, ty, rate, leaf.precision))
    }

    /// A component-wise op, of which some components may move and others stay.
    fn each(&mut self, value: Value, inst: &Inst, alu: Alu) -> Components {
        let operands = self.body.operands(inst).iter();
        let operands: SmallVec<[Components; 3]> = operands.map(|&one| self.of(one)).collect();
        let mut components: Components = smallvec![None; inst.ty.width()];
        for component in self.demand[value.index()].iter() {
            let nodes = || operands.iter().map(|operand| operand[component]);
            components[component] = nodes().collect::<Option<_>>().and_then(|nodes| {
                (self.trace.graph).combine(Kind::Alu(alu, inst.mode), inst.ty.with_width(1), nodes)
            });
            if components[component].is_none() {
                self.trace.roots.extend(nodes().flatten());
            }
        }
        components
    }

    /// An op such as `dot`, which moves only if all that it reads can.
    fn whole(&mut self, inst: &Inst, alu: Alu) -> Option<Components> {
        let mut operands = NodeIds::new();
        for &operand in self.body.operands(inst) {
            let nodes: NodeIds = self.of(operand).into_iter().collect::<Option<_>>()?;
            let ty = self.fragment.type_of(self.body, operand);
            operands.push(match ty.is_scalar() {
                true => nodes[0],
                false => self.trace.graph.combine(Kind::Gather, ty, nodes)?,
            });
        }
        let graph = &mut self.trace.graph;
        let whole = graph.combine(Kind::Alu(alu, inst.mode), inst.ty, operands)?;
        if inst.ty.is_scalar() {
            return Some(smallvec![Some(whole)]);
        }
        let part =
            |index| graph.combine(Kind::Part(index), inst.ty.with_width(1), smallvec![whole]);
        Some((0..component_count(inst.ty)).map(part).collect())
    }
}

fn component_count(ty: Type) -> usize {
    ty.columns() * ty.width()
}
