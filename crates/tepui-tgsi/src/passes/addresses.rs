//! Loads each indirect index into an address register, unless that holds it already.
//!
//! `ADDR[0]` indexes registers, which is all that virglrenderer allows. `ADDR[1]` chooses a vertex,
//! a block, a sampler or an image. An operand that needs another address than the rest of its
//! instruction is copied first.

use tepui_ir::ComponentMask;

use crate::code::{Address, Code, File, Index, Instruction, Opcode, Register, Source};

/// What each address register holds, or must hold.
type Contents = [Option<Address>; 2];

pub fn run(code: &mut Code) {
    let is_indirect = |i: &Instruction| i.registers().any(|r| r.addresses().next().is_some());
    if !code.instructions.iter().any(is_indirect) {
        return;
    }
    let mut held = Contents::default();
    for mut instruction in std::mem::take(&mut code.instructions) {
        let mut needed = instruction
            .destination
            .map_or([None; 2], |to| needs(to.register));
        let places = instruction.places();
        // Resources claim their address first, since they cannot be copied.
        for is_resource_turn in [true, false] {
            let sources = instruction.sources.iter_mut();
            for source in sources.filter(|s| is_resource(s.register.file) == is_resource_turn) {
                let own = needs(source.register);
                if (0..2).all(|slot| own[slot].zip(needed[slot]).is_none_or(|(a, b)| a == b)) {
                    needed = [0, 1].map(|slot| needed[slot].or(own[slot]));
                } else {
                    let copy = code.new_temporary();
                    let to = copy.masked(source.channels(places));
                    let from = std::mem::replace(&mut source.register, copy);
                    append(
                        code,
                        &mut held,
                        Instruction::new(Opcode::Mov, Some(to), &[from.into()]),
                    );
                }
            }
        }
        append(code, &mut held, instruction);
    }
}

fn is_resource(file: File) -> bool {
    matches!(
        file,
        File::Sampler | File::Image | File::Buffer | File::Counter
    )
}

/// The indices of a register, each with the number of its address register.
fn indices(register: &mut Register) -> impl Iterator<Item = (usize, &mut Index)> {
    let inner = (usize::from(is_resource(register.file)), &mut register.index);
    [inner]
        .into_iter()
        .chain(register.outer.iter_mut().map(|outer| (1, outer)))
}

fn needs(mut register: Register) -> Contents {
    let mut needed = Contents::default();
    indices(&mut register).for_each(|(slot, index)| needed[slot] = needed[slot].or(index.address));
    needed
}

fn append(code: &mut Code, held: &mut Contents, mut instruction: Instruction) {
    for (slot, index) in instruction.registers_mut().flat_map(indices) {
        let Some(address) = &mut index.address else {
            continue;
        };
        if held[slot].replace(*address) != Some(*address) {
            let to = Register::new(File::Address, slot as u32).masked(ComponentMask::only(0));
            let from = Source::from(Register::new(address.file, address.index));
            let load = Instruction::new(
                Opcode::Uarl,
                Some(to),
                &[from.swizzled([address.channel; 4])],
            );
            code.instructions.push(load);
        }
        *address = Address {
            file: File::Address,
            index: slot as u32,
            channel: 0,
        };
    }
    use Opcode::{Bgnloop, Else, Endif, Endloop};
    let is_join = matches!(instruction.opcode, Else | Endif | Bgnloop | Endloop);
    for contents in held {
        contents.take_if(|address| {
            let is_overwritten = instruction.written().is_some_and(|(temporary, mask)| {
                (address.file, address.index as usize) == (File::Temporary, temporary)
                    && mask.contains(address.channel.into())
            });
            is_join || is_overwritten
        });
    }
    code.instructions.push(instruction);
}
