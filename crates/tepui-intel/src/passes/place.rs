//! Moves each instruction that only computes to the innermost region that holds all its uses, and
//! from there out of the loops that do not change its sources.
//!
//! That sinks work into the branch that needs it. It also lifts a value that several branches
//! share to before them, which selection counts on. What a derivative or a lookup reads stays
//! where it is, since neighbouring lanes that skip the branch need it too.

use crate::code::{Code, Effect, Function, Inst, Nesting, Opcode, Region, Spot};

pub fn run(code: &mut Code, hoists: bool) {
    if !code.insts.iter().any(|inst| inst.op.is_control()) {
        return;
    }
    let nesting = Nesting::new(&code.insts);
    let earliest = earliest_places(code);
    let mut needed: Vec<Option<Spot>> = vec![None; code.regs.len()];
    let mut stays = vec![false; code.regs.len()];
    let mut keys = vec![0; code.insts.len()];
    for (index, inst) in code.insts.iter().enumerate().rev() {
        let (place, mut spot) = (index as u32, nesting.spot(index as u32));
        keys[index] = place;
        let result = inst.dst.reg().filter(|_| inst.effect == Effect::Free);
        if let Some((reg, mut latest)) = result.and_then(|reg| Some((reg, needed[reg.index()]?))) {
            if stays[reg.index()] {
                latest = nesting.dominator(latest, spot);
            }
            // Shaders look up a texture at a varying in any branch, and expect the right level.
            if stays[reg.index()] && inst.op == Opcode::Pln && earliest[index] == 0 {
                latest = nesting.outside_all(latest);
            }
            // Even without hoisting, nothing enters a loop.
            let limit = if hoists { earliest[index] } else { place };
            let target = nesting.outside_loops(latest, limit);
            if target.region != spot.region || target.place < place {
                (spot, keys[index]) = (target, target.place);
            }
        }
        let looks_aside = looks_at_neighbours(inst);
        inst.for_each_read(|reg| {
            let so_far = &mut needed[reg.index()];
            *so_far = Some(so_far.map_or(spot, |other| nesting.dominator(other, spot)));
            stays[reg.index()] |= looks_aside;
        });
    }
    let mut order: Vec<u32> = (0..code.insts.len() as u32).collect();
    // What moves goes before the instruction whose place it takes.
    order.sort_by_key(|&place| (keys[place as usize], keys[place as usize] == place));
    code.reorder(&order);
}

fn looks_at_neighbours(inst: &Inst) -> bool {
    match &inst.message {
        Some(message) => matches!(message.function, Function::Sampler { .. }),
        None => matches!(
            inst.sources[0].region,
            Region::Quad(_) | Region::Runs { .. }
        ),
    }
}

/// For each instruction, the first place at which all that it depends on is known.
fn earliest_places(code: &Code) -> Vec<u32> {
    let mut known_from = vec![0; code.regs.len()];
    let mut places = Vec::with_capacity(code.insts.len());
    for (place, inst) in code.insts.iter().enumerate() {
        let mut earliest = if inst.effect == Effect::Free {
            0
        } else {
            place as u32 + 1
        };
        inst.for_each_read(|reg| earliest = earliest.max(known_from[reg.index()]));
        inst.results()
            .for_each(|reg| known_from[reg.index()] = earliest);
        places.push(earliest);
        if inst.op == Opcode::Do {
            let starts = code.insts[..place].iter().rev();
            let parameters = starts.take_while(|start| start.effect == Effect::Passes);
            for parameter in parameters.flat_map(Inst::results) {
                known_from[parameter.index()] = earliest;
            }
        }
    }
    places
}
