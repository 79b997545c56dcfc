//! Random functions that read one input vector, and store what they compute along the way.

use proptest::prelude::Rng;
use proptest::test_runner::TestRng;
use tepui_ir::*;

const MAX_DEPTH: usize = 5;

pub fn module(random: &mut TestRng) -> Module {
    let source = "input @in: u32x4 flat location=0\noutput @out: u32x4 location=0\nfn @main()";
    let mut module = text::parse(source).unwrap();
    let mut builder = Builder::new(&mut module);
    let input = builder.load(GlobalId::new(0).into());
    let mut generator = Generator {
        b: builder,
        random,
        values: vec![input],
        exits: Vec::new(),
    };
    generator.region(Some((Op::Return, 0)));
    module.functions[0].body = Some(generator.b.finish());
    module
}

/// A terminator, and how many scalars it passes.
type Exit = (Op, usize);

struct Generator<'a> {
    b: Builder<'a>,
    random: &'a mut TestRng,
    /// The scalars and vectors in scope.
    values: Vec<Value>,
    exits: Vec<Exit>,
}

impl Generator<'_> {
    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }

    fn value(&mut self) -> Value {
        if self.below(5) == 0 {
            let ty = Type::vector(Scalar::U32, 1 + self.below(4));
            let bits = [(); 4].map(|_| self.below(9) as u64);
            return self.b.module.constants.vector(ty, &bits).into();
        }
        let back = self.below(self.values.len().min(6));
        self.values[self.values.len() - 1 - back]
    }

    fn scalars(&mut self, count: usize) -> Vec<Value> {
        let scalar = |_| {
            let value = self.value();
            let component = self.below(self.b.ty(value).width());
            self.b.extract(value, component as u32)
        };
        (0..count).map(scalar).collect()
    }

    fn shuffle(&mut self, width: usize) -> Value {
        let sources: Vec<Value> = (0..=self.below(4)).map(|_| self.value()).collect();
        let (mut lanes, mut source, mut component) = (Lanes::default(), 0, 0);
        for _ in 0..width {
            if self.below(2) == 0 {
                source = self.below(sources.len());
                component = [0, lanes.count(), self.below(4)][self.below(3)];
            }
            component %= self.b.ty(sources[source]).width();
            lanes.push(Lane { source, component });
            component += 1;
        }
        self.b.shuffle(&sources, lanes)
    }

    /// Fills the open region. It mostly ends in `usual`.
    fn region(&mut self, usual: Option<Exit>) {
        let in_scope = self.values.len();
        for _ in 0..[0, 0, 1, 3, 6][self.below(5)].max(6usize.saturating_sub(3 * self.b.depth())) {
            self.statement();
        }
        let choice = self.below(self.exits.len() * 2 + 1);
        let (op, count) = match usual.filter(|_| self.below(3) > 0) {
            Some(usual) => usual,
            None => *self.exits.get(choice / 2).unwrap_or(&(Op::Return, 0)),
        };
        let is_scalar = |value: &Value| self.b.ty(*value).is_scalar();
        let mut operands: Vec<Value> = self
            .values
            .iter()
            .rev()
            .copied()
            .filter(is_scalar)
            .collect();
        operands.resize(count, self.b.module.constants.u32(choice as u32).into());
        self.b.terminate(op, &operands);
        self.values.truncate(in_scope);
    }

    fn statement(&mut self) {
        let kinds = if self.b.depth() < MAX_DEPTH { 10 } else { 5 };
        let value = match self.below(kinds) {
            0 | 1 => {
                let width = 1 + self.below(4);
                self.shuffle(width)
            }
            2 => {
                let terms = self.scalars(2);
                self.b.alu(Alu::Add, Type::U32, &terms)
            }
            3 | 4 => {
                let value = self.shuffle(4);
                return self.b.store(GlobalId::new(1).into(), value);
            }
            5..=7 => return self.branch(),
            8 => return self.switch(),
            _ => return self.repeat(),
        };
        self.values.push(value);
    }

    fn add_params(&mut self, count: usize) {
        self.values
            .extend((0..count).map(|_| self.b.param(Type::U32)));
    }

    fn finish(&mut self, op: Op, operands: &[Value], results: usize) {
        self.b.push(op, Type::VOID, operands);
        let control = op.control().unwrap();
        self.values
            .extend((0..results).map(|_| self.b.result(control, Type::U32)));
    }

    fn branch(&mut self) {
        let operands = self.scalars(2);
        let mut condition = self.b.alu(Alu::Less, Type::BOOL, &operands);
        if self.below(3) == 0 {
            condition = self.b.alu(Alu::Not, Type::BOOL, &[condition]);
        }
        let (control, results) = (self.b.control(2), self.below(3));
        for arm in 0..2 {
            self.b.open(control, arm);
            self.region(Some((Op::Yield, results)));
            self.b.close();
        }
        self.finish(Op::If(control), &[condition], results);
    }

    /// With one region, a `Block`.
    fn switch(&mut self) {
        let cases = 1 + self.below(4);
        let (results, default) = (self.below(3), self.below(cases));
        let params = if cases == 1 { 0 } else { self.below(2) };
        let operands = self.scalars(if cases == 1 { 0 } else { 1 + cases * params });
        let control = self.b.control(cases);
        self.exits.push((Op::Break(control), results));
        for case in 0..cases {
            self.b.open(control, case);
            if cases > 1 {
                let label = CaseLabel::Bits(1 + case as u64);
                let labels = [label, CaseLabel::Default];
                self.b
                    .set_labels(&labels[..1 + usize::from(case == default)]);
            }
            self.add_params(params);
            let falls = case + 1 < cases && self.below(2) == 0;
            let ends = [(Op::Break(control), results), (Op::Fallthrough, params)];
            self.region(Some(ends[usize::from(falls)]));
            self.values.truncate(self.values.len() - params);
            self.b.close();
        }
        self.exits.pop();
        let op = if cases == 1 {
            Op::Block(control)
        } else {
            Op::Switch(control)
        };
        self.finish(op, &operands, results);
    }

    fn repeat(&mut self) {
        let (params, results) = (self.below(3), self.below(3));
        let operands = self.scalars(params);
        let control = self.b.control(1);
        let next = (Op::Continue(control), params);
        self.exits.extend([next, (Op::Break(control), results)]);
        self.b.open(control, 0);
        self.add_params(params);
        // Every trip stores, so that an endless loop can be cut off at the same point in both.
        let value = self.shuffle(4);
        self.b.store(GlobalId::new(1).into(), value);
        self.region(Some(next));
        self.values.truncate(self.values.len() - params);
        self.b.close();
        self.exits.truncate(self.exits.len() - 2);
        self.finish(Op::Loop(control), &operands, results);
    }
}
