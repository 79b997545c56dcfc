//! Moves the channels of one temporary into another.

use tepui_ir::ComponentMask;

use crate::code::{File, IDENTITY, Instruction};

/// A temporary, and for each old channel the one that it becomes there.
pub type Home = (usize, [u8; 4]);

/// Renames each temporary outside any array.
pub fn rename(instruction: &mut Instruction, mut home_of: impl FnMut(usize) -> Home) {
    for source in &mut instruction.sources {
        if let Some(old) = source.register.temporary() {
            let (new, map) = home_of(old);
            source.register.index.offset = new as i32;
            source.swizzle = source.swizzle.map(|channel| map[usize::from(channel)]);
        }
    }
    for register in instruction.registers_mut() {
        for address in register
            .addresses_mut()
            .filter(|a| a.file == File::Temporary)
        {
            let (new, map) = home_of(address.index as usize);
            (address.index, address.channel) = (new as u32, map[usize::from(address.channel)]);
        }
    }
    if let Some(destination) = &mut instruction.destination
        && let Some(old) = destination.register.temporary()
    {
        let (new, map) = home_of(old);
        destination.register.index.offset = new as i32;
        if map != IDENTITY {
            instruction.move_result(map);
        }
    }
}

/// Sends the channels of `from` to those of `to`, of which there are enough, in order.
pub fn in_order(from: ComponentMask, to: ComponentMask) -> [u8; 4] {
    let mut map = IDENTITY;
    for (old, new) in from.iter().zip(to.iter()) {
        map[old] = new as u8;
    }
    map
}

/// Temporaries that have been moved into others, which may then be moved in their turn.
pub struct Unions {
    homes: Vec<Home>,
}

impl Unions {
    pub fn new(temporaries: u32) -> Unions {
        let homes = (0..temporaries as usize).map(|temporary| (temporary, IDENTITY));
        Unions {
            homes: homes.collect(),
        }
    }

    /// Where a temporary is now. It halves the path there as it goes.
    pub fn find(&mut self, temporary: usize) -> Home {
        let then = |first: [u8; 4], second: [u8; 4]| first.map(|c| second[usize::from(c)]);
        let (mut at, mut map) = (temporary, IDENTITY);
        while self.homes[at].0 != at {
            let (parent, step) = self.homes[at];
            let (grandparent, next_step) = self.homes[parent];
            self.homes[at] = (grandparent, then(step, next_step));
            (at, map) = (grandparent, then(map, self.homes[at].1));
        }
        (at, map)
    }

    /// Moves a temporary that has not been moved yet.
    pub fn link(&mut self, temporary: usize, home: Home) {
        self.homes[temporary] = home;
    }

    pub fn apply(&mut self, instruction: &mut Instruction) {
        rename(instruction, |temporary| self.find(temporary));
    }
}
