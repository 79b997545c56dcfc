//! The few ways in which the translation changes code.

use tepui_ir::{
    AddressSpace, Body, Global, GlobalId, Inst, Intrinsic, Mode, Module, Op, Operands, Precision,
    Stage, Type, Value,
};
use tepui_opt::PassSet;
use tepui_opt::lower::for_each_body;
use tepui_opt::rebuild::{Folder, Replay, Source};

use crate::usage::walk;

/// Replays every function. `change` gets each instruction that is not control with its new
/// operands, and gives the value that stands for it, or `None` to have it copied.
pub(super) fn rewrite(
    module: &mut Module,
    mut change: impl FnMut(&mut Folder, &Inst, &mut Operands) -> Option<Value>,
) {
    for_each_body(module, |module, body| {
        let mut rewriter = Rewriter {
            out: Folder::new(module, body, PassSet::NONE),
            change: &mut change,
        };
        rewriter.function(body);
        Some(rewriter.out.finish())
    });
}

struct Rewriter<'m, F> {
    out: Folder<'m>,
    change: F,
}

impl<'m, F> Replay<'m> for Rewriter<'m, F>
where
    F: FnMut(&mut Folder, &Inst, &mut Operands) -> Option<Value>,
{
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        if inst.op.control().is_some() || inst.op.is_terminator() {
            return self.copy(source, value, inst);
        }
        let (out, mut operands) = (&mut self.out, source.operands(inst));
        let new = (self.change)(out, inst, &mut operands).unwrap_or_else(|| match inst.op {
            Op::Access => out.access(operands[0], &operands[1..]),
            op => out.emit(op, inst.ty, &operands),
        });
        source.bind_named(out, value, new);
    }
}

/// Sends pointers into globals elsewhere. `pointer` gets a global and the indices into it.
pub(super) fn redirect(
    module: &mut Module,
    mut pointer: impl FnMut(&mut Folder, GlobalId, &[Value]) -> Option<Value>,
) {
    rewrite(module, |out, inst, operands| {
        if inst.op == Op::Access {
            return pointer(out, operands[0].as_global()?, &operands[1..]);
        }
        for operand in operands {
            let moved = operand.as_global().and_then(|id| pointer(out, id, &[]));
            *operand = moved.unwrap_or(*operand);
        }
        None
    });
}

/// Brings the types of pointers up to date, after a global has changed its type or space.
pub(super) fn retype(module: &mut Module) {
    rewrite(module, |_, _, _| None);
}

/// Gives the code a private variable in the place of an input or output.
pub(super) fn shadow(module: &mut Module, id: GlobalId) -> GlobalId {
    let original = module.global(id);
    let mut private = Global::new(original.name, original.ty, AddressSpace::Private);
    private.qualifiers.precision = original.qualifiers.precision;
    let private = module.add_global(private);
    redirect(module, |out, global, indices| {
        (global == id).then(|| out.access(private.into(), indices))
    });
    private
}

/// Adds code at the start of `main`.
pub(super) fn on_entry(module: &mut Module, add: impl FnOnce(&mut Folder)) {
    let Some(main) = module.entry else { return };
    let Some(body) = module.function_mut(main).body.take() else {
        return;
    };
    let mut out = Folder::new(module, &body, PassSet::NONE);
    add(&mut out);
    out.function(&body);
    module.function_mut(main).body = Some(out.finish());
}

/// Adds code where a vertex is complete: before it is emitted, or else where `main` returns.
pub(super) fn on_each_vertex(module: &mut Module, mut add: impl FnMut(&mut Folder)) {
    let is_emitting = module.stage == Stage::Geometry;
    for function in module.function_ids() {
        let is_main = module.entry == Some(function);
        let is_hook = |op| match op {
            Op::Intrinsic(Intrinsic::EmitVertex | Intrinsic::EmitStreamVertex) => true,
            _ => op == Op::Return && is_main && !is_emitting,
        };
        if let Some(body) = module.function_mut(function).body.take() {
            let mut hooks = Hooks {
                out: Folder::new(module, &body, PassSet::NONE),
                is_hook: &is_hook,
                add: &mut add,
            };
            hooks.function(&body);
            module.function_mut(function).body = Some(hooks.out.finish());
        }
    }
}

struct Hooks<'a, 'm> {
    out: Folder<'m>,
    is_hook: &'a dyn Fn(Op) -> bool,
    add: &'a mut dyn FnMut(&mut Folder),
}

impl<'m> Replay<'m> for Hooks<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        if (self.is_hook)(inst.op) {
            self.out.raw.mode = Mode::default();
            (self.add)(&mut self.out);
        }
        self.copy(source, value, inst);
    }
}

/// Visits each instruction of the module, with its operands.
pub(super) fn for_each_inst(module: &Module, mut visit: impl FnMut(&Body, &Inst, &[Value])) {
    for function in module.function_ids() {
        walk(module, function, &mut visit);
    }
}

/// The global of this name, which is declared if there is none.
pub(super) fn find_or_declare(
    module: &mut Module,
    name: &str,
    ty: Type,
    space: AddressSpace,
) -> GlobalId {
    let name = module.names.intern(name);
    let is_it =
        |id: &GlobalId| (module.global(*id).name, module.global(*id).space) == (name, space);
    let id = module.global_ids().find(is_it).unwrap_or_else(|| {
        let mut global = Global::new(name, ty, space);
        if module.version.is_es() && !ty.is_bool() {
            global.qualifiers.precision = Precision::High;
        }
        module.add_global(global)
    });
    module.global_mut(id).is_mentioned = true;
    id
}
