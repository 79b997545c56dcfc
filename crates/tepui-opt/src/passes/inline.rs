//! Replaces calls by the bodies of their functions.
//!
//! Every later pass sees more for it: arguments fold, and `out` parameters and private globals
//! become plain values. A function is inlined if it is called once or is small, and otherwise
//! while a budget for growth lasts. So the code stays in proportion to the source, however the
//! calls multiply. It runs first, on the code as written.

use tepui_ir::{
    Body, Control, FunctionId, Inst, MAX_REGION_DEPTH, Module, Op, Operands, Region, Type, Value,
};

use crate::PassSet;
use crate::analysis::calls::{self, CallGraph};
use crate::rebuild::{Folder, Replay, Source};

/// A function of up to this many instructions costs about what its call does.
const SMALL_FUNCTION: usize = 24;
/// How many instructions the copies of larger functions may add to a module.
const GROWTH_BUDGET: usize = 200;
/// How many calls may be open one inside another, which bounds the stack.
const MAX_NESTED_CALLS: usize = 100;
/// The most instructions that inlining gives one function.
const MAX_SIZE: usize = 1 << 21;

/// Tells whether anything was inlined.
pub fn within_budget(module: &mut Module, graph: &CallGraph) -> bool {
    if graph.callees_first.len() < 2 {
        return false;
    }
    let mut call_counts = vec![0; module.functions.len()];
    for callee in graph
        .callees_first
        .iter()
        .flat_map(|&caller| graph.callees(caller))
    {
        call_counts[callee.index()] += 1;
    }
    let mut is_chosen = vec![false; module.functions.len()];
    // With all that is inlined into each.
    let mut sizes = vec![0usize; module.functions.len()];
    let mut budget = GROWTH_BUDGET;
    for &function in &graph.callees_first {
        let Some(body) = &module.function(function).body else {
            continue;
        };
        let inlined = graph
            .callees(function)
            .iter()
            .filter(|callee| is_chosen[callee.index()]);
        let size = body.value_count() + inlined.map(|callee| sizes[callee.index()]).sum::<usize>();
        let copies = call_counts[function.index()].max(1) - 1;
        let growth = size.saturating_sub(SMALL_FUNCTION).saturating_mul(copies);
        if let Some(left) = budget.checked_sub(growth) {
            budget = left;
            is_chosen[function.index()] = true;
        }
        sizes[function.index()] = size;
    }
    inline_chosen(module, &is_chosen);
    true
}

/// Inlines the calls of the chosen functions. Gives one of them whose call had to stay, because
/// of a limit on nesting or size.
pub fn inline_chosen(module: &mut Module, is_chosen: &[bool]) -> Option<FunctionId> {
    let originals: Vec<_> = module
        .functions
        .iter_mut()
        .map(|f| f.body.take().map(Callee::new))
        .collect();
    let mut pending: Vec<FunctionId> = calls::roots(module).collect();
    let mut refused = None;
    let rooms = originals.iter().flatten().map(Callee::room);
    let mut room_for_all = rooms.reduce(|all, one| (all.0 + one.0, all.1 + one.1));
    while let Some(function) = pending.pop() {
        let (Some(original), None) = (
            &originals[function.index()],
            &module.function(function).body,
        ) else {
            continue;
        };
        // The first to be built is `main`, into which most of the code goes.
        let (size, controls) = room_for_all.take().unwrap_or(original.room());
        let mut inliner = Inliner {
            out: Folder::with_capacity(module, size, controls, PassSet::NONE),
            originals: &originals,
            is_chosen,
            open_calls: 0,
            return_target: None,
            kept: Vec::new(),
        };
        inliner.function(&original.body);
        refused = refused.or(inliner
            .kept
            .iter()
            .copied()
            .find(|kept| is_chosen[kept.index()]));
        pending.append(&mut inliner.kept);
        module.function_mut(function).body = Some(inliner.out.finish());
    }
    refused
}

/// Takes the bodies from the functions that nothing calls.
pub fn drop_unreachable(module: &mut Module, graph: &CallGraph) {
    let mut is_reached = vec![false; module.functions.len()];
    graph
        .callees_first
        .iter()
        .for_each(|function| is_reached[function.index()] = true);
    for (function, _) in module
        .functions
        .iter_mut()
        .zip(is_reached)
        .filter(|pair| !pair.1)
    {
        function.body = None;
    }
}

struct Callee {
    body: Body,
    /// Whether it returns anywhere but at its end.
    returns_early: bool,
}

impl Callee {
    fn new(body: Body) -> Callee {
        let mut inner = (1..body.region_count()).map(Region::new);
        Callee {
            returns_early: inner.any(|region| matches!(body.terminator(region).op, Op::Return)),
            body,
        }
    }

    /// Its instructions and its control instructions.
    fn room(&self) -> (usize, usize) {
        (self.body.value_count(), self.body.control_count())
    }
}

struct Inliner<'a, 'm> {
    out: Folder<'m>,
    originals: &'a [Option<Callee>],
    is_chosen: &'a [bool],
    open_calls: usize,
    /// The block that a `Return` of the function being inlined leaves.
    return_target: Option<Control>,
    /// What the calls that stay name.
    kept: Vec<FunctionId>,
}

impl<'m> Replay<'m> for Inliner<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        match (inst.op, self.return_target) {
            (Op::Call(function), _) => match self.callee_to_inline(function) {
                Some(callee) => {
                    if let Some(result) = self.expand(callee, inst, &source.operands(inst)) {
                        source.bind_named(&mut self.out, value, result);
                    }
                }
                None => {
                    self.kept.push(function);
                    self.copy(source, value, inst);
                }
            },
            (Op::Return, Some(block)) => {
                self.out.terminate(Op::Break(block), &source.operands(inst))
            }
            _ => self.copy(source, value, inst),
        }
    }
}

impl<'a> Inliner<'a, '_> {
    fn callee_to_inline(&self, function: FunctionId) -> Option<&'a Callee> {
        self.originals[function.index()].as_ref().filter(|callee| {
            self.is_chosen[function.index()]
                && self.open_calls < MAX_NESTED_CALLS
                && self.out.raw.depth() + callee.body.depth() <= MAX_REGION_DEPTH
                && self.out.body().value_count() < MAX_SIZE
        })
    }

    /// Replays a function in place of its call, and gives what it returns.
    #[inline(never)]
    fn expand(&mut self, callee: &Callee, call: &Inst, arguments: &Operands) -> Option<Value> {
        let mut source = Source::new(&callee.body);
        for (param, &argument) in callee.body.params(Body::ROOT).iter().zip(arguments) {
            source.bind_named(&mut self.out, param, argument);
        }
        self.open_calls += 1;
        let result = match callee.returns_early {
            true => self.expand_in_block(&mut source, call),
            false => self.expand_in_place(&mut source),
        };
        self.open_calls -= 1;
        result
    }

    fn expand_in_place(&mut self, source: &mut Source) -> Option<Value> {
        let (insts, end) = (
            source.body.insts(Body::ROOT),
            source.body.terminator(Body::ROOT),
        );
        let returns = end.op == Op::Return;
        self.insts(source, &insts[..insts.len() - usize::from(returns)]);
        source.operands(end).first().copied()
    }

    fn expand_in_block(&mut self, source: &mut Source, call: &Inst) -> Option<Value> {
        let block = self.out.begin_control(1);
        let outer = self.return_target.replace(block);
        self.out.open(block, 0);
        self.region(source, Body::ROOT);
        self.out.close();
        self.return_target = outer;
        self.out.raw.mode = call.mode;
        self.out.raw.location = call.origin.location;
        let has_result = self.out.end_control(Op::Block(block), &[]) && call.ty != Type::VOID;
        has_result.then(|| self.out.result(block, call.ty))
    }
}
