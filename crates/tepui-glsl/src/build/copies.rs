//! Sets parameters and results, all at once: each source is read before any target is written.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use tepui_ir::{Op, Value};
use tepui_source::Name;

use super::FunctionBuilder;
use super::variables::Choice;
use crate::plan::Placement;
use crate::syntax::{Expr, Stmt, Var, Variable};

pub struct Move {
    pub target: Choice,
    pub source: Value,
}

impl FunctionBuilder<'_> {
    /// The copies that an exit makes.
    pub(super) fn pass_on(&mut self, exit: Value) {
        let inst = self.body.inst(exit);
        let stepped = match inst.op {
            Op::Continue(control) => self.code.counter(control).map(|counter| counter.position),
            _ => None,
        };
        let mut moves = Vec::new();
        for (position, &source) in self.body.operands(inst).iter().enumerate() {
            if let Some(receiver) = self.code.receiver(exit, position)
                && let Some(var) = self.variables.home(receiver)
                && stepped != Some(position)
                && !self.variables.is_in_place(source, receiver)
            {
                let target = Choice { var, is_new: false };
                moves.push(Move { target, source });
            }
        }
        self.move_all(moves);
    }

    /// Writes a target once no other move reads it. Where all are read, as when two variables
    /// swap, one source goes through a temporary.
    pub(super) fn move_all(&mut self, mut moves: Vec<Move>) {
        moves.retain(|one| self.variables.home(one.source) != Some(one.target.var));
        // What is computed keeps the order of the code, and plain copies come last.
        moves.sort_by_key(|one| match self.plan.placement(one.source) {
            Placement::Folded if one.source.is_local() => one.source.index(),
            _ => usize::MAX,
        });
        let (reads, mut readers) = self.dependencies(&moves);
        let mut ready: BinaryHeap<_> = (0..moves.len())
            .filter(|&i| readers[i] == 0)
            .map(Reverse)
            .collect();
        let mut saved: Vec<Option<Var>> = vec![None; moves.len()];
        let mut is_read = vec![false; moves.len()];
        let mut unread = 0..moves.len();
        loop {
            let index = match ready.pop() {
                Some(Reverse(index)) => {
                    self.finish_move(&moves[index], saved[index]);
                    index
                }
                None => {
                    let Some(index) = unread.find(|&index| !is_read[index]) else {
                        return;
                    };
                    saved[index] = Some(self.save(&moves[index]));
                    index
                }
            };
            if !std::mem::replace(&mut is_read[index], true) {
                for &other in &reads[index] {
                    readers[other] -= 1;
                    if readers[other] == 0 {
                        ready.push(Reverse(other));
                    }
                }
            }
        }
    }

    /// For each move, the other moves whose targets it reads, and how often its own is read.
    fn dependencies(&self, moves: &[Move]) -> (Vec<Vec<usize>>, Vec<u32>) {
        let writers: FxHashMap<Var, usize> =
            moves.iter().map(|one| one.target.var).zip(0..).collect();
        let mut readers = vec![0; moves.len()];
        let mut reads = vec![Vec::new(); moves.len()];
        for (index, one) in moves.iter().enumerate().filter(|_| moves.len() > 1) {
            let mut pending = vec![one.source];
            while let Some(value) = pending.pop() {
                if self.plan.placement(value) == Placement::Folded {
                    pending.extend(
                        self.body
                            .view(value)
                            .map_or(&[][..], |(_, operands)| operands),
                    );
                } else if let Some(&writer) =
                    self.variables.home(value).and_then(|var| writers.get(&var))
                    && writer != index
                {
                    readers[writer] += 1;
                    reads[index].push(writer);
                }
            }
        }
        (reads, readers)
    }

    fn save(&mut self, one: &Move) -> Var {
        let target = *self.variables.get(one.target.var);
        let var = self.variables.add(Variable {
            name: Name::NONE,
            role: "next",
            ..target
        });
        self.declare(var, one.source);
        var
    }

    fn finish_move(&mut self, one: &Move, saved: Option<Var>) {
        let var = one.target.var;
        if one.target.is_new {
            self.block.push(Stmt::Declare(var, None));
        }
        match saved {
            Some(saved) => self.assign_expression(
                Expr::Variable(var),
                Expr::Variable(saved),
                self.ty(one.source),
            ),
            None => self.assign(Expr::Variable(var), one.source),
        }
    }
}
