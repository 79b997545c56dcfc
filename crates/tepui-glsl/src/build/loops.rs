//! Builds loops: `for` where the IR counts, `while` where the test comes first, and `do` where it
//! comes last.

use rustc_hash::FxHashSet;
use tepui_ir::{Alu, Control, Op, Region, Type, Value};
use tepui_opt::analysis::CountedLoop;

use super::copies::Move;
use super::{FunctionBuilder, tidy};
use crate::plan::Placement;
use crate::syntax::{Binary, Comparison, Expr, Loop, Stmt, Var, Variable};

impl FunctionBuilder<'_> {
    pub(super) fn repeat(&mut self, inst: Value, control: Control) {
        let region = self.body.region(control, 0);
        let mut header = self.begin_loop(inst, control, region);
        header.body = self.nested(region, None);
        self.block.push(tidy::shape_loop(header));
        self.receive_results(control);
    }

    /// A loop of `count` trips, without a body.
    pub(super) fn count_to(&mut self, count: u32, role: &'static str) -> Loop {
        let var = self.variables.add(Variable::plain(Type::I32, role));
        let less = Binary::Compare {
            how: Comparison::Less,
            of_floats: false,
        };
        Loop {
            start: Some(Stmt::Declare(var, Some(Expr::int(0)))),
            condition: Some(Expr::binary(less, Expr::Variable(var), Expr::int(count))),
            step: Some(Stmt::Assign(
                Expr::Variable(var),
                Some(Binary::Add),
                Expr::int(1),
            )),
            body: Vec::new(),
        }
    }

    /// Sets up the parameters and results, and gives the loop without its test and body.
    fn begin_loop(&mut self, inst: Value, control: Control, region: Region) -> Box<Loop> {
        let leaving = self.first_exit(control, region);
        let counter = self.code.counter(control);
        // A counter that is read after the loop cannot be declared in the header.
        let own_counter = counter.filter(|counter| !leaving.contains(&counter.counter));
        let mut header = Box::<Loop>::default();

        self.enter_parameters(inst, region, own_counter);
        if let Some(counter) = own_counter {
            let var = self.variables.exclusive(counter.counter);
            header.start = Some(Stmt::Declare(var, Some(self.expression(counter.start))));
        }
        header.step = counter.map(|counter| self.step(counter));
        self.spare_copies(inst, control, leaving);
        self.prepare_results(control);
        header
    }

    /// The operands of the `Break` that a test at the top of the loop leads to.
    fn first_exit(&self, control: Control, region: Region) -> Vec<Value> {
        let body = self.body;
        let is_statement = |&&value: &&Value| {
            matches!(
                self.plan.placement(value),
                Placement::Held | Placement::Statement
            ) && body.inst(value).op != Op::Variable
        };
        let first = |region| {
            body.insts(region)
                .iter()
                .find(is_statement)
                .map(|&value| body.inst(value))
        };
        let Some(Op::If(test)) = first(region).map(|inst| inst.op) else {
            return Vec::new();
        };
        let exit = body
            .regions(test)
            .filter_map(first)
            .find(|inst| inst.op == Op::Break(control));
        exit.map_or(Vec::new(), |exit| body.operands(exit).to_vec())
    }

    fn enter_parameters(&mut self, inst: Value, region: Region, own_counter: Option<&CountedLoop>) {
        let now = self.code.timeline.time(inst);
        let arguments = self.body.operands(self.body.inst(inst));
        let mut taken = FxHashSet::default();
        let mut moves = Vec::new();
        for (param, &source) in self.body.params(region).iter().zip(arguments) {
            if own_counter.is_none_or(|counter| counter.counter != param) {
                let target = self
                    .variables
                    .choose(param, now, &[source], |var| taken.contains(&var));
                taken.insert(target.var);
                moves.push(Move { target, source });
            }
        }
        self.move_all(moves);
    }

    fn step(&mut self, counter: &CountedLoop) -> Stmt {
        let op = if counter.advance == Alu::Sub {
            Binary::Subtract
        } else {
            Binary::Add
        };
        let index = self.expression(counter.counter);
        let next = Expr::binary(op, index.clone(), self.expression(counter.step));
        Stmt::assign(index, next)
    }

    /// Gives results such variables that the exit at the top has nothing to copy, since the test
    /// in a loop's header has no place for that.
    fn spare_copies(&mut self, inst: Value, control: Control, leaving: Vec<Value>) {
        let timeline = &self.code.timeline;
        let params = self.body.params(self.body.region(control, 0));
        let mut taken = FxHashSet::<Var>::default();
        for (result, source) in self.body.results(control).iter().zip(leaving) {
            let is_param = params.position(source).is_some();
            let suits = |&var: &Var| match is_param {
                true => self.variables.is_alike(result, var),
                false => self.variables.can_take(result, var, timeline.end(control)),
            };
            if let Some(var) = self.variables.home(source).filter(suits)
                && taken.insert(var)
            {
                self.variables.reuse(result, var);
            } else if !source.is_local() || timeline.time(source) < timeline.time(inst) {
                let var = self.variables.preset(result, source);
                self.declare(var, source);
            }
        }
    }
}
