//! Copies a body, with some instructions replaced.

use tepui_ir::{Body, Builder, Control, Inst, Module, Op, Operands, Region, Type, Value, Values};

pub trait Rewriter {
    /// What stands for an instruction, given its new operands. `None` copies it.
    fn replace(
        &mut self,
        b: &mut Builder,
        old: Value,
        inst: &Inst,
        operands: &[Value],
    ) -> Option<Value>;

    /// Lets the rewriter append instructions right after a value is defined. Gives what its
    /// users get.
    fn defined(&mut self, _b: &mut Builder, _old: Value, new: Value) -> Value {
        new
    }
}

pub fn rewrite(module: &mut Module, body: &Body, rewriter: &mut impl Rewriter) -> Body {
    let mut copier = Copier {
        b: Builder::with_capacity(module, body.value_count()),
        old: body,
        values: vec![Value::local(0); body.value_count()],
        controls: vec![Control::new(0); body.control_count()],
        rewriter,
    };
    copier.region(Body::ROOT);
    copier.b.finish()
}

struct Copier<'a, R> {
    b: Builder<'a>,
    old: &'a Body,
    values: Vec<Value>,
    controls: Vec<Control>,
    rewriter: &'a mut R,
}

impl<R: Rewriter> Copier<'_, R> {
    fn region(&mut self, region: Region) {
        self.define_all(self.old.params(region), |b, ty| b.param(ty));
        for &value in self.old.insts(region) {
            let Some(old) = self.old.inst(value).op.control() else {
                self.instruction(value);
                continue;
            };
            let new = self.b.control(self.old.regions(old).len());
            self.controls[old.index()] = new;
            for (position, inner) in self.old.regions(old).enumerate() {
                self.b.open(new, position);
                self.b.set_labels(self.old.labels(inner));
                self.region(inner);
                self.b.close();
            }
            self.instruction(value);
            self.define_all(self.old.results(old), |b, ty| b.result(new, ty));
        }
    }

    fn define_all(&mut self, values: Values, define: impl Fn(&mut Builder, Type) -> Value) {
        for value in values.iter() {
            let inst = self.old.inst(value);
            self.b.mode = inst.mode;
            let new = define(&mut self.b, inst.ty);
            self.b.suggest_name(new, inst.origin.name);
            self.values[value.index()] = new;
        }
        for value in values.iter() {
            let new = self.values[value.index()];
            self.values[value.index()] = self.rewriter.defined(&mut self.b, value, new);
        }
    }

    fn instruction(&mut self, value: Value) {
        let inst = self.old.inst(value);
        let new_value = |&old: &Value| self.values.get(old.index()).copied().unwrap_or(old);
        let operands: Operands = self.old.operands(inst).iter().map(new_value).collect();
        self.b.mode = inst.mode;
        self.b.location = inst.origin.location;
        let new = match self.rewriter.replace(&mut self.b, value, inst, &operands) {
            Some(new) => new,
            None => self.b.push(self.renamed(inst.op), inst.ty, &operands),
        };
        self.b.suggest_name(new, inst.origin.name);
        self.values[value.index()] = self.rewriter.defined(&mut self.b, value, new);
    }

    fn renamed(&self, op: Op) -> Op {
        let new = |control: Control| self.controls[control.index()];
        match op {
            Op::If(control) => Op::If(new(control)),
            Op::Switch(control) => Op::Switch(new(control)),
            Op::Loop(control) => Op::Loop(new(control)),
            Op::Block(control) => Op::Block(new(control)),
            Op::Break(control) => Op::Break(new(control)),
            Op::Continue(control) => Op::Continue(new(control)),
            other => other,
        }
    }
}
