//! Lowers exits of several levels to exits of one.
//!
//! An exit that crosses a `Switch`, `Loop` or `Block` breaks from that instead. The instruction
//! gains a flag among its results, and the values that the exit passes; where the flag is set, the
//! exit is made again from outside.

use smallvec::SmallVec;
use tepui_ir::{Body, Control, Inst, Mode, Module, Op, Operands, Type, Value, Values};

use crate::PassSet;
use crate::rebuild::{Folder, Replay, Source, end_control};

/// Which exits a target can express.
#[derive(Clone, Copy, Debug)]
pub struct ExitRules {
    pub continue_crosses_switch: bool,
    pub continue_crosses_block: bool,
}

/// Afterwards a `Break` names the innermost `Switch`, `Loop` or `Block` around it, and a
/// `Continue` the innermost `Loop`.
pub fn single_level_exits(module: &mut Module, rules: ExitRules) {
    super::for_each_body(module, |module, body| {
        let crossings = crossings(body, rules)?;
        let mut lowering = Lowering {
            out: Folder::new(module, body, PassSet::NONE),
            crossings: &crossings,
            innermost: None,
        };
        lowering.function(body);
        Some(lowering.out.finish())
    });
}

/// The `Break`s and `Continue`s that pass through one control instruction.
type Crossings = SmallVec<[Op; 2]>;

/// `None` where no exit crosses anything that it may not.
fn crossings(body: &Body, rules: ExitRules) -> Option<Vec<Crossings>> {
    if body.control_count() < 2 {
        return None;
    }
    let op_of = |control| body.control_op(control);
    let mut crossings = vec![Crossings::new(); body.control_count()];
    for &target in body.inside_out() {
        for exit in body
            .exits(target)
            .filter(|exit| !matches!(exit.op, Op::Yield | Op::Fallthrough))
        {
            let between = body
                .enclosing(exit.region)
                .take_while(|&control| control != target);
            let crossed: SmallVec<[Control; 4]> = between
                .filter(|&c| !matches!(op_of(c), Op::If(_)))
                .collect();
            let is_barrier = |&control: &Control| match (exit.op, op_of(control)) {
                (Op::Continue(_), Op::Switch(_)) => !rules.continue_crosses_switch,
                (Op::Continue(_), Op::Block(_)) => !rules.continue_crosses_block,
                _ => true,
            };
            let count = crossed
                .iter()
                .rposition(is_barrier)
                .map_or(0, |last| last + 1);
            for control in &crossed[..count] {
                if !crossings[control.index()].contains(&exit.op) {
                    crossings[control.index()].push(exit.op);
                }
            }
        }
    }
    crossings
        .iter()
        .any(|exits| !exits.is_empty())
        .then_some(crossings)
}

/// The results or parameters that an exit gives values to.
fn receivers(body: &Body, exit: Op) -> Values {
    match exit {
        Op::Break(target) => body.results(target),
        Op::Continue(target) => body.params(body.region(target, 0)),
        _ => Values::default(),
    }
}

struct Lowering<'a, 'm> {
    out: Folder<'m>,
    crossings: &'a [Crossings],
    /// The innermost old `Switch`, `Loop` or `Block`.
    innermost: Option<Control>,
}

impl<'m> Replay<'m> for Lowering<'_, 'm> {
    fn out(&mut self) -> &mut Folder<'m> {
        &mut self.out
    }

    fn inst(&mut self, source: &mut Source, value: Value, inst: &Inst) {
        match inst.op {
            Op::Switch(control) | Op::Loop(control) | Op::Block(control) => {
                self.control(source, control, inst)
            }
            Op::Break(_) | Op::Continue(_) => self.exit(source, inst.op, &source.operands(inst)),
            _ => self.copy(source, value, inst),
        }
    }
}

impl Lowering<'_, '_> {
    /// Makes an old exit, with new arguments, or its first step.
    fn exit(&mut self, source: &Source, exit: Op, arguments: &[Value]) {
        let leaves = |&control: &Control| {
            exit == Op::Break(control) || self.crossings[control.index()].contains(&exit)
        };
        let Some(control) = self.innermost.filter(leaves) else {
            return self.out.terminate(source.op(exit), arguments);
        };
        let own = Op::Break(control);
        let mut results = Operands::new();
        for &way in [own].iter().chain(&self.crossings[control.index()]) {
            if way != own {
                results.push(self.out.raw.bool(way == exit));
            }
            if way == exit {
                results.extend_from_slice(arguments);
            } else {
                let types = receivers(source.body, way)
                    .iter()
                    .map(|unset| source.body.inst(unset).ty);
                results.extend(types.map(|ty| self.out.raw.undefined(ty)));
            }
        }
        self.out.terminate(source.op(own), &results);
    }

    #[inline(never)]
    fn control(&mut self, source: &mut Source, control: Control, inst: &Inst) {
        let body = source.body;
        let outer = self.innermost.replace(control);
        let new = source.begin_control(&mut self.out, control);
        for (position, region) in body.regions(control).enumerate() {
            source.open(&mut self.out, control, position);
            source.copy_params(&mut self.out, region);
            self.region(source, region);
            self.out.close();
        }
        self.innermost = outer;
        if !end_control(&mut self.out, source, inst, &source.operands(inst)) {
            return;
        }
        source.copy_results(&mut self.out, control);
        let mut resumed = Vec::new();
        for &exit in &self.crossings[control.index()] {
            self.out.raw.mode = Mode::default();
            let flag = self.out.result(new, Type::BOOL);
            let carry = |receiver| {
                self.out.raw.mode = body.inst(receiver).mode;
                self.out.result(new, body.inst(receiver).ty)
            };
            let arguments: Operands = receivers(body, exit).iter().map(carry).collect();
            resumed.push((exit, flag, arguments));
        }
        for (exit, flag, arguments) in resumed {
            if !self.out.is_terminated() {
                self.exit_if(source, flag, exit, &arguments);
            }
        }
    }

    fn exit_if(&mut self, source: &Source, flag: Value, exit: Op, arguments: &[Value]) {
        match self.out.known(flag) {
            Some(true) => self.exit(source, exit, arguments),
            Some(false) => {}
            None => {
                let branch = self.out.begin_control(2);
                self.out.open(branch, 0);
                self.exit(source, exit, arguments);
                self.out.close();
                self.out.open(branch, 1);
                self.out.terminate(Op::Yield, &[]);
                self.out.close();
                self.out.end_control(Op::If(branch), &[flag]);
            }
        }
    }
}
