//! Runs regions and calls. A lane that takes an exit sits out until the exit's target ends.

use smallvec::SmallVec;
use tepui_ir::{Body, CaseLabel, Control, FunctionId, Op, Region, Value, Values};

use super::{Frame, Machine, Step};
use crate::Stop;

/// How deep regions may nest through calls, so that the stack suffices.
const MAX_DEPTH: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Break(Control),
    Continue(Control),
    Fallthrough,
    Return,
    Discard,
}

impl<'a> Machine<'a, '_> {
    pub(super) fn run(&mut self) -> Result<(), Stop> {
        let mut lanes: Vec<usize> = (0..self.exits.len()).collect();
        for &function in self.module.initialisers.iter().chain(&self.module.entry) {
            self.function(self.frame(function)?, &lanes)?;
            lanes.retain(|&lane| self.exits[lane].is_none());
        }
        for (invocation, exit) in self.batch.lanes.iter_mut().zip(&self.exits) {
            invocation.is_discarded = *exit == Some(Exit::Discard);
        }
        Ok(())
    }

    fn frame(&self, id: FunctionId) -> Result<Frame<'a>, Stop> {
        let function = self.module.functions.get(id.index());
        let body = function.and_then(|function| function.body.as_ref());
        Ok(Frame {
            module: self.module,
            plan: self.plan,
            body: body.ok_or_else(|| Stop::Failed("a called function has no body".into()))?,
            function: &self.plan.functions[id.index()],
        })
    }

    fn function(&mut self, frame: Frame, lanes: &[usize]) -> Result<(), Stop> {
        self.region(frame, Body::ROOT, Values::default(), lanes)?;
        self.resume(Exit::Return, lanes);
        Ok(())
    }

    /// `receivers` get the arguments of a `Yield` or `Fallthrough`.
    fn region(
        &mut self,
        frame: Frame,
        region: Region,
        receivers: Values,
        lanes: &[usize],
    ) -> Result<(), Stop> {
        if lanes.is_empty() {
            return Ok(());
        }
        let insts = frame.body.insts(region);
        self.enter(insts.len())?;
        let mut lanes = lanes.to_vec();
        for &value in insts {
            let inst = frame.body.inst(value);
            let step = Step {
                frame,
                operands: frame.body.operands(inst),
                ty: inst.ty,
                result: frame.register(value),
                lanes: &lanes,
            };
            match inst.op {
                Op::If(control) => self.branch(control, &step)?,
                Op::Switch(control) => self.switch(control, &step)?,
                Op::Loop(control) | Op::Block(control) => self.repeat(control, &step)?,
                Op::Call(callee) => self.call(callee, step.operands, &step, &lanes)?,
                Op::CallSubroutine => self.call_subroutines(&step)?,
                op if op.is_terminator() => self.exit(op, receivers, &step)?,
                op => {
                    self.instruction(op, &step)?;
                    continue;
                }
            }
            lanes.retain(|&lane| self.exits[lane].is_none());
            if lanes.is_empty() {
                break;
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn enter(&mut self, instructions: usize) -> Result<(), Stop> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let what = format!("nesting calls and branches more than {MAX_DEPTH} deep");
            return Err(Stop::Unsupported(what));
        }
        self.budget = self.budget.saturating_sub(instructions as u64);
        if self.budget == 0 {
            let stage = self.module.stage.description();
            let message = format!("the {stage} shader does not seem to end, and was stopped");
            return Err(Stop::Failed(message));
        }
        Ok(())
    }

    fn branch(&mut self, control: Control, step: &Step) -> Result<(), Stop> {
        let (body, condition) = (step.frame.body, step.register(0));
        let (yes, no): (Vec<usize>, Vec<usize>) =
            (step.lanes.iter()).partition(|&&lane| self.registers.get(condition, lane) != 0);
        for (region, lanes) in body.regions(control).zip([yes, no]) {
            self.region(step.frame, region, body.results(control), &lanes)?;
        }
        Ok(())
    }

    fn switch(&mut self, control: Control, step: &Step) -> Result<(), Stop> {
        let (frame, body) = (step.frame, step.frame.body);
        let labelled = |label| (body.regions(control)).find(|&r| body.labels(r).contains(&label));
        let selectors = (step.lanes.iter()).map(|&lane| self.registers.get(step.register(0), lane));
        let targets: Vec<Option<Region>> = selectors
            .map(|bits| labelled(CaseLabel::Bits(bits)).or_else(|| labelled(CaseLabel::Default)))
            .collect();

        let mut arguments = &step.operands[1..];
        let mut regions = body.regions(control);
        while let Some(region) = regions.next() {
            let params = body.params(region);
            let own = arguments.split_off(..params.len()).unwrap_or_default();
            let lanes = step.lanes.iter().zip(&targets);
            let lanes = lanes.filter(|(_, target)| **target == Some(region));
            let mut lanes: Vec<usize> = lanes.map(|(&lane, _)| lane).collect();
            self.pass(frame, own, registers(frame, params), &lanes);
            lanes.extend(self.resume(Exit::Fallthrough, step.lanes));
            lanes.sort_unstable();
            let next = regions.clone().next().map(|next| body.params(next));
            self.region(frame, region, next.unwrap_or_default(), &lanes)?;
        }
        self.resume(Exit::Break(control), step.lanes);
        Ok(())
    }

    /// A loop, or a block, which no lane continues.
    fn repeat(&mut self, control: Control, step: &Step) -> Result<(), Stop> {
        let (frame, region) = (step.frame, step.frame.body.region(control, 0));
        let params = registers(frame, frame.body.params(region));
        self.pass(frame, step.operands, params, step.lanes);
        let mut lanes = step.lanes.to_vec();
        while !lanes.is_empty() {
            self.region(frame, region, Values::default(), &lanes)?;
            lanes = self.resume(Exit::Continue(control), &lanes);
        }
        self.resume(Exit::Break(control), step.lanes);
        Ok(())
    }

    fn call(
        &mut self,
        callee: FunctionId,
        arguments: &[Value],
        step: &Step,
        lanes: &[usize],
    ) -> Result<(), Stop> {
        let callee = self.frame(callee)?;
        let params = registers(callee, callee.body.params(Body::ROOT));
        self.pass(step.frame, arguments, params, lanes);
        self.function(callee, lanes)?;
        for word in 0..self.plan.sizes.of(step.ty) {
            for &lane in lanes {
                let bits = self.registers.get(callee.function.result + word, lane);
                self.registers.set(step.result + word, lane, bits);
            }
        }
        Ok(())
    }

    fn call_subroutines(&mut self, step: &Step) -> Result<(), Stop> {
        let mut calls: Vec<(u64, usize)> = (step.lanes.iter())
            .map(|&lane| (self.handle(step, lane), lane))
            .collect();
        calls.sort_unstable();
        for group in calls.chunk_by(|a, b| a.0 == b.0) {
            let lanes: Vec<usize> = group.iter().map(|call| call.1).collect();
            let mut functions = self.module.function_ids();
            let Some(callee) = functions.nth(group[0].0 as usize) else {
                // The index of the uniform is out of range, so the result is undefined.
                continue;
            };
            self.call(callee, &step.operands[1..], step, &lanes)?;
        }
        Ok(())
    }

    fn exit(&mut self, op: Op, receivers: Values, step: &Step) -> Result<(), Stop> {
        let (frame, body) = (step.frame, step.frame.body);
        let (exit, first) = match op {
            Op::Yield => (None, registers(frame, receivers)),
            Op::Fallthrough => (Some(Exit::Fallthrough), registers(frame, receivers)),
            Op::Break(control) => {
                let results = registers(frame, body.results(control));
                (Some(Exit::Break(control)), results)
            }
            Op::Continue(control) => {
                let params = registers(frame, body.params(body.region(control, 0)));
                (Some(Exit::Continue(control)), params)
            }
            Op::Return => (Some(Exit::Return), frame.function.result),
            Op::Discard => (Some(Exit::Discard), 0),
            _ => return Err(Stop::Failed("the shader reached `unreachable`".into())),
        };
        self.pass(frame, step.operands, first, step.lanes);
        for &lane in step.lanes {
            self.exits[lane] = exit;
        }
        Ok(())
    }

    /// Copies values to the registers from `first` on, all at once: a loop may swap two.
    fn pass(&mut self, frame: Frame, values: &[Value], first: usize, lanes: &[usize]) {
        let sources = values.iter().flat_map(|&value| {
            let register = frame.register(value);
            register..register + frame.size(value)
        });
        let sources: SmallVec<[usize; 16]> = sources.collect();
        self.pay_for_words(sources.len());
        let mut words: SmallVec<[u64; 16]> = SmallVec::new();
        for &lane in lanes {
            words.clear();
            words.extend(sources.iter().map(|&from| self.registers.get(from, lane)));
            for (to, &bits) in (first..).zip(&words) {
                self.registers.set(to, lane, bits);
            }
        }
    }

    /// Wakes those of `lanes` that took this exit, and gives them.
    fn resume(&mut self, exit: Exit, lanes: &[usize]) -> Vec<usize> {
        let took_it = |lane: &usize| self.exits[*lane].take_if(|taken| *taken == exit).is_some();
        lanes.iter().copied().filter(took_it).collect()
    }
}

/// The first register of consecutive values.
fn registers(frame: Frame, values: Values) -> usize {
    let first = values.iter().next();
    first.map_or(0, |value| frame.register(value))
}
