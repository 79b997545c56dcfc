//! Checks the call graph of a stage, and drops the functions that cannot run.

use tepui_ir::{FunctionId, Module};
use tepui_source::{Diagnostic, Diagnostics, Span};

use crate::declared::the_shader;
use crate::usage::callees;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    Never,
    Open,
    Done,
}

pub(super) fn check_and_prune(module: &mut Module, diagnostics: &mut Diagnostics) {
    if module
        .entry
        .is_none_or(|entry| module.function(entry).body.is_none())
    {
        return diagnostics.error(Span::NONE, format!("{} has no `main`", the_shader(module)));
    }
    let mut visits = vec![Visit::Never; module.functions.len()];
    let subroutines = module
        .function_ids()
        .filter(|&id| module.function(id).subroutine.is_some());
    let roots = module
        .entry
        .into_iter()
        .chain(module.initialisers.iter().copied());
    for root in roots.chain(subroutines) {
        search(module, root, &mut visits, diagnostics);
    }
    let can_run: Vec<bool> = visits.iter().map(|&visit| visit == Visit::Done).collect();
    // Recursion is an error even in functions that nothing calls.
    for id in module.function_ids() {
        search(module, id, &mut visits, diagnostics);
    }
    for (function, can_run) in module.functions.iter_mut().zip(can_run) {
        if !can_run {
            function.body = None;
        } else if function.body.is_none() {
            let name = module.names.text(function.name);
            diagnostics.error(
                function.span,
                format!("`{name}` is called, but no unit defines it"),
            );
        }
    }
}

/// A depth-first search with a stack of its own, since chains of calls may be long.
fn search(module: &Module, root: FunctionId, visits: &mut [Visit], diagnostics: &mut Diagnostics) {
    if visits[root.index()] != Visit::Never {
        return;
    }
    visits[root.index()] = Visit::Open;
    let mut stack = vec![(root, callees(module, root))];
    while let Some((caller, waiting)) = stack.last_mut() {
        let Some(callee) = waiting.pop() else {
            visits[caller.index()] = Visit::Done;
            stack.pop();
            continue;
        };
        match visits[callee.index()] {
            Visit::Never => {
                visits[callee.index()] = Visit::Open;
                stack.push((callee, callees(module, callee)));
            }
            Visit::Open => diagnostics.report(recursion(module, *caller, callee)),
            Visit::Done => {}
        }
    }
}

fn recursion(module: &Module, caller: FunctionId, callee: FunctionId) -> Diagnostic {
    let [caller, callee] = [caller, callee].map(|id| module.function(id));
    let name = module.names.text(callee.name);
    Diagnostic::error(
        callee.span,
        format!("`{name}` calls itself, and GLSL has no recursion"),
    )
    .with_label(caller.span, format!("this function calls `{name}` again"))
}
