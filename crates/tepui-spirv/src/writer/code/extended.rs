//! The intrinsics of Vulkan's extensions that take more than an opcode. Subgroups, rays and
//! cooperative matrices have files of their own.

use spirv::{Capability, Op as Spv, PackedVectorFormat, Scope};
use tepui_ir::{AddressSpace, Intrinsic, RawPassing, Scalar, Type, Value};
use tepui_source::Span;

use super::Ids;
use crate::Version;
use crate::writer::{Id, NO_ID, Writer};

/// The one instruction of `NonSemantic.DebugPrintf`.
const DEBUG_PRINTF: u32 = 1;

impl Writer<'_> {
    pub(super) fn extended(&mut self, intrinsic: Intrinsic, ty: Type, operands: &[Value]) -> Id {
        use Intrinsic::*;
        match intrinsic {
            NonUniform => self.nonuniform_copy(ty, operands[0]),
            Dereference => self.id(operands[0]),
            Null => {
                let ty = self.type_id(ty);
                self.declare(Spv::ConstantNull, ty, &[])
            }
            CastAddress => self.cast_address(ty, operands[0]),
            IsHelper => {
                self.require(Capability::DemoteToHelperInvocation);
                self.require_extension("SPV_EXT_demote_to_helper_invocation");
                self.compute(Spv::IsHelperInvocationEXT, ty, &[])
            }
            Terminate | IgnoreIntersection | TerminateRay | EmitMeshTasks => {
                self.end_invocation(intrinsic, operands)
            }
            ControlBarrier | ScopedMemoryBarrier => self.scoped_barrier(operands),
            Clock | Clock2x32 | RealtimeClock | RealtimeClock2x32 => {
                self.require(Capability::ShaderClockKHR);
                let scope = if matches!(intrinsic, Clock | Clock2x32) {
                    Scope::Subgroup
                } else {
                    Scope::Device
                };
                let scope = self.scope_constant(scope as u32);
                self.compute(Spv::ReadClockKHR, ty, &[scope])
            }
            DebugPrintf => self.debug_printf(operands),
            IntegerDot | IntegerDotAdd | PackedDot | PackedDotAdd => self.integer_dot(ty, operands),
            Raw => self.raw_instruction(ty, operands),
            _ if (Ballot64..=ClusteredXor).contains(&intrinsic) => {
                self.subgroup(intrinsic, ty, operands)
            }
            _ if (TraceRay..=QueryVertexPositions).contains(&intrinsic) => {
                self.ray(intrinsic, ty, operands)
            }
            _ => self.cooperative(intrinsic, ty, operands),
        }
    }

    /// Appends an instruction, which has a result unless `ty` is `void`.
    pub(super) fn perform(&mut self, op: Spv, ty: Type, operands: &[u32]) -> Id {
        if ty != Type::VOID {
            return self.compute(op, ty, operands);
        }
        self.code.push(op, operands);
        NO_ID
    }

    fn cast_address(&mut self, to: Type, address: Value) -> Id {
        let (from, id) = (self.ty(address), self.id(address));
        let op = match (from, to) {
            _ if from == to => return id,
            _ if from.is_scalar() => Spv::ConvertUToPtr,
            _ if to.is_scalar() => Spv::ConvertPtrToU,
            _ => Spv::Bitcast,
        };
        self.compute(op, to, &[id])
    }

    /// These end their block, so that nothing more of the region is written.
    fn end_invocation(&mut self, intrinsic: Intrinsic, operands: &[Value]) -> Id {
        let mut operands = self.ids(operands);
        let op = match intrinsic {
            Intrinsic::IgnoreIntersection => Spv::IgnoreIntersectionKHR,
            Intrinsic::TerminateRay => Spv::TerminateRayKHR,
            Intrinsic::EmitMeshTasks => {
                let is_payload =
                    |&id: &_| self.module.global(id).space == AddressSpace::TaskPayload;
                operands.extend(
                    self.module
                        .global_ids()
                        .find(is_payload)
                        .map(|id| self.global(id)),
                );
                Spv::EmitMeshTasksEXT
            }
            _ => Spv::TerminateInvocation,
        };
        if op == Spv::TerminateInvocation && self.options.version < Version::V1_6 {
            self.require_extension("SPV_KHR_terminate_invocation");
        }
        self.leave_loop_header();
        self.end_block(op, &operands);
        NO_ID
    }

    /// The operands are one scope or two, and then the storage classes and the semantics.
    fn scoped_barrier(&mut self, operands: &[Value]) -> Id {
        let (scopes, semantics) = operands.split_at(operands.len() - 2);
        let mut words: Ids = scopes
            .iter()
            .map(|&scope| self.scope_constant(self.number(scope)))
            .collect();
        words.push(self.semantics_constant(self.number(semantics[0]) | self.number(semantics[1])));
        let op = if scopes.len() == 2 {
            Spv::ControlBarrier
        } else {
            Spv::MemoryBarrier
        };
        self.perform(op, Type::VOID, &words)
    }

    fn debug_printf(&mut self, operands: &[Value]) -> Id {
        let format = operands[0]
            .as_const()
            .and_then(|format| self.module.constants.as_text(format));
        let text = self.fresh_id();
        self.strings
            .push_with_text(Spv::String, &[text], &format.unwrap_or_default(), &[]);
        let mut words =
            Ids::from_slice(&[self.import("NonSemantic.DebugPrintf"), DEBUG_PRINTF, text]);
        words.extend(self.ids(&operands[1..]));
        self.compute(Spv::ExtInst, Type::VOID, &words);
        NO_ID
    }

    fn integer_dot(&mut self, ty: Type, operands: &[Value]) -> Id {
        let (first, second) = (self.ty(operands[0]), self.ty(operands[1]));
        let mut words = self.ids(operands);
        let forms = match (first.is_signed(), second.is_signed()) {
            (true, true) => [Spv::SDot, Spv::SDotAccSat],
            (false, false) => [Spv::UDot, Spv::UDotAccSat],
            _ => [Spv::SUDot, Spv::SUDotAccSat],
        };
        if second.is_signed() && !first.is_signed() {
            words.swap(0, 1);
        }
        self.require(Capability::DotProduct);
        self.require(match (first.width(), first.component().map(Scalar::bits)) {
            (1, _) => Capability::DotProductInput4x8BitPacked,
            (4, Some(8)) => Capability::DotProductInput4x8Bit,
            _ => Capability::DotProductInputAll,
        });
        words.extend(
            first
                .is_scalar()
                .then_some(PackedVectorFormat::PackedVectorFormat4x8Bit as u32),
        );
        self.compute(forms[operands.len() - 2], ty, &words)
    }

    fn raw_instruction(&mut self, ty: Type, operands: &[Value]) -> Id {
        let Some(instruction) = self
            .module
            .raw
            .instructions
            .get(self.number(operands[0]) as usize)
        else {
            return self.unsupported(Span::NONE, "an instruction that is not declared");
        };
        let mut words = Vec::new();
        for (&passing, &operand) in instruction.parameters.iter().zip(&operands[1..]) {
            match (passing, operand.as_const()) {
                (RawPassing::Literal, Some(constant)) => words.extend(self.raw_literal(constant)),
                (RawPassing::Value, _) if self.ty(operand).is_pointer() => {
                    words.push(self.load_handle(operand))
                }
                _ => words.push(self.id(operand)),
            }
        }
        match instruction.set.as_deref() {
            Some(set) => {
                let set = match set {
                    "GLSL.std.450" => self.glsl_import(),
                    _ => self.import(set),
                };
                self.compute(
                    Spv::ExtInst,
                    ty,
                    &[&[set, instruction.opcode], &words[..]].concat(),
                )
            }
            None if ty == Type::VOID => {
                self.code.push_raw(instruction.opcode, &[], &words);
                NO_ID
            }
            None => {
                let head = [self.type_id(ty), self.fresh_id()];
                self.code.push_raw(instruction.opcode, &head, &words);
                head[1]
            }
        }
    }
}
