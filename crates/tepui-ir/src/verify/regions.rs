//! Walks a body, and checks its structure and the scope of its values.

use rustc_hash::FxHashSet;

use super::instruction::{self, Typed};
use super::{Check, is_value_type, require, summary};
use crate::{
    Body, CaseLabel, Const, Control, Function, Inst, MAX_REGION_DEPTH, Module, Op, Region, Stage,
    Type, Value, ValueKind, Values,
};

pub(super) struct Fault {
    pub rule: &'static str,
    pub value: Option<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visibility {
    Undefined,
    InScope,
    Expired,
}

/// What a region belongs to.
#[derive(Clone, Copy)]
struct Owner {
    op: Op,
    /// The region after this one, which a case falls through to.
    next: Option<Region>,
}

struct Walk<'a> {
    module: &'a Module,
    function: &'a Function,
    body: &'a Body,
    visibility: Vec<Visibility>,
    /// The values in scope, the innermost last.
    scope: Vec<Value>,
    /// For each control instruction around the current one, its op.
    enclosing: Vec<Option<Op>>,
    depth: usize,
    checked_constants: FxHashSet<Const>,
}

pub(super) fn check(module: &Module, function: &Function, body: &Body) -> Result<(), Fault> {
    let without_value = |rule| Fault { rule, value: None };
    require(body.region_count() > 0, "the body has no root region").map_err(without_value)?;
    let params = body.params(Body::ROOT).iter().map(|p| body.inst(p).ty);
    require(
        params.eq(function.params.iter().map(|param| param.ty)),
        "the body's parameters must be those of the signature",
    )
    .map_err(without_value)?;
    let mut walk = Walk {
        module,
        function,
        body,
        visibility: vec![Visibility::Undefined; body.value_count()],
        scope: Vec::new(),
        enclosing: vec![None; body.control_count()],
        depth: 0,
        checked_constants: FxHashSet::default(),
    };
    walk.region(Body::ROOT, None)?;
    summary::check(body).map_err(without_value)
}

fn at(value: Value) -> impl Fn(&'static str) -> Fault {
    move |rule| Fault {
        rule,
        value: Some(value),
    }
}

impl Walk<'_> {
    fn region(&mut self, region: Region, owner: Option<Owner>) -> Result<(), Fault> {
        let outer = self.scope.len();
        self.define_all(self.body.params(region))?;
        let insts = self.body.insts(region);
        for (position, &value) in insts.iter().enumerate() {
            let inst = self.body.inst(value);
            let is_last = position + 1 == insts.len();
            self.instruction(value, is_last, owner).map_err(at(value))?;
            if let Some(control) = inst.op.control() {
                self.nested_regions(inst.op, control)?;
            }
        }
        for value in self.scope.drain(outer..) {
            self.visibility[value.index()] = Visibility::Expired;
        }
        Ok(())
    }

    fn nested_regions(&mut self, op: Op, control: Control) -> Result<(), Fault> {
        self.enclosing[control.index()] = Some(op);
        self.depth += 1;
        let mut regions = self.body.regions(control);
        while let Some(region) = regions.next() {
            let next = regions.clone().next();
            self.region(region, Some(Owner { op, next }))?;
        }
        self.depth -= 1;
        self.enclosing[control.index()] = None;
        self.define_all(self.body.results(control))
    }

    fn define_all(&mut self, values: Values) -> Result<(), Fault> {
        let mut values = values.iter();
        values.try_for_each(|value| self.define(value).map_err(at(value)))
    }

    fn define(&mut self, value: Value) -> Check {
        let before = std::mem::replace(&mut self.visibility[value.index()], Visibility::InScope);
        self.scope.push(value);
        require(
            before == Visibility::Undefined,
            "an instruction must stand in one place",
        )
    }

    fn instruction(&mut self, value: Value, is_last: bool, owner: Option<Owner>) -> Check {
        let inst = self.body.inst(value);
        let operands = self.body.operands(inst);
        require(
            inst.op.is_terminator() == is_last,
            "a region must end in its only terminator",
        )?;
        for &operand in operands {
            self.operand(operand, value)?;
        }
        self.define(value)?;
        if inst.op.is_terminator() {
            self.terminator(inst, owner)
        } else if let Some(control) = inst.op.control() {
            self.control(inst, control)
        } else {
            instruction::check(&Typed::new(
                self.module,
                self.body,
                inst.op,
                inst.ty,
                operands,
            ))
        }
    }

    fn operand(&mut self, operand: Value, user: Value) -> Check {
        match operand.kind() {
            ValueKind::Local(index) => {
                require(
                    operand < user && self.visibility[index] == Visibility::InScope,
                    "an operand is not in scope",
                )?;
                require(
                    self.body.inst(operand).ty != Type::VOID,
                    "an operand has no value",
                )
            }
            ValueKind::Global(global) => require(
                global.index() < self.module.globals.len(),
                "an operand is a global that does not exist",
            ),
            ValueKind::Const(constant) => instruction::check_constant(
                self.module,
                self.body,
                constant,
                &mut self.checked_constants,
            ),
        }
    }

    fn control(&self, inst: &Inst, control: Control) -> Check {
        let body = self.body;
        require(self.depth < MAX_REGION_DEPTH, "regions nest too deeply")?;
        require(
            control.index() < body.control_count() && inst.ty == Type::VOID,
            "a control instruction must be void, and own its regions",
        )?;
        let regions = body.regions(control);
        require(
            regions.clone().all(|region| !body.insts(region).is_empty()),
            "a region was never built",
        )?;
        let params = regions.clone().flat_map(|r| body.params(r).iter());
        let mut passed = params.clone().chain(body.results(control).iter());
        require(
            passed.all(|value| is_value_type(self.module, body.inst(value).ty)),
            "only values can be a region's parameters and results",
        )?;
        let arguments = match (inst.op, regions.len(), body.operands(inst)) {
            (Op::If(_), 2, &[condition]) => {
                let is_bool = self.ty(condition) == Type::BOOL;
                require(is_bool, "a condition must be a bool")?;
                &[]
            }
            (Op::Switch(_), 1.., [selector, arguments @ ..]) => {
                self.labels(control, self.ty(*selector))?;
                arguments
            }
            (Op::Loop(_), 1, arguments) => arguments,
            (Op::Block(_), 1, []) => &[],
            _ => return Err("the number of regions or operands is wrong"),
        };
        self.arguments(arguments, params)
    }

    fn labels(&self, control: Control, selector: Type) -> Check {
        require(
            selector.is_scalar() && selector.is_integer(),
            "a selector must be an integer",
        )?;
        let mask = selector.component().map_or(0, |scalar| scalar.mask());
        let mut seen = FxHashSet::default();
        for region in self.body.regions(control) {
            let labels = self.body.labels(region);
            require(!labels.is_empty(), "a case must have a label")?;
            for label in labels {
                let bits = match *label {
                    CaseLabel::Bits(bits) => Some(bits),
                    CaseLabel::Default => None,
                };
                require(bits <= Some(mask), "a label must fit the selector's type")?;
                require(seen.insert(bits), "labels must be distinct")?;
            }
        }
        require(seen.contains(&None), "a switch must have a default")
    }

    fn terminator(&self, inst: &Inst, owner: Option<Owner>) -> Check {
        let body = self.body;
        let operands = body.operands(inst);
        let around = |control: Control| self.enclosing.get(control.index()).copied().flatten();
        let receivers = match (inst.op, owner.map(|owner| (owner.op, owner.next))) {
            (Op::Yield, Some((Op::If(control), _))) => body.results(control),
            (Op::Yield, _) => return Err("`yield` must end an arm of an `if`"),
            (Op::Fallthrough, Some((Op::Switch(_), Some(next)))) => body.params(next),
            (Op::Fallthrough, _) => return Err("`fallthrough` must end a case before the last"),
            (Op::Break(control), _) => match around(control) {
                Some(Op::Switch(_) | Op::Loop(_) | Op::Block(_)) => body.results(control),
                _ => return Err("`break` must name a switch, loop or block around it"),
            },
            (Op::Continue(control), _) => match around(control) {
                Some(Op::Loop(_)) => body.params(body.region(control, 0)),
                _ => return Err("`continue` must name a loop around it"),
            },
            (Op::Return, _) => {
                let result = Some(self.function.result).filter(|&ty| ty != Type::VOID);
                let fits = operands.iter().map(|&value| self.ty(value)).eq(result);
                return require(fits, "`return` must give the function's result");
            }
            (Op::Discard, _) if self.module.stage != Stage::Fragment => {
                return Err("only a fragment shader can discard");
            }
            _ => Values::default(),
        };
        self.arguments(operands, receivers.iter())
    }

    fn arguments(&self, arguments: &[Value], receivers: impl Iterator<Item = Value>) -> Check {
        let given = arguments.iter().map(|&value| self.ty(value));
        require(
            given.eq(receivers.map(|value| self.ty(value))),
            "the arguments must fit the parameters or results that receive them",
        )
    }

    fn ty(&self, value: Value) -> Type {
        self.module.type_of(self.body, value)
    }
}
