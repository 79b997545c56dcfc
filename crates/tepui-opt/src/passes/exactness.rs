//! Spreads `precise` and `invariant` backwards, to every operation that feeds such a variable.
//!
//! It runs before any rule, on the code as written. It follows values, memory, calls and the
//! conditions around a store, but not the order of stores: all that is ever written to a variable
//! which feeds an exact value is exact. That marks a little too much, which is always safe.

use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::{
    Body, Control, FunctionId, Global, GlobalId, Inst, Inventory, Module, Op, Qualifier, Region,
    Type, Value, ValueKind,
};

const EXACT: Qualifier = Qualifier::PRECISE.union(Qualifier::INVARIANT);

/// With `everywhere`, every float operation is exact.
pub fn spread(module: &mut Module, everywhere: bool) {
    let seeds = seeds(module, everywhere);
    if seeds.is_empty() {
        return;
    }
    let graph = Graph::new(module).inputs;
    let mut reached: FxHashSet<Node> = seeds.iter().copied().collect();
    let mut pending = seeds;
    while let Some(node) = pending.pop() {
        let inputs = graph.get(&node).into_iter().flatten();
        pending.extend(inputs.filter(|&&input| reached.insert(input)));
        if let Node::Value(function, value) = node
            && let Some(body) = &mut module.functions[function.index()].body
            && matches!(body.inst(value).op, Op::Alu(_))
        {
            body.mode_mut(value).exact = true;
        }
    }
}

/// Something that can be exact. A pointer stands for the memory behind it too.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Value(FunctionId, Value),
    Global(GlobalId),
    /// What a function returns.
    Returned(FunctionId),
    /// Which way a control instruction goes.
    Decision(FunctionId, Control),
    /// What a control instruction hands to its results and parameters.
    Carried(FunctionId, Control),
}

fn seeds(module: &Module, everywhere: bool) -> Vec<Node> {
    let exact_types = types_with_exact_members(module);
    let has_exact_member = |ty: Type| exact_types.contains(&ty.pointee());
    let is_exact = |global: &Global| {
        !global.space.is_read_only()
            && (global.qualifiers.flags.intersects(EXACT) || has_exact_member(global.ty))
    };
    let globals = module
        .global_ids()
        .filter(|&id| is_exact(module.global(id)));
    let mut seeds: Vec<Node> = globals.map(Node::Global).collect();
    for id in module.function_ids() {
        let function = module.function(id);
        let Some(body) = &function.body else { continue };
        let params = function.params.iter().zip(body.params(Body::ROOT).iter());
        let precise = params.filter(|(param, _)| param.flags.contains(Qualifier::PRECISE));
        seeds.extend(precise.map(|(_, value)| Node::Value(id, value)));
        if !everywhere && exact_types.is_empty() && !body.has(Inventory::PRECISE_VARIABLE) {
            continue;
        }
        for (index, inst) in body.definitions().iter().enumerate() {
            let is_seed = match inst.op {
                Op::Variable => inst.mode.exact || has_exact_member(inst.ty),
                Op::Alu(_) => everywhere,
                _ => false,
            };
            if is_seed {
                seeds.push(Node::Value(id, Value::local(index)));
            }
        }
    }
    seeds
}

fn types_with_exact_members(module: &Module) -> FxHashSet<Type> {
    let mut found = FxHashSet::default();
    for (ty, _) in module.types.iter() {
        let is_exact = match module.types.as_struct(module.types.innermost(ty)) {
            Some(definition) => definition.members.iter().any(|member| {
                member.qualifiers.flags.intersects(EXACT) || found.contains(&member.ty)
            }),
            None => false,
        };
        if is_exact {
            found.insert(ty);
        }
    }
    found
}

/// For each node, those that must be exact if it is.
struct Graph<'a> {
    module: &'a Module,
    inputs: FxHashMap<Node, Vec<Node>>,
}

/// Where an instruction stands.
#[derive(Clone, Copy)]
struct Place<'a> {
    function: FunctionId,
    body: &'a Body,
    /// The innermost control instruction around it.
    within: Option<Control>,
}

impl Place<'_> {
    fn node(self, value: Value) -> Option<Node> {
        match value.kind() {
            ValueKind::Local(_) => Some(Node::Value(self.function, value)),
            ValueKind::Global(global) => Some(Node::Global(global)),
            ValueKind::Const(_) => None,
        }
    }

    fn decision(self) -> Option<Node> {
        self.within
            .map(|control| Node::Decision(self.function, control))
    }
}

impl<'a> Graph<'a> {
    fn new(module: &'a Module) -> Graph<'a> {
        let mut graph = Graph {
            module,
            inputs: FxHashMap::default(),
        };
        for function in module.function_ids() {
            if let Some(body) = &module.function(function).body {
                let within = None;
                graph.add_region(
                    Place {
                        function,
                        body,
                        within,
                    },
                    Body::ROOT,
                );
            }
        }
        graph
    }

    fn link(&mut self, node: Option<Node>, input: Option<Node>) {
        if let (Some(node), Some(input)) = (node, input) {
            self.inputs.entry(node).or_default().push(input);
        }
    }

    /// `node` depends on these values, and on getting as far as `place`.
    fn link_flow(&mut self, place: Place, node: Option<Node>, values: &[Value]) {
        values
            .iter()
            .for_each(|&value| self.link(node, place.node(value)));
        self.link(node, place.decision());
    }

    fn add_region(&mut self, place: Place<'a>, region: Region) {
        for &value in place.body.insts(region) {
            let inst = place.body.inst(value);
            match inst.op.control() {
                Some(control) => self.add_control(place, control, inst),
                None => self.add_inst(place, value, inst),
            }
        }
    }

    fn add_control(&mut self, place: Place<'a>, control: Control, inst: &Inst) {
        let carried = Some(Node::Carried(place.function, control));
        let inside = Place {
            within: Some(control),
            ..place
        };
        self.link_flow(place, inside.decision(), place.body.operands(inst));
        self.link(carried, inside.decision());
        let params = place
            .body
            .regions(control)
            .flat_map(|r| place.body.params(r).iter());
        for value in place.body.results(control).iter().chain(params) {
            self.link(place.node(value), carried);
        }
        place
            .body
            .regions(control)
            .for_each(|region| self.add_region(inside, region));
    }

    fn add_inst(&mut self, place: Place<'a>, value: Value, inst: &Inst) {
        let (function, operands) = (place.function, place.body.operands(inst));
        match inst.op {
            Op::Store | Op::StoreMasked(_) | Op::Copy => {
                self.link_flow(place, place.node(place.body.path(operands[0]).0), operands);
            }
            Op::Yield | Op::Fallthrough => {
                let carried = place.within.map(|control| Node::Carried(function, control));
                self.link_flow(place, carried, operands);
            }
            Op::Break(target) | Op::Continue(target) => {
                self.link_flow(place, Some(Node::Carried(function, target)), operands);
                self.link(Some(Node::Decision(function, target)), place.decision());
            }
            Op::Return => self.link_flow(place, Some(Node::Returned(function)), operands),
            Op::Call(callee) => self.add_call(place, value, callee, operands),
            _ => operands
                .iter()
                .for_each(|&input| self.link(place.node(value), place.node(input))),
        }
    }

    fn add_call(&mut self, place: Place, call: Value, callee: FunctionId, arguments: &[Value]) {
        self.link(place.node(call), Some(Node::Returned(callee)));
        let Some(body) = &self.module.function(callee).body else {
            return;
        };
        for (param, &argument) in body.params(Body::ROOT).iter().zip(arguments) {
            let inside = Some(Node::Value(callee, param));
            self.link(inside, place.node(argument));
            if body.inst(param).ty.is_pointer() {
                self.link(place.node(argument), inside);
                self.link(place.node(argument), place.decision());
            }
        }
    }
}
