//! Reads an array or struct where it came from, in place of a local copy of it.
//!
//! An array that is passed to a function, or a local one with a constant initialiser, is copied
//! to a variable just to be indexed. If that variable is written only once, whole, from memory
//! that never changes, its loads can go to that memory; a constant gets a table to stand in.

use rustc_hash::FxHashMap;
use tepui_ir::{
    AddressSpace, Body, Const, Global, Inst, Inventory, Module, Op, Precision, Qualifier, Region,
    Value,
};
use tepui_source::Name;

use crate::PassSet;
use crate::analysis::memory;
use crate::context::Context;
use crate::rebuild::{Folder, Replay, Source};

/// What is known of a local array or struct.
#[derive(Clone, Copy)]
enum State {
    /// Declared in this region, and not yet used.
    Fresh(Region),
    /// A copy of this constant, or of what this pointer points to.
    CopyOf(Value),
}

pub fn run(module: &mut Module, body: &Body, _: &Context) -> Option<Body> {
    if !body.has(Inventory::COMPOSITE_VARIABLE) {
        return None;
    }
    let mut states = FxHashMap::default();
    survey(module, body, Body::ROOT, &mut states);
    states.retain(|_, state| matches!(state, State::CopyOf(_)));
    if states.is_empty() {
        return None;
    }
    let mut bypass = Bypass {
        out: Folder::new(module, body, PassSet::NONE),
        states,
    };
    bypass.function(body);
    Some(bypass.out.finish())
}

fn survey(module: &Module, body: &Body, region: Region, states: &mut FxHashMap<Value, State>) {
    for &value in body.insts(region) {
        let inst = body.inst(value);
        if let Some(control) = inst.op.control() {
            body.regions(control)
                .for_each(|inner| survey(module, body, inner, states));
        } else if matches!(inst.op, Op::Variable) && module.types.is_aggregate(inst.ty.pointee()) {
            states.insert(value, State::Fresh(region));
        } else if !states.is_empty() {
            for (position, &operand) in body.operands(inst).iter().enumerate() {
                let root = body.path(operand).0;
                let only_reads = matches!(
                    (inst.op, position),
                    (Op::Load | Op::Access, 0) | (Op::Copy, 1)
                );
                match (states.get(&root), original(module, body, inst)) {
                    (None, _) => {}
                    (Some(State::CopyOf(_)), _) if only_reads => {}
                    (Some(&State::Fresh(home)), Some(original))
                        if home == region && operand == root =>
                    {
                        states.insert(root, State::CopyOf(original));
                    }
                    _ => drop(states.remove(&root)),
                }
            }
        }
    }
}

/// The constant, or the pointer to constant memory, that an instruction stores a copy of.
fn original(module: &Module, body: &Body, inst: &Inst) -> Option<Value> {
    let pointer = match (inst.op, body.operands(inst)) {
        (Op::Copy, &[_, pointer]) => pointer,
        (Op::Store, &[_, stored]) => match (stored.as_const(), body.view(stored)) {
            (Some(constant), _) => return module.constants.is_known(constant).then_some(stored),
            (_, Some((Op::Load, &[pointer]))) => pointer,
            _ => return None,
        },
        _ => return None,
    };
    // Not every target can index an input at run time.
    let is_input = module.type_of(body, pointer).space() == Some(AddressSpace::Input);
    (memory::is_constant(module, body, pointer) && !is_input).then_some(pointer)
}

struct Bypass<'m> {
    out: Folder<'m>,
    states: FxHashMap<Value, State>,
}

impl<'m> Replay<'m> for Bypass<'m> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        let (variable, is_write) = match (inst.op, source.body.operands(inst)) {
            (Op::Store | Op::Copy, &[target, _]) => (target, true),
            _ => (value, false),
        };
        let Some(&State::CopyOf(original)) = self.states.get(&variable) else {
            return self.copy(source, value, inst);
        };
        if is_write {
            let declared = source.body.inst(variable);
            let pointer = match original.as_const() {
                Some(constant) => {
                    self.table(constant, declared.origin.name, declared.mode.precision)
                }
                None => source.get(original),
            };
            source.bind(variable, pointer);
        }
    }
}

impl Bypass<'_> {
    /// A constant table with these contents.
    fn table(&mut self, contents: Const, name: Name, precision: Precision) -> Value {
        /// How many of the latest globals are searched for it, which keeps the time linear.
        const WINDOW: usize = 64;

        let module = &mut *self.out.raw.module;
        let mut table = Global::new(name, module.constants.ty(contents), AddressSpace::Private);
        table.qualifiers.flags = Qualifier::READONLY;
        table.qualifiers.precision = precision;
        table.initialiser = Some(contents);
        table.is_mentioned = true;
        let is_same = |global: &Global| {
            (global.space, global.initialiser, global.qualifiers)
                == (table.space, table.initialiser, table.qualifiers)
        };
        let skipped = module.globals.len().saturating_sub(WINDOW);
        let known = module
            .global_ids()
            .skip(skipped)
            .find(|&id| is_same(module.global(id)));
        known.unwrap_or_else(|| module.add_global(table)).into()
    }
}
