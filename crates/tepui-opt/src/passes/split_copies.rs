//! `split-copies`: copies an array or struct to or from a buffer an element at a time.
//!
//! Left whole, such a copy becomes all the loads and then all the stores, so that the whole object
//! is in registers at once. Split, the loads of up to four words are followed by their stores, and
//! a large array is copied by a loop: neither the registers nor the code grow with the object. The
//! two sides may differ in layout. Their indices are values, computed once before the copy.
//!
//! Two parts of one variable that have the same type are the same or apart, so the order of the
//! elements does not matter. Two blocks that share a binding may overlap in any way, and are
//! copied through a temporary. No pass moves a load, so none gathers them again.

use tepui_ir::{Body, Inst, Inventory, Module, Op, Value};

use crate::PassSet;
use crate::analysis::memory;
use crate::context::Context;
use crate::lower::aggregates;
use crate::rebuild::{Folder, Replay, Source};

pub fn run(module: &mut Module, body: &Body, _: &Context) -> Option<Body> {
    let is_picked = |inst: &Inst| is_buffer_copy(module, body, inst);
    if !body.has(Inventory::COPY) || !body.definitions().iter().any(is_picked) {
        return None;
    }
    let mut splitter = Splitter {
        out: Folder::new(module, body, PassSet::NONE),
    };
    splitter.function(body);
    Some(splitter.out.finish())
}

fn is_buffer_copy(module: &Module, body: &Body, inst: &Inst) -> bool {
    let is_in_buffer = |&pointer: &Value| memory::is_in_buffer(module.type_of(body, pointer));
    matches!(inst.op, Op::Copy) && body.operands(inst).iter().any(is_in_buffer)
}

struct Splitter<'m> {
    out: Folder<'m>,
}

impl<'m> Replay<'m> for Splitter<'m> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        if !is_buffer_copy(self.out.module(), source.body, inst) {
            return self.copy(source, value, inst);
        }
        let operands = source.operands(inst);
        aggregates::copy_by_parts(&mut self.out, operands[0], operands[1]);
    }
}
