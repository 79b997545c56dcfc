//! Gives `length()` its value for a global array that was declared with `[]`, now that no other
//! unit can make it longer.

use tepui_ir::{Body, Inst, Inventory, Module, Op, Value};

use crate::PassSet;
use crate::lower::for_each_body;
use crate::rebuild::{Folder, Replay, Source};

pub fn settle(module: &mut Module) {
    for_each_body(module, |module, body| {
        let is_fixed = |inst: &Inst| length(module, body, inst).is_some();
        if !body.has(Inventory::ARRAY_LENGTH) || !body.definitions().iter().any(is_fixed) {
            return None;
        }
        let mut settler = Settler {
            out: Folder::new(module, body, PassSet::NONE),
        };
        settler.function(body);
        Some(settler.out.finish())
    });
}

/// The constant that an instruction gives, if it measures an array of fixed length.
fn length(module: &Module, body: &Body, inst: &Inst) -> Option<u32> {
    match (inst.op, body.operands(inst)) {
        (Op::ArrayLength, &[array]) => module
            .types
            .part_count(module.global(array.as_global()?).ty),
        _ => None,
    }
}

struct Settler<'m> {
    out: Folder<'m>,
}

impl<'m> Replay<'m> for Settler<'m> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        match length(self.out.module(), source.body, inst) {
            Some(length) => source.bind(value, self.out.raw.int(length as i32)),
            None => self.copy(source, value, inst),
        }
    }
}
