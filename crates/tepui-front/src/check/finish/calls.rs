//! The call graph: recursion, missing definitions, and which functions to lower.

use smallvec::{SmallVec, smallvec};
use tepui_ir::FunctionId;
use tepui_source::{Diagnostic, Span};

use crate::check::Checker;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotYet,
    /// It is on the path from the root.
    Open,
    Done,
}

impl Checker<'_> {
    /// `needs_all` asks for `main` and for the definition of all that it calls.
    pub(super) fn follow_calls(&mut self, needs_all: bool) {
        self.module.entry = self
            .module
            .entry
            .filter(|main| self.functions[main.index()].definition.is_some());
        if needs_all && self.module.entry.is_none() {
            self.error(Span::NONE, "the shader has no `void main()`");
        }
        let mut visits = vec![Visit::NotYet; self.functions.len()];
        for id in self.module.function_ids() {
            let is_root = self.options.is_unit
                || self.module.entry == Some(id)
                || self.functions[id.index()].is_called_at_start
                || self.module.function(id).subroutine.is_some();
            if is_root {
                self.visit_calls(id, &mut visits);
            }
        }
        for id in self
            .module
            .function_ids()
            .filter(|id| visits[id.index()] == Visit::Done)
        {
            match self.functions[id.index()].definition {
                Some(definition) => self.tree.reachable.push((id, definition)),
                None if needs_all && !self.functions[id.index()].is_subroutine_type => {
                    let function = self.module.function(id);
                    self.error(
                        function.span,
                        format!(
                            "`{}` is called, but never defined",
                            self.text(function.name)
                        ),
                    );
                }
                None => {}
            }
        }
        for id in self.module.function_ids() {
            self.visit_calls(id, &mut visits);
        }
    }

    /// A depth-first search with a stack of its own, since a chain of calls can be long.
    fn visit_calls(&mut self, root: FunctionId, visits: &mut [Visit]) {
        if visits[root.index()] != Visit::NotYet {
            return;
        }
        visits[root.index()] = Visit::Open;
        let mut path: SmallVec<[(FunctionId, usize); 8]> = smallvec![(root, 0)];
        while let Some((caller, next)) = path.last_mut() {
            let Some(&(callee, span)) = self.functions[caller.index()].callees.get(*next) else {
                visits[caller.index()] = Visit::Done;
                path.pop();
                continue;
            };
            *next += 1;
            match visits[callee.index()] {
                Visit::NotYet => {
                    visits[callee.index()] = Visit::Open;
                    path.push((callee, 0));
                }
                Visit::Open => {
                    let name = self.text(self.module.function(callee).name);
                    let diagnostic =
                        Diagnostic::error(span, format!("this call makes `{name}` call itself"));
                    self.report(diagnostic.with_note("GLSL has no recursion"));
                }
                Visit::Done => {}
            }
        }
    }
}
