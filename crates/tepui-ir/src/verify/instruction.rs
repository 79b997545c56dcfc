//! Checks the types of one instruction or constant. Composites and calls are checked here, and
//! each other family of ops in a file of its own.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Check, alu, intrinsic, is_value_type, memory, require, texture};
use crate::{
    Body, Const, ConstData, Direction, Function, Lanes, Module, Op, Opaque, Operands, Type, Value,
};

/// An instruction whose operands exist, with their types.
pub(super) struct Typed<'a> {
    pub module: &'a Module,
    pub body: &'a Body,
    pub op: Op,
    pub result: Type,
    pub operands: &'a [Value],
    pub types: SmallVec<[Type; 6]>,
}

impl<'a> Typed<'a> {
    pub fn new(
        module: &'a Module,
        body: &'a Body,
        op: Op,
        result: Type,
        operands: &'a [Value],
    ) -> Typed<'a> {
        Typed {
            module,
            body,
            op,
            result,
            operands,
            types: operands.iter().map(|&v| module.type_of(body, v)).collect(),
        }
    }

    /// The types of exactly `N` operands.
    pub fn operand_types<const N: usize>(&self) -> Check<[Type; N]> {
        self.types[..].try_into().map_err(|_| WRONG_COUNT)
    }

    pub fn takes(&self, types: &[Type]) -> Check {
        require(self.types.len() == types.len(), WRONG_COUNT)?;
        require(self.types[..] == *types, WRONG_OPERAND)
    }

    pub fn gives(&self, ty: Type) -> Check {
        require(self.result == ty, WRONG_RESULT)
    }

    /// What an operand points to, if that is an opaque handle.
    pub fn handle(&self, position: usize) -> Option<Opaque> {
        let pointer = self.types.get(position).filter(|ty| ty.is_pointer())?;
        self.module.types.as_opaque(pointer.pointee())
    }
}

pub(super) const WRONG_COUNT: &str = "the number of operands is wrong";
pub(super) const WRONG_OPERAND: &str = "an operand has the wrong type";
pub(super) const WRONG_RESULT: &str = "the result has the wrong type";

/// Checks anything but a control instruction or a terminator.
pub(super) fn check(inst: &Typed) -> Check {
    match inst.op {
        Op::Alu(op) => alu::check(op, inst),
        Op::Shuffle(lanes) => shuffle(lanes, inst),
        Op::Extract(index) => extract(index, inst),
        Op::Construct => {
            require(!inst.result.is_vector(), "only a shuffle builds a vector")?;
            parts(inst)
        }
        Op::Texture(op) => texture::check_texture(op, inst),
        Op::Image(op) => texture::check_image(op, inst),
        Op::Intrinsic(op) => intrinsic::check(op, inst),
        Op::Call(id) => match inst.module.functions.get(id.index()) {
            Some(callee) => call(callee, 0, inst),
            None => Err("the callee does not exist"),
        },
        Op::CallSubroutine => match inst.handle(0) {
            Some(Opaque::Subroutine(id)) => call(inst.module.function(id), 1, inst),
            _ => Err("the first operand must point to a subroutine uniform"),
        },
        Op::Param | Op::Result => Err("a parameter or result must stand in no region"),
        _ => memory::check(inst),
    }
}

fn shuffle(lanes: Lanes, inst: &Typed) -> Check {
    let result = inst.result;
    require(
        result.is_vector() && result.width() == lanes.count(),
        WRONG_RESULT,
    )?;
    let fits = |ty: &Type| ty.is_scalar_or_vector() && ty.component() == result.component();
    require(inst.types.iter().all(fits), WRONG_OPERAND)?;
    let width = |source: usize| inst.types.get(source).map_or(0, |ty| ty.width());
    require(
        lanes.iter().all(|lane| lane.component < width(lane.source)),
        "a lane names a component that does not exist",
    )
}

fn extract(index: u32, inst: &Typed) -> Check {
    let types = &inst.module.types;
    let [whole] = inst.operand_types()?;
    require(
        is_value_type(inst.module, whole) && !whole.is_scalar(),
        WRONG_OPERAND,
    )?;
    require(
        types.part_count(whole).is_none_or(|count| index < count),
        "the part does not exist",
    )?;
    inst.gives(types.part(whole, index))
}

/// Checks that the operands are the parts of the result.
fn parts(inst: &Typed) -> Check {
    let types = &inst.module.types;
    require(is_value_type(inst.module, inst.result), WRONG_RESULT)?;
    let count = match types.as_array(inst.result) {
        Some((_, length)) => Some(length.for_layout()),
        None => types.part_count(inst.result),
    };
    require(count == Some(inst.types.len() as u32), WRONG_COUNT)?;
    let mut given = inst.types.iter().zip(0..);
    require(
        given.all(|(&ty, index)| ty == types.part(inst.result, index)),
        WRONG_OPERAND,
    )
}

/// The arguments are the operands from `first` on.
fn call(callee: &Function, first: usize, inst: &Typed) -> Check {
    let wanted = callee.params.iter().map(|param| &param.ty);
    require(
        wanted.eq(&inst.types[first..]),
        "the arguments must fit the callee's parameters",
    )?;
    let mut written = FxHashSet::default();
    for (param, &argument) in callee.params.iter().zip(&inst.operands[first..]) {
        let is_variable = matches!(inst.body.view(argument), Some((Op::Variable, _)));
        require(
            param.direction == Direction::In || is_variable && written.insert(argument),
            "an `out` or `inout` argument must be a whole variable of its own",
        )?;
    }
    inst.gives(callee.result)
}

/// Checks a constant and all that it refers to, but for what is already in `checked`.
pub(super) fn check_constant(
    module: &Module,
    body: &Body,
    constant: Const,
    checked: &mut FxHashSet<Const>,
) -> Check {
    let pool = &module.constants;
    require(
        constant.index() < pool.count(),
        "an operand is a constant that does not exist",
    )?;
    let mut pending: SmallVec<[Const; 8]> = smallvec::smallvec![constant];
    while let Some(constant) = pending.pop() {
        let ty = pool.ty(constant);
        require(is_value_type(module, ty), "no constant can have this type")?;
        let (op, constants) = match pool.data(constant) {
            ConstData::Bits(_) if !ty.is_scalar_or_vector() => {
                return Err("only a scalar or vector constant can be given by its bits");
            }
            ConstData::Composite(_) if ty.is_vector() && !pool.is_specialised(constant) => {
                return Err("only a specialised vector constant can list its parts");
            }
            ConstData::Specialisation(id) if id.index() >= module.spec_constants.len() => {
                return Err("an operand is a specialisation constant that does not exist");
            }
            ConstData::Composite(constants) => (Op::Construct, constants),
            ConstData::Expression(op, constants) => (*op, constants),
            _ => continue,
        };
        if checked.insert(constant) {
            let operands: Operands = constants.iter().map(|&part| part.into()).collect();
            let inst = Typed::new(module, body, op, ty, &operands);
            let outcome = match op {
                Op::Construct => parts(&inst),
                Op::Intrinsic(crate::Intrinsic::MatrixLength) => check(&inst),
                _ => require(op.is_pure(), WRONG_OPERAND).and_then(|()| check(&inst)),
            };
            outcome.map_err(|_| "the parts of a constant operand do not fit its type")?;
            pending.extend_from_slice(constants);
        }
    }
    Ok(())
}
