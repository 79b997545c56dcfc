//! Random statements. Every loop has a counter that its body cannot write, and so ends.

use crate::program::{Code, Flow, Generator, HASH, Memory, Type, code};

fn sequence(parts: Vec<Code<Flow>>) -> Code<Flow> {
    code(
        parts.iter().map(|part| part.text.as_str()).collect(),
        move |memory| {
            let mut flows = parts.iter().map(|part| (part.run)(memory));
            flows.find(|flow| *flow != Flow::Next).unwrap_or(Flow::Next)
        },
    )
}

fn effect(text: String, run: impl Fn(&mut Memory) + 'static) -> Code<Flow> {
    code(text, move |memory| {
        run(memory);
        Flow::Next
    })
}

fn observe(value: Code<Vec<i32>>) -> Code<Flow> {
    effect(
        format!("hash = hash * 31 + {};\n", value.text),
        move |memory| {
            memory[HASH] = memory[HASH]
                .wrapping_mul(31)
                .wrapping_add((value.run)(memory)[0]);
        },
    )
}

impl Generator {
    /// A few statements, whose declarations stay in scope.
    pub fn statements(&mut self, depth: usize) -> Code<Flow> {
        sequence(
            (0..1 + self.below(5))
                .map(|_| self.statement(depth))
                .collect(),
        )
    }

    /// Statements in a scope of their own, which may end in a jump.
    fn block(&mut self, depth: usize, jump_odds: usize) -> Code<Flow> {
        let outer = self.scope.len();
        let mut parts: Vec<_> = (0..self.below(4)).map(|_| self.statement(depth)).collect();
        if self.below(jump_odds) == 0 {
            parts.push(self.jump());
        }
        self.scope.truncate(outer);
        let inner = sequence(parts);
        code(format!("{{\n{}}}\n", inner.text), move |memory| {
            (inner.run)(memory)
        })
    }

    fn statement(&mut self, depth: usize) -> Code<Flow> {
        match self.below(if depth == 0 { 7 } else { 14 }) {
            0 => self.declaration(),
            1..4 => self.assignment(),
            4 if !self.functions.is_empty() => self.call(),
            4..7 => observe(self.expression(Type::Ints(1), 2)),
            7..11 => self.branch(depth - 1),
            11 => self.switch(depth - 1),
            _ => self.repeat(depth - 1),
        }
    }

    pub fn declaration(&mut self) -> Code<Flow> {
        let ty = self.any_type();
        let value = self.expression(ty, 2);
        self.declare(ty, value)
    }

    fn declare(&mut self, ty: Type, value: Code<Vec<i32>>) -> Code<Flow> {
        let variable = self.variable(ty, true);
        self.scope.push(variable.clone());
        effect(
            format!("{} {} = {};\n", ty.name(), variable.name, value.text),
            move |memory| {
                let value = (value.run)(memory);
                variable.set(memory, &value);
            },
        )
    }

    fn assignment(&mut self) -> Code<Flow> {
        let ty = self.any_type();
        let Some(place) = self.place(ty, true, 2) else {
            return self.declaration();
        };
        let adds = matches!(ty, Type::Ints(_)) && self.below(2) == 0;
        let value = self.expression(ty, 2);
        let text = format!(
            "{} {} {};\n",
            place.text,
            if adds { "+=" } else { "=" },
            value.text
        );
        effect(text, move |memory| {
            for (address, new) in (place.run)(memory).into_iter().zip((value.run)(memory)) {
                memory[address] = new.wrapping_add(if adds { memory[address] } else { 0 });
            }
        })
    }

    fn call(&mut self) -> Code<Flow> {
        let function = self.pick(&self.functions.clone());
        let Some(place) = self.place(function.inout.ty, true, 1) else {
            let value = self.expression(function.inout.ty, 1);
            return sequence(vec![self.declare(function.inout.ty, value), self.call()]);
        };
        let (input, result) = (self.expression(function.input.ty, 1), function.result);
        let call = code(
            format!("{}({}, {})", function.name, input.text, place.text),
            move |memory| {
                let (input, addresses) = ((input.run)(memory), (place.run)(memory));
                let old: Vec<_> = addresses.iter().map(|&address| memory[address]).collect();
                function.input.set(memory, &input);
                function.inout.set(memory, &old);
                let Flow::Return(result) = (function.body)(memory) else {
                    unreachable!("a function ends in a return");
                };
                for (address, new) in addresses.into_iter().zip(function.inout.get(memory)) {
                    memory[address] = new;
                }
                result
            },
        );
        self.declare(result, call)
    }

    fn jump(&mut self) -> Code<Flow> {
        match self.below(3) {
            0 if self.can_break => code("break;\n".into(), |_| Flow::Break),
            1 if self.can_continue => code("continue;\n".into(), |_| Flow::Continue),
            _ => self.return_statement(),
        }
    }

    /// `main` never returns early, since it has a colour to write.
    pub fn return_statement(&mut self) -> Code<Flow> {
        let Some(ty) = self.result else {
            return self.assignment();
        };
        let value = self.expression(ty, 2);
        code(format!("return {};\n", value.text), move |memory| {
            Flow::Return((value.run)(memory))
        })
    }

    fn branch(&mut self, depth: usize) -> Code<Flow> {
        let condition = self.condition(2);
        let yes = self.block(depth, 2);
        let no = (self.below(2) == 0).then(|| self.block(depth, 4));
        let otherwise = no
            .as_ref()
            .map_or(String::new(), |no| format!("else {}", no.text));
        code(
            format!("if ({}) {}{otherwise}", condition.text, yes.text),
            move |memory| {
                let taken = if (condition.run)(memory) {
                    Some(&yes)
                } else {
                    no.as_ref()
                };
                taken.map_or(Flow::Next, |arm| (arm.run)(memory))
            },
        )
    }

    fn switch(&mut self, depth: usize) -> Code<Flow> {
        let selector = self.expression(Type::Ints(1), 1);
        let could_break = std::mem::replace(&mut self.can_break, true);
        let mut unused = vec![Some(0), Some(1), Some(2), Some(3), None];
        let mut text = format!("switch ({} & 3) {{\n", selector.text);
        let mut cases = Vec::new();
        for _ in 0..1 + self.below(4) {
            let label = unused.remove(self.below(unused.len()));
            let mut case = self.block(depth, 5);
            if self.below(3) > 0 {
                case = sequence(vec![case, code("break;\n".into(), |_| Flow::Break)]);
            }
            text += &label.map_or("default: ".into(), |label| format!("case {label}: "));
            text += &case.text;
            cases.push((label, case));
        }
        self.can_break = could_break;
        code(text + "}\n", move |memory| {
            let find = |wanted| cases.iter().position(|case| case.0 == wanted);
            let first = find(Some((selector.run)(memory)[0] & 3))
                .or(find(None))
                .unwrap_or(cases.len());
            let mut flows = cases[first..].iter().map(|case| (case.1.run)(memory));
            flows
                .find(|flow| *flow != Flow::Next)
                .filter(|flow| *flow != Flow::Break)
                .unwrap_or(Flow::Next)
        })
    }

    fn repeat(&mut self, depth: usize) -> Code<Flow> {
        let (step, form) = (self.pick(&[1, 1, 2]), self.below(3));
        let limit = self.expression(Type::Ints(1), 0);
        let counter = self.variable(Type::Ints(1), false);
        let (i, address) = (counter.name.clone(), counter.address);
        self.scope.push(counter);
        let outer = (self.can_break, self.can_continue);
        (self.can_break, self.can_continue) = (true, true);
        let body = sequence(vec![self.block(depth, 12), self.block(depth, 12)]);
        (self.can_break, self.can_continue) = outer;
        self.scope.pop();

        let (end, inner) = (format!("({} & 3)", limit.text), &body.text);
        let text = match form {
            0 => format!("for (int {i} = 0; {i} < {end}; {i} += {step}) {{\n{inner}}}\n"),
            1 => {
                format!("{{ int {i} = -{step}; while (({i} += {step}) < {end}) {{\n{inner}}} }}\n")
            }
            _ => format!("{{ int {i} = 0; do {{\n{inner}}} while (({i} += {step}) < {end}); }}\n"),
        };
        code(text, move |memory| {
            memory[address] = 0;
            while (form == 2 && memory[address] == 0)
                || memory[address] < (limit.run)(memory)[0] & 3
            {
                match (body.run)(memory) {
                    Flow::Next | Flow::Continue => memory[address] += step,
                    Flow::Break => break,
                    returned => return returned,
                }
            }
            Flow::Next
        })
    }

    /// Folds a good part of what is in scope into the hash.
    pub fn observe_all(&mut self) -> Code<Flow> {
        sequence(
            (0..8)
                .map(|_| observe(self.expression(Type::Ints(1), 0)))
                .collect(),
        )
    }
}
