//! Expressions over specialisation constants.
//!
//! They are encoded as code is, and only where each instruction goes differs.

use spirv::Op as Spv;
use tepui_ir::{Const, Mode, Op, Operands, Type, Value};
use tepui_source::Span;

use super::Ids;
use crate::Version;
use crate::writer::{Id, Writer};

impl Writer<'_> {
    /// The operands must have been declared.
    pub(in crate::writer) fn constant_expression(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Const],
    ) -> Id {
        let operands: Operands = operands.iter().copied().map(Value::from).collect();
        let outer = (self.current.is_constant, self.current.mode);
        (self.current.is_constant, self.current.mode) = (true, Mode::default());
        let id = self.pure(op, ty, &operands);
        (self.current.is_constant, self.current.mode) = outer;
        id
    }

    pub(super) fn emit_constant(&mut self, op: Spv, ty: Id, operands: &[u32]) -> Id {
        if op == Spv::CompositeConstruct {
            return self.declare(Spv::SpecConstantComposite, ty, operands);
        } else if !is_constant_op(op, self.options.version) {
            return self.unsupported(Span::NONE, "this operation on specialisation constants");
        }
        let mut all = Ids::from_slice(&[op as u32]);
        all.extend_from_slice(operands);
        self.declare(Spv::SpecConstantOp, ty, &all)
    }
}

/// Whether `OpSpecConstantOp` takes this opcode in a shader.
fn is_constant_op(op: Spv, version: Version) -> bool {
    use Spv::*;
    match op {
        SNegate | IAdd | ISub | IMul | SDiv | UDiv | SMod | UMod => true,
        Not | BitwiseAnd | BitwiseOr | BitwiseXor => true,
        ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic => true,
        LogicalNot | LogicalAnd | LogicalOr | LogicalEqual | LogicalNotEqual | Select => true,
        IEqual | INotEqual | SLessThan | ULessThan | SLessThanEqual | ULessThanEqual => true,
        VectorShuffle | CompositeExtract | CompositeInsert | SConvert | FConvert => true,
        UConvert => version >= Version::V1_4,
        CooperativeMatrixLengthKHR => true,
        _ => false,
    }
}
