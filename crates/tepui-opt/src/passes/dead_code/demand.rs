//! Finds the components of each value that can affect what the shader does.
//!
//! Everything starts dead. Demand flows backwards from the stores, calls and exits that are seen
//! outside: through operands, from a result to what its exits pass, from a variable's load to its
//! stores, and from any live instruction to the control instructions around it.
//!
//! One walk from the last value to the first meets nearly every value after all of its users. The
//! others, such as what a loop hands to its next trip, are visited again from a list.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tepui_ir::{Body, ComponentMask, Control, Inst, Module, Op, Qualifier, Region, Value};

use crate::analysis::memory;
use crate::context::Context;

/// What is demanded of a live instruction that gives no vector.
const WHOLE: ComponentMask = ComponentMask::all(1);

/// Gives a mask for each value, which is empty where the value is dead.
pub fn demanded(module: &Module, body: &Body, context: &Context) -> Vec<ComponentMask> {
    let mut solver = Solver {
        module,
        body,
        context,
        demand: vec![ComponentMask::EMPTY; body.value_count()],
        region_of: vec![Body::ROOT; body.value_count()],
        reached: Value::local(body.value_count()),
        variables: FxHashMap::default(),
        pending: Vec::new(),
    };
    solver.walk(Body::ROOT);
    while let Some(value) = solver.pending.pop() {
        let region = solver.region_of[value.index()];
        solver.propagate(value, region);
        solver.need_owner(region);
    }
    solver.demand
}

/// What is known of a variable that ends with the function.
enum Temporary {
    /// Nothing live has read it yet. These are its stores so far.
    Unread(SmallVec<[Value; 2]>),
    Read,
}

struct Solver<'a> {
    module: &'a Module,
    body: &'a Body,
    context: &'a Context<'a>,
    demand: Vec<ComponentMask>,
    /// The region of each value that the walk has passed. A result has the first of its owner's.
    region_of: Vec<Region>,
    /// The walk has passed the values from this one on.
    reached: Value,
    variables: FxHashMap<Value, Temporary>,
    /// The values whose demand has grown since the walk passed them.
    pending: Vec<Value>,
}

impl Solver<'_> {
    fn walk(&mut self, region: Region) {
        let body = self.body;
        let mut is_live = false;
        for &value in body.insts(region).iter().rev() {
            let inst = body.inst(value);
            if !inst.op.is_pure() {
                if let Some(control) = inst.op.control() {
                    self.walk_control(control);
                    self.region_of[value.index()] = region;
                    continue;
                } else if self.is_seen_outside(value, inst) {
                    self.demand[value.index()] = all_of(inst);
                }
            }
            is_live |= self.pass(value, region);
        }
        for param in body.params(region).iter().rev() {
            is_live |= self.pass(param, region);
        }
        if is_live {
            self.need_owner(region);
        }
    }

    #[inline(never)]
    fn walk_control(&mut self, control: Control) {
        let (body, inst) = (self.body, self.body.control_inst(control));
        for result in body.results(control).iter().rev() {
            self.pass(result, body.region(control, 0));
        }
        self.reached = inst;
        // What follows a loop that nothing leaves is unreachable, so the loop must stay.
        let is_endless =
            matches!(body.inst(inst).op, Op::Loop(_)) && body.arrivals(control).next().is_none();
        if is_endless || !self.demand[inst.index()].is_empty() {
            self.demand[inst.index()] = WHOLE;
            self.propagate(inst, body.region_around(control));
            self.need_owner(body.region_around(control));
        }
        body.regions(control)
            .rev()
            .for_each(|inner| self.walk(inner));
    }

    /// Moves the walk past a value, and tells whether that is live so far.
    #[inline(always)]
    fn pass(&mut self, value: Value, region: Region) -> bool {
        self.reached = self.reached.min(value);
        self.region_of[value.index()] = region;
        let is_live = !self.demand[value.index()].is_empty();
        if is_live {
            self.propagate(value, region);
        }
        is_live
    }

    fn is_seen_outside(&mut self, value: Value, inst: &Inst) -> bool {
        let (module, body) = (self.module, self.body);
        match (inst.op, body.operands(inst)) {
            (Op::Store | Op::StoreMasked(_) | Op::Copy, &[pointer, _]) => {
                let root = body.path(pointer).0;
                if !self.context.is_temporary(module, body, root) {
                    return true;
                }
                let unread = Temporary::Unread(SmallVec::new());
                match self.variables.entry(root).or_insert(unread) {
                    Temporary::Unread(stores) => stores.push(value),
                    Temporary::Read => return true,
                }
                false
            }
            (Op::Load, &[pointer]) => {
                !memory::is_constant(module, body, pointer)
                    && memory::qualifiers(module, body, pointer).contains(Qualifier::VOLATILE)
            }
            (Op::Return, _) => true,
            (op, _) => self.context.effects_of(op).are_observable(),
        }
    }

    #[inline(always)]
    fn need_components(&mut self, value: Value, components: ComponentMask) {
        if let Some(demand) = self.demand.get_mut(value.index()) {
            let earlier = std::mem::replace(demand, *demand | components);
            if value >= self.reached && *demand != earlier {
                self.pending.push(value);
            }
        }
    }

    #[inline(always)]
    fn need(&mut self, value: Value) {
        if let Some(inst) = self.body.definition(value) {
            self.need_components(value, all_of(inst));
        }
    }

    fn need_owner(&mut self, region: Region) {
        if let Some(owner) = self.body.owner(region) {
            self.need(self.body.control_inst(owner));
        }
    }

    /// Hands a live value's demand on to what it is made of.
    #[inline(always)]
    fn propagate(&mut self, value: Value, region: Region) {
        let (inst, demand) = (self.body.inst(value), self.demand[value.index()]);
        let operands = self.body.operands(inst);
        match inst.op {
            Op::Alu(alu) if alu.is_component_wise() => {
                for &operand in operands {
                    self.need_components(operand, demand);
                }
            }
            Op::Shuffle(lanes) => {
                // Four bits for each source.
                let picked = |index| {
                    let lane = lanes.get(index);
                    u16::from(demand.contains(index)) << (4 * lane.source + lane.component)
                };
                let picked = picked(0) | picked(1) | picked(2) | picked(3);
                for (position, &source) in operands.iter().enumerate().take(4) {
                    self.need_components(
                        source,
                        ComponentMask((picked >> (4 * position) & 0xF) as u8),
                    );
                }
            }
            Op::Extract(index) if self.module.type_of(self.body, operands[0]).is_vector() => {
                self.need_components(operands[0], ComponentMask::only(index as usize));
            }
            Op::Alu(_) | Op::Extract(_) | Op::Access | Op::Construct | Op::Store => {
                operands.iter().for_each(|&operand| self.need(operand));
            }
            _ => self.propagate_further(value, region),
        }
    }

    /// The same, for what involves control or reads memory.
    #[inline(never)]
    fn propagate_further(&mut self, value: Value, region: Region) {
        let (inst, demand) = (self.body.inst(value), self.demand[value.index()]);
        let operands = self.body.operands(inst);
        match inst.op {
            Op::Param => self.need_arguments(region, value, demand),
            Op::Result => self.need_result(region, value, demand),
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
        let body = self.body;
        body.exits(control).for_each(|exit| self.need(exit.inst));
    }

    fn need_result(&mut self, first_region: Region, result: Value, demand: ComponentMask) {
        let body = self.body;
        let Some(control) = body.owner(first_region) else {
            return;
        };
        self.need(body.control_inst(control));
        let position = result.index() - body.results(control).get(0).index();
        for exit in body.arrivals(control) {
            self.need_components(exit.operands(body)[position], demand);
        }
    }

    fn need_arguments(&mut self, region: Region, param: Value, demand: ComponentMask) {
        let body = self.body;
        let Some(control) = body.owner(region) else {
            return;
        };
        let position = param.index() - body.params(region).get(0).index();
        let inst = body.inst(body.control_inst(control));
        if let Op::Loop(_) = inst.op {
            self.need_components(body.operands(inst)[position], demand);
            for exit in body.continues(control) {
                self.need_components(exit.operands(body)[position], demand);
            }
            return;
        }
        self.need_components(
            body.operands(inst)[body.first_argument(region) + position],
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
        for &pointer in pointers {
            let root = self.body.path(pointer).0;
            if self.context.is_temporary(self.module, self.body, root)
                && let Some(Temporary::Unread(stores)) =
                    self.variables.insert(root, Temporary::Read)
            {
                stores.into_iter().for_each(|store| self.need(store));
            }
        }
    }
}

/// The demand for all of an instruction's value.
#[inline(always)]
fn all_of(inst: &Inst) -> ComponentMask {
    match inst.ty.is_scalar_or_vector() {
        true => ComponentMask::all(inst.ty.width()),
        false => WHOLE,
    }
}
