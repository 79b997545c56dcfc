//! Runs the intrinsics, most of which look at other lanes.

use tepui_ir::{Alu, Intrinsic, Scalar};

use super::{Machine, Step, poison};
use crate::Stop;
use crate::executor::lockstep::{AXES, neighbours};

const QUAD: usize = 4;

impl Machine<'_, '_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, step: &Step) -> Result<(), Stop> {
        use Intrinsic::*;
        match intrinsic {
            Ddx | DdxFine => self.derivative(&AXES[..1], false, step),
            Ddy | DdyFine => self.derivative(&AXES[1..], false, step),
            Fwidth | FwidthFine => self.derivative(&AXES, false, step),
            DdxCoarse => self.derivative(&AXES[..1], true, step),
            DdyCoarse => self.derivative(&AXES[1..], true, step),
            FwidthCoarse => self.derivative(&AXES, true, step),
            // A pixel has one sample, at its centre.
            InterpolateAtCentroid | InterpolateAtSample => self.load(step),
            InterpolateAtOffset => self.interpolate_at_offset(step),
            AnyInvocation => self.vote(step, |yes, _| yes > 0),
            AllInvocations => self.vote(step, |yes, all| yes == all),
            AllInvocationsEqual => self.vote(step, |yes, all| yes == 0 || yes == all),
            FixedTransform => self.lane_by_lane(Alu::MatrixMul, step),
            Barrier
            | MemoryBarrier
            | MemoryBarrierAtomicCounter
            | MemoryBarrierBuffer
            | MemoryBarrierImage
            | MemoryBarrierShared
            | GroupMemoryBarrier => {}
            _ => return Err(Stop::Unsupported(format!("running `{}`", intrinsic.name()))),
        }
        Ok(())
    }

    /// The difference along one axis, or the sum of the magnitudes along two.
    fn derivative(&mut self, axes: &[usize], is_coarse: bool, step: &Step) {
        let scalar = step.ty.component().unwrap_or(Scalar::F32);
        for (from, to) in (step.register(0)..).zip(step.result..step.result + step.ty.width()) {
            for &lane in step.lanes {
                let centre = if is_coarse { lane - lane % QUAD } else { lane };
                let difference = |&axis: &usize| {
                    let numbers = neighbours(step.lanes, centre, axis)?;
                    let [low, high] = numbers.map(|at| scalar.decode(self.registers.get(from, at)));
                    Some(high - low)
                };
                let number = match axes {
                    [axis] => difference(axis),
                    _ => axes.iter().map(|axis| difference(axis).map(f64::abs)).sum(),
                };
                let bits = number.map_or(poison(scalar), |number| scalar.encode(number));
                self.registers.set(to, lane, bits);
            }
        }
    }

    fn interpolate_at_offset(&mut self, step: &Step) {
        let Some(interpolate) = self.batch.interpolate else {
            return self.load(step);
        };
        for &lane in step.lanes {
            // The inputs are the first registers, so a pointer to one is its word.
            let first = self.registers.get(step.register(0), lane) as usize;
            let offset = [0, 1].map(|axis| self.registers.float(step.register(1) + axis, lane));
            for component in 0..step.ty.width() {
                let bits = interpolate(lane, first.saturating_add(component), offset);
                self.registers.set(step.result + component, lane, bits);
            }
        }
    }

    /// The whole batch is one subgroup.
    fn vote(&mut self, step: &Step, outcome: fn(usize, usize) -> bool) {
        let says_yes = |lane: &&usize| self.registers.get(step.register(0), **lane) != 0;
        let yes = step.lanes.iter().filter(says_yes).count();
        let bits = outcome(yes, step.lanes.len()).into();
        self.registers.splat(step.result, &[bits]);
    }
}
