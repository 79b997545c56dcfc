//! Runs an instruction that has no regions. The pure ones are here.

use smallvec::SmallVec;
use tepui_ir::eval::{self, Components, Numbers};
use tepui_ir::{Alu, Op, Scalar};

use super::{Machine, Step};
use crate::Stop;

/// The most scalars that one instruction may load, store or copy.
const MAX_MOVED: usize = 1 << 22;

impl Machine<'_, '_> {
    /// Not inlined, so that its callers, which recurse, keep small frames.
    #[inline(never)]
    pub(super) fn instruction(&mut self, op: Op, step: &Step) -> Result<(), Stop> {
        self.pay_for_size(op, step)?;
        match op {
            Op::Alu(alu) if alu.is_component_wise() => self.component_wise(alu, step),
            Op::Alu(alu) => self.lane_by_lane(alu, step),
            Op::Shuffle(lanes) => {
                for (to, lane) in (step.result..).zip(lanes.iter()) {
                    let from = step.register(lane.source) + lane.component;
                    self.registers.copy(from, to, 1);
                }
            }
            Op::Extract(index) => {
                let sizes = &self.plan.sizes;
                let offset = sizes.offset(&self.module.types, step.operand_type(0), index);
                let from = step.register(0) + offset;
                self.registers.copy(from, step.result, sizes.of(step.ty));
            }
            Op::Construct => {
                let mut to = step.result;
                for &part in step.operands {
                    let size = step.frame.size(part);
                    self.registers.copy(step.frame.register(part), to, size);
                    to += size;
                }
            }
            Op::Variable => self.variable(step),
            Op::Access => self.access(step),
            Op::Load => self.load(step),
            Op::Store => self.store(None, step),
            Op::StoreMasked(mask) => self.store(Some(mask), step),
            Op::Copy => self.copy(step),
            Op::ArrayLength => self.array_length(step),
            Op::Atomic(atomic) => self.atomic(atomic, step),
            Op::Texture(texture) => self.texture(texture, step)?,
            Op::Image(image) => self.image(image, step)?,
            Op::Intrinsic(intrinsic) => self.intrinsic(intrinsic, step)?,
            _ => return Err(Stop::Unsupported(format!("running {op:?}"))),
        }
        Ok(())
    }

    /// An instruction on a large array counts as many, or an endless loop of them would not be stopped.
    fn pay_for_size(&mut self, op: Op, step: &Step) -> Result<(), Stop> {
        let is_access = matches!(op, Op::Load | Op::Store | Op::Copy);
        let words = self.plan.sizes.of(match op {
            _ if is_access => step.operand_type(0).pointee(),
            Op::Variable => step.ty.pointee(),
            _ => step.ty,
        });
        if is_access && words > MAX_MOVED {
            let what = format!("moving more than {MAX_MOVED} scalars at once");
            return Err(Stop::Unsupported(what));
        }
        self.pay_for_words(words);
        Ok(())
    }

    pub(super) fn pay_for_words(&mut self, words: usize) {
        /// About as many take the time of one instruction.
        const WORDS_IN_INSTRUCTION: usize = 8;
        self.budget = (self.budget).saturating_sub((words / WORDS_IN_INSTRUCTION) as u64);
    }

    /// All components of all lanes in one run, be they active or not.
    fn component_wise(&mut self, alu: Alu, step: &Step) {
        let lanes = self.registers.lanes;
        let (earlier, later) = self.registers.words.split_at_mut(step.result * lanes);
        let operands = step.operands.iter().map(|&operand| Components {
            scalar: step.frame.scalar(operand),
            bits: &earlier[step.frame.register(operand) * lanes..],
        });
        let operands: SmallVec<[Components; 3]> = operands.collect();
        let scalar = step.ty.component().unwrap_or(Scalar::U64);
        eval::component_wise(
            alu,
            scalar,
            &operands,
            &mut later[..step.ty.width() * lanes],
        );
    }

    pub(super) fn lane_by_lane(&mut self, alu: Alu, step: &Step) {
        let types = step.operands.iter().map(|&operand| step.frame.ty(operand));
        let mut operands: SmallVec<[Numbers; 4]> = types.map(Numbers::zero).collect();
        for &lane in step.lanes {
            for (position, numbers) in operands.iter_mut().enumerate() {
                let (mut from, ty) = (step.register(position), numbers.ty);
                for column in &mut numbers.columns[..ty.columns()] {
                    for bits in &mut column[..ty.width()] {
                        *bits = self.registers.get(from, lane);
                        from += 1;
                    }
                }
            }
            let result = eval::alu(alu, step.ty, &operands);
            let columns = result.columns[..step.ty.columns()].iter();
            let words = columns.flat_map(|column| &column[..step.ty.width()]);
            for (to, &bits) in (step.result..).zip(words) {
                self.registers.set(to, lane, bits);
            }
        }
    }
}
