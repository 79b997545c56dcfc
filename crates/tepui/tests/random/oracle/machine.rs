//! Interprets one invocation.

use crate::operations::{Meaning, Operation};
use crate::program::{
    ATOMICS, Action, Direction, Expression, Form, LoopForm, Scalar, Shader, Statement, Type, Value,
    Variable,
};

/// Keeps the programs quick to run.
const MAX_STEPS: usize = 2000;
/// Every float is a multiple of the inverse of this, and below the next. That leaves two bits of a
/// `float` spare, so sums are exact in any order.
const FLOAT_GRAIN: f64 = 256.0;
const FLOAT_BOUND: f64 = 16384.0;

/// Why the statements that follow do not run.
pub enum Exit {
    Break,
    Continue,
    Return(Value),
    Discard,
    /// GLSL does not say what happens, or it takes too long.
    Undefined,
}

pub struct Machine<'a> {
    shader: &'a Shader,
    /// NaN where nothing has been written.
    memory: Vec<f64>,
    steps: usize,
    /// The operands of each kind of atomic.
    pub atomics: [Vec<u32>; ATOMICS.len()],
}

impl<'a> Machine<'a> {
    pub fn new(shader: &'a Shader, memory_size: usize) -> Machine<'a> {
        Machine {
            shader,
            memory: vec![f64::NAN; memory_size],
            steps: 0,
            atomics: Default::default(),
        }
    }

    pub fn get(&self, variable: &Variable) -> &[f64] {
        &self.memory[variable.address..][..variable.ty.size()]
    }

    pub fn set(&mut self, variable: &Variable, value: &[f64]) {
        self.memory[variable.address..][..value.len()].copy_from_slice(value);
    }

    fn forget(&mut self, variable: &Variable) {
        self.set(variable, &vec![f64::NAN; variable.ty.size()]);
    }

    pub fn block(&mut self, block: &[Statement]) -> Result<(), Exit> {
        block.iter().try_for_each(|one| self.statement(one))
    }

    pub fn statement(&mut self, statement: &Statement) -> Result<(), Exit> {
        self.steps += 1;
        let blocks = &statement.blocks;
        match (&statement.kind, &statement.operands[..]) {
            _ if self.steps > MAX_STEPS => return Err(Exit::Undefined),
            (Action::Declare(_, variable), []) => self.forget(variable),
            (Action::Declare(_, variable), [value]) => {
                let value = self.evaluate(value)?;
                self.set(variable, &value);
            }
            (Action::Assign(operator), [place, value]) => {
                let addresses = self.addresses(place)?;
                let mut value = self.evaluate(value)?;
                if let Some(operator) = operator {
                    value = apply(operator, &place.ty, &[self.load(&addresses)?, value])?;
                }
                self.store(&addresses, &value);
            }
            (Action::If, [condition]) => {
                let arm = usize::from(!self.holds(condition)?);
                self.block(&blocks[arm])?;
            }
            (Action::Switch(labels), [selector]) => {
                let selector = self.evaluate(selector)?[0];
                let find = |wanted| {
                    labels
                        .iter()
                        .position(|label| label.map(f64::from) == wanted)
                };
                let first = find(Some(selector)).or(find(None)).unwrap_or(labels.len());
                match blocks[first..].iter().try_for_each(|case| self.block(case)) {
                    Err(Exit::Break) => {}
                    other => other?,
                }
            }
            (Action::Loop(form, counter, step), [limit]) => {
                self.repeat(*form, counter, *step, limit, &blocks[0])?
            }
            (Action::Break, _) => return Err(Exit::Break),
            (Action::Continue, _) => return Err(Exit::Continue),
            (Action::Discard, _) => return Err(Exit::Discard),
            (Action::Return, []) => return Err(Exit::Return(Value::new())),
            (Action::Return, [value]) => return Err(Exit::Return(self.evaluate(value)?)),
            (&Action::Atomic(kind), [value]) => {
                let value = self.evaluate(value)?[0];
                self.atomics[kind].push(value as u32);
            }
            _ => unreachable!("a statement has the wrong operands, or needs a whole workgroup"),
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        form: LoopForm,
        counter: &Variable,
        step: usize,
        limit: &Expression,
        body: &[Statement],
    ) -> Result<(), Exit> {
        let (mut count, step) = match form {
            LoopForm::Down | LoopForm::Decrementing => {
                (self.evaluate(limit)?[0] - 1.0, -(step as f64))
            }
            _ => (0.0, step as f64),
        };
        for trip in 0..MAX_STEPS {
            self.set(counter, &[count]);
            let goes_on = match form {
                LoopForm::Down | LoopForm::Decrementing => count >= 0.0,
                LoopForm::DoWhile | LoopForm::DoWhileEqual if trip == 0 => true,
                LoopForm::DoWhileEqual => count == self.evaluate(limit)?[0],
                LoopForm::Unequal => count != self.evaluate(limit)?[0],
                _ => count < self.evaluate(limit)?[0],
            };
            match goes_on.then(|| self.block(body)) {
                None | Some(Err(Exit::Break)) => return Ok(()),
                Some(Ok(()) | Err(Exit::Continue)) => count += step,
                Some(exit) => return exit,
            }
        }
        Err(Exit::Undefined)
    }

    fn holds(&mut self, condition: &Expression) -> Result<bool, Exit> {
        Ok(self.evaluate(condition)?[0] != 0.0)
    }

    pub fn evaluate(&mut self, expression: &Expression) -> Result<Value, Exit> {
        let operands = &expression.operands[..];
        Ok(match &expression.kind {
            Form::Literal(value) => value.clone(),
            _ if is_place(expression) => {
                let addresses = self.addresses(expression)?;
                self.load(&addresses)?
            }
            Form::Variable(_) | Form::Member(_) | Form::Index | Form::Swizzle(_) => {
                let whole = self.evaluate(&operands[0])?;
                self.select(expression, &whole)?
            }
            Form::Construct => {
                let given = self.evaluate_all(operands)?.concat();
                given
                    .into_iter()
                    .cycle()
                    .take(expression.ty.size())
                    .collect()
            }
            Form::Operation(operation) => {
                apply(operation, &expression.ty, &self.evaluate_all(operands)?)?
            }
            Form::Conditional => match self.holds(&operands[0])? {
                true => self.evaluate(&operands[1])?,
                false => self.evaluate(&operands[2])?,
            },
            Form::And => vec![(self.holds(&operands[0])? && self.holds(&operands[1])?).into()],
            Form::Or => vec![(self.holds(&operands[0])? || self.holds(&operands[1])?).into()],
            &Form::Call(function) => self.call(function, operands)?,
        })
    }

    fn evaluate_all(&mut self, expressions: &[Expression]) -> Result<Vec<Value>, Exit> {
        expressions.iter().map(|one| self.evaluate(one)).collect()
    }

    fn call(&mut self, function: usize, arguments: &[Expression]) -> Result<Value, Exit> {
        let function = &self.shader.functions[function];
        let mut results = Vec::new();
        for ((direction, param), argument) in function.params.iter().zip(arguments) {
            if *direction != Direction::In {
                results.push((param, self.addresses(argument)?));
            }
            if *direction == Direction::Out {
                self.forget(param);
            } else {
                let value = self.evaluate(argument)?;
                self.set(param, &value);
            }
        }
        let value = match self.block(&function.body) {
            Err(Exit::Return(value)) => value,
            Err(Exit::Discard) => return Err(Exit::Discard),
            _ => return Err(Exit::Undefined),
        };
        for (param, addresses) in results {
            let result = self.get(param).to_vec();
            self.store(&addresses, &result);
        }
        Ok(value)
    }

    fn addresses(&mut self, place: &Expression) -> Result<Vec<usize>, Exit> {
        match &place.kind {
            Form::Variable(variable) => Ok((variable.address..).take(place.ty.size()).collect()),
            _ if is_place(place) => {
                let whole = self.addresses(&place.operands[0])?;
                self.select(place, &whole)
            }
            _ => Err(Exit::Undefined),
        }
    }

    /// What a member, an index or a swizzle picks from the scalars of a whole.
    fn select<T: Copy>(&mut self, part: &Expression, whole: &[T]) -> Result<Vec<T>, Exit> {
        let (ty, size) = (&part.operands[0].ty, part.ty.size());
        let start = match &part.kind {
            Form::Swizzle(lanes) => return Ok(lanes.iter().map(|&lane| whole[lane]).collect()),
            &Form::Member(index) => ty.parts().take(index).map(|member| member.size()).sum(),
            _ => match self.evaluate(&part.operands[1])?[0] {
                index if (0.0..ty.part_count() as f64).contains(&index) => index as usize * size,
                _ => return Err(Exit::Undefined),
            },
        };
        Ok(whole[start..][..size].to_vec())
    }

    fn load(&self, addresses: &[usize]) -> Result<Value, Exit> {
        let load = |&address: &usize| Some(self.memory[address]).filter(|one| !one.is_nan());
        let value: Option<Value> = addresses.iter().map(load).collect();
        value.ok_or(Exit::Undefined)
    }

    fn store(&mut self, addresses: &[usize], value: &[f64]) {
        for (&address, &number) in addresses.iter().zip(value) {
            self.memory[address] = number;
        }
    }
}

fn is_place(expression: &Expression) -> bool {
    match expression.kind {
        Form::Variable(_) => true,
        Form::Member(_) | Form::Index | Form::Swizzle(_) => is_place(&expression.operands[0]),
        _ => false,
    }
}

fn apply(operation: &Operation, ty: &Type, operands: &[Value]) -> Result<Value, Exit> {
    let &Type::Numeric(scalar, _, rows) = ty else {
        unreachable!("an operation gives numbers");
    };
    let each = |meaning: &dyn Fn([f64; 3]) -> f64| -> Value {
        let at = |index: usize| {
            [0, 1, 2].map(|n| operands.get(n).map_or(0.0, |one| one[index % one.len()]))
        };
        (0..ty.size()).map(|index| meaning(at(index))).collect()
    };
    let result = match operation.meaning {
        Meaning::Whole(meaning) => meaning(operands, rows),
        Meaning::Real(meaning) => each(&|[a, b, c]| meaning(a, b, c)),
        Meaning::Signed(meaning) => each(&|numbers| {
            let [a, b, c] = numbers.map(|one| one as i64 as i32);
            meaning(a, b, c).into()
        }),
        Meaning::Unsigned(meaning) => each(&|numbers| {
            let [a, b, c] = numbers.map(|one| one as i64 as u32);
            meaning(a, b, c).into()
        }),
    };
    let fit = |number: f64| match scalar {
        _ if number.is_nan() => Err(Exit::Undefined),
        Scalar::Int => Ok((number as i64 as i32).into()),
        Scalar::Uint | Scalar::Bool => Ok((number as i64 as u32).into()),
        Scalar::Float if (number * FLOAT_GRAIN).fract() == 0.0 && number.abs() < FLOAT_BOUND => {
            Ok(number)
        }
        Scalar::Float => Err(Exit::Undefined),
    };
    result.into_iter().map(fit).collect()
}
