//! The order of the passes.

use tepui_ir::{Body, Effects, FunctionId, GlobalId, Module, text};

use crate::analysis::calls::{self, CallGraph};
use crate::context::Context;
use crate::passes::{
    bypass_copies, dead_code, dead_stores, exactness, flatten, initialisers, inline,
    linked_lengths, promote, simplify, split_copies, unroll,
};
use crate::{Options, Pass, PassSet};

/// The most rounds that a function gets. A round runs only if the last one left it work.
const MAX_ROUNDS: usize = 6;

/// Makes a whole stage ready for a target, and unless told not to, optimises it.
///
/// Afterwards `main` calls the initialisers itself, `precise` and `invariant` have reached the
/// instructions that they govern, and only functions that can run have a body.
pub fn optimise(module: &mut Module, options: &Options) {
    initialisers::call_from_main(module);
    linked_lengths::settle(module);
    optimise_again(module, options, &[]);
}

/// Optimises a stage that has been through [`optimise`], and has changed since.
///
/// `indexed` are globals that the caller could pack, or keep in registers, if their indices were
/// constant. That is worth as much unrolling as turning a local array into values is.
pub fn optimise_again(module: &mut Module, options: &Options, indexed: &[GlobalId]) {
    exactness::spread(module, options.exact);
    let mut graph = CallGraph::new(module);
    let inlines = options.passes.contains(Pass::Inline);
    if inlines
        && options.timed(Pass::Inline.name(), || {
            inline::within_budget(module, &graph)
        })
    {
        graph = CallGraph::new(module);
    }
    inline::drop_unreachable(module, &graph);
    if inlines {
        options.print_after(Pass::Inline, || text::print(module));
    }
    verify(module);
    if options.passes == PassSet::NONE {
        return;
    }

    let owned = calls::owned_by_entry(module, &graph);
    let mut effects = vec![Effects::all(); module.functions.len()];
    for &function in &graph.callees_first {
        let Some(body) = module.function_mut(function).body.take() else {
            continue;
        };
        let is_entry = module.entry == Some(function);
        let context = Context {
            passes: options.passes,
            effects: &effects,
            owned: if is_entry { &owned } else { &[] },
            packable: indexed,
            unrolls_freely: options.unrolls_freely,
        };
        let mut job = Job {
            module,
            function,
            body,
            context,
            options,
        };
        job.optimise();
        let body = job.body;
        if !is_entry {
            effects[function.index()] = calls::effects_of(module, &body, &effects);
        }
        module.function_mut(function).body = Some(body);
    }
    if graph.callees_first.len() > 1 {
        inline::drop_unreachable(module, &CallGraph::new(module));
    }
}

/// A pass gives a new body, or `None` where it has nothing to do.
type PassFn = fn(&mut Module, &Body, &Context) -> Option<Body>;

/// One function on its way through the passes.
struct Job<'a> {
    module: &'a mut Module,
    function: FunctionId,
    body: Body,
    context: Context<'a>,
    options: &'a Options,
}

impl Job<'_> {
    fn optimise(&mut self) {
        let mut is_reshaped = true;
        for round in 1..=MAX_ROUNDS {
            let is_bypassed = self.run(Pass::ForwardLoads, bypass_copies::run);
            let is_promoted = self.run(Pass::Promote, promote::run);
            let is_split = self.run(Pass::SplitCopies, split_copies::run);
            if !(is_reshaped || is_bypassed || is_promoted || is_split) {
                break;
            }
            // Promotion has folded all that it touched, which in straight code is all there is.
            if !is_promoted || is_split || simplify::can_improve(self.module, &self.body) {
                self.apply("simplify", simplify::run);
            }
            self.print_after(Pass::Algebra);
            self.print_after(Pass::Cse);
            self.run(Pass::DeadStores, dead_stores::run);
            self.run(Pass::DeadCode, dead_code::run);
            is_reshaped = round < MAX_ROUNDS
                && self.body.control_count() > 0
                && (self.run(Pass::Unroll, unroll::run)
                    || self.run(Pass::Flatten, flatten::run)
                    || simplify::can_reshape(self.module, &self.body));
        }
    }

    fn run(&mut self, name: Pass, pass: PassFn) -> bool {
        let is_changed = self.context.passes.contains(name) && self.apply(name.name(), pass);
        self.print_after(name);
        is_changed
    }

    fn print_after(&self, pass: Pass) {
        if self.context.passes.contains(pass) {
            let function = || self.module.function(self.function);
            let code = || text::print_function(self.module, function(), &self.body);
            self.options.print_after(pass, code);
        }
    }

    fn apply(&mut self, name: &'static str, pass: PassFn) -> bool {
        let step = || pass(self.module, &self.body, &self.context);
        let Some(body) = self.options.timed(name, step) else {
            return false;
        };
        self.body = body;
        debug_assert_eq!(
            tepui_ir::verify_body(self.module, self.module.function(self.function), &self.body)
                .map_err(|fault| fault.to_string()),
            Ok(())
        );
        true
    }
}

/// Checks the module, in debug builds.
pub(crate) fn verify(module: &Module) {
    debug_assert_eq!(
        tepui_ir::verify(module).map_err(|fault| fault.to_string()),
        Ok(())
    );
}
