//! Sends a message, as two halves where it cannot be sixteen lanes wide.

use super::pointers::Binding;
use super::{NO_WORDS, Selector, Words};
use crate::code::DataType::{Ud, Uw};
use crate::code::{
    Class, Effect, Function, Inst, Lanes, Message, Opcode, Operand, Predicate, Reg, SamplerOp,
};

/// A sampler message has at most eleven registers.
const MAX_WIDE_PARAMETERS: usize = 5;

fn is_narrow(message: &Message) -> bool {
    match message.function {
        Function::ImageRead | Function::ImageWrite | Function::ImageAtomic(_) => true,
        Function::RenderTarget { is_dual, .. } => is_dual,
        Function::Sampler { op, .. } => {
            matches!(op, SamplerOp::Gradients | SamplerOp::GradientsCompare)
                || message.payload.len() - usize::from(message.wholes) > MAX_WIDE_PARAMETERS
        }
        _ => false,
    }
}

impl Selector<'_> {
    /// Gives the words of the reply. `descriptor` is a scalar that is added to it, or null.
    pub(super) fn send(&mut self, message: Message, descriptor: Operand, effect: Effect) -> Words {
        let (count, splits) = (usize::from(message.replies), is_narrow(&message));
        let writes_memory =
            effect == Effect::Writes && message.function != Function::ScatteredWrite;
        let mut inst = Inst::send(message, effect);
        inst.sources[0] = descriptor;
        inst.predicate = self.live_lanes().filter(|_| writes_memory);
        if !splits || self.b.width() == 8 {
            return self.replies(inst, Class::Varying, count);
        }
        let [low, high] = [0, 1].map(|half| {
            let narrow = inst.clone().with_lanes(Lanes::Half(half));
            self.replies(narrow, Class::Half, count)
        });
        let mut words = NO_WORDS;
        for (index, word) in words[..count].iter_mut().enumerate() {
            for (half, reply) in [(0, low[index]), (1, high[index])] {
                let mut join = Inst::new(Opcode::Mov, Ud, &[reply]).with_lanes(Lanes::Half(half));
                join.base = if half == 0 { Operand::NULL } else { *word };
                *word = self
                    .b
                    .define(join.with_effect(Effect::Pinned), Class::Varying);
            }
        }
        words
    }

    pub(super) fn replies(&mut self, inst: Inst, class: Class, count: usize) -> Words {
        let mut words = NO_WORDS;
        if count == 0 {
            self.b.push(inst);
        } else if let Some(first) = self.b.define(inst, class).reg() {
            for (number, word) in (first.0..).zip(&mut words[..count]) {
                *word = Operand::of(Reg(number), Ud);
            }
        }
        words
    }

    /// A message without a header to a buffer or an image.
    pub(super) fn send_to(
        &mut self,
        binding: Binding,
        function: Function,
        parameters: &[Operand],
        replies: usize,
        effect: Effect,
    ) -> Words {
        let message = Message::new(function, binding.surface, parameters).with_replies(replies);
        self.send(message, binding.index, effect)
    }

    /// So many whole registers of zeros.
    pub(super) fn zeros(&mut self, count: u8) -> Operand {
        let inst = Inst::new(Opcode::Mov, Ud, &[Operand::uint(0)]);
        let inst = inst
            .with_lanes(Lanes::Unmasked(8 * count))
            .with_effect(Effect::Pinned);
        self.b.define(inst, Class::Block(count))
    }

    /// The thread's header, with another word 2.
    pub(super) fn header_with(&mut self, word: u32) -> Operand {
        self.b
            .patch(self.b.header(), 2, Opcode::Mov, &[Operand::uint(word)])
    }

    /// A value that the source promises to be the same in all enabled lanes, as a scalar.
    pub(super) fn uniformised(&mut self, value: Operand) -> Operand {
        match self.b.code.is_uniform(value) {
            true => value,
            false => self.largest(value),
        }
    }

    /// The largest value, as unsigned, that an enabled lane has which has not discarded.
    pub(super) fn largest(&mut self, value: Operand) -> Operand {
        self.largest_among(value, self.live_lanes().filter(|_| self.survey.discards))
    }

    pub(super) fn largest_among(&mut self, value: Operand, lanes: Option<Predicate>) -> Operand {
        let width = self.b.width();
        let mut spread = Inst::new(Opcode::Mov, Ud, &[self.b.as_type(value, Ud)]);
        spread.predicate = lanes;
        spread.base = self.zeros(width / 8);
        let mut all = self
            .b
            .define(spread.with_effect(Effect::Reads), Class::Block(width / 8));
        for count in [8, 4, 2, 1].into_iter().filter(|&count| count < width) {
            let upper = Operand {
                offset: 4 * count,
                ..all
            };
            let inst = Inst::new(Opcode::Max, Ud, &[all, upper]).with_lanes(Lanes::Unmasked(count));
            let class = if count == 1 {
                Class::Scalar
            } else {
                Class::Block(1)
            };
            all = self.b.define(inst.with_effect(Effect::Pinned), class);
        }
        all
    }

    /// The number of each lane.
    pub(super) fn lane_numbers(&mut self) -> Operand {
        let inst = Inst::new(Opcode::LaneNumbers, Uw, &[]);
        let numbers = self
            .b
            .define(inst.with_lanes(Lanes::Unmasked(8)), Class::Block(1));
        self.b.convert(numbers, Ud)
    }
}
