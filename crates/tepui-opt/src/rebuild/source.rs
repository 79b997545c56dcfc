//! The body that is being replayed, and what its values and control instructions have become.

use tepui_ir::{Body, Control, Inst, Op, Operands, Region, Value, Values};

use super::Folder;

pub struct Source<'a> {
    pub body: &'a Body,
    values: Vec<Value>,
    controls: Vec<Control>,
}

impl<'a> Source<'a> {
    pub fn new(body: &'a Body) -> Source<'a> {
        Source {
            body,
            values: vec![Value::local(0); body.value_count()],
            controls: vec![Control::new(0); body.control_count()],
        }
    }

    /// The new value of an old one.
    #[inline]
    pub fn get(&self, old: Value) -> Value {
        self.values.get(old.index()).copied().unwrap_or(old)
    }

    #[inline]
    pub fn operands(&self, inst: &Inst) -> Operands {
        let mut operands = Operands::new();
        for &operand in self.body.operands(inst) {
            operands.push(self.get(operand));
        }
        operands
    }

    #[inline]
    pub fn bind(&mut self, old: Value, new: Value) {
        self.values[old.index()] = new;
    }

    pub fn bind_all(&mut self, old: Values, new: &[Value]) {
        old.iter()
            .zip(new)
            .for_each(|(old, &new)| self.bind(old, new));
    }

    /// Binds an old value, and hands its name on.
    #[inline]
    pub fn bind_named(&mut self, out: &mut Folder, old: Value, new: Value) {
        let name = self.body.inst(old).origin.name;
        if !name.is_none() {
            out.raw.suggest_name(new, name);
        }
        self.bind(old, new);
    }

    /// Makes the exits of `old` leave `new`.
    pub fn retarget(&mut self, old: Control, new: Control) {
        self.controls[old.index()] = new;
    }

    pub fn target(&self, old: Control) -> Control {
        self.controls[old.index()]
    }

    /// An old control instruction's or terminator's op, naming the new control.
    #[inline]
    pub fn op(&self, old: Op) -> Op {
        match old {
            Op::If(control) => Op::If(self.target(control)),
            Op::Switch(control) => Op::Switch(self.target(control)),
            Op::Loop(control) => Op::Loop(self.target(control)),
            Op::Block(control) => Op::Block(self.target(control)),
            Op::Break(control) => Op::Break(self.target(control)),
            Op::Continue(control) => Op::Continue(self.target(control)),
            other => other,
        }
    }

    /// Starts the copy of a control instruction.
    pub fn begin_control(&mut self, out: &mut Folder, old: Control) -> Control {
        let new = out.begin_control(self.body.regions(old).len());
        out.raw.set_hint(new, self.body.hint(old));
        self.retarget(old, new);
        new
    }

    /// Opens the copy of one region of a control instruction, as yet without parameters.
    pub fn open(&self, out: &mut Folder, old: Control, position: usize) {
        out.open(self.target(old), position);
        let labels = self.body.labels(self.body.region(old, position));
        if !labels.is_empty() {
            out.raw.set_labels(labels);
        }
    }

    /// Gives the open region a parameter like an old one.
    pub fn copy_param(&mut self, out: &mut Folder, old: Value) {
        let inst = self.body.inst(old);
        out.raw.mode = inst.mode;
        let new = out.raw.param(inst.ty);
        self.bind_named(out, old, new);
    }

    pub fn copy_params(&mut self, out: &mut Folder, old: Region) {
        self.body
            .params(old)
            .iter()
            .for_each(|param| self.copy_param(out, param));
    }

    /// Gives the control instruction just ended a result like an old one.
    pub fn copy_result(&mut self, out: &mut Folder, new: Control, old: Value) -> Value {
        let inst = self.body.inst(old);
        out.raw.mode = inst.mode;
        let result = out.result(new, inst.ty);
        self.bind_named(out, old, result);
        result
    }

    pub fn copy_results(&mut self, out: &mut Folder, old: Control) {
        for result in self.body.results(old).iter() {
            self.copy_result(out, self.target(old), result);
        }
    }
}
