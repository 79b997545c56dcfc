//! Runs the SPIR-V written for what `generate` makes.

use spirv::Op;

use crate::{MAX_STORES, Numbers};

pub fn stores(words: &[u32], input: &[u32]) -> Vec<Numbers> {
    let (mut code, mut rest) = (Vec::new(), &words[5..]);
    while let Some(&first) = rest.first() {
        let (instruction, later) = rest.split_at(first as usize >> 16);
        code.push((Op::from_u32(first & 0xFFFF).unwrap(), &instruction[1..]));
        rest = later;
    }
    let mut values = vec![Numbers::new(); words[3] as usize];
    // The phis of a block all read the values that its predecessor left.
    let mut at_branch = values.clone();
    let (mut stores, mut at, mut block, mut previous) = (Vec::new(), 0, 0, 0);
    loop {
        let (op, operands) = code[at];
        at += 1;
        let target = match op {
            Op::Return => return stores,
            Op::Unreachable => panic!("control came to an `OpUnreachable`"),
            Op::Store if stores.len() == MAX_STORES => return stores,
            Op::Store => {
                stores.push(values[operands[1] as usize].clone());
                continue;
            }
            Op::Label => {
                (previous, block) = (block, operands[0]);
                continue;
            }
            Op::Branch | Op::BranchConditional | Op::Switch => target(op, operands, &values),
            _ => {
                let visible = if op == Op::Phi { &at_branch } else { &values };
                if let Some(result) = compute(op, operands, visible, input, previous) {
                    values[operands[1] as usize] = result;
                }
                continue;
            }
        };
        at_branch.clone_from(&values);
        at = code
            .iter()
            .position(|&i| i == (Op::Label, &[target]))
            .unwrap();
    }
}

fn target(op: Op, operands: &[u32], values: &[Numbers]) -> u32 {
    let selector = || values[operands[0] as usize][0];
    match op {
        Op::Branch => operands[0],
        Op::BranchConditional => operands[2 - selector() as usize],
        _ => {
            let case = operands[2..].chunks(2).find(|case| case[0] == selector());
            case.map_or(operands[1], |case| case[1])
        }
    }
}

fn compute(op: Op, words: &[u32], values: &[Numbers], input: &[u32], from: u32) -> Option<Numbers> {
    let operands = words.get(2..)?;
    let x = |position: usize| &values[operands[position] as usize];
    Some(match op {
        Op::Load => input.to_vec(),
        Op::Constant => operands.to_vec(),
        Op::ConstantTrue => vec![1],
        Op::ConstantFalse | Op::Undef => vec![0],
        Op::IAdd => vec![x(0)[0].wrapping_add(x(1)[0])],
        Op::ULessThan => vec![(x(0)[0] < x(1)[0]).into()],
        Op::LogicalNot => vec![1 - x(0)[0]],
        Op::CompositeExtract => vec![x(0)[operands[1] as usize]],
        Op::ConstantComposite | Op::CompositeConstruct => {
            (0..operands.len()).flat_map(x).copied().collect()
        }
        Op::CompositeInsert => {
            let mut vector = x(1).clone();
            vector[operands[2] as usize] = x(0)[0];
            vector
        }
        Op::VectorShuffle => {
            let both = [&x(0)[..], x(1)].concat();
            operands[2..].iter().map(|&i| both[i as usize]).collect()
        }
        Op::Phi => x(2 * operands.chunks(2).position(|edge| edge[1] == from).unwrap()).clone(),
        _ => return None,
    })
}
