//! Turns a small `if` into `select`s: both arms run, and the condition picks the results.
//!
//! Lanes that disagree run both arms anyway, so a short branch saves little. Only arms that are
//! safe to run in every lane qualify: no stores, exits, lookups, derivatives, or operations that
//! the condition may be guarding. Runs after `promote`, which turns the assignments in the arms
//! into results of the `if`, and after `dead_code`, so that only what is used is counted.

use tepui_ir::{Alu, Body, Control, ControlHint, Inst, Mode, Module, Op, Operands, Region, Value};

use crate::analysis::memory;
use crate::context::Context;
use crate::rebuild::{Folder, Replay, Source};

/// The most that both arms and the `select`s may cost together, in simple instructions.
const MAX_COST: u32 = 12;

pub fn run(module: &mut Module, body: &Body, context: &Context) -> Option<Body> {
    // The cost of each `if` that is flattened.
    let mut costs = vec![None; body.control_count()];
    for &control in body.inside_out() {
        if let Op::If(_) = body.control_op(control) {
            costs[control.index()] = flattened_cost(module, body, control, &costs);
        }
    }
    costs.iter().flatten().next()?;
    let mut flattener = Flattener {
        out: Folder::new(module, body, context.passes),
        costs,
    };
    flattener.function(body);
    Some(flattener.out.finish())
}

fn flattened_cost(
    module: &Module,
    body: &Body,
    branch: Control,
    inner: &[Option<u32>],
) -> Option<u32> {
    let limit = match body.hint(branch) {
        ControlHint::None => MAX_COST,
        ControlHint::Expand => u32::MAX,
        ControlHint::Keep => return None,
    };
    let results = body.results(branch);
    if !results
        .iter()
        .all(|result| body.inst(result).ty.is_scalar_or_vector())
    {
        return None;
    }
    let mut total = results.len() as u32;
    for &value in body.regions(branch).flat_map(|arm| body.insts(arm)) {
        total = total.saturating_add(speculation_cost(module, body, body.inst(value), inner)?);
    }
    (total <= limit).then_some(total)
}

/// What it costs to run an instruction where the source would not, if that is safe.
fn speculation_cost(
    module: &Module,
    body: &Body,
    inst: &Inst,
    branches: &[Option<u32>],
) -> Option<u32> {
    let operands = body.operands(inst);
    match inst.op {
        Op::Alu(Alu::Div | Alu::Mod) if inst.ty.is_integer() => {
            let divisor = module.constants.as_splat(operands[1].as_const()?)?;
            (divisor > 0.0).then_some(Alu::Div.cost())
        }
        Op::Alu(Alu::ExtractDynamic | Alu::InsertDynamic) => None,
        Op::Alu(alu) => Some(alu.cost()),
        Op::Shuffle(_) | Op::Extract(_) | Op::Construct | Op::Access | Op::Yield => Some(0),
        Op::Load => is_always_readable(module, body, operands[0]).then_some(0),
        Op::If(inner) => branches[inner.index()],
        _ => None,
    }
}

/// The condition may be what keeps an index in range, or a block of an array bound.
fn is_always_readable(module: &Module, body: &Body, pointer: Value) -> bool {
    let (root, indices) = body.path(pointer);
    let mut ty = module.type_of(body, root).pointee();
    let is_block = |ty| {
        module
            .types
            .as_struct(ty)
            .is_some_and(|definition| definition.is_block)
    };
    memory::is_constant(module, body, pointer)
        && (is_block(ty) || !is_block(module.types.innermost(ty)))
        && indices.iter().all(|&index| {
            let index = module
                .as_integer(index)
                .and_then(|index| u32::try_from(index).ok());
            let index = index.filter(|&index| Some(index) < module.types.part_count(ty));
            index
                .inspect(|&index| ty = module.types.part(ty, index))
                .is_some()
        })
}

struct Flattener<'m> {
    out: Folder<'m>,
    costs: Vec<Option<u32>>,
}

impl<'m> Replay<'m> for Flattener<'m> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        match inst.op {
            Op::If(branch) if self.costs[branch.index()].is_some() => {
                self.flatten(source, branch, inst)
            }
            _ => self.copy(source, value, inst),
        }
    }
}

impl Flattener<'_> {
    #[inline(never)]
    fn flatten(&mut self, source: &mut Source, branch: Control, inst: &Inst) {
        let body = source.body;
        let condition = source.operands(inst)[0];
        let [yes, no] =
            [0, 1].map(|position| self.speculate(source, body.region(branch, position)));
        self.out.raw.location = inst.origin.location;
        for (position, result) in body.results(branch).iter().enumerate() {
            let Inst { ty, mode, .. } = *body.inst(result);
            self.out.raw.mode = Mode::default();
            let conditions = self.out.splat(condition, ty.width());
            self.out.raw.mode = mode;
            let chosen = self
                .out
                .alu(Alu::Select, ty, &[conditions, yes[position], no[position]]);
            source.bind_named(&mut self.out, result, chosen);
        }
    }

    /// Replays an arm in the open region, and gives what it yields.
    fn speculate(&mut self, source: &mut Source, arm: Region) -> Operands {
        let insts = source.body.insts(arm);
        self.insts(source, &insts[..insts.len() - 1]);
        source.operands(source.body.terminator(arm))
    }
}
