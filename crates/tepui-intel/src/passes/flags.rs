//! Gives each predicate a flag.
//!
//! Where it can, the instruction that computes a value tests it too, by a conditional modifier,
//! and the flag is kept until its last use. Otherwise a `cmp` before the use makes the test. A
//! result that only flags needed is written to `null`.

use smallvec::SmallVec;

use crate::code::{
    Code, Condition, DEAD_FLAG, DataType, Inst, Lanes, Opcode, Operand, Predicate, Reg,
};

const FLAG_COUNT: usize = 4;

/// A value and how it is compared with zero.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Test {
    reg: Reg,
    ty: DataType,
    condition: Condition,
}

impl Test {
    fn of(predicate: Option<Predicate>) -> Option<Test> {
        let Predicate {
            test, condition, ..
        } = predicate?;
        Some(Test {
            reg: test.reg()?,
            ty: test.ty,
            condition,
        })
    }
}

/// What a flag holds, and how deep in branches it was set.
#[derive(Clone, Copy)]
struct Holder {
    test: Test,
    depth: u32,
}

struct Flags {
    holders: [Option<Holder>; FLAG_COUNT],
    is_dead_flag_taken: bool,
    /// For each register, the tests of it that are yet to come, the next one last.
    coming: Vec<SmallVec<[(u32, Test); 1]>>,
    depth: u32,
}

pub fn run(code: &mut Code) {
    if !code
        .insts
        .iter()
        .any(|inst| inst.predicate.is_some() || inst.op == Opcode::Cmp)
    {
        return;
    }
    let mut flags = Flags {
        holders: [None; FLAG_COUNT],
        is_dead_flag_taken: code.tracks_dead_lanes,
        coming: code.regs.iter().map(|_| SmallVec::new()).collect(),
        depth: 0,
    };
    for (place, inst) in code.insts.iter().enumerate().rev() {
        if let Some(test) = Test::of(inst.predicate) {
            flags.coming[test.reg.index()].push((place as u32, test));
        }
    }
    let mut tests = Vec::new();
    for (place, inst) in (0..).zip(&mut code.insts) {
        tests.extend(flags.serve_predicate(inst).map(|test| (place, test)));
        flags.test_result(inst);
        flags.follow(inst.op);
    }
    code.insert(tests);
    drop_unread_results(code);
}

impl Flags {
    fn next_use(&self, test: Test) -> u32 {
        let next = self.coming[test.reg.index()].last();
        next.map_or(u32::MAX, |&(place, _)| place)
    }

    /// The flag that is needed latest, or not at all.
    fn take(&mut self, test: Option<Test>) -> u8 {
        let usable =
            (0..FLAG_COUNT as u8).filter(|&flag| flag != DEAD_FLAG || !self.is_dead_flag_taken);
        let next_use = |&flag: &u8| {
            self.holders[usize::from(flag)].map_or(u32::MAX, |h| self.next_use(h.test))
        };
        let flag = usable.rev().max_by_key(next_use).unwrap_or(0);
        self.hold(flag, test);
        flag
    }

    fn hold(&mut self, flag: u8, test: Option<Test>) {
        self.holders[usize::from(flag)] = test.map(|test| Holder {
            test,
            depth: self.depth,
        });
    }

    /// Points a predicate at a flag. Gives the instruction that must set that first, if any.
    fn serve_predicate(&mut self, inst: &mut Inst) -> Option<Inst> {
        let (test, predicate) = (Test::of(inst.predicate)?, inst.predicate.as_mut()?);
        let held = self
            .holders
            .iter()
            .position(|holder| holder.is_some_and(|h| h.test == test));
        let flag = held.map_or_else(|| self.take(Some(test)), |flag| flag as u8);
        self.coming[test.reg.index()].pop();
        let value = std::mem::replace(&mut predicate.test, Operand::flag(flag));
        held.is_none().then(|| Inst {
            flag: Some(flag),
            ..Inst::compare(test.condition, value, Operand::immediate(0, value.ty))
                .at(inst.location)
        })
    }

    fn test_result(&mut self, inst: &mut Inst) {
        let wanted = inst
            .dst
            .whole_reg()
            .and_then(|reg| self.coming[reg.index()].last());
        let wanted = wanted.map(|&(_, test)| test);
        if inst.op == Opcode::Cmp && inst.flag.is_none() {
            let is_boolean =
                |test: &Test| test.condition == Condition::NotEqual && test.ty == DataType::D;
            let test = wanted.filter(is_boolean);
            // The lanes that a chained comparison skips keep the answer of the one before.
            let chained = inst.predicate.and_then(Predicate::flag);
            inst.flag = Some(chained.unwrap_or_else(|| self.take(test)));
            chained.inspect(|&flag| self.hold(flag, test));
        } else if let Some(test) = wanted.filter(|&test| can_make(inst, test)) {
            inst.condition = Some(test.condition);
            inst.flag = Some(self.take(Some(test)));
        }
    }

    /// A flag is good only for the lanes that set it, and a loop may change any.
    fn follow(&mut self, op: Opcode) {
        if matches!(op, Opcode::Else | Opcode::EndIf | Opcode::While) {
            let depth = self.depth;
            self.holders = self
                .holders
                .map(|holder| holder.filter(|holder| holder.depth < depth));
            self.depth -= 1;
        }
        if matches!(op, Opcode::If | Opcode::Else | Opcode::Do | Opcode::DoOnce) {
            self.depth += 1;
        }
        if op == Opcode::Do {
            self.holders = [None; FLAG_COUNT];
        }
    }
}

/// Whether an instruction's conditional modifier gives what testing its result would.
fn can_make(inst: &Inst, test: Test) -> bool {
    let is_float = inst.dst.ty == DataType::F;
    // The modifier sees an integer before it wraps round.
    let is_reliable = match inst.op {
        Opcode::Mov => inst.sources[0].ty == inst.dst.ty && !inst.sources[0].is_immediate(),
        Opcode::Add | Opcode::Mul if !is_float => false,
        op => op.can_test() && (is_float || !test.condition.is_ordered()),
    };
    is_reliable
        && is_float == (test.ty == DataType::F)
        && (is_float || inst.op != Opcode::Mov || !test.condition.is_ordered())
        && inst.is_plain()
        && inst.predicate.is_none()
}

fn drop_unread_results(code: &mut Code) {
    let mut uses = code.use_counts();
    for inst in code.insts.iter_mut().rev() {
        let is_unread = inst.dst.reg().is_some_and(|reg| uses[reg.index()] == 0);
        // An instruction with three sources cannot write to `null`.
        if is_unread
            && inst.flag.is_some()
            && inst.op.source_count() < 3
            && inst.lanes == Lanes::Enabled
        {
            inst.dst = Operand::NULL.with_type(inst.dst.ty);
            if let Some(base) = std::mem::replace(&mut inst.base, Operand::NULL).reg() {
                uses[base.index()] -= 1;
            }
        }
    }
}
