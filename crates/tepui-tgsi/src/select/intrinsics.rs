//! Derivatives, interpolation, vertices, barriers and votes.

use tepui_ir::{Inst, Intrinsic};

use super::alu::ZERO;
use super::lanes::{Lane, Lanes};
use super::{Selected, Selector};
use crate::code::Opcode;
use crate::unsupported;

// What the operand of `MEMBAR` orders.
const BUFFERS: u32 = 1;
const COUNTERS: u32 = 2;
const IMAGES: u32 = 4;
const SHARED: u32 = 8;
const ALL_MEMORY: u32 = BUFFERS | COUNTERS | IMAGES | SHARED;
const WITHIN_GROUP: u32 = 16;

impl Selector<'_, '_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Selected<Lanes> {
        use Intrinsic::*;
        let operands = self.body.operands(inst);
        let first = match operands.first() {
            Some(&value) if self.ty(value).is_numeric() => self.lanes(value),
            _ => ZERO.times(1),
        };
        Ok(match intrinsic {
            Ddx | DdxCoarse => self.lanewise(Opcode::Ddx, &[&first]),
            Ddy | DdyCoarse => self.lanewise(Opcode::Ddy, &[&first]),
            DdxFine => self.lanewise(Opcode::DdxFine, &[&first]),
            DdyFine => self.lanewise(Opcode::DdyFine, &[&first]),
            InterpolateAtCentroid => self.interpolate(Opcode::InterpCentroid, operands, inst.ty)?,
            InterpolateAtSample => self.interpolate(Opcode::InterpSample, operands, inst.ty)?,
            InterpolateAtOffset => self.interpolate(Opcode::InterpOffset, operands, inst.ty)?,
            AnyInvocation => self.each_lane(Opcode::VoteAny, &[&first]),
            AllInvocations => self.each_lane(Opcode::VoteAll, &[&first]),
            AllInvocationsEqual => self.each_lane(Opcode::VoteEq, &[&first]),
            EmitVertex | EmitStreamVertex => self.signal(Opcode::Emit, Some(first[0])),
            EndPrimitive | EndStreamPrimitive => self.signal(Opcode::Endprim, Some(first[0])),
            Barrier => self.signal(Opcode::Barrier, None),
            MemoryBarrier => self.memory_barrier(ALL_MEMORY),
            MemoryBarrierAtomicCounter => self.memory_barrier(COUNTERS),
            MemoryBarrierBuffer => self.memory_barrier(BUFFERS),
            MemoryBarrierImage => self.memory_barrier(IMAGES),
            MemoryBarrierShared => self.memory_barrier(SHARED),
            GroupMemoryBarrier => self.memory_barrier(ALL_MEMORY | WITHIN_GROUP),
            _ => return Err(unsupported(self.span, &format!("`{}`", intrinsic.name()))),
        })
    }

    fn memory_barrier(&mut self, scope: u32) -> Lanes {
        self.signal(Opcode::Membar, Some(Lane::Bits(scope)))
    }

    fn signal(&mut self, opcode: Opcode, argument: Option<Lane>) -> Lanes {
        let source = argument.map(|lane| self.word(lane));
        self.statement(opcode, source.as_slice());
        Lanes::new()
    }
}
