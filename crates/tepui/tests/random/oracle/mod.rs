//! Works out what a program must give, from its tree. This owes nothing to the compiler.

mod machine;

use self::machine::{Exit, Machine};
use crate::program::{
    Action, Launch, Position, Program, Shader, Statement, Storage, Value, WINDOW,
};

#[derive(Default)]
pub struct Answer {
    /// Of each pixel or invocation. `None` where the fragment is discarded.
    pub hashes: Vec<Option<u32>>,
    /// What each kind of atomic leaves.
    pub totals: [u32; 3],
    /// For each invocation, what it leaves in each variable of the interface.
    pub interfaces: Vec<Vec<Value>>,
}

/// `None` unless all of it is defined.
pub fn answer(program: &Program) -> Option<Answer> {
    match program.launch {
        Launch::Draw(ref pixels) => draw(program, pixels),
        Launch::Dispatch { size, groups } => dispatch(program, size, groups),
    }
}

fn start<'a>(program: &Program, shader: &'a Shader, position: Position) -> Machine<'a> {
    let mut machine = Machine::new(shader, program.memory_size);
    for (variable, storage) in &program.interface {
        match storage {
            Storage::Uniform(value)
            | Storage::UniformBlock(_, value)
            | Storage::Source(_, value) => machine.set(variable, value),
            Storage::Target(_) => machine.set(variable, &vec![0.0; variable.ty.size()]),
            Storage::Attribute(values) => machine.set(variable, &values[position.index]),
            Storage::Builtin(value) => machine.set(variable, &value(position)),
            Storage::Varying(_) => {}
        }
    }
    machine
}

/// Tells whether the invocation gets to the end of `main`, or returns from it.
fn run(machine: &mut Machine, statements: &[Statement]) -> Option<bool> {
    match machine.block(statements) {
        Ok(()) | Err(Exit::Return(_)) => Some(true),
        Err(Exit::Discard) => Some(false),
        Err(_) => None,
    }
}

fn hash(machine: &Machine, shader: &Shader) -> Option<u32> {
    let hash = machine.get(&shader.hash)[0];
    (!hash.is_nan()).then_some(hash as u32)
}

fn draw(program: &Program, pixels: &[[usize; 2]]) -> Option<Answer> {
    let (vertex, fragment) = (&program.shaders[0], &program.shaders[1]);
    let mut corners = Vec::new();
    for index in 0..3 {
        let mut machine = start(
            program,
            vertex,
            Position {
                index,
                ..Position::default()
            },
        );
        run(&mut machine, &vertex.globals)?;
        run(&mut machine, &vertex.main)?;
        corners.push(machine);
    }
    let mut answer = Answer::default();
    for &[x, y] in pixels {
        let mut machine = start(
            program,
            fragment,
            Position {
                x,
                y,
                ..Position::default()
            },
        );
        let [right, up] = [x, y].map(|at| (at as f64 + 0.5) / WINDOW as f64);
        for (variable, storage) in &program.interface {
            let [a, b, c] = [0, 1, 2].map(|corner| corners[corner].get(variable));
            match storage {
                Storage::Varying("flat") => machine.set(variable, c),
                Storage::Varying(_) => {
                    let mix = |at: usize| a[at] + (b[at] - a[at]) * right + (c[at] - a[at]) * up;
                    machine.set(variable, &(0..a.len()).map(mix).collect::<Value>());
                }
                _ => {}
            }
        }
        run(&mut machine, &fragment.globals)?;
        answer
            .hashes
            .push(match run(&mut machine, &fragment.main)? {
                true => Some(hash(&machine, fragment)?),
                false => None,
            });
    }
    Some(answer)
}

fn dispatch(program: &Program, [width, height]: [usize; 2], groups: usize) -> Option<Answer> {
    let shader = &program.shaders[0];
    let mut answer = Answer::default();
    for group in 0..groups {
        let position = |index| Position {
            x: index % width,
            y: index / width,
            index,
            group,
        };
        let positions = (0..width * height).map(position);
        let mut machines: Vec<Machine> = positions.map(|at| start(program, shader, at)).collect();
        run_workgroup(shader, &mut machines)?;
        for machine in &machines {
            answer.hashes.push(Some(hash(machine, shader)?));
            let variables = program.interface.iter();
            let values: Vec<Value> = variables.map(|one| machine.get(&one.0).to_vec()).collect();
            if values.iter().flatten().any(|number| number.is_nan()) {
                return None;
            }
            answer.interfaces.push(values);
            let operations: [fn(u32, u32) -> u32; 3] = [u32::wrapping_add, u32::max, |a, b| a ^ b];
            for ((total, operands), operation) in answer
                .totals
                .iter_mut()
                .zip(&machine.atomics)
                .zip(operations)
            {
                *total = operands.iter().copied().fold(*total, operation);
            }
        }
    }
    Some(answer)
}

fn run_workgroup(shader: &Shader, machines: &mut [Machine]) -> Option<()> {
    let mut rest = &shader.main[..];
    for machine in machines.iter_mut() {
        run(machine, &shader.globals)?;
    }
    let is_exchange = |statement: &Statement| matches!(statement.kind, Action::Exchange(_));
    while let Some(at) = rest.iter().position(is_exchange) {
        let mut given = Vec::new();
        for machine in machines.iter_mut() {
            machine.block(&rest[..at]).ok()?;
            given.push(machine.evaluate(&rest[at].operands[0]).ok()?);
        }
        given.rotate_left(1);
        for (machine, value) in machines.iter_mut().zip(given) {
            if let Action::Exchange(variable) = &rest[at].kind {
                machine.set(variable, &value);
            }
        }
        rest = &rest[at + 1..];
    }
    for machine in machines {
        run(machine, rest)?;
    }
    Some(())
}
