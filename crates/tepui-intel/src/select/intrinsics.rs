//! Derivatives, interpolation at other points, barriers and votes.

use tepui_ir::{Inst as IrInst, Intrinsic, Qualifier, Stage, Value};

use super::inputs::is_in_slot;
use super::{NO_WORDS, Selected, Selector, Words, each, one};
use crate::code::DataType::{D, F, Ud};
use crate::code::{
    Class, Condition, Effect, Function, Inst, Lanes, Message, Opcode, Operand, Point, Region,
    Storage,
};
use crate::state::{Port, Position};

/// The lanes of a quad that a derivative subtracts from each other, as swizzles: from, and to.
const COARSE_X: [u8; 2] = [0b00_00_00_00, 0b01_01_01_01];
const COARSE_Y: [u8; 2] = [0b00_00_00_00, 0b10_10_10_10];
const FINE_X: [u8; 2] = [0b10_10_00_00, 0b11_11_01_01];
const FINE_Y: [u8; 2] = [0b01_00_01_00, 0b11_10_11_10];

impl Selector<'_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, inst: &IrInst) -> Selected<Words> {
        use Intrinsic::*;
        let operands = self.body.operands(inst);
        let x = operands
            .first()
            .map_or(NO_WORDS, |&first| self.words(first));
        let mut derivative = |lanes| Ok(each(inst.ty, |index| self.derivative(x[index], lanes)));
        match intrinsic {
            DdxCoarse => derivative(COARSE_X),
            DdyCoarse => derivative(COARSE_Y),
            Ddx | DdxFine => derivative(FINE_X),
            Ddy | DdyFine => derivative(FINE_Y),
            InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => {
                self.interpolate_at(intrinsic, inst, operands)
            }
            Barrier => Ok(self.barrier()),
            MemoryBarrier
            | MemoryBarrierAtomicCounter
            | MemoryBarrierBuffer
            | MemoryBarrierImage
            | MemoryBarrierShared
            | GroupMemoryBarrier => Ok(self.fence()),
            AnyInvocation => Ok(one(self.largest(x[0]))),
            AllInvocations => Ok(one(self.in_all_lanes(x[0]))),
            AllInvocationsEqual => {
                let (any, all) = (self.largest(x[0]), self.in_all_lanes(x[0]));
                Ok(one(self.b.compare(Condition::Equal, D, any, all)))
            }
            _ => Err(self.refusal(&format!("`{}`", intrinsic.name()))),
        }
    }

    fn in_all_lanes(&mut self, boolean: Operand) -> Operand {
        let opposite = self.b.not(boolean);
        let fails = self.largest(opposite);
        self.b.not(fails)
    }

    fn derivative(&mut self, x: Operand, swizzles: [u8; 2]) -> Operand {
        if self.module.stage != Stage::Fragment || self.b.code.is_uniform(x) || x.is_undefined() {
            return Operand::float(0.0);
        }
        let x = self.b.as_type(x, F);
        let [from, to] = swizzles.map(|swizzle| match swizzles {
            _ if !self.b.device.has_align1_derivatives => x.with_region(Region::Quad(swizzle)),
            FINE_Y => x.with_region(Region::Quad(swizzle)),
            _ => {
                let width = if swizzles == FINE_X { 2 } else { 4 };
                x.element(F, swizzle & 3).with_region(Region::Runs {
                    stride: width,
                    width,
                })
            }
        });
        let inst = Inst::new(Opcode::Add, F, &[from.negated(), to]);
        self.b
            .define(inst.with_effect(Effect::Pinned), Class::Varying)
    }

    fn interpolate_at(
        &mut self,
        at: Intrinsic,
        inst: &IrInst,
        operands: &[Value],
    ) -> Selected<Words> {
        let port = self.port(operands[0])?;
        if let Some(builtin) = port.builtin.filter(|&builtin| !is_in_slot(builtin)) {
            return Err(self.refusal(&format!("interpolating `{}`", builtin.name())));
        }
        let point = operands
            .get(1)
            .map_or(NO_WORDS, |&point| self.typed_words(point));
        if at == Intrinsic::InterpolateAtSample && !point[0].is_immediate() {
            return Ok(self.at_each_sample(&port, inst, point[0]));
        }
        Ok(self.interpolated(&port, inst.ty, |selector| match at {
            Intrinsic::InterpolateAtCentroid => selector.barycentrics(&port, Position::Centroid),
            Intrinsic::InterpolateAtSample => {
                let sample = Point::Sample(point[0].bits().unwrap_or(0) as u8 & 15);
                selector.ask_interpolator(&port, sample, &[], Operand::NULL)
            }
            _ => selector.weights_at_offset(&port, [point[0], point[1]]),
        }))
    }

    /// The interpolator takes sixteenths of a pixel, from -8 to 7.
    fn weights_at_offset(&mut self, port: &Port, offset: [Operand; 2]) -> Operand {
        let steps = offset.map(|axis| {
            let scaled = self.b.float_op(Opcode::Mul, &[axis, Operand::float(16.0)]);
            let whole = self.b.convert(scaled, D);
            self.b.int_op(Opcode::Min, whole, Operand::int(7))
        });
        match steps.map(Operand::bits) {
            [Some(x), Some(y)] => {
                let point = Point::SharedOffset((x & 15 | y << 4) as u8);
                self.ask_interpolator(port, point, &[], Operand::NULL)
            }
            _ => self.ask_interpolator(port, Point::OffsetOfEachLane, &steps, Operand::NULL),
        }
    }

    /// A message names one sample, so a loop sends one for each that some lane wants.
    fn at_each_sample(&mut self, port: &Port, inst: &IrInst, sample: Operand) -> Words {
        let results = each(inst.ty, |_| Operand::of(self.b.variable(), F));
        self.jump(Opcode::Do, None);
        let chosen = self.largest_among(sample, None);
        let is_chosen = self.b.compare(Condition::Equal, Ud, sample, chosen);
        let predicate = self.b.predicate(is_chosen);
        self.jump(Opcode::If, Some(predicate));
        let words = self.interpolated(port, inst.ty, |selector| {
            let number = selector.b.int_op(Opcode::And, chosen, Operand::int(15));
            let descriptor = selector.b.int_op(Opcode::Shl, number, Operand::int(4));
            selector.ask_interpolator(port, Point::Sample(0), &[], descriptor)
        });
        for (result, word) in results.into_iter().filter_map(Operand::reg).zip(words) {
            self.b.assign(result, word, Effect::Passes);
        }
        for op in [Opcode::Break, Opcode::EndIf, Opcode::While] {
            self.jump(op, None);
        }
        results
    }

    fn ask_interpolator(
        &mut self,
        port: &Port,
        at: Point,
        offsets: &[Operand],
        descriptor: Operand,
    ) -> Operand {
        self.state.switch_on("uses_interpolator");
        let is_linear = port.flags.contains(Qualifier::NOPERSPECTIVE);
        let function = Function::Interpolate { at, is_linear };
        let mut message = Message::new(function, 0, offsets).with_replies(1);
        if offsets.is_empty() {
            // No message may be empty.
            message.payload.push(self.b.header());
            message.wholes = 1;
        }
        let mut inst = Inst::send(message, Effect::Pinned);
        inst.sources[0] = descriptor;
        let class = Class::Block(self.b.width() / 4);
        self.b.define(inst, class)
    }

    fn fence(&mut self) -> Words {
        self.settle_traffic();
        let replies = usize::from(self.b.device.fence_needs_commit);
        let message = Message::new(Function::Fence, 0, &[]).with_header(&[self.b.header()]);
        let inst = Inst::send(message.with_replies(replies), Effect::Writes);
        let reply = self.replies(
            inst.with_lanes(Lanes::Unmasked(8)),
            Class::Block(1),
            replies,
        );
        if replies > 0 {
            // Reading the reply is what waits for the fence.
            let wait = Inst::writing(Opcode::Mov, Operand::NULL, &[reply[0].element(Ud, 0)]);
            self.b.push(
                wait.with_lanes(Lanes::Unmasked(1))
                    .with_effect(Effect::Writes),
            );
        }
        NO_WORDS
    }

    fn barrier(&mut self) -> Words {
        self.settle_traffic();
        // The lanes of one thread run in step.
        if crate::thread_count(self.module, self.b.width()) == 1 {
            return NO_WORDS;
        }
        self.fence();
        self.state.switch_on("uses_barrier");
        let sources = [
            self.b.header().element(Ud, 2),
            Operand::uint(self.b.device.barrier_mask),
        ];
        let zeros = self.zeros(1);
        let name = self.b.patch(zeros, 2, Opcode::And, &sources);
        let mut message = Message::new(Function::Barrier, 0, &[name]);
        message.wholes = 1;
        self.b
            .push(Inst::send(message, Effect::Writes).with_lanes(Lanes::Unmasked(8)));
        let count = Operand::new(Storage::Notification, Ud).element(Ud, 0);
        let wait = Inst::writing(Opcode::Wait, count, &[count]);
        self.b.push(
            wait.with_lanes(Lanes::Unmasked(1))
                .with_effect(Effect::Writes),
        );
        NO_WORDS
    }
}
