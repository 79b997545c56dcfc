//! `-Wdivergent-derivative`: a derivative, or a lookup that takes its level from one, runs in only
//! some of the neighbouring fragments that it compares.
//!
//! The walk follows what `values` knows to vary between fragments, from `main` and into each call.
//! Control diverges in a branch on such a value, and after a `break`, `continue` or `return` in
//! one, up to where that leads. `discard` does not count, since GPUs keep the fragment as a helper.

mod values;

use tepui_ir::{
    Body, Control, Dimension, Effects, FunctionId, Inst, Intrinsic, Module, Op, Region, Stage,
    TextureOperands, Value,
};
use tepui_source::{Diagnostic, Diagnostics, Lint, Location};

use crate::flow::live_regions;
use crate::memory::{ALL, Changes, Memory, Parts};

/// How many times each instruction may be visited, on average, before the walk gives up.
const BUDGET_FACTOR: usize = 16;
/// No call is followed from within more regions and calls than this, which bounds the stack.
const MAX_FRAMES: usize = 128;

pub fn check(module: &Module, diagnostics: &mut Diagnostics) {
    let is_wanted = |_: &FunctionId| module.stage == Stage::Fragment && is_suspect(module);
    let Some(main) = module.entry.filter(is_wanted) else {
        return;
    };
    let memory = values::at_start(module);
    let mut walk = Walk {
        module,
        budget: BUDGET_FACTOR * memory.slots.len(),
        memory,
        diagnostics,
        frames: Vec::new(),
        reported: Vec::new(),
    };
    walk.function(main);
}

/// Whether any branch or loop holds a derivative, a call, or a `return` that something may follow.
/// Most shaders have none, and are spared the walk.
fn is_suspect(module: &Module) -> bool {
    let mut is_found = false;
    for (_, body) in crate::bodies(module).filter(|(_, body)| body.control_count() > 0) {
        let outermost = body.insts(Body::ROOT).iter();
        let controls = outermost.filter_map(|&value| body.inst(value).op.control());
        for region in controls.flat_map(|control| body.regions(control)) {
            body.walk(region, &mut |_, inst| {
                is_found |=
                    inst.op == Op::Return || inst.op.effects().contains(Effects::DERIVATIVE);
            });
            if is_found {
                return true;
            }
        }
    }
    false
}

#[derive(Clone, Copy)]
struct Code<'a> {
    body: &'a Body,
    /// Where the function's values start in the memory.
    first_slot: usize,
}

/// An open control instruction, or a function.
#[derive(Default)]
struct Frame {
    control: Option<Control>,
    /// The branch for which control is divergent until this ends.
    cause: Option<Location>,
    /// The same, until a loop's next trip.
    trip_cause: Option<Location>,
    has_next_trip: bool,
    /// What varies of its result.
    result: Parts,
}

struct Walk<'a> {
    module: &'a Module,
    /// Which parts of each value and variable vary.
    memory: Memory,
    diagnostics: &'a mut Diagnostics,
    frames: Vec<Frame>,
    budget: usize,
    /// The causes that have had their warning.
    reported: Vec<Location>,
}

impl Walk<'_> {
    /// Gives what varies of the result.
    fn function(&mut self, function: FunctionId) -> Parts {
        let body = self.module.function(function).body.as_ref();
        let Some(body) = body.filter(|_| self.frames.len() < MAX_FRAMES) else {
            return 0;
        };
        self.frames.push(Frame::default());
        self.region(self.code(function, body), Body::ROOT);
        self.close().result
    }

    fn code<'b>(&self, function: FunctionId, body: &'b Body) -> Code<'b> {
        let first_slot = self.memory.first_slot(function);
        Code { body, first_slot }
    }

    fn close(&mut self) -> Frame {
        self.frames.pop().unwrap_or_default()
    }

    fn region(&mut self, code: Code, region: Region) {
        self.insts(code, code.body.insts(region));
    }

    fn insts(&mut self, code: Code, insts: &[Value]) {
        if self.budget < insts.len() {
            self.budget = 0;
            return;
        }
        self.budget -= insts.len();
        for &value in insts {
            let inst = code.body.inst(value);
            match inst.op {
                Op::Store | Op::StoreMasked(_) | Op::Copy => self.store(code, inst),
                Op::Loop(control) => self.repeat(code, control),
                Op::If(control) | Op::Switch(control) | Op::Block(control) => {
                    self.branch(code, inst, control);
                }
                Op::Call(callee) => self.call(code, value, callee),
                op if op.is_terminator() => self.exit(code, inst),
                op => {
                    if matches!(op, Op::Texture(_) | Op::Intrinsic(_)) {
                        self.check_derivative(code, inst);
                    }
                    self.memory.slots[code.first_slot + value.index()] = self.compute(code, inst);
                }
            }
        }
    }

    fn call(&mut self, code: Code, call: Value, function: FunctionId) {
        let Some(body) = &self.module.function(function).body else {
            return;
        };
        let (callee, inst) = (self.code(function, body), code.body.inst(call));
        let pairs = || body.params(Body::ROOT).iter().zip(code.body.operands(inst));
        for (param, &argument) in pairs() {
            self.define(callee, param, self.parts(code, argument));
        }
        let result = self.function(function);
        self.define(code, call, result);
        for (param, &argument) in pairs() {
            if body.inst(param).ty.is_pointer() && argument.is_local() {
                self.define(code, argument, self.parts(callee, param));
            }
        }
    }

    fn branch(&mut self, code: Code, inst: &Inst, control: Control) {
        let live = live_regions(self.module, code.body, inst, control);
        let selector = code.body.operands(inst).first();
        let varies = live.len() > 1 && selector.is_some_and(|&one| self.varies(code, one));
        self.frames.push(Frame {
            control: Some(control),
            cause: varies.then_some(inst.origin.location),
            ..Frame::default()
        });
        let mut changes = Changes::new();
        for region in live {
            let (mark, kept) = (self.memory.mark(), changes.len());
            self.region(code, region);
            self.memory.undo(mark, &mut changes);
            let is_kept = match code.body.terminator(region).op {
                Op::Yield | Op::Fallthrough => true,
                Op::Break(target) => target == control || varies,
                _ => false,
            };
            if !is_kept {
                changes.truncate(kept);
            }
        }
        // Under `Block`, a fragment that is left behind has only skipped the rest of a trip.
        let frame = self.close();
        let is_divergent = frame.cause.is_some() && !matches!(inst.op, Op::Block(_));
        self.join(changes, is_divergent);
        for result in code.body.results(control).iter() {
            self.define(code, result, if varies { ALL } else { frame.result });
        }
    }

    /// A second trip is followed if some fragments have left by the end of its first test.
    fn repeat(&mut self, code: Code, control: Control) {
        let (region, mark) = (code.body.region(control, 0), self.memory.mark());
        let depth = self.frames.len();
        self.frames.push(Frame {
            control: Some(control),
            ..Frame::default()
        });
        self.region(code, region);
        self.frames[depth].trip_cause = None;
        if self.frames[depth].has_next_trip {
            let insts = code.body.insts(region);
            let is_control = |&value: &Value| code.body.inst(value).op.control().is_some();
            let test_end = insts.iter().position(is_control).map_or(0, |test| test + 1);
            self.insts(code, &insts[..test_end]);
            if self.frames[depth].cause.is_some() {
                self.insts(code, &insts[test_end..]);
            }
        }
        if self.close().cause.is_some() {
            let mut changes = Changes::new();
            self.memory.undo(mark, &mut changes);
            self.join(changes, true);
        }
    }

    /// What only some fragments have assigned varies.
    fn join(&mut self, mut changes: Changes, is_divergent: bool) {
        if is_divergent {
            changes.iter_mut().for_each(|change| change.parts = ALL);
        }
        self.budget = self.budget.saturating_sub(changes.len());
        self.memory.join(&changes);
    }

    fn exit(&mut self, code: Code, inst: &Inst) {
        let mut controls = self.frames.iter().map(|frame| frame.control);
        let target = match inst.op {
            Op::Yield => self.frames.len().checked_sub(1),
            Op::Break(control) | Op::Continue(control) => {
                controls.rposition(|open| open == Some(control))
            }
            Op::Return => controls.rposition(|open| open.is_none()),
            _ => None,
        };
        let Some(target) = target else {
            return;
        };
        let result = code.body.operands(inst).first();
        let result = result.map_or(0, |&result| self.parts(code, result));
        let (inner, own) = (self.cause_from(target + 1), self.cause_from(target));
        let frame = &mut self.frames[target];
        if let Op::Continue(_) = inst.op {
            frame.has_next_trip = true;
            frame.trip_cause = frame.trip_cause.or(inner);
        } else {
            frame.cause = own;
            frame.result |= if own.is_some() { ALL } else { result };
        }
    }

    /// The outermost reason, from one frame inwards, for which control is divergent.
    fn cause_from(&self, first: usize) -> Option<Location> {
        let mut frames = self.frames[first..].iter();
        frames.find_map(|frame| frame.cause.or(frame.trip_cause))
    }

    fn check_derivative(&mut self, code: Code, inst: &Inst) {
        let Some(cause) = self.cause_from(0) else {
            return;
        };
        let mut operands = code.body.operands(inst).iter();
        if !self.needs_neighbours(code, inst)
            || !operands.any(|&operand| self.varies(code, operand))
            || self.reported.len() >= Diagnostics::LIMIT
            || self.reported.contains(&cause)
        {
            return;
        }
        self.reported.push(cause);
        let (what, help) = match inst.op {
            Op::Intrinsic(intrinsic) => (format!("`{}`", intrinsic.name()), ""),
            _ => (
                "this lookup's level of detail".to_owned(),
                ", or use `textureLod` or `textureGrad`",
            ),
        };
        let message = format!("{what} is undefined where neighbouring fragments take another path");
        let span = crate::at(inst.origin.location);
        let warning = Diagnostic::lint(Lint::DivergentDerivative, span, message)
            .with_help(format!("move it above the branch{help}"))
            .with_label(
                crate::at(cause),
                "this branch depends on an input that varies",
            );
        self.diagnostics.report(warning);
    }

    fn needs_neighbours(&self, code: Code, inst: &Inst) -> bool {
        use Intrinsic::*;
        match inst.op {
            // A rectangle has one level, and so in practice has a shadow map.
            Op::Texture(texture) if texture.has_implicit_level() => {
                let handle = self.module.type_of(code.body, code.body.operands(inst)[0]);
                let opaque = self.module.types.as_opaque(handle.pointee());
                let image = opaque.and_then(|opaque| opaque.image());
                !texture.operands.contains(TextureOperands::REFERENCE)
                    && image.is_some_and(|image| image.dimension != Dimension::Rect)
            }
            Op::Intrinsic(Ddx | DdxFine | DdxCoarse | Ddy | DdyFine | DdyCoarse) => true,
            Op::Intrinsic(Fwidth | FwidthFine | FwidthCoarse) => true,
            _ => false,
        }
    }
}
