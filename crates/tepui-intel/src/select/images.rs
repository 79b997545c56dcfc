//! Storage images, by typed surface messages.

use tepui_ir::{Dimension, Image, ImageFormat, ImageOp, Inst as IrInst, Opaque, Value};

use super::image_formats::View;
use super::pointers::Binding;
use super::{NO_WORDS, Selected, Selector, Words, data_type, each};
use crate::code::{DataType, Effect, Function, Message, Opcode, Operand, SamplerOp};
use crate::state::Surface;

impl Selector<'_> {
    pub(super) fn image(&mut self, op: ImageOp, inst: &IrInst) -> Selected<Words> {
        let operands = self.body.operands(inst);
        let image = match self.module.types.as_opaque(self.ty(operands[0]).pointee()) {
            Some(Opaque::Storage(image)) if image.dimension != Dimension::Subpass => image,
            _ => return Err(self.refusal("a subpass input")),
        };
        if image.multisampled {
            return Err(self.refusal("a multisampled image"));
        }
        let mut parameters = Vec::new();
        for &operand in &operands[1..] {
            parameters.extend(&self.words(operand)[..self.ty(operand).width()]);
        }
        self.settle_traffic();
        let words = match op {
            ImageOp::Load => self.load_texel(operands[0], parameters)?,
            ImageOp::Size => self.image_size(operands[0], image)?,
            ImageOp::Store | ImageOp::Atomic(_) => {
                let (function, replies) = match op {
                    ImageOp::Atomic(op) => (Function::ImageAtomic(self.atomic_op(op, inst.ty)?), 1),
                    _ => (Function::ImageWrite, 0),
                };
                let binding = self.bind_image(operands[0], None)?;
                self.typed(binding, function, &parameters, replies, Effect::Writes)
            }
            _ => return Err(self.refusal("this operation on an image")),
        };
        Ok(match op {
            ImageOp::Store => NO_WORDS,
            _ => each(inst.ty, |index| {
                self.b.as_type(words[index], data_type(inst.ty))
            }),
        })
    }

    fn bind_image(&mut self, handle: Value, view: Option<ImageFormat>) -> Selected<Binding> {
        let (handles, index) = self.handles(handle)?;
        let surfaces: Vec<Surface> = handles
            .iter()
            .map(|&word| Surface::Image(word, view))
            .collect();
        self.bind(&surfaces, index)
    }

    /// A cube is bound as an array of its faces.
    fn image_size(&mut self, handle: Value, image: Image) -> Selected<Words> {
        let binding = self.bind_image(handle, None)?;
        let mut size = self.query_size(binding, SamplerOp::Size, Operand::int(0));
        if image.dimension == Dimension::Cube {
            size[2] = self
                .b
                .op(Opcode::Quotient, DataType::Ud, &[size[2], Operand::uint(6)]);
        }
        Ok(size)
    }

    fn load_texel(&mut self, handle: Value, mut coordinates: Vec<Operand>) -> Selected<Words> {
        let format = self
            .module
            .global(self.global_of(handle)?)
            .qualifiers
            .format;
        let format = format.ok_or_else(|| self.refusal("reading an image without a format"))?;
        let view = View::of(format, self.b.device);
        let binding = self.bind_image(handle, view.as_ref().map(|view| view.format))?;
        let mut channels = Vec::new();
        let pieces = view.as_ref().map_or(1, View::pieces);
        let first = self.b.multiply(coordinates[0], Operand::uint(pieces));
        for piece in 0..pieces {
            coordinates[0] = self.address(first, piece);
            channels.extend(self.typed(
                binding,
                Function::ImageRead,
                &coordinates,
                4,
                Effect::Reads,
            ));
        }
        Ok(match view {
            Some(view) => view.unpack(&mut self.b, &channels),
            None => [0, 1, 2, 3].map(|index| channels[index]),
        })
    }

    fn typed(
        &mut self,
        binding: Binding,
        function: Function,
        parameters: &[Operand],
        replies: usize,
        effect: Effect,
    ) -> Words {
        let mut message = Message::new(function, binding.surface, parameters);
        if !self.b.device.has_full_images {
            // The header's mask lets all lanes through, and leaves the choice to the instruction's.
            let zeros = self.zeros(1);
            let header = self
                .b
                .patch(zeros, 7, Opcode::Mov, &[Operand::uint(u32::MAX)]);
            message = message.with_header(&[header]);
        }
        self.send(message.with_replies(replies), binding.index, effect)
    }
}
