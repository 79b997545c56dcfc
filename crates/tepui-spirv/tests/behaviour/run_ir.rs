//! Runs the IR that `generate` makes.

use tepui_ir::*;

use crate::{MAX_STORES, Numbers};

pub fn stores(module: &Module, input: &[u32]) -> Vec<Numbers> {
    let body = module.functions[0].body.as_ref().unwrap();
    let mut machine = Machine {
        module,
        body,
        input,
        values: vec![Numbers::new(); body.value_count()],
        stores: Vec::new(),
    };
    machine.region(Body::ROOT, Vec::new());
    machine.stores
}

struct Machine<'a> {
    module: &'a Module,
    body: &'a Body,
    input: &'a [u32],
    values: Vec<Numbers>,
    stores: Vec<Numbers>,
}

/// A terminator with its operands.
type Exit = (Op, Vec<Numbers>);

impl Machine<'_> {
    fn get(&self, value: Value) -> Numbers {
        let bits = |constant| self.module.constants.bits(constant).unwrap().iter();
        match value.kind() {
            ValueKind::Local(index) => self.values[index].clone(),
            ValueKind::Const(constant) => bits(constant).map(|&bits| bits as u32).collect(),
            ValueKind::Global(_) => self.input.to_vec(),
        }
    }

    fn bind(&mut self, values: Values, arguments: Vec<Numbers>) {
        for (value, argument) in values.iter().zip(arguments) {
            self.values[value.index()] = argument;
        }
    }

    fn region(&mut self, region: Region, arguments: Vec<Numbers>) -> Exit {
        self.bind(self.body.params(region), arguments);
        for &value in self.body.insts(region) {
            let (op, operands) = self.body.view(value).unwrap();
            let x: Vec<Numbers> = operands.iter().map(|&operand| self.get(operand)).collect();
            if let Some(control) = op.control() {
                let (exit, results) = self.control(op, control, x);
                if exit != Op::Yield && exit != Op::Break(control) {
                    return (exit, results);
                }
                self.bind(self.body.results(control), results);
                continue;
            }
            self.values[value.index()] = match op {
                Op::Load => x[0].clone(),
                Op::Alu(Alu::Add) => vec![x[0][0].wrapping_add(x[1][0])],
                Op::Alu(Alu::Less) => vec![(x[0][0] < x[1][0]).into()],
                Op::Alu(Alu::Not) => vec![1 - x[0][0]],
                Op::Extract(index) => vec![x[0][index as usize]],
                Op::Shuffle(lanes) => lanes.iter().map(|l| x[l.source][l.component]).collect(),
                Op::Store if self.stores.len() == MAX_STORES => return (Op::Return, x),
                Op::Store => {
                    self.stores.push(x[1].clone());
                    continue;
                }
                terminator => return (terminator, x),
            };
        }
        unreachable!("a region has a terminator")
    }

    fn control(&mut self, op: Op, control: Control, mut arguments: Vec<Numbers>) -> Exit {
        let body = self.body;
        let mut position = 0;
        if let Op::If(_) = op {
            position = 1 - arguments[0][0] as usize;
        } else if let Op::Switch(_) = op {
            let find = |label| {
                body.regions(control)
                    .position(|r| body.labels(r).contains(&label))
            };
            let selector = CaseLabel::Bits(arguments[0][0].into());
            position = find(selector).or(find(CaseLabel::Default)).unwrap();
            arguments.drain(..=position * body.params(body.region(control, 0)).len());
        }
        loop {
            let (exit, operands) = self.region(body.region(control, position), arguments);
            match exit {
                Op::Fallthrough => position += 1,
                _ if exit == Op::Continue(control) => {}
                _ => return (exit, operands),
            }
            arguments = operands;
        }
    }
}
