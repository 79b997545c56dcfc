//! Statements, as regions. What follows a terminator is left out.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};
use tepui_ir::{CaseLabel, Control, Op, Precision, Type};
use tepui_source::Location;

use super::{Lowerer, operations};
use crate::tree::{ExprId, Latch, LocalId, Statement, StatementKind, Usage};

/// The most that a loop's latch may cost to be lowered again at each `continue`.
const MAX_REPEATED_COST: u8 = 16;

/// Where `break` and `continue` lead.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    control: Control,
    /// `None` for a `switch`.
    next_trip: Option<NextTrip>,
}

#[derive(Clone, Copy)]
enum NextTrip {
    /// Run the latch on the spot.
    Latch(Latch),
    /// Leave this block, which the latch follows.
    LeaveBlock(Control),
}

impl Lowerer<'_> {
    pub(super) fn statements(&mut self, range: Range<usize>) {
        let mut index = range.start;
        while index < range.end && !self.builder.is_terminated() {
            self.statement(index);
            index = self.tree.statement_after(index);
        }
    }

    fn statement(&mut self, index: usize) {
        let statement = self.tree.statements[index];
        let Statement { kind, location, .. } = statement;
        let first = index + 1;
        match kind {
            StatementKind::Expression(expr) => self.effect(expr),
            StatementKind::Declare(local, initialiser) => self.declare(local, initialiser),
            StatementKind::If {
                condition,
                otherwise,
                end,
            } => {
                let (otherwise, end) = (otherwise as usize, end as usize);
                self.if_statement(statement, condition, [first..otherwise, otherwise..end]);
            }
            StatementKind::Loop {
                body,
                end,
                latch,
                has_continue,
            } => {
                let (body, end) = (body as usize, end as usize);
                self.loop_statement(statement, first..body, body..end, latch, has_continue);
            }
            StatementKind::Switch { selector, end } => {
                self.switch(statement, selector, first..end as usize);
            }
            StatementKind::BreakUnless(condition) => {
                if let Some(&Exit { control, .. }) = self.exits.last() {
                    self.break_unless(condition, control);
                }
            }
            StatementKind::Break => {
                if let Some(&Exit { control, .. }) = self.exits.last() {
                    self.end_region(location, Op::Break(control));
                }
            }
            StatementKind::Continue => self.continue_statement(location),
            StatementKind::Return(value) => {
                let value = value.map(|value| self.returned(value));
                self.set_origin(location, Precision::None);
                self.builder.terminate(Op::Return, value.as_slice());
            }
            StatementKind::Discard => self.end_region(location, Op::Discard),
            StatementKind::Case(_) => {}
        }
    }

    /// Terminates the open region, unless it has ended.
    fn end_region(&mut self, location: Location, terminator: Op) {
        if !self.builder.is_terminated() {
            self.set_origin(location, Precision::None);
            self.builder.terminate(terminator, &[]);
        }
    }

    fn declare(&mut self, id: LocalId, initialiser: Option<ExprId>) {
        let local = &self.tree[id];
        if let Some(initialiser) = initialiser
            && local.ty.is_numeric()
            && !self.needs_variable(local)
            && [Precision::None, local.precision]
                .contains(&self.in_ir(self.tree[initialiser].operand_precision()))
        {
            let value = self.value(initialiser, local.precision);
            self.builder.suggest_name(value, local.name);
            self.shared.locals[id.index()] = value;
            return;
        }
        let variable = match local.usage.contains(Usage::SPANS_CASES) {
            true => self.shared.locals[id.index()],
            false => self.declare_variable(id),
        };
        if let Some(initialiser) = initialiser {
            self.initialise(variable, initialiser, local.precision);
        }
    }

    fn if_statement(
        &mut self,
        Statement { location, hint, .. }: Statement,
        condition: ExprId,
        arms: [Range<usize>; 2],
    ) {
        let condition = self.value(condition, Precision::None);
        if let Some(holds) = self.known_condition(condition) {
            return self.statements(arms[usize::from(!holds)].clone());
        }
        let control = self.builder.control(2);
        self.builder.set_hint(control, hint);
        let mut goes_on = false;
        for (position, arm) in arms.into_iter().enumerate() {
            self.builder.open(control, position);
            self.statements(arm);
            goes_on |= !self.builder.is_terminated();
            self.end_region(location, Op::Yield);
            self.builder.close();
        }
        self.set_origin(location, Precision::None);
        self.builder.push(Op::If(control), Type::VOID, &[condition]);
        if !goes_on {
            self.end_region(location, Op::Unreachable);
        }
    }

    fn loop_statement(
        &mut self,
        Statement { location, hint, .. }: Statement,
        header: Range<usize>,
        body: Range<usize>,
        latch: Latch,
        has_continue: bool,
    ) {
        let is_latch_small = match latch {
            Latch::None => true,
            Latch::Step(expr) | Latch::Test(expr) => self.tree[expr].cost <= MAX_REPEATED_COST,
        };
        let control = self.builder.control(1);
        self.builder.set_hint(control, hint);
        let block = (has_continue && !is_latch_small).then(|| self.builder.control(1));
        self.exits.push(Exit {
            control,
            next_trip: Some(block.map_or(NextTrip::Latch(latch), NextTrip::LeaveBlock)),
        });
        self.builder.open(control, 0);
        self.statements(header);
        match block {
            Some(block) => {
                self.builder.open(block, 0);
                self.statements(body);
                self.end_region(location, Op::Break(block));
                self.builder.close();
                self.builder.push(Op::Block(block), Type::VOID, &[]);
            }
            None => self.statements(body),
        }
        if !self.builder.is_terminated() {
            self.next_trip(location, control, latch);
        }
        self.builder.close();
        self.exits.pop();
        self.set_origin(location, Precision::None);
        self.builder.push(Op::Loop(control), Type::VOID, &[]);
    }

    fn continue_statement(&mut self, location: Location) {
        let innermost_loop = |exit: &Exit| Some((exit.control, exit.next_trip?));
        match self.exits.iter().rev().find_map(innermost_loop) {
            Some((control, NextTrip::Latch(latch))) => self.next_trip(location, control, latch),
            Some((_, NextTrip::LeaveBlock(block))) => self.end_region(location, Op::Break(block)),
            None => {}
        }
    }

    fn next_trip(&mut self, location: Location, control: Control, latch: Latch) {
        match latch {
            Latch::None => {}
            Latch::Step(step) => self.effect(step),
            Latch::Test(condition) => self.break_unless(condition, control),
        }
        self.end_region(location, Op::Continue(control));
    }

    fn break_unless(&mut self, condition: ExprId, control: Control) {
        let value = self.value(condition, Precision::None);
        if self.known_condition(value) != Some(true) {
            self.set_origin(self.tree[condition].span.start, Precision::None);
            operations::exit_unless(&mut self.builder, value, Op::Break(control));
        }
    }

    fn switch(
        &mut self,
        Statement { location, hint, .. }: Statement,
        selector: ExprId,
        body: Range<usize>,
    ) {
        let selector = self.value(selector, Precision::None);
        let mut cases = self.split_into_cases(body);
        let written = cases.len();
        if !(cases.iter()).any(|case| case.labels.contains(&CaseLabel::Default)) {
            cases.push(Case {
                labels: smallvec![CaseLabel::Default],
                statements: 0..0,
            });
        }
        let control = self.builder.control(cases.len());
        self.builder.set_hint(control, hint);
        self.exits.push(Exit {
            control,
            next_trip: None,
        });
        for (position, case) in cases.into_iter().enumerate() {
            self.builder.open(control, position);
            self.builder.set_labels(&case.labels);
            self.statements(case.statements);
            match position + 1 < written {
                true => self.end_region(location, Op::Fallthrough),
                false => self.end_region(location, Op::Break(control)),
            }
            self.builder.close();
        }
        self.exits.pop();
        self.set_origin(location, Precision::None);
        (self.builder).push(Op::Switch(control), Type::VOID, &[selector]);
    }

    /// Also makes the variables that several cases can see.
    fn split_into_cases(&mut self, body: Range<usize>) -> Vec<Case> {
        let mut cases: Vec<Case> = Vec::new();
        let mut index = body.start;
        while index < body.end {
            let next = self.tree.statement_after(index);
            match (self.tree.statements[index].kind, cases.last_mut()) {
                (StatementKind::Case(label), Some(case)) if case.statements.is_empty() => {
                    case.labels.push(label);
                    case.statements = next..next;
                }
                (StatementKind::Case(label), _) => cases.push(Case {
                    labels: smallvec![label],
                    statements: next..next,
                }),
                (kind, case) => {
                    if let Some(case) = case {
                        case.statements.end = next;
                    }
                    if let StatementKind::Declare(local, _) = kind
                        && self.tree[local].usage.contains(Usage::SPANS_CASES)
                    {
                        self.declare_variable(local);
                    }
                }
            }
            index = next;
        }
        cases
    }
}

struct Case {
    labels: SmallVec<[CaseLabel; 2]>,
    statements: Range<usize>,
}
