//! What the code of a module calls and refers to.

use tepui_ir::{Body, FunctionId, Global, GlobalId, Inst, Module, Op, Value};

use crate::declared::Declared;

/// Visits each instruction of a function, with its operands.
pub(crate) fn walk(
    module: &Module,
    function: FunctionId,
    mut visit: impl FnMut(&Body, &Inst, &[Value]),
) {
    if let Some(body) = &module.function(function).body {
        body.walk(Body::ROOT, &mut |_, inst| {
            visit(body, inst, body.operands(inst))
        });
    }
}

/// The functions that one may call, directly or through a subroutine uniform.
pub(crate) fn callees(module: &Module, caller: FunctionId) -> Vec<FunctionId> {
    let (mut callees, mut subroutine_types) = (Vec::new(), Vec::new());
    walk(module, caller, |body, inst, operands| match inst.op {
        Op::Call(callee) => callees.push(callee),
        Op::CallSubroutine => subroutine_types.push(module.type_of(body, operands[0]).pointee()),
        _ => {}
    });
    if !subroutine_types.is_empty() {
        callees.extend(module.function_ids().filter(|&id| {
            let mut types = module
                .function(id)
                .subroutine
                .iter()
                .flat_map(|one| &one.types);
            types.any(|ty| subroutine_types.contains(ty))
        }));
    }
    callees
}

/// A linked stage, and which of its globals are active: those that code which can run refers to.
pub(crate) struct Usage<'a> {
    pub module: &'a Module,
    is_active: Vec<bool>,
}

impl<'a> Usage<'a> {
    pub fn new(module: &'a Module) -> Usage<'a> {
        let mut is_active = vec![false; module.globals.len()];
        for function in module.function_ids() {
            walk(module, function, |_, _, operands| {
                for global in operands.iter().filter_map(|operand| operand.as_global()) {
                    is_active[global.index()] = true;
                }
            });
        }
        Usage { module, is_active }
    }

    pub fn is_active(&self, global: GlobalId) -> bool {
        self.is_active[global.index()]
    }

    /// The active globals that are not built in.
    pub fn active(&self) -> impl Iterator<Item = Declared<'a>> {
        let globals = std::iter::zip(&self.module.globals, &self.is_active);
        let declared = |(global, _): (&'a Global, _)| Declared::new(self.module, global);
        globals
            .filter(|(_, is_active)| **is_active)
            .map(declared)
            .filter(|one| !one.is_builtin())
    }
}
