//! Finds the components of each value that can affect what the shader does.
//!
//! Everything starts dead. Demand flows backwards from the stores, calls and exits that are seen
//! outside: through operands, from a result to what its exits pass, from a variable's load to its
//! stores, and from any live instruction to the control instructions around it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tepui_ir::{Body, ComponentMask, Control, Inst, Module, Op, Qualifier, Region, Value};

use crate::analysis::{Structure, memory};
use crate::context::Context;

/// What is demanded of a live instruction that gives no vector.
const WHOLE: ComponentMask = ComponentMask::all(1);

/// Gives a mask for each value, which is empty where the value is dead.
pub fn demanded(module: &Module, body: &Body, context: &Context) -> Vec<ComponentMask> {
    let mut solver = Solver {
        module,
        body,
        context,
        structure: &Structure::new(body),
        demand: vec![ComponentMask::EMPTY; body.value_count()],
        region_of: vec![Body::ROOT; body.value_count()],
        control_of: FxHashMap::default(),
        unread_stores: FxHashMap::default(),
        pending: Vec::with_capacity(64),
    };
    solver.seed(Body::ROOT);
    while let Some(value) = solver.pending.pop() {
        solver.propagate(value);
    }
    solver.demand
}

struct Solver<'a> {
    module: &'a Module,
    body: &'a Body,
    context: &'a Context<'a>,
    structure: &'a Structure,
    demand: Vec<ComponentMask>,
    /// The region that each instruction stands in, or each parameter belongs to.
    region_of: Vec<Region>,
    /// The control instruction of each result.
    control_of: FxHashMap<Value, Control>,
    /// The stores to each temporary variable that nothing live has read yet.
    unread_stores: FxHashMap<Value, SmallVec<[Value; 2]>>,
    /// The values whose demand has grown.
    pending: Vec<Value>,
}

impl Solver<'_> {
    fn seed(&mut self, region: Region) {
        let body = self.body;
        body.params(region)
            .iter()
            .for_each(|param| self.region_of[param.index()] = region);
        for &value in body.insts(region) {
            self.region_of[value.index()] = region;
            let inst = body.inst(value);
            if let Some(control) = inst.op.control() {
                self.control_of
                    .extend(body.results(control).iter().map(|result| (result, control)));
                body.regions(control).for_each(|inner| self.seed(inner));
            }
            if !inst.op.is_pure() && self.is_seen_outside(value, inst) {
                self.need(value);
            }
        }
    }

    fn is_seen_outside(&mut self, value: Value, inst: &Inst) -> bool {
        let (module, body) = (self.module, self.body);
        match (inst.op, body.operands(inst)) {
            (Op::Store | Op::StoreMasked(_) | Op::Copy, &[pointer, _]) => {
                let root = body.path(pointer).0;
                let is_temporary = self.context.is_temporary(module, body, root);
                if is_temporary {
                    self.unread_stores.entry(root).or_default().push(value);
                }
                !is_temporary
            }
            (Op::Load, &[pointer]) => {
                !memory::is_constant(module, body, pointer)
                    && memory::qualifiers(module, body, pointer).contains(Qualifier::VOLATILE)
            }
            (Op::Return, _) => true,
            // What follows a loop that nothing leaves is unreachable, so the loop must stay.
            (Op::Loop(control), _) => self.structure.arrivals(control).next().is_none(),
            (op, _) => self.context.effects_of(op).are_observable(),
        }
    }

    #[inline]
    fn need_components(&mut self, value: Value, components: ComponentMask) {
        if let Some(demand) = self.demand.get_mut(value.index())
            && *demand | components != *demand
        {
            *demand = *demand | components;
            self.pending.push(value);
        }
    }

    #[inline]
    fn need(&mut self, value: Value) {
        if let Some(inst) = self.body.definition(value) {
            let components = if inst.ty.is_vector() {
                ComponentMask::all(inst.ty.width())
            } else {
                WHOLE
            };
            self.need_components(value, components);
        }
    }

    fn propagate(&mut self, value: Value) {
        let (inst, demand) = (self.body.inst(value), self.demand[value.index()]);
        let (region, operands) = (self.region_of[value.index()], self.body.operands(inst));
        if let Some(owner) = self.structure.owner(region) {
            self.need(self.structure.inst(owner));
        }
        match inst.op {
            Op::Alu(alu) if alu.is_component_wise() => {
                operands
                    .iter()
                    .for_each(|&operand| self.need_components(operand, demand));
            }
            Op::Shuffle(lanes) => {
                for lane in demand.iter().map(|component| lanes.get(component)) {
                    self.need_components(
                        operands[lane.source],
                        ComponentMask::only(lane.component),
                    );
                }
            }
            Op::Extract(index) if self.module.type_of(self.body, operands[0]).is_vector() => {
                self.need_components(operands[0], ComponentMask::only(index as usize));
            }
            Op::Param => self.need_arguments(region, value, demand),
            Op::Result => self.need_result(value, demand),
            Op::If(control) | Op::Switch(control) => {
                self.need(operands[0]);
                self.need_exits(control);
            }
            Op::Loop(control) | Op::Block(control) => self.need_exits(control),
            // What an exit passes is needed only where its result or parameter is.
            Op::Yield | Op::Break(_) | Op::Continue(_) | Op::Fallthrough => {}
            op => {
                operands.iter().for_each(|&operand| self.need(operand));
                match op {
                    Op::Load | Op::Call(_) | Op::CallSubroutine | Op::Intrinsic(_) => {
                        self.need_stores(operands)
                    }
                    Op::Copy => self.need_stores(&operands[1..]),
                    _ => {}
                }
            }
        }
    }

    /// An exit decides what runs next, and so keeps the control instructions that it leaves.
    fn need_exits(&mut self, control: Control) {
        self.structure
            .exits(control)
            .for_each(|exit| self.need(exit.inst));
    }

    fn need_result(&mut self, result: Value, demand: ComponentMask) {
        let Some(&control) = self.control_of.get(&result) else {
            return;
        };
        self.need(self.structure.inst(control));
        let position = result.index() - self.body.results(control).get(0).index();
        for exit in self.structure.arrivals(control) {
            self.need_components(exit.operands(self.body)[position], demand);
        }
    }

    fn need_arguments(&mut self, region: Region, param: Value, demand: ComponentMask) {
        let Some(control) = self.structure.owner(region) else {
            return;
        };
        let body = self.body;
        let position = param.index() - body.params(region).get(0).index();
        let inst = body.inst(self.structure.inst(control));
        if let Op::Loop(_) = inst.op {
            self.need_components(body.operands(inst)[position], demand);
            for exit in self.structure.continues(control) {
                self.need_components(exit.operands(body)[position], demand);
            }
            return;
        }
        self.need_components(
            body.operands(inst)[self.structure.first_argument(region) + position],
            demand,
        );
        if region != body.region(control, 0) {
            let end = body.terminator(Region::new(region.index() - 1));
            if end.op == Op::Fallthrough {
                self.need_components(body.operands(end)[position], demand);
            }
        }
    }

    fn need_stores(&mut self, pointers: &[Value]) {
        if self.unread_stores.is_empty() {
            return;
        }
        for &pointer in pointers {
            let stores = self.unread_stores.remove(&self.body.path(pointer).0);
            stores
                .into_iter()
                .flatten()
                .for_each(|store| self.need(store));
        }
    }
}
