//! The built-in inputs that are worked out from the thread's payload.

use tepui_ir::{AddressSpace, Builtin, Qualifier, Type};
use tepui_opt::lower::lowered::workgroup_size;

use super::{Selected, Selector, Words, each, one};
use crate::code::DataType::{D, F, Ub, Ud, Uw, V, W};
use crate::code::{
    Class, DEAD_FLAG, Effect, Inst, Lanes, Opcode, Operand, Predicate, Region, Storage,
};
use crate::state::{Delivered, Pushed};

impl Selector<'_> {
    /// Some devices must be told where the workgroup's shared memory is.
    pub(super) fn start_compute(&mut self) {
        let mut globals = self.module.globals.iter();
        let shares = globals.any(|global| global.space == AddressSpace::Workgroup);
        if shares && self.b.device.needs_shared_memory_index {
            let target = Operand::new(Storage::State, Uw).element(Uw, 2);
            let copy = Inst::writing(Opcode::Mov, target, &[self.b.header().element(Uw, 1)]);
            self.b.push(
                copy.with_lanes(Lanes::Unmasked(1))
                    .with_effect(Effect::Writes),
            );
        }
    }

    pub(super) fn system_value(&mut self, builtin: Builtin) -> Selected<Words> {
        let (header, vector) = (self.b.header(), Type::VEC3);
        Ok(match builtin {
            Builtin::FragCoord => self.window_position(),
            Builtin::FrontFacing => {
                let sources = [header.element(W, 0), Operand::int(15)];
                let is_back = self
                    .b
                    .define(Inst::new(Opcode::Asr, D, &sources), Class::Varying);
                one(self.b.not(is_back))
            }
            Builtin::HelperInvocation => {
                let mut inst = Inst::new(
                    Opcode::Sel,
                    D,
                    &[self.b.moved(Operand::int(-1)), Operand::int(0)],
                );
                inst.predicate = Some(Predicate::on_flag(DEAD_FLAG));
                one(self
                    .b
                    .define(inst.with_effect(Effect::Reads), Class::Varying))
            }
            Builtin::SampleId => one(self.sample_number()),
            Builtin::SamplePosition => each(Type::VEC2, |axis| self.sample_offset(axis)),
            Builtin::SampleMask => one(self.coverage()),
            Builtin::NumWorkGroups => each(vector, |axis| {
                self.pushed(Pushed::WorkGroups(axis as u32), Ud)
            }),
            Builtin::WorkGroupId => each(vector, |axis| header.element(Ud, [1, 6, 7][axis])),
            Builtin::LocalInvocationId => each(vector, |axis| self.local_id(axis)),
            Builtin::LocalInvocationIndex => one(self.delivered(Delivered::LocalId(3))),
            Builtin::GlobalInvocationId => {
                let groups = self.system_value(Builtin::WorkGroupId)?;
                let size = workgroup_size(self.module);
                each(vector, |axis| {
                    let first = self.b.multiply(groups[axis], Operand::uint(size[axis]));
                    let own = self.local_id(axis);
                    self.b.int_op(Opcode::Add, first, own)
                })
            }
            _ => return Err(self.refusal(&format!("`{}`", builtin.name()))),
        })
    }

    fn local_id(&mut self, axis: usize) -> Operand {
        match workgroup_size(self.module)[axis] {
            1 => Operand::uint(0),
            _ => self.delivered(Delivered::LocalId(axis as u8)),
        }
    }

    fn window_position(&mut self) -> Words {
        /// What each lane of a quad adds to its subspan's x, and to its y.
        const STEPS: [u32; 2] = [0x1010_1010, 0x1100_1100];
        let modes = &self.module.modes;
        let was_exact = std::mem::take(&mut self.b.is_exact);
        let [x, mut y] = [0, 1].map(|axis| {
            let corners = self.delivered(Delivered::Dispatch).element(Uw, 4 + axis);
            let corners = corners.with_region(Region::Runs {
                stride: 2,
                width: 4,
            });
            let steps = Operand::immediate(STEPS[usize::from(axis)], V);
            let sum = Inst::new(Opcode::Add, Uw, &[corners, steps]);

            let whole = self.b.define(sum.with_lanes(Lanes::All), Class::Block(1));
            self.b.convert(whole, F)
        });
        if modes.origin_upper_left {
            let height = self.pushed(Pushed::FramebufferHeight, F);
            let last = self
                .b
                .float_op(Opcode::Add, &[height, Operand::float(-1.0)]);
            y = self.b.float_op(Opcode::Add, &[last, y.negated()]);
        }
        let centre = Operand::float(if modes.pixel_center_integer { 0.0 } else { 0.5 });
        let [x, y] = [x, y].map(|corner| self.b.float_op(Opcode::Add, &[corner, centre]));
        let [depth, w] =
            [Delivered::Depth, Delivered::W].map(|part| self.delivered(part).with_type(F));
        let inverse = self.b.float_op(Opcode::Inv, &[w]);
        self.b.is_exact = was_exact;
        [x, y, depth, inverse]
    }

    fn sample_number(&mut self) -> Operand {
        self.state.switch_on("per_sample");
        let (lanes, numbers) = (self.lane_numbers(), self.delivered(Delivered::Dispatch));
        let b = &mut self.b;
        if b.device.delivers_sample_numbers {
            // Four bits for each subspan.
            let shift = b.int_op(Opcode::And, lanes, Operand::int(12));
            let lowered = b.op(Opcode::Shr, Ud, &[numbers.element(Ud, 0), shift]);
            return b.int_op(Opcode::And, lowered, Operand::int(15));
        }
        // The header has the first pair of samples, and each subspan is the next sample.
        let pair = b.int_op(Opcode::And, b.header().element(Ud, 0), Operand::int(0xC0));
        let first = b.op(Opcode::Shr, Ud, &[pair, Operand::int(5)]);
        let subspan = b.op(Opcode::Shr, Ud, &[lanes, Operand::int(2)]);
        let number = b.int_op(Opcode::Add, first, subspan);
        // With fewer samples than subspans, the rest are other pixels.
        let last = self.pushed(Pushed::LastSample, D);
        self.b.int_op(Opcode::And, number, last)
    }

    /// The payload has a byte of sixteenths for x and one for y.
    fn sample_offset(&mut self, axis: usize) -> Operand {
        self.state.switch_on("per_sample");
        let bytes = self
            .delivered(Delivered::SampleOffsets)
            .element(Ub, axis as u8);
        let whole = self.b.convert(bytes.with_region(Region::Lanes(2)), Ud);
        let sixteenths = self.b.convert(whole, F);
        self.b
            .float_op(Opcode::Mul, &[sixteenths, Operand::float(1.0 / 16.0)])
    }

    /// Where each sample has an invocation, that sees only its own bit.
    fn coverage(&mut self) -> Operand {
        let covered = self.delivered(Delivered::Coverage).with_type(D);
        let is_per_sample = self.module.globals.iter().any(|global| {
            let is_builtin = matches!(
                global.builtin,
                Some(Builtin::SampleId | Builtin::SamplePosition)
            );
            global.is_mentioned
                && (is_builtin || self.all_qualifiers(global).contains(Qualifier::SAMPLE))
        });
        if !is_per_sample {
            return covered;
        }
        let number = self.sample_number();
        let own = self.b.int_op(Opcode::Shl, Operand::int(1), number);
        self.b.int_op(Opcode::And, covered, own)
    }
}
