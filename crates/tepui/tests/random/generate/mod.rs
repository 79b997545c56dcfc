//! Makes a program from a seed.
//!
//! Nearly all that it makes is defined. The oracle finds the rest, and the generator tries again.

mod control;
mod expressions;
mod functions;
mod hash;
mod places;
mod random;
mod stages;
mod statements;
mod types;

use std::rc::Rc;

use self::random::Random;
use crate::oracle::{self, Answer};
use crate::program::{Function, Program, Stage, Storage, Struct, Type, Variable};

pub fn program(seed: u64) -> (Program, Answer) {
    let mut random = Random::new(seed);
    // These are chosen once, or the programs that are least often refused would crowd out the others.
    let (is_compute, is_crowded) = (random.one_in(3), random.one_in(12));
    loop {
        let mut generator = Generator {
            random,
            is_crowded,
            ..Generator::default()
        };
        let program = generator.program(is_compute);
        random = generator.random;
        if let Some(answer) = oracle::answer(&program)
            && answer.hashes.iter().flatten().count() * 2 >= answer.hashes.len()
        {
            return (program, answer);
        }
    }
}

/// What may be done with a variable that is in scope.
#[derive(Clone, Copy, PartialEq)]
enum Access {
    Write,
    Read,
    /// It is read-only, and the same in all invocations.
    Uniform,
    /// It counts up to this.
    Counter(usize),
    /// It is read only to be rounded.
    Interpolated,
}

/// The ways out of the code that is being made.
#[derive(Clone, Default)]
struct Exits {
    can_break: bool,
    can_continue: bool,
    can_return: bool,
    /// `None` in `main`.
    result: Option<Type>,
}

#[derive(Default)]
struct Generator {
    random: Random,
    /// Whether more values are to be live at once than a GPU has registers.
    is_crowded: bool,
    structs: Vec<Rc<Struct>>,
    interface: Vec<(Variable, Storage)>,
    memory_size: usize,
    stage: Stage,
    hash: Option<Variable>,
    functions: Vec<Function>,
    scope: Vec<(Variable, Access)>,
    exits: Exits,
}

impl Generator {
    /// A variable that is not in scope yet.
    fn variable(&mut self, ty: Type) -> Variable {
        self.named(&format!("v{}", self.memory_size), ty)
    }

    fn named(&mut self, name: &str, ty: Type) -> Variable {
        let address = self.memory_size;
        self.memory_size += ty.size();
        Variable {
            name: name.into(),
            ty,
            address,
        }
    }

    /// The variable that came into scope last.
    fn latest(&self) -> Variable {
        self.scope[self.scope.len() - 1].0.clone()
    }

    /// What `make` declares goes out of scope afterwards, and the exits are as they were.
    fn scoped<T>(&mut self, make: impl FnOnce(&mut Generator) -> T) -> T {
        let (outer, exits) = (self.scope.len(), self.exits.clone());
        let made = make(self);
        self.scope.truncate(outer);
        self.exits = exits;
        made
    }
}
