//! Operations across a subgroup.

use spirv::{Capability, GroupOperation, MemorySemantics, Op as Spv, Scope};
use tepui_ir::{Alu, Intrinsic, Scalar, ScalarKind, Scan, Type, Value};
use tepui_source::Span;

use super::Ids;
use super::intrinsics::ALL_MEMORY;
use crate::Version;
use crate::writer::{Id, Writer};

/// The opcode and capability of each that takes the scope and then its own operands.
fn encoding(intrinsic: Intrinsic) -> Option<(Spv, Capability)> {
    use Capability::{
        GroupNonUniform as Basic, GroupNonUniformBallot as Ballots, GroupNonUniformQuad as Quads,
        GroupNonUniformShuffle as Shuffles, GroupNonUniformShuffleRelative as Relative,
        GroupNonUniformVote as Votes,
    };
    use Intrinsic::*;
    Some(match intrinsic {
        Elect => (Spv::GroupNonUniformElect, Basic),
        SubgroupAll => (Spv::GroupNonUniformAll, Votes),
        SubgroupAny => (Spv::GroupNonUniformAny, Votes),
        SubgroupAllEqual => (Spv::GroupNonUniformAllEqual, Votes),
        Broadcast => (Spv::GroupNonUniformBroadcast, Ballots),
        BroadcastFirst => (Spv::GroupNonUniformBroadcastFirst, Ballots),
        Ballot => (Spv::GroupNonUniformBallot, Ballots),
        InverseBallot => (Spv::GroupNonUniformInverseBallot, Ballots),
        BallotBitExtract => (Spv::GroupNonUniformBallotBitExtract, Ballots),
        BallotBitCount | BallotInclusiveBitCount | BallotExclusiveBitCount => {
            (Spv::GroupNonUniformBallotBitCount, Ballots)
        }
        BallotFindLsb => (Spv::GroupNonUniformBallotFindLSB, Ballots),
        BallotFindMsb => (Spv::GroupNonUniformBallotFindMSB, Ballots),
        Shuffle => (Spv::GroupNonUniformShuffle, Shuffles),
        ShuffleXor => (Spv::GroupNonUniformShuffleXor, Shuffles),
        ShuffleUp => (Spv::GroupNonUniformShuffleUp, Relative),
        ShuffleDown => (Spv::GroupNonUniformShuffleDown, Relative),
        Rotate | ClusteredRotate => (
            Spv::GroupNonUniformRotateKHR,
            Capability::GroupNonUniformRotateKHR,
        ),
        QuadBroadcast => (Spv::GroupNonUniformQuadBroadcast, Quads),
        QuadSwapHorizontal | QuadSwapVertical | QuadSwapDiagonal => {
            (Spv::GroupNonUniformQuadSwap, Quads)
        }
        QuadAll => (Spv::GroupNonUniformQuadAllKHR, Capability::QuadControlKHR),
        QuadAny => (Spv::GroupNonUniformQuadAnyKHR, Capability::QuadControlKHR),
        _ => return None,
    })
}

fn scan_encoding(scan: Scan) -> (GroupOperation, Capability) {
    use Capability::{GroupNonUniformArithmetic as Arithmetic, GroupNonUniformClustered};
    match scan {
        Scan::All => (GroupOperation::Reduce, Arithmetic),
        Scan::Inclusive => (GroupOperation::InclusiveScan, Arithmetic),
        Scan::Exclusive => (GroupOperation::ExclusiveScan, Arithmetic),
        Scan::Clustered => (GroupOperation::ClusteredReduce, GroupNonUniformClustered),
    }
}

fn reduction(alu: Alu, kind: ScalarKind) -> Spv {
    use ScalarKind::{Bool, Float, Signed};
    match (alu, kind) {
        (Alu::Add, Float) => Spv::GroupNonUniformFAdd,
        (Alu::Add, _) => Spv::GroupNonUniformIAdd,
        (Alu::Mul, Float) => Spv::GroupNonUniformFMul,
        (Alu::Mul, _) => Spv::GroupNonUniformIMul,
        (Alu::Min, Float) => Spv::GroupNonUniformFMin,
        (Alu::Min, Signed) => Spv::GroupNonUniformSMin,
        (Alu::Min, _) => Spv::GroupNonUniformUMin,
        (Alu::Max, Float) => Spv::GroupNonUniformFMax,
        (Alu::Max, Signed) => Spv::GroupNonUniformSMax,
        (Alu::Max, _) => Spv::GroupNonUniformUMax,
        (Alu::And, Bool) => Spv::GroupNonUniformLogicalAnd,
        (Alu::And, _) => Spv::GroupNonUniformBitwiseAnd,
        (Alu::Or, Bool) => Spv::GroupNonUniformLogicalOr,
        (Alu::Or, _) => Spv::GroupNonUniformBitwiseOr,
        (_, Bool) => Spv::GroupNonUniformLogicalXor,
        _ => Spv::GroupNonUniformBitwiseXor,
    }
}

impl Writer<'_> {
    pub(super) fn subgroup(&mut self, intrinsic: Intrinsic, ty: Type, operands: &[Value]) -> Id {
        use Intrinsic::*;
        let mut words = self.ids(operands);
        if intrinsic == Ballot64 {
            self.require(Capability::SubgroupBallotKHR);
            let mask = self.compute(Spv::SubgroupBallotKHR, Type::vector(Scalar::U32, 4), &words);
            return self.mask_as_number(mask);
        }
        self.require_in_version(Capability::GroupNonUniform);
        let (op, capability) = match (intrinsic.as_reduction(), encoding(intrinsic)) {
            (Some((alu, scan)), _) => {
                let (operation, capability) = scan_encoding(scan);
                words.insert(0, operation as u32);
                (
                    reduction(alu, ty.kind().unwrap_or(ScalarKind::Float)),
                    capability,
                )
            }
            (_, Some(encoding)) => encoding,
            _ => return self.subgroup_barrier(),
        };
        match intrinsic {
            BallotBitCount => words.insert(0, GroupOperation::Reduce as u32),
            BallotInclusiveBitCount => words.insert(0, GroupOperation::InclusiveScan as u32),
            BallotExclusiveBitCount => words.insert(0, GroupOperation::ExclusiveScan as u32),
            QuadSwapHorizontal | QuadSwapVertical | QuadSwapDiagonal => {
                words.push(self.u32_constant(intrinsic as u32 - QuadSwapHorizontal as u32));
            }
            Broadcast | QuadBroadcast
                if !self.is_spirv_constant(operands[1]) && self.options.version < Version::V1_5 =>
            {
                self.fail(
                    Span::NONE,
                    "before SPIR-V 1.5, the lane to broadcast must be a constant".into(),
                );
            }
            _ => {}
        }
        if !matches!(intrinsic, QuadAll | QuadAny) {
            words.insert(0, self.u32_constant(Scope::Subgroup as u32));
        }
        self.require(capability);
        self.compute(op, ty, &words)
    }

    fn subgroup_barrier(&mut self) -> Id {
        let semantics = ALL_MEMORY | MemorySemantics::ACQUIRE_RELEASE;
        let numbers = [
            Scope::Subgroup as u32,
            Scope::Subgroup as u32,
            semantics.bits(),
        ];
        let words: Ids = numbers
            .into_iter()
            .map(|number| self.u32_constant(number))
            .collect();
        self.perform(Spv::ControlBarrier, Type::VOID, &words)
    }

    /// The first 64 lanes of a mask, as `GL_ARB_shader_ballot` has them.
    pub(super) fn mask_as_number(&mut self, mask: Id) -> Id {
        let halves = self.compute(
            Spv::VectorShuffle,
            Type::vector(Scalar::U32, 2),
            &[mask, mask, 0, 1],
        );
        self.compute(Spv::Bitcast, Type::scalar(Scalar::U64), &[halves])
    }
}
