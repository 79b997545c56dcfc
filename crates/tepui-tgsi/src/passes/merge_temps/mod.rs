//! `merge-temps`: lets values whose lifetimes do not meet share a register, a channel at a time.
//!
//! It takes three steps: [`estimate`] each lifetime, find a [`Renaming`], and [`apply`] that.
//! Arrays merge with one another in the same way.

mod lifetimes;
mod renaming;

pub use lifetimes::{Lifetime, Lifetimes, Needs, estimate};
pub use renaming::{Assignment, Renaming};

use super::rename::rename;
use super::usage::remove_self_copies;
use crate::code::{Code, Opcode};

pub fn run(code: &mut Code) {
    let lifetimes = estimate(code);
    apply(code, &Renaming::merged(&lifetimes));
}

/// Gives each temporary and array its new register and channels.
pub fn apply(code: &mut Code, renaming: &Renaming) {
    code.instructions
        .retain(|instruction| instruction.opcode != Opcode::Undefine);
    let array_home = |array: u32| renaming.arrays.homes[array as usize - 1];
    for instruction in &mut code.instructions {
        rename(instruction, |temporary| {
            renaming.temporaries.homes[temporary]
        });
        for source in instruction
            .sources
            .iter_mut()
            .filter(|s| s.register.array > 0)
        {
            let (array, map) = array_home(source.register.array);
            source.register.array = array as u32 + 1;
            source.swizzle = source.swizzle.map(|channel| map[usize::from(channel)]);
        }
        if let Some(to) = instruction
            .destination
            .as_mut()
            .filter(|to| to.register.array > 0)
        {
            let (array, map) = array_home(to.register.array);
            to.register.array = array as u32 + 1;
            instruction.move_result(map);
        }
    }
    let mut lengths = vec![0; renaming.arrays.count];
    for (&length, &(array, _)) in code.arrays.iter().zip(&renaming.arrays.homes) {
        if let Some(longest) = lengths.get_mut(array) {
            *longest = length.max(*longest);
        }
    }
    (code.temporaries, code.arrays) = (renaming.temporaries.count as u32, lengths);
    remove_self_copies(code);
}
