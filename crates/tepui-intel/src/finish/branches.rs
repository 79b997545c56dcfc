//! Replaces jumps by predicates.
//!
//! A short arm runs under the flag of its branch, which is cheaper than jumping over it. That is
//! done after allocation, when it is known which moves remain. A jump under a predicate at the end
//! of a loop becomes the predicate of its `while`, unless a `cont` leads there too.

use crate::code::{Code, DataType, Inst, Lanes, Opcode, Operand, Predicate, Region, Storage};

/// The most instructions that an arm may have, and still run whether or not a lane wants it.
const MAX_ARM: usize = 7;

pub fn run(code: &mut Code) {
    if !code.has_op(Opcode::If) {
        return;
    }
    let mut out: Vec<Inst> = Vec::with_capacity(code.insts.len() + 1);
    // For each open loop, whether it has a `cont`.
    let mut loops: Vec<bool> = Vec::new();
    // The places in `out` of each open `if`, and of its `else`.
    let mut open: Vec<(usize, Option<usize>)> = Vec::new();
    for mut inst in code.insts.drain(..) {
        match (inst.op, open.last_mut()) {
            (Opcode::If, _) => open.push((out.len(), None)),
            (Opcode::Else, Some(branch)) => branch.1 = Some(out.len()),
            (Opcode::EndIf, Some(&mut (start, middle))) => {
                open.pop();
                if !close(&mut out, start, middle) {
                    continue;
                }
            }
            (Opcode::Do | Opcode::DoOnce, _) => loops.push(false),
            (Opcode::Continue, _) => {
                loops.pop();
                loops.push(true);
            }
            (Opcode::While, _) => {
                // Lanes that fail the predicate of a `while` leave the loop. Those that come from
                // a `cont` have skipped the test, so their flag means nothing.
                let has_continue = loops.pop() == Some(true);
                let is_exit =
                    |last: &mut Inst| last.op == Opcode::Break && last.predicate.is_some();
                let exit = out.pop_if(|last| !has_continue && is_exit(last));
                inst.predicate = exit
                    .and_then(|exit| exit.predicate)
                    .map(Predicate::inverted);
            }
            _ => {}
        }
        out.push(inst);
    }
    code.insts = out;
}

fn can_be_predicated(arm: &[Inst]) -> bool {
    arm.len() <= MAX_ARM
        && arm.iter().all(|inst| {
            let is_jump = matches!(inst.op, Opcode::Break | Opcode::Continue);
            let is_simple = !inst.op.is_control()
                && !matches!(
                    inst.op,
                    Opcode::Send | Opcode::Wait | Opcode::Min | Opcode::Max | Opcode::Mach
                );
            (is_jump || is_simple) && inst.predicate.is_none() && inst.flag.is_none()
        })
}

fn predicate_all(arm: &mut [Inst], predicate: Predicate) {
    // What ignores the mask writes registers that no other lane needs.
    for inst in arm.iter_mut().filter(|inst| !inst.lanes.is_unmasked()) {
        inst.predicate = Some(predicate);
    }
}

/// Improves the branch at the end of `out`. Tells whether it still needs an `endif`.
fn close(out: &mut Vec<Inst>, mut start: usize, mut middle: Option<usize>) -> bool {
    if middle == Some(out.len() - 1) {
        out.pop();
        middle = None;
    }
    let Some(mut predicate) = out[start].predicate else {
        return true;
    };
    if let Some(middle) = middle {
        if !can_be_predicated(&out[start + 1..middle]) {
            return close_with_second_arm_last(out, start, middle, predicate);
        }
        // The first arm goes before the `if`, which is left with the second.
        predicate_all(&mut out[start + 1..middle], predicate);
        predicate = predicate.inverted();
        out[middle] = Inst::control(Opcode::If, Some(predicate)).at(out[start].location);
        out.remove(start);
        start = middle - 1;
    }
    if !can_be_predicated(&out[start + 1..]) {
        return true;
    }
    out.remove(start);
    predicate_all(&mut out[start..], predicate);
    if middle.is_some() {
        join_moves(out, start);
    }
    false
}

/// A short second arm goes after the `endif`, if the first leaves the flag alone.
fn close_with_second_arm_last(
    out: &mut [Inst],
    start: usize,
    middle: usize,
    predicate: Predicate,
) -> bool {
    const MAX_SEARCHED: usize = 256;
    let keeps_flag = |arm: &[Inst]| {
        arm.len() <= MAX_SEARCHED && arm.iter().all(|inst| inst.flag != predicate.flag())
    };
    if !can_be_predicated(&out[middle + 1..]) || !keeps_flag(&out[start + 1..middle]) {
        return true;
    }
    out[middle].op = Opcode::EndIf;
    predicate_all(&mut out[middle + 1..], predicate.inverted());
    false
}

/// Where both arms are just moves to the same registers, each pair becomes a `sel`. The second arm
/// starts at `middle`. The arms have no lane in common, so their instructions may mingle.
fn join_moves(out: &mut Vec<Inst>, middle: usize) {
    let Some(start) = middle.checked_sub(out.len() - middle) else {
        return;
    };
    let (first, second) = (&out[start..middle], &out[middle..]);
    // A scalar that the first arm reads may lie where the second writes.
    let is_overwritten = |inst: &Inst| {
        let source = inst.sources[0];
        source.region == Region::Scalar && second.iter().any(|later| may_cover(later.dst, source))
    };
    let sels: Option<Vec<Inst>> = first.iter().zip(second).map(joined).collect();
    if let Some(sels) = sels.filter(|_| !first.iter().any(is_overwritten)) {
        out.truncate(start);
        out.extend(sels);
    }
}

fn joined((first, second): (&Inst, &Inst)) -> Option<Inst> {
    let is_pair = first.dst.storage == second.dst.storage
        && first.predicate == second.predicate.map(Predicate::inverted);
    let (yes, no) = (moved_bits(first).filter(|_| is_pair)?, moved_bits(second)?);
    let (predicate, sources) = match (yes.is_immediate(), no.is_immediate()) {
        (true, true) => return None,
        (true, _) => (second.predicate, [no, yes]),
        _ => (first.predicate, [yes, no]),
    };
    let sel = Inst::writing(Opcode::Sel, first.dst.with_type(DataType::Ud), &sources);
    Some(Inst {
        predicate,
        ..sel.at(first.location)
    })
}

/// The source of a move that takes a word for each lane as it is.
fn moved_bits(inst: &Inst) -> Option<Operand> {
    let source = inst.sources[0];
    let is_move = inst.op == Opcode::Mov && !inst.saturates && inst.lanes == Lanes::Enabled;
    let is_raw = source.ty == inst.dst.ty && source.ty.bytes() == 4 && !source.has_modifier();
    (is_move && is_raw).then_some(source.with_type(DataType::Ud))
}

/// Whether a result of up to two registers may cover the register of a source.
fn may_cover(result: Operand, source: Operand) -> bool {
    match (result.storage, source.storage) {
        (Storage::Grf(first), Storage::Grf(read)) => (first..first + 2).contains(&read),
        _ => false,
    }
}
