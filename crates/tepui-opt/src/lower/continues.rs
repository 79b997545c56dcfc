//! Leaves each loop at most one `Continue`, at its very end, for targets that have no such jump.
//!
//! The loop's body goes into a block, which the other `Continue`s leave.

use tepui_ir::{Control, Inst, Module, Op, Operands, Value};

use crate::PassSet;
use crate::rebuild::{Folder, Replay, Source, end_control};

/// Tells whether any loop had to change.
pub fn continue_only_at_end(module: &mut Module) -> bool {
    let mut is_changed = false;
    super::for_each_body(module, |module, body| {
        let continues_early = |index| {
            let control = Control::new(index);
            let mut exits = body.continues(control);
            exits.any(|exit| exit.region != body.region(control, 0))
        };
        let is_picked: Vec<bool> = (0..body.control_count()).map(continues_early).collect();
        is_picked.iter().find(|&&is_picked| is_picked)?;
        let mut lowering = Lowering {
            out: Folder::new(module, body, PassSet::NONE),
            is_picked,
            trips: vec![None; body.control_count()],
        };
        lowering.function(body);
        is_changed = true;
        Some(lowering.out.finish())
    });
    is_changed
}

struct Lowering<'m> {
    out: Folder<'m>,
    is_picked: Vec<bool>,
    /// For each picked loop, the block around its body.
    trips: Vec<Option<Control>>,
}

impl<'m> Replay<'m> for Lowering<'m> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        if let Op::Loop(control) = inst.op
            && self.is_picked[control.index()]
        {
            self.repeat(source, control, inst);
        } else if let Op::Continue(control) = inst.op
            && let Some(trip) = self.trips[control.index()]
        {
            self.out.terminate(Op::Break(trip), &source.operands(inst));
        } else {
            self.copy(source, value, inst);
        }
    }
}

impl Lowering<'_> {
    fn repeat(&mut self, source: &mut Source, control: Control, inst: &Inst) {
        let region = source.body.region(control, 0);
        let new = source.begin_control(&mut self.out, control);
        self.out.open(new, 0);
        source.copy_params(&mut self.out, region);

        let trip = self.out.begin_control(1);
        self.trips[control.index()] = Some(trip);
        self.out.open(trip, 0);
        self.region(source, region);
        self.out.close();
        if self.out.end_control(Op::Block(trip), &[]) {
            let params = source.body.params(region).iter();
            let next: Operands = params
                .map(|param| source.copy_result(&mut self.out, trip, param))
                .collect();
            self.out.terminate(Op::Continue(new), &next);
        }

        self.out.close();
        if end_control(&mut self.out, source, inst, &source.operands(inst)) {
            source.copy_results(&mut self.out, control);
        }
    }
}
