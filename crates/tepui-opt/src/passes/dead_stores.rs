//! Drops a store whose memory is written again before anything can read it.
//!
//! It looks along one region at a time. A control instruction, call, atomic or barrier may read
//! anything, and so keeps every store before it. Stores to variables that are never read at all
//! are for `dead_code`.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use tepui_ir::{Body, Effects, Inst, Module, Op, Region, Value};

use crate::PassSet;
use crate::analysis::memory::{self, Overlap};
use crate::context::Context;
use crate::rebuild::{Folder, Replay, Source};

/// How many later stores each store is compared with, which keeps the time linear.
const WINDOW: usize = 32;

pub fn run(module: &mut Module, body: &Body, _: &Context) -> Option<Body> {
    let mut dead = FxHashSet::default();
    for region in (0..body.region_count()).map(Region::new) {
        find_overwritten(module, body, region, &mut dead);
    }
    if dead.is_empty() {
        return None;
    }
    let mut dropper = Dropper {
        out: Folder::new(module, body, PassSet::NONE),
        dead,
    };
    dropper.function(body);
    Some(dropper.out.finish())
}

fn find_overwritten(module: &Module, body: &Body, region: Region, dead: &mut FxHashSet<Value>) {
    // The pointers that are written whole later on, with no read before that.
    let mut overwritten = SmallVec::<[Value; WINDOW]>::new();
    let overlap = |first, second| memory::overlap(module, body, first, second);
    for &value in body.insts(region).iter().rev() {
        let inst = body.inst(value);
        if inst.op.is_pure() {
            continue;
        }
        match (inst.op, body.operands(inst)) {
            (Op::Store | Op::StoreMasked(_), &[pointer, _]) => {
                if overwritten
                    .iter()
                    .any(|&later| overlap(pointer, later) == Overlap::Same)
                {
                    dead.insert(value);
                } else if matches!(inst.op, Op::Store)
                    && !memory::is_volatile(module, body, pointer)
                {
                    if overwritten.len() == WINDOW {
                        overwritten.remove(0);
                    }
                    overwritten.push(pointer);
                }
            }
            (Op::Load, &[read]) if memory::is_constant(module, body, read) => {}
            (Op::Load, &[read]) | (Op::Copy, &[_, read]) => {
                overwritten.retain(|later| overlap(read, *later) == Overlap::None);
            }
            (op, _) if op.control().is_none() && Effects::DERIVATIVE.contains(op.effects()) => {}
            _ => overwritten.clear(),
        }
    }
}

struct Dropper<'m> {
    out: Folder<'m>,
    dead: FxHashSet<Value>,
}

impl<'m> Replay<'m> for Dropper<'m> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        if !self.dead.contains(&value) {
            self.copy(source, value, inst);
        }
    }
}
