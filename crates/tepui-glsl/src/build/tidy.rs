//! Gives branches and loops the shape that a person would write.

use rustc_hash::FxHashSet;
use tepui_ir::CaseLabel;

use super::FunctionBuilder;
use crate::syntax::{Callee, Case, Expr, Loop, Stmt, Unary, Var};

/// The most parts that a `?:` made from an `if` may have and stay readable.
const MAX_CONDITIONAL_SIZE: usize = 20;
/// The same for minified text, where it bounds how deep such expressions nest.
const MAX_MINIFIED_CONDITIONAL_SIZE: usize = 100;
/// The most variables that get their initialisers from one arm.
const MAX_DEFAULTS: usize = 16;

impl FunctionBuilder<'_> {
    pub(super) fn push_if(&mut self, condition: Expr, mut yes: Vec<Stmt>, mut no: Vec<Stmt>) {
        if self.is_choice(&condition, &yes, &no)
            && let (Some(Stmt::Assign(target, _, yes)), Some(Stmt::Assign(_, _, no))) =
                (yes.pop(), no.pop())
        {
            return self.push_assignment(target, Expr::conditional(condition, yes, no));
        }
        if !condition.has_effect() && !self.hoist_defaults(&mut no) {
            self.hoist_defaults(&mut yes);
        }
        let jumps = |arm: &[Stmt]| arm.last().is_some_and(Stmt::is_jump);
        let continues = |arm: &[Stmt]| matches!(arm, [.., Stmt::Continue]);
        let is_swapped = match (jumps(&yes), jumps(&no)) {
            (true, true) if continues(&yes) != continues(&no) => continues(&yes),
            (true, true) => no.len() < yes.len(),
            (false, true) => true,
            (true, false) => false,
            (false, false) => {
                yes.is_empty() || (is_negation(&condition) && !no.is_empty() && !is_if(&no))
            }
        };
        let (condition, yes, mut no) = if is_swapped {
            (condition.negated(), no, yes)
        } else {
            (condition, yes, no)
        };
        if jumps(&yes) {
            self.block.push(Stmt::If(condition, yes, Vec::new()));
            self.block.append(&mut no);
        } else if !yes.is_empty() || condition.has_effect() {
            self.block.push(Stmt::If(condition, yes, no));
        }
    }

    /// Whether both arms only assign to the same variable, briefly enough for `?:`.
    fn is_choice(&self, condition: &Expr, yes: &[Stmt], no: &[Stmt]) -> bool {
        let ([Stmt::Assign(Expr::Variable(var), None, yes)], [Stmt::Assign(other, None, no)]) =
            (yes, no)
        else {
            return false;
        };
        let ty = self.variables.get(*var).ty;
        let is_constant =
            |value: &Expr| !value.any(|part| matches!(part, Expr::Variable(_) | Expr::Global(_)));
        // A constant would take the precision of the other operand.
        let rounds =
            self.module.version.is_es() && !ty.is_bool() && is_constant(yes) != is_constant(no);
        let most = if self.dialect.minify {
            MAX_MINIFIED_CONDITIONAL_SIZE
        } else {
            MAX_CONDITIONAL_SIZE
        };
        *other == Expr::Variable(*var)
            && ty.is_numeric()
            && !rounds
            && condition.size() + yes.size() + no.size() <= most
    }

    /// Turns an arm that only gives simple values to the variables just declared into their
    /// initialisers. Gives whether the arm is now empty.
    fn hoist_defaults(&mut self, arm: &mut Vec<Stmt>) -> bool {
        let undefined = |stmt: &Stmt| match *stmt {
            Stmt::Declare(var, None) => Some(var),
            _ => None,
        };
        let declared: Vec<Var> = self
            .block
            .iter()
            .rev()
            .map_while(undefined)
            .take(MAX_DEFAULTS)
            .collect();
        let is_default = |stmt: &Stmt| match stmt {
            Stmt::Assign(Expr::Variable(var), None, value) => {
                let reads_declared =
                    |part: &Expr| matches!(part, Expr::Variable(read) if declared.contains(read));
                declared.contains(var)
                    && self.variables.is_unwritten(*var)
                    && is_simple(value)
                    && !value.any(reads_declared)
            }
            _ => false,
        };
        if !arm.iter().all(is_default) {
            return false;
        }
        for stmt in arm.drain(..) {
            if let Stmt::Assign(Expr::Variable(var), _, value) = stmt
                && let Some(distance) = declared.iter().position(|&one| one == var)
            {
                let position = self.block.len() - 1 - distance;
                self.block[position] = Stmt::Declare(var, Some(value));
            }
        }
        true
    }
}

/// A constant, or a variable or a part of one.
fn is_simple(value: &Expr) -> bool {
    !value.any(|part| match part {
        Expr::Call(callee, _) => !matches!(callee, Callee::Constructor(_)),
        _ => matches!(
            part,
            Expr::Binary(..) | Expr::Conditional(_) | Expr::Index(..)
        ),
    })
}

fn is_negation(condition: &Expr) -> bool {
    matches!(condition, Expr::Unary(Unary::Not, _))
}

fn is_if(block: &[Stmt]) -> bool {
    matches!(block, [Stmt::If(..)])
}

/// Drops a jump to where control would go anyway.
pub fn drop_final_jump(block: &mut Vec<Stmt>, is_needless: &impl Fn(&Stmt) -> bool) {
    if block.last().is_some_and(is_needless) {
        block.pop();
    }
    if let Some(Stmt::If(condition, yes, no)) = block.last_mut() {
        drop_final_jump(yes, is_needless);
        drop_final_jump(no, is_needless);
        if yes.is_empty() {
            std::mem::swap(yes, no);
            *condition = std::mem::replace(condition, Expr::bool(false)).negated();
            if yes.is_empty() && !condition.has_effect() {
                block.pop();
            }
        }
    }
}

/// Whether a `continue`, or else a `break`, leaves this block.
pub fn has_jump(block: &[Stmt], is_continue: bool) -> bool {
    block.iter().any(|stmt| match stmt {
        Stmt::Break => !is_continue,
        Stmt::Continue => is_continue,
        Stmt::If(_, yes, no) => has_jump(yes, is_continue) || has_jump(no, is_continue),
        Stmt::Switch(_, cases) => {
            is_continue && cases.iter().any(|case| has_jump(&case.body, true))
        }
        _ => false,
    })
}

/// Moves a test at the top or the bottom of the body into the loop's header.
pub fn shape_loop(mut header: Box<Loop>) -> Stmt {
    let body = &mut header.body;
    drop_final_jump(body, &|stmt| matches!(stmt, Stmt::Continue));
    if let [.., Stmt::If(_, yes, no), Stmt::Break] = &body[..]
        && matches!((&yes[..], &no[..]), ([Stmt::Continue], []))
        && let (Some(leave), Some(Stmt::If(goes_on, ..))) = (body.pop(), body.pop())
    {
        body.push(Stmt::If(goes_on.negated(), vec![leave], Vec::new()));
    }
    join_last_copies(body);
    if body.first().and_then(exit_test).is_some() {
        header.condition = into_condition(body.remove(0));
    } else if header.step.is_none()
        && can_test_last(body)
        && let Some(condition) = body.pop().and_then(into_condition)
    {
        return Stmt::DoWhile(header.body, condition);
    }
    Stmt::Loop(header)
}

/// Turns `if (c) { a = b; break; } a = b;` at the end of a body into `a = b; if (c) break;`.
fn join_last_copies(body: &mut Vec<Stmt>) {
    let count = body
        .iter()
        .rev()
        .take_while(|stmt| matches!(stmt, Stmt::Assign(..)))
        .count();
    let (before, copies) = body.split_at(body.len() - count);
    let Some(Stmt::If(condition, yes, no)) = before.last() else {
        return;
    };
    let is_joinable = |pair: (&Stmt, &Stmt)| match pair {
        (
            Stmt::Assign(target @ Expr::Variable(_), None, value),
            Stmt::Assign(other, None, same),
        ) => {
            (target, value) == (other, same)
                && is_simple(value)
                && !condition.any(|part| part == target)
        }
        _ => false,
    };
    if matches!(yes.get(count..), Some([Stmt::Break]))
        && no.is_empty()
        && !condition.has_effect()
        && yes.iter().zip(copies).all(is_joinable)
        && let Stmt::If(condition, ..) = body.remove(body.len() - count - 1)
    {
        body.push(Stmt::If(condition, vec![Stmt::Break], Vec::new()));
    }
}

/// The condition of `if (condition) break;`.
fn exit_test(stmt: &Stmt) -> Option<&Expr> {
    match stmt {
        Stmt::If(condition, yes, no) if matches!((&yes[..], &no[..]), ([Stmt::Break], [])) => {
            Some(condition)
        }
        _ => None,
    }
}

fn into_condition(test: Stmt) -> Option<Expr> {
    match test {
        Stmt::If(leaves, ..) => Some(leaves.negated()),
        _ => None,
    }
}

/// The condition of a `do` loop sees none of the body's variables, and `continue` runs it.
fn can_test_last(body: &[Stmt]) -> bool {
    let Some(test) = body.last().and_then(exit_test) else {
        return false;
    };
    let declared = |stmt: &Stmt| match *stmt {
        Stmt::Declare(var, _) => Some(var),
        _ => None,
    };
    let locals: FxHashSet<Var> = body.iter().filter_map(declared).collect();
    !has_jump(body, true)
        && !test.any(|part| matches!(part, Expr::Variable(var) if locals.contains(var)))
}

/// Drops a `default` that does nothing, and sees that the last label has a statement.
pub fn tidy_cases(cases: &mut Vec<Case>, minify: bool) {
    let is_idle = |case: &Case| {
        case.labels == [CaseLabel::Default] && matches!(case.body[..], [] | [Stmt::Break])
    };
    if cases.len() > 1 && cases.last().is_some_and(is_idle) {
        cases.pop();
    }
    if let Some(last) = cases.last_mut() {
        if minify {
            drop_final_jump(&mut last.body, &|stmt| matches!(stmt, Stmt::Break));
        }
        if last.body.is_empty() {
            last.body.push(Stmt::Break);
        }
    }
}
