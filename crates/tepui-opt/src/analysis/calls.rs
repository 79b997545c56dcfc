//! The call graph, and what each function does to the world outside it.

use tepui_ir::{AddressSpace, Body, Effects, FunctionId, Inventory, Module, Op};

use super::memory;

/// The functions that run without a call that names them: `main`, the initialisers, and those
/// that a subroutine uniform can select.
pub fn roots(module: &Module) -> impl Iterator<Item = FunctionId> + '_ {
    let subroutines = module
        .function_ids()
        .filter(|&id| module.function(id).subroutine.is_some());
    module
        .entry
        .into_iter()
        .chain(module.initialisers.iter().copied())
        .chain(subroutines)
}

pub struct CallGraph {
    /// The functions that can run, each after all that it calls.
    pub callees_first: Vec<FunctionId>,
    /// For each function, what each of its calls names.
    callees: Vec<Vec<FunctionId>>,
}

impl CallGraph {
    pub fn new(module: &Module) -> CallGraph {
        let mut graph = CallGraph {
            callees_first: Vec::new(),
            callees: vec![Vec::new(); module.functions.len()],
        };
        let mut is_seen = vec![false; module.functions.len()];
        // Each entry is a function, and whether its callees are done.
        let mut stack: Vec<_> = roots(module).map(|root| (root, false)).collect();
        while let Some((function, is_done)) = stack.pop() {
            if is_done {
                graph.callees_first.push(function);
            } else if !std::mem::replace(&mut is_seen[function.index()], true) {
                stack.push((function, true));
                let callees = &mut graph.callees[function.index()];
                if let Some(body) = &module.function(function).body
                    && body.has(Inventory::CALL)
                {
                    callees.extend(body.definitions().iter().filter_map(|inst| match inst.op {
                        Op::Call(callee) => Some(callee),
                        _ => None,
                    }));
                }
                stack.extend(callees.iter().map(|&callee| (callee, false)));
            }
        }
        graph
    }

    pub fn callees(&self, function: FunctionId) -> &[FunctionId] {
        &self.callees[function.index()]
    }
}

/// What a call of a function does, given `known` for those that it calls. Its own variables and
/// memory that never changes do not count; its `out` parameters do.
pub fn effects_of(module: &Module, body: &Body, known: &[Effects]) -> Effects {
    let is_own = |pointer| {
        let root = body.definition(body.path(pointer).0);
        root.is_some_and(|root| root.op == Op::Variable)
    };
    let read = |pointer| match is_own(pointer) || memory::is_constant(module, body, pointer) {
        true => Effects::empty(),
        false => Effects::READS,
    };
    let write = |pointer| {
        if is_own(pointer) {
            Effects::empty()
        } else {
            Effects::WRITES
        }
    };
    let mut effects = Effects::empty();
    body.walk(Body::ROOT, &mut |_, inst| {
        effects |= match (inst.op, body.operands(inst)) {
            (Op::Load, &[pointer]) => read(pointer),
            (Op::Store | Op::StoreMasked(_), &[pointer, _]) => write(pointer),
            (Op::Copy, &[target, source]) => write(target) | read(source),
            (Op::Call(callee), _) => known[callee.index()],
            (op, _) => op.effects(),
        };
    });
    effects
}

/// For each global, whether it is a private variable or an output that only `main` mentions.
/// An output that reads the framebuffer is not: it has a value before any store.
pub fn owned_by_entry(module: &Module, graph: &CallGraph) -> Vec<bool> {
    let is_candidate = |space| matches!(space, AddressSpace::Private | AddressSpace::Output);
    let mut is_owned: Vec<bool> = module
        .globals
        .iter()
        .map(|g| is_candidate(g.space) && !g.reads_framebuffer())
        .collect();
    let others = graph
        .callees_first
        .iter()
        .filter(|&&id| Some(id) != module.entry);
    for body in others.filter_map(|&id| module.function(id).body.as_ref()) {
        body.walk(Body::ROOT, &mut |_, inst| {
            for global in body
                .operands(inst)
                .iter()
                .filter_map(|operand| operand.as_global())
            {
                is_owned[global.index()] = false;
            }
        });
    }
    is_owned
}
