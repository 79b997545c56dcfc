//! Gives held values their variables.
//!
//! Statements are built in order, and each variable knows which value it holds at that point. A
//! new value may take over a variable whose value is not read again, which is how the many values
//! of one source variable, and the parameters and results that join them, become one again.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tepui_ir::{Body, ComponentMask, Op, Precision, Type, Value};
use tepui_source::Name;

use crate::plan::{Code, Plan, Time};
use crate::syntax::{Var, Variable};

/// How many of the latest variables of a name and type are tried.
const MAX_CANDIDATES: usize = 12;

#[derive(Clone, Copy)]
enum State {
    /// Out of scope, in memory, or the counter of a `for` loop: no value may move in.
    Closed,
    Empty,
    Holds(Value),
}

/// A variable for a value, and whether it has yet to be declared.
#[derive(Clone, Copy)]
pub struct Choice {
    pub var: Var,
    pub is_new: bool,
}

/// What to undo at the end of a block.
pub struct Scope {
    changes: usize,
    skips: usize,
}

pub struct Variables<'a> {
    code: &'a Code<'a>,
    plan: &'a Plan,
    variables: Vec<Variable>,
    states: Vec<State>,
    /// Each change of state in the open blocks, with the state before it.
    changes: Vec<(Var, State)>,
    homes: Vec<Option<Var>>,
    presets: FxHashMap<Value, Value>,
    parts: FxHashMap<Value, (Name, ComponentMask)>,
    /// Oldest first. Those that have closed are dropped when they are met.
    by_name: FxHashMap<(Name, Type), Vec<Var>>,
    /// For each open arm, the time from its end to that of its `if` or `switch`: the other arms,
    /// which cannot run after this one.
    skips: Vec<(Time, Time)>,
}

impl<'a> Variables<'a> {
    pub fn new(code: &'a Code<'a>, plan: &'a Plan, parameters: Vec<Variable>) -> Variables<'a> {
        let mut variables = Variables {
            code,
            plan,
            variables: Vec::new(),
            states: Vec::new(),
            changes: Vec::new(),
            homes: vec![None; code.body.value_count()],
            presets: FxHashMap::default(),
            parts: named_parts(code),
            by_name: FxHashMap::default(),
            skips: Vec::new(),
        };
        for (value, parameter) in code.body.params(Body::ROOT).iter().zip(parameters) {
            let var = variables.add(parameter);
            variables.settle(value, var);
            if !code.body.inst(value).ty.is_pointer() {
                variables.open(var);
                variables.occupy(value);
            }
        }
        variables
    }

    pub fn finish(self) -> Vec<Variable> {
        self.variables
    }

    pub fn get(&self, var: Var) -> &Variable {
        &self.variables[var.index()]
    }

    /// The variable that has been chosen for a value.
    pub fn home(&self, value: Value) -> Option<Var> {
        self.homes.get(value.index()).copied().flatten()
    }

    /// A variable that no value moves into.
    pub fn add(&mut self, variable: Variable) -> Var {
        self.variables.push(variable);
        self.states.push(State::Closed);
        Var(self.variables.len() as u32 - 1)
    }

    /// A variable for this value alone.
    pub fn exclusive(&mut self, value: Value) -> Var {
        let var = self.add(self.wanted(value));
        self.settle(value, var);
        var
    }

    /// A new variable for this value, which later values may take over.
    pub fn fresh(&mut self, value: Value) -> Choice {
        let var = self.exclusive(value);
        self.open(var);
        Choice { var, is_new: true }
    }

    /// A new variable for a loop's result, which holds `source` while the loop runs.
    pub fn preset(&mut self, result: Value, source: Value) -> Var {
        let var = self.fresh(result).var;
        self.occupy(result);
        self.presets.insert(result, source);
        var
    }

    /// Whether passing `source` to `receiver` takes no copy.
    pub fn is_in_place(&self, source: Value, receiver: Value) -> bool {
        self.home(source) == self.home(receiver) || self.presets.get(&receiver) == Some(&source)
    }

    /// The best variable for a value that is written at `time`. It tries those of the `related`
    /// values first, and never one that `is_taken`.
    pub fn choose(
        &mut self,
        value: Value,
        time: Time,
        related: &[Value],
        is_taken: impl Fn(Var) -> bool,
    ) -> Choice {
        let receiver = self.plan.liveness.receiver(value);
        let neighbours = receiver
            .iter()
            .chain(related)
            .filter_map(|&other| self.home(other));
        let mut candidates: SmallVec<[Var; 8]> = neighbours.collect();
        candidates.extend(self.namesakes(value));
        let found = candidates
            .into_iter()
            .find(|&var| !is_taken(var) && self.can_take(value, var, time));
        match found {
            Some(var) => self.reuse(value, var),
            None => self.fresh(value),
        }
    }

    pub fn can_take(&self, value: Value, var: Var, time: Time) -> bool {
        let (inst, name) = (self.code.body.inst(value), self.get(var).name);
        let is_received = self
            .plan
            .liveness
            .receiver(value)
            .is_some_and(|r| self.home(r) == Some(var));
        let is_joined = matches!(inst.op, Op::Param | Op::Result);
        // A name must not come to stand for something else.
        let suits_name = self.code.dialect.minify
            || name == inst.origin.name
            || name.is_none()
            || (inst.origin.name.is_none() && (is_received || is_joined));
        self.is_alike(value, var) && suits_name && self.is_free(var, time)
    }

    /// Whether a variable is declared as the value needs.
    pub fn is_alike(&self, value: Value, var: Var) -> bool {
        let (wanted, variable) = (self.wanted(value), self.get(var));
        (wanted.ty, wanted.precision, wanted.is_precise)
            == (variable.ty, variable.precision, variable.is_precise)
    }

    pub fn reuse(&mut self, value: Value, var: Var) -> Choice {
        let name = self.wanted(value).name;
        if self.get(var).name.is_none() && !name.is_none() {
            self.variables[var.index()].name = name;
            self.list(var);
        }
        self.settle(value, var);
        Choice { var, is_new: false }
    }

    /// Notes that from here on a value is in its variable.
    pub fn occupy(&mut self, value: Value) {
        if let Some(var) = self.home(value)
            && !matches!(self.states[var.index()], State::Closed)
        {
            self.set(var, State::Holds(value));
        }
    }

    /// Starts a block, after which control skips the given stretch of time.
    pub fn enter(&mut self, skip: Option<(Time, Time)>) -> Scope {
        let scope = Scope {
            changes: self.changes.len(),
            skips: self.skips.len(),
        };
        self.skips.extend(skip);
        scope
    }

    /// A variable that the block took over goes back to its old value, which only another arm
    /// can still read.
    pub fn leave(&mut self, scope: Scope) {
        for (var, state) in self.changes.drain(scope.changes..).rev() {
            self.states[var.index()] = state;
        }
        self.skips.truncate(scope.skips);
    }

    /// Whether a variable is declared, and has held no value yet.
    pub fn is_unwritten(&self, var: Var) -> bool {
        matches!(self.states[var.index()], State::Empty)
    }

    /// Whether what a variable holds is not read after `time`.
    fn is_free(&self, var: Var, mut time: Time) -> bool {
        let State::Holds(value) = self.states[var.index()] else {
            return self.is_unwritten(var);
        };
        let mut skips = self.skips.iter().rev();
        while let Some(read) = self.plan.liveness.next_read(value, time) {
            match skips.find(|&&(_, end)| read <= end) {
                Some(&(start, end)) if read > start => time = end,
                _ => return false,
            }
        }
        true
    }

    fn settle(&mut self, value: Value, var: Var) {
        self.homes[value.index()] = Some(var);
    }

    fn set(&mut self, var: Var, state: State) {
        let before = std::mem::replace(&mut self.states[var.index()], state);
        self.changes.push((var, before));
    }

    fn open(&mut self, var: Var) {
        self.set(var, State::Empty);
        self.list(var);
    }

    fn list(&mut self, var: Var) {
        if let Some(key) = self.key(self.get(var)) {
            self.by_name.entry(key).or_default().push(var);
        }
    }

    /// Minified text reuses any variable of the type.
    fn key(&self, variable: &Variable) -> Option<(Name, Type)> {
        match self.code.dialect.minify {
            true => Some((Name::NONE, variable.ty)),
            false => (!variable.name.is_none()).then_some((variable.name, variable.ty)),
        }
    }

    fn namesakes(&mut self, value: Value) -> SmallVec<[Var; MAX_CANDIDATES]> {
        let key = self.key(&self.wanted(value));
        let Some(list) = key.and_then(|key| self.by_name.get_mut(&key)) else {
            return SmallVec::new();
        };
        while list
            .last()
            .is_some_and(|var| matches!(self.states[var.index()], State::Closed))
        {
            list.pop();
        }
        list.iter().rev().take(MAX_CANDIDATES).copied().collect()
    }

    fn wanted(&self, value: Value) -> Variable {
        let Code {
            module,
            body,
            dialect,
            ..
        } = self.code;
        let inst = body.inst(value);
        let ty = inst.ty.pointee();
        let element = module.types.innermost(ty);
        let has_precision = dialect.has_precision && (element.is_float() || element.is_integer());
        let role = match inst.op {
            Op::Texture(_) | Op::Image(_) if ty.width() == 4 => "texel",
            _ if ty == Type::BOOL => "test",
            _ => "t",
        };
        Variable {
            name: inst.origin.name,
            part_of: self.parts.get(&value).copied(),
            role,
            ty,
            precision: match inst.mode.precision {
                _ if !has_precision => Precision::None,
                Precision::None => Precision::High,
                precision => precision,
            },
            is_precise: self.plan.is_precise(value),
        }
    }
}

/// The values that become some components of a vector that has a name.
fn named_parts(code: &Code) -> FxHashMap<Value, (Name, ComponentMask)> {
    let mut parts = FxHashMap::default();
    for inst in code
        .timeline
        .order()
        .iter()
        .map(|&value| code.body.inst(value))
    {
        let (Op::Shuffle(lanes), sources @ [_, _, ..]) = (inst.op, code.body.operands(inst)) else {
            continue;
        };
        for (position, &source) in sources
            .iter()
            .enumerate()
            .filter(|_| !inst.origin.name.is_none())
        {
            let filled: ComponentMask = (0..lanes.count())
                .filter(|&i| lanes.get(i).source == position)
                .collect();
            if filled.count() == code.module.type_of(code.body, source).width() {
                parts.entry(source).or_insert((inst.origin.name, filled));
            }
        }
    }
    parts
}
