//! Cooperative matrices.

use spirv::{Capability, CooperativeMatrixOperands as Signs, Op as Spv};
use tepui_ir::{CooperativeMatrix, Intrinsic, Scalar, ScalarKind, Special, Type, Value};
use tepui_source::Span;

use super::Ids;
use super::coherence::Transfer;
use crate::writer::{Id, Writer};

impl Writer<'_> {
    pub(in crate::writer) fn cooperative_type(&mut self, matrix: CooperativeMatrix) -> Id {
        self.require(Capability::CooperativeMatrixKHR);
        let mut words = Ids::from_slice(&[self.type_id(Type::scalar(matrix.component))]);
        words.extend(matrix.shape.map(|part| self.constant(part)));
        self.unique_type(Spv::TypeCooperativeMatrixKHR, &words)
    }

    fn as_matrix(&self, ty: Type) -> Option<CooperativeMatrix> {
        match self.module.types.as_special(ty)? {
            Special::Matrix(matrix) => Some(matrix),
            _ => None,
        }
    }

    pub(super) fn cooperative(&mut self, intrinsic: Intrinsic, ty: Type, operands: &[Value]) -> Id {
        use Intrinsic::*;
        let component = self.module.types.part(ty, 0);
        let either = |float, integer| if component.is_float() { float } else { integer };
        let scalar = operands
            .iter()
            .position(|&operand| self.ty(operand).is_scalar());
        let op = match (intrinsic, scalar) {
            (MatrixLoad, _) => return self.transfer_matrix(ty, None, operands),
            (MatrixStore, _) => return self.transfer_matrix(ty, Some(operands[0]), &operands[1..]),
            (MatrixMulAdd, _) => return self.multiply_matrices(ty, operands),
            (MatrixLength, _) => {
                let matrix = self.type_id(self.ty(operands[0]));
                return self.compute(Spv::CooperativeMatrixLengthKHR, ty, &[matrix]);
            }
            (MatrixConvert, None) => return self.convert_matrix(ty, operands[0]),
            (MatrixConvert, Some(_)) => Spv::CompositeConstruct,
            (MatrixNeg, _) => either(Spv::FNegate, Spv::SNegate),
            (MatrixAdd, _) => either(Spv::FAdd, Spv::IAdd),
            (MatrixSub, _) => either(Spv::FSub, Spv::ISub),
            (MatrixTimes, Some(_)) => Spv::MatrixTimesScalar,
            (MatrixTimes, None) => either(Spv::FMul, Spv::IMul),
            (MatrixDiv, _) => either(
                Spv::FDiv,
                if component.is_signed() {
                    Spv::SDiv
                } else {
                    Spv::UDiv
                },
            ),
            _ => return self.unsupported(Span::NONE, &format!("`{}`", intrinsic.name())),
        };
        let mut words = self.ids(operands);
        if scalar == Some(0) {
            words.reverse();
        }
        self.compute(op, ty, &words)
    }

    /// A store of `matrix`, or else a load. `place` is the array, element, stride and layout.
    fn transfer_matrix(&mut self, ty: Type, matrix: Option<Value>, place: &[Value]) -> Id {
        let (types, array) = (&self.module.types, self.ty(place[0]));
        let element = types.part_pointer(array, 0);
        let mut words = Ids::from_slice(&[self.access(element, place[0], &place[1..2], None)]);
        words.extend(matrix.map(|matrix| self.id(matrix)));
        words.extend(self.ids(&[place[3], place[2]]));
        let (op, transfer) = match matrix {
            Some(_) => (Spv::CooperativeMatrixStoreKHR, Transfer::Write),
            None => (Spv::CooperativeMatrixLoadKHR, Transfer::Read),
        };
        let stride = array.layout().array_stride(types, element.pointee());
        words.extend(self.memory_access(place[0], transfer, stride as u32));
        self.perform(op, ty, &words)
    }

    fn multiply_matrices(&mut self, ty: Type, operands: &[Value]) -> Id {
        let signs = [
            Signs::MATRIX_A_SIGNED_COMPONENTS_KHR,
            Signs::MATRIX_B_SIGNED_COMPONENTS_KHR,
            Signs::MATRIX_C_SIGNED_COMPONENTS_KHR | Signs::MATRIX_RESULT_SIGNED_COMPONENTS_KHR,
        ];
        let mut flags = self.number(operands[3]);
        for (&matrix, sign) in operands.iter().zip(signs) {
            if self.module.types.part(self.ty(matrix), 0).is_signed() {
                flags |= sign.bits();
            }
        }
        let mut words = self.ids(&operands[..3]);
        words.extend((flags != 0).then_some(flags));
        self.compute(Spv::CooperativeMatrixMulAddKHR, ty, &words)
    }

    fn convert_matrix(&mut self, ty: Type, source: Value) -> Id {
        use ScalarKind::{Float, Signed, Unsigned};
        let mut id = self.id(source);
        let Some((from, to)) = self
            .as_matrix(self.ty(source))
            .zip(self.as_matrix(ty))
            .filter(|(from, to)| from != to)
        else {
            return id;
        };
        let op = match (from.component.kind(), to.component.kind()) {
            (Float, Float) => Spv::FConvert,
            (Float, Signed) => Spv::ConvertFToS,
            (Float, _) => Spv::ConvertFToU,
            (Signed, Float) => Spv::ConvertSToF,
            (_, Float) => Spv::ConvertUToF,
            _ if from.component.bits() == to.component.bits() => Spv::Bitcast,
            (Signed, _) => Spv::SConvert,
            (_, Unsigned) => Spv::UConvert,
            _ => {
                let component = to.component.with_kind(Unsigned).unwrap_or(Scalar::U32);
                let resized = self.cooperative_type(CooperativeMatrix { component, ..to });
                id = self.emit(Spv::UConvert, resized, &[id]);
                Spv::Bitcast
            }
        };
        self.compute(op, ty, &[id])
    }
}
