//! Derivatives, interpolation, votes, barriers, and the other intrinsics that are one opcode.

use spirv::{Capability, GlslStd450Op as Glsl, MemorySemantics as Memory, Op as Spv, Scope};
use tepui_ir::{Intrinsic, Stage, Type, Value};
use tepui_source::Span;

use crate::writer::{Id, NO_ID, Writer};

pub(super) const ALL_MEMORY: Memory = Memory::UNIFORM_MEMORY
    .union(Memory::WORKGROUP_MEMORY)
    .union(Memory::ATOMIC_COUNTER_MEMORY)
    .union(Memory::IMAGE_MEMORY);

/// How an intrinsic is written.
enum Encoding {
    /// With the intrinsic's own operands and result.
    Core(Spv, Option<Capability>),
    Interpolation(Glsl),
    MemoryBarrier(Scope, Memory),
    WorkgroupBarrier,
    /// One that `extended` knows.
    Other,
}

fn encoding(intrinsic: Intrinsic) -> Encoding {
    use Capability::{DerivativeControl, GeometryStreams, SubgroupVoteKHR};
    use Encoding::{Core, Interpolation, MemoryBarrier as Fence, WorkgroupBarrier};
    use Intrinsic::*;
    match intrinsic {
        Ddx => Core(Spv::DPdx, None),
        Ddy => Core(Spv::DPdy, None),
        Fwidth => Core(Spv::Fwidth, None),
        DdxFine => Core(Spv::DPdxFine, Some(DerivativeControl)),
        DdyFine => Core(Spv::DPdyFine, Some(DerivativeControl)),
        FwidthFine => Core(Spv::FwidthFine, Some(DerivativeControl)),
        DdxCoarse => Core(Spv::DPdxCoarse, Some(DerivativeControl)),
        DdyCoarse => Core(Spv::DPdyCoarse, Some(DerivativeControl)),
        FwidthCoarse => Core(Spv::FwidthCoarse, Some(DerivativeControl)),

        InterpolateAtCentroid => Interpolation(Glsl::InterpolateAtCentroid),
        InterpolateAtSample => Interpolation(Glsl::InterpolateAtSample),
        InterpolateAtOffset => Interpolation(Glsl::InterpolateAtOffset),

        EmitVertex => Core(Spv::EmitVertex, None),
        EndPrimitive => Core(Spv::EndPrimitive, None),
        EmitStreamVertex => Core(Spv::EmitStreamVertex, Some(GeometryStreams)),
        EndStreamPrimitive => Core(Spv::EndStreamPrimitive, Some(GeometryStreams)),

        Barrier => WorkgroupBarrier,
        MemoryBarrier => Fence(Scope::Device, ALL_MEMORY),
        MemoryBarrierAtomicCounter => Fence(Scope::Device, Memory::ATOMIC_COUNTER_MEMORY),
        MemoryBarrierBuffer => Fence(Scope::Device, Memory::UNIFORM_MEMORY),
        MemoryBarrierImage => Fence(Scope::Device, Memory::IMAGE_MEMORY),
        MemoryBarrierShared => Fence(Scope::Device, Memory::WORKGROUP_MEMORY),
        GroupMemoryBarrier => Fence(Scope::Workgroup, ALL_MEMORY),

        AnyInvocation => Core(Spv::SubgroupAnyKHR, Some(SubgroupVoteKHR)),
        AllInvocations => Core(Spv::SubgroupAllKHR, Some(SubgroupVoteKHR)),
        AllInvocationsEqual => Core(Spv::SubgroupAllEqualKHR, Some(SubgroupVoteKHR)),

        SubgroupMemoryBarrier => Fence(Scope::Subgroup, ALL_MEMORY),
        SubgroupMemoryBarrierBuffer => Fence(Scope::Subgroup, Memory::UNIFORM_MEMORY),
        SubgroupMemoryBarrierImage => Fence(Scope::Subgroup, Memory::IMAGE_MEMORY),
        SubgroupMemoryBarrierShared => Fence(Scope::Subgroup, Memory::WORKGROUP_MEMORY),
        TexelsResident => Core(
            Spv::ImageSparseTexelsResident,
            Some(Capability::SparseResidency),
        ),
        Demote => Core(
            Spv::DemoteToHelperInvocation,
            Some(Capability::DemoteToHelperInvocation),
        ),
        BeginInterlock => Core(Spv::BeginInvocationInterlockEXT, None),
        EndInterlock => Core(Spv::EndInvocationInterlockEXT, None),
        Assume => Core(Spv::AssumeTrueKHR, Some(Capability::ExpectAssumeKHR)),
        Expect => Core(Spv::ExpectKHR, Some(Capability::ExpectAssumeKHR)),
        ReadInvocation => Core(
            Spv::SubgroupReadInvocationKHR,
            Some(Capability::SubgroupBallotKHR),
        ),
        ReadFirstInvocation => Core(
            Spv::SubgroupFirstInvocationKHR,
            Some(Capability::SubgroupBallotKHR),
        ),
        SetMeshOutputs => Core(Spv::SetMeshOutputsEXT, None),
        ReportIntersection => Core(Spv::ReportIntersectionKHR, None),
        _ => Encoding::Other,
    }
}

impl Writer<'_> {
    /// Gives `NO_ID` for one without a result.
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, ty: Type, operands: &[Value]) -> Id {
        let encoding = encoding(intrinsic);
        if let Encoding::Other = encoding {
            return self.extended(intrinsic, ty, operands);
        } else if intrinsic.effects() == tepui_ir::Effects::DERIVATIVE && !self.has_derivatives() {
            return self.fail(
                Span::NONE,
                "a derivative needs a layout such as `layout(derivative_group_quadsKHR) in;`"
                    .into(),
            );
        }
        let operands = self.ids(operands);
        match encoding {
            Encoding::Core(op, capability) => {
                capability
                    .into_iter()
                    .for_each(|needed| self.require(needed));
                if ty != Type::VOID {
                    return self.compute(op, ty, &operands);
                }
                self.perform_without_result(op, &operands);
            }
            Encoding::Interpolation(op) => {
                self.require(Capability::InterpolationFunction);
                if ty.component() == Some(tepui_ir::Scalar::F16) {
                    self.require_extension("SPV_AMD_gpu_shader_half_float");
                }
                return self.compute_glsl(op, ty, &operands);
            }
            Encoding::MemoryBarrier(scope, memory) => {
                let scope = if scope == Scope::Device {
                    self.widest_scope()
                } else {
                    scope
                };
                if scope == Scope::Subgroup {
                    self.require_in_version(Capability::GroupNonUniform);
                }
                let semantics = memory | Memory::ACQUIRE_RELEASE;
                let operands = [scope as u32, semantics.bits()].map(|n| self.u32_constant(n));
                self.code.push(Spv::MemoryBarrier, &operands);
            }
            Encoding::WorkgroupBarrier => self.control_barrier(),
            Encoding::Other => {}
        }
        NO_ID
    }

    /// In a tessellation control shader, the barrier orders the outputs without being told.
    fn control_barrier(&mut self) {
        let (scope, memory) = match self.module.stage {
            Stage::TessControl if self.has_memory_model() => (
                Scope::Workgroup,
                Memory::OUTPUT_MEMORY | Memory::ACQUIRE_RELEASE,
            ),
            Stage::TessControl => (Scope::Invocation, Memory::RELAXED),
            _ => (
                Scope::Workgroup,
                Memory::WORKGROUP_MEMORY | Memory::ACQUIRE_RELEASE,
            ),
        };
        let operands = [Scope::Workgroup as u32, scope as u32, memory.bits()];
        let operands = operands.map(|number| self.u32_constant(number));
        self.code.push(Spv::ControlBarrier, &operands);
    }
}
