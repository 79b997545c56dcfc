//! Replaces a loop of few trips by a copy of its body for each.
//!
//! The counter is then a constant in each copy, so that indices and the tests on it fold. That
//! pays for a larger body where it lets a local array become values. The trips are counted by
//! running the loop's own step and test, so wrapping and rounding are as at run time.

use tepui_ir::{
    AddressSpace, Body, Const, Control, ControlHint, Inst, Inventory, MAX_REGION_DEPTH, Module, Op,
    Operands, Region, Value,
};

use crate::analysis::{CountedLoop, counted_loop, memory};
use crate::context::Context;
use crate::rebuild::{Folder, Replay, Source};

/// How many instructions unrolling may add to any loop.
const FREE_GROWTH: usize = 12;
/// The same, where the counter indexes a variable that could be promoted or packed.
const PROMOTING_GROWTH: usize = 400;
/// These two, for a target that makes the final machine code.
const MACHINE_GROWTH: usize = 800;
const MACHINE_PROMOTING_GROWTH: usize = 1600;
/// The same, where the source asks for unrolling.
const REQUESTED_GROWTH: usize = 16_384;
const MAX_TRIPS: usize = 64;
const MAX_MACHINE_TRIPS: usize = 32;
const MAX_REQUESTED_TRIPS: usize = 4096;
/// The test, its branch and `Break`, the step and the `Continue`, which all fold away.
const LOOP_OVERHEAD: usize = 6;

struct Unrolling {
    position: usize,
    /// The counter in each copy. The last copy goes only as far as the test.
    counters: Vec<Const>,
}

pub fn run(module: &mut Module, body: &Body, context: &Context) -> Option<Body> {
    // A loop becomes up to two blocks, one inside the other.
    if !body.has(Inventory::LOOP) || 2 * body.depth() > MAX_REGION_DEPTH {
        return None;
    }
    let mut unrollings: Vec<Option<Unrolling>> = (0..body.control_count()).map(|_| None).collect();
    // With the loops inside unrolled.
    let mut sizes = vec![0; body.control_count()];
    for &control in body.inside_out() {
        let size_of = |&value: &Value| match body.inst(value).op {
            // Such a target inlines every call, so the loop waits until its true size is known.
            Op::Call(_) if context.unrolls_freely => 2 * REQUESTED_GROWTH,
            op => 1 + op.control().map_or(0, |inner| sizes[inner.index()]),
        };
        let size: usize = body
            .regions(control)
            .flat_map(|r| body.insts(r))
            .map(size_of)
            .sum();
        let unrolling = decide(module, body, context, control, size);
        sizes[control.index()] = unrolling
            .as_ref()
            .map_or(size, |u| unrolled_size(size, &u.counters));
        unrollings[control.index()] = unrolling;
    }
    unrollings.iter().flatten().next()?;
    let mut unroller = Unroller {
        out: Folder::new(module, body, context.passes),
        unrollings: &unrollings,
        trip_ends: vec![None; body.control_count()],
    };
    unroller.function(body);
    Some(unroller.out.finish())
}

fn unrolled_size(size: usize, counters: &[Const]) -> usize {
    size.saturating_sub(LOOP_OVERHEAD).max(1) * (counters.len() - 1).max(1)
}

fn decide(
    module: &mut Module,
    body: &Body,
    context: &Context,
    control: Control,
    size: usize,
) -> Option<Unrolling> {
    let counted = counted_loop(module, body, body.control_inst(control))?;
    let (most_trips, growth) = match body.hint(control) {
        ControlHint::Keep => return None,
        ControlHint::Expand => (MAX_REQUESTED_TRIPS, REQUESTED_GROWTH),
        ControlHint::None if indexes_divisible(module, body, context, control, &counted) => {
            match context.unrolls_freely {
                true => (MAX_TRIPS, MACHINE_PROMOTING_GROWTH),
                false => (MAX_TRIPS, PROMOTING_GROWTH),
            }
        }
        ControlHint::None if context.unrolls_freely => (MAX_MACHINE_TRIPS, MACHINE_GROWTH),
        ControlHint::None => (MAX_TRIPS, FREE_GROWTH),
    };
    let counters = counted.counter_values(module, most_trips + 1)?;
    (unrolled_size(size, &counters) <= size + growth).then_some(Unrolling {
        position: counted.position,
        counters,
    })
}

/// Whether the loop's counter, or a simple function of it, indexes a variable that could be
/// taken apart: one of the shader's own, or a varying that is to be packed.
fn indexes_divisible(
    module: &Module,
    body: &Body,
    context: &Context,
    control: Control,
    counted: &CountedLoop,
) -> bool {
    let follows_counter = |&index: &Value| match body.view(index) {
        Some((Op::Alu(_), operands)) => operands.contains(&counted.counter),
        _ => index == counted.counter,
    };
    let mut is_found = false;
    body.walk(body.region(control, 0), &mut |value, inst| {
        let (Op::Access, [root, indices @ ..]) = (inst.op, body.operands(inst)) else {
            return;
        };
        is_found |= match (inst.ty.space(), root.as_global()) {
            (Some(AddressSpace::Function | AddressSpace::Private), _) => {
                !memory::is_constant(module, body, value) && indices.iter().any(follows_counter)
            }
            (_, Some(global)) if context.packable.contains(&global) => {
                let vertex = usize::from(module.is_per_vertex(module.global(global)));
                indices.iter().skip(vertex).any(follows_counter)
            }
            _ => false,
        };
    });
    is_found
}

struct Unroller<'a, 'm> {
    out: Folder<'m>,
    unrollings: &'a [Option<Unrolling>],
    /// For each loop that is being unrolled, the block that its `Continue` leaves.
    trip_ends: Vec<Option<Control>>,
}

impl<'m> Replay<'m> for Unroller<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        if let Op::Loop(control) = inst.op
            && let Some(unrolling) = &self.unrollings[control.index()]
        {
            self.unroll(source, control, inst, unrolling);
        } else if let Op::Continue(control) = inst.op
            && let Some(trip) = self.trip_ends[control.index()]
        {
            self.out.terminate(Op::Break(trip), &source.operands(inst));
        } else {
            self.copy(source, value, inst);
        }
    }
}

impl Unroller<'_, '_> {
    /// The copies go in one block, which the loop's `Break`s leave.
    fn unroll(
        &mut self,
        source: &mut Source,
        control: Control,
        inst: &Inst,
        unrolling: &Unrolling,
    ) {
        let region = source.body.region(control, 0);
        let continues_early = source
            .body
            .continues(control)
            .any(|exit| exit.region != region);
        let mut arguments = source.operands(inst);
        let block = self.out.begin_control(1);
        source.retarget(control, block);
        self.out.open(block, 0);
        for &counter in &unrolling.counters {
            arguments[unrolling.position] = counter.into();
            source.bind_all(source.body.params(region), &arguments);
            let next = match continues_early {
                true => self.trip_in_block(source, control, region),
                false => self.trip(source, region),
            };
            let Some(next) = next else { break };
            arguments = next;
        }
        self.out.close();
        if self.out.end_control(Op::Block(block), &[]) {
            source.copy_results(&mut self.out, control);
        }
    }

    /// Replays a trip whose only `Continue` is at its end, and gives the next one's arguments.
    fn trip(&mut self, source: &mut Source, region: Region) -> Option<Operands> {
        let insts = source.body.insts(region);
        self.insts(source, &insts[..insts.len() - 1])
            .then(|| source.operands(source.body.terminator(region)))
    }

    fn trip_in_block(
        &mut self,
        source: &mut Source,
        control: Control,
        region: Region,
    ) -> Option<Operands> {
        let block = self.out.begin_control(1);
        self.trip_ends[control.index()] = Some(block);
        self.out.open(block, 0);
        self.region(source, region);
        self.out.close();
        let params = source.body.params(region).iter();
        self.out.end_control(Op::Block(block), &[]).then(|| {
            params
                .map(|param| source.copy_result(&mut self.out, block, param))
                .collect()
        })
    }
}
