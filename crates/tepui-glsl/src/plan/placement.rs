//! Decides where each value is computed, in one walk from the last instruction to the first.

use tepui_ir::{AddressSpace, Alu, Builtin, Effects, Inst, Op, Qualifier, Stage, Type, Value};
use tepui_opt::analysis::memory;

use super::deadlines::{deadlines, effects};
use super::uses::Use;
use super::{Code, Time, width};

/// How deep an expression may nest. Browsers refuse very deep ones, and the writer recurses.
const MAX_DEPTH: u32 = 40;
/// How many operations an index may have and still be repeated at each use.
const MAX_INDEX_SIZE: u32 = 12;
/// The bytes of `vec4 a=;`.
const DECLARATION_BYTES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Unused,
    /// Written out at each use.
    Folded,
    /// Computed where it stands, into a variable. Parameters and results count.
    Held,
    /// Computed where it stands, for its effect alone.
    Statement,
}

/// What the users of a value, and those that they fold into, ask of it.
#[derive(Clone, Copy, Default)]
struct Demand {
    copies: u32,
    /// The last time at which it would be evaluated, were it folded.
    until: Time,
    depth: u32,
    is_in_other_region: bool,
    is_guarded: bool,
    /// Whether some use reaches no `precise` variable.
    is_loose: bool,
    feeds_invariant: bool,
    is_index: bool,
    /// Whether a variable picks one of its components.
    is_indexed: bool,
}

/// Each value's placement, and whether a variable that holds it is `precise`.
pub fn place(code: &Code) -> (Vec<Placement>, Vec<bool>) {
    let count = code.body.value_count();
    let use_counts = use_counts(code);
    let mut placer = Placer {
        code,
        deadlines: deadlines(code),
        is_cut: width::cuts(code, &use_counts),
        index_sizes: index_sizes(code),
        use_counts,
        demands: vec![Demand::default(); count],
        next_branch: Time::MAX,
    };
    let mut placements = vec![Placement::Held; count];
    for &value in code.timeline.order().iter().rev() {
        placements[value.index()] = placer.visit(value);
    }
    let is_precise = (0..count)
        .map(|index| placer.is_precise(Value::local(index)))
        .collect();
    (placements, is_precise)
}

fn must_run(code: &Code, inst: &Inst) -> bool {
    inst.op.is_terminator() || inst.op.control().is_some() || effects(code, inst).are_observable()
}

fn use_counts(code: &Code) -> Vec<u32> {
    let mut counts = vec![0; code.body.value_count()];
    for &value in code.timeline.order().iter().rev() {
        if counts[value.index()] > 0 || must_run(code, code.body.inst(value)) {
            code.uses(value)
                .iter()
                .for_each(|one| counts[one.value.index()] += one.copies);
        }
    }
    counts
}

/// WebGL 1 takes as an index only an expression of constants and loop counters, with no other
/// variable in it. Gives the size of each value that is such an expression.
fn index_sizes(code: &Code) -> Vec<Option<u32>> {
    let mut sizes = vec![None; code.body.value_count()];
    for &value in code
        .timeline
        .order()
        .iter()
        .filter(|_| code.dialect.is_es100)
    {
        let inst = code.body.inst(value);
        let size = |operand: &Value| sizes.get(operand.index()).copied().unwrap_or(Some(0));
        match inst.op {
            Op::Loop(control) => code
                .counter(control)
                .iter()
                .for_each(|c| sizes[c.counter.index()] = Some(0)),
            Op::Alu(_) | Op::Shuffle(_) | Op::Extract(_) => {
                let total: Option<u32> = code.body.operands(inst).iter().map(size).sum();
                sizes[value.index()] = total
                    .map(|total| total + 1)
                    .filter(|&total| total <= MAX_INDEX_SIZE);
            }
            _ => {}
        }
    }
    sizes
}

struct Placer<'a> {
    code: &'a Code<'a>,
    deadlines: Vec<Time>,
    is_cut: Vec<bool>,
    index_sizes: Vec<Option<u32>>,
    use_counts: Vec<u32>,
    demands: Vec<Demand>,
    /// The time of the next control instruction.
    next_branch: Time,
}

impl Placer<'_> {
    fn visit(&mut self, value: Value) -> Placement {
        let code = self.code;
        let inst = code.body.inst(value);
        let now = code.timeline.time(value);
        let demand = self.demands[value.index()];
        let placement = match demand.copies {
            0 if must_run(code, inst) => Placement::Statement,
            0 => return Placement::Unused,
            _ if self.folds(value, inst) => Placement::Folded,
            _ => Placement::Held,
        };
        let passed_on = match placement {
            Placement::Folded => Demand {
                // What has an effect stays in order, so its operands need last only until then.
                until: if effects(code, inst).are_observable() {
                    now
                } else {
                    demand.until
                },
                depth: demand.depth + 1,
                ..demand
            },
            _ => Demand {
                copies: 1,
                until: now,
                is_loose: !self.is_precise(value),
                feeds_invariant: demand.feeds_invariant,
                ..Demand::default()
            },
        };
        for one in code.uses(value) {
            self.add_use(value, one, passed_on);
        }
        if inst.op.control().is_some() {
            self.next_branch = now;
        }
        placement
    }

    fn add_use(&mut self, user: Value, one: Use, mut from: Demand) {
        let code = self.code;
        let inst = code.body.inst(user);
        if let Some(receiver) = code.receiver(user, one.position) {
            from.is_loose = !code.body.inst(receiver).mode.exact;
            from.feeds_invariant = self.demands[receiver.index()].feeds_invariant;
        } else if let (Op::Store | Op::StoreMasked(_), &[pointer, _]) =
            (inst.op, code.body.operands(inst))
        {
            let flags = memory::qualifiers(code.module, code.body, pointer);
            let root = code.body.definition(code.body.path(pointer).0);
            from.is_loose =
                !flags.contains(Qualifier::PRECISE) && !root.is_some_and(|root| root.mode.exact);
            from.feeds_invariant =
                flags.contains(Qualifier::INVARIANT) && !flags.contains(Qualifier::PRECISE);
        }
        let is_index =
            matches!(inst.op, Op::Access | Op::Alu(Alu::ExtractDynamic)) && one.position > 0;

        let demand = &mut self.demands[one.value.index()];
        demand.copies = demand
            .copies
            .saturating_add(one.copies.saturating_mul(from.copies));
        demand.until = demand.until.max(
            code.timeline
                .needed_until(one.value, one.region, from.until),
        );
        demand.depth = demand.depth.max(from.depth);
        demand.is_in_other_region |=
            from.is_in_other_region || one.region != code.timeline.region(one.value);
        demand.is_guarded |= from.is_guarded || one.is_guarded;
        demand.is_loose |= from.is_loose;
        demand.feeds_invariant |= from.feeds_invariant;
        demand.is_index |= from.is_index || is_index;
        demand.is_indexed |= inst.op == Op::Alu(Alu::ExtractDynamic) && one.position == 0;
    }

    /// `invariant` makes instructions exact too, and its own qualifier keeps them so.
    fn is_precise(&self, value: Value) -> bool {
        self.code.dialect.has_precise
            && self.code.body.inst(value).mode.exact
            && !self.demands[value.index()].feeds_invariant
    }

    fn folds(&self, value: Value, inst: &Inst) -> bool {
        let demand = self.demands[value.index()];
        if inst.op == Op::Access || self.is_invocation_id(inst) {
            return true;
        }
        let loses_precise =
            matches!(inst.op, Op::Alu(_)) && demand.is_loose && self.is_precise(value);
        if self.needs_variable(inst)
            || loses_precise
            || demand.until > self.deadlines[value.index()]
        {
            return false;
        }
        if demand.is_index && self.index_sizes[value.index()].is_some() {
            return true;
        }
        // Mesa reads `v.wz[i]` as `v[i]`, where `v` is in a uniform block.
        if demand.is_indexed && matches!(inst.op, Op::Shuffle(_)) {
            return false;
        }
        demand.depth < MAX_DEPTH
            && !self.is_cut[value.index()]
            && (self.can_move(inst, demand) || self.can_repeat(inst, demand))
    }

    /// A tessellation control shader may index the outputs that it writes by nothing else.
    fn is_invocation_id(&self, inst: &Inst) -> bool {
        let global = self
            .code
            .body
            .operands(inst)
            .first()
            .and_then(|pointer| pointer.as_global());
        inst.op == Op::Load
            && global.is_some_and(|id| {
                self.code.module.global(id).builtin == Some(Builtin::InvocationId)
            })
    }

    /// Whether only a statement can say it.
    fn needs_variable(&self, inst: &Inst) -> bool {
        let Code {
            module,
            body,
            dialect,
            ..
        } = self.code;
        match inst.op {
            Op::Variable | Op::Alu(Alu::InsertDynamic | Alu::MulHigh | Alu::FrexpExponent) => true,
            Op::Alu(Alu::Convert) => module.type_of(body, body.operands(inst)[0]) == inst.ty,
            Op::Construct => dialect.assigns_in_parts(module, inst.ty),
            _ => false,
        }
    }

    fn can_move(&self, inst: &Inst, demand: Demand) -> bool {
        let runs_in_every_lane = matches!(inst.op, Op::Texture(_))
            || !effects(self.code, inst)
                .difference(Effects::READS)
                .is_empty();
        // A reader looks for a named value where the source had it.
        let stays = !inst.origin.name.is_none()
            && !self.code.dialect.minify
            && demand.until > self.next_branch;
        let would_be_skipped = demand.is_guarded && runs_in_every_lane;
        demand.copies == 1 && !demand.is_in_other_region && !would_be_skipped && !stays
    }

    /// Whether it costs nothing, so that each use may spell it out.
    fn can_repeat(&self, inst: &Inst, demand: Demand) -> bool {
        let body = self.code.body;
        match (inst.op, body.operands(inst)) {
            (Op::Load, &[pointer]) => {
                self.can_repeat_load(pointer, demand) && !effects(self.code, inst).are_observable()
            }
            (Op::Shuffle(_) | Op::Extract(_), &[whole]) => {
                let has_name_anyway = body.definition(whole).is_none_or(|definition| {
                    matches!(
                        definition.op,
                        Op::Param | Op::Result | Op::Load | Op::Extract(_)
                    ) || self.use_counts[whole.index()] > 1
                });
                has_name_anyway || matches!(inst.op, Op::Shuffle(lanes) if lanes.is_splat())
            }
            (Op::Alu(Alu::Not), &[opposite]) if inst.ty == Type::BOOL => self
                .use_counts
                .get(opposite.index())
                .is_some_and(|&count| count > 1),
            _ => false,
        }
    }

    fn can_repeat_load(&self, pointer: Value, demand: Demand) -> bool {
        let Code {
            module,
            body,
            dialect,
            ..
        } = self.code;
        let (root, indices) = body.path(pointer);
        let is_shared = match module.type_of(body, root).space() {
            Some(AddressSpace::StorageBlock | AddressSpace::Workgroup) => true,
            space => space == Some(AddressSpace::Output) && module.stage == Stage::TessControl,
        };
        let is_plain = |&index: &Value| match body.definition(index) {
            Some(definition) => definition.op == Op::Param && !demand.is_in_other_region,
            None => true,
        };
        let name = root
            .as_global()
            .map_or("", |global| module.names.text(module.global(global).name));
        let (length, copies) = (name.len() + 3 * indices.len(), demand.copies as usize);
        let is_longer = dialect.minify && length * copies > length + copies + DECLARATION_BYTES;
        !is_shared && indices.iter().all(is_plain) && !is_longer
    }
}
