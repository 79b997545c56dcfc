//! Storage images and subpass inputs.

use spirv::{Capability, ImageOperands, Op as Spv, StorageClass};
use tepui_ir::{AtomicOp, ImageOp, Scalar, Type, Value};

use super::Ids;
use super::coherence::Transfer;
use crate::writer::{Id, NO_ID, Writer};

impl Writer<'_> {
    pub(super) fn image(&mut self, op: ImageOp, ty: Type, operands: &[Value]) -> Id {
        let pointer = operands[0];
        let shape = self.image_behind(pointer);
        let sample_count = usize::from(shape.is_some_and(|(_, image)| image.multisampled));
        let has_format = self.format_of(pointer).is_some();
        match op {
            ImageOp::Load => {
                if !has_format {
                    self.require(Capability::StorageImageReadWithoutFormat);
                }
                let words = [self.load_handle(pointer), self.id(operands[1])];
                let words = self.with_sample(&words, &operands[2..], pointer, Transfer::Read);
                self.look_up(Spv::ImageRead, ty, &words)
            }
            ImageOp::Store => {
                if !has_format {
                    self.require(Capability::StorageImageWriteWithoutFormat);
                }
                let (sample, texel) = operands[2..].split_at(sample_count);
                let words = [
                    self.load_handle(pointer),
                    self.id(operands[1]),
                    self.id(texel[0]),
                ];
                let words = self.with_sample(&words, sample, pointer, Transfer::Write);
                self.code.push(Spv::ImageWrite, &words);
                NO_ID
            }
            ImageOp::SubpassLoad => {
                let here = self.splat_constant(Type::vector(Scalar::I32, 2), 0.0);
                let words = [self.load_handle(pointer), here];
                let words = self.with_sample(&words, &operands[1..], pointer, Transfer::Read);
                self.compute(Spv::ImageRead, ty, &words)
            }
            ImageOp::Atomic(atomic) => {
                let (place, data) = operands.split_at(2 + sample_count);
                let texel = shape.map_or(ty, |(_, image)| Type::scalar(image.texel));
                self.image_atomic(atomic, texel, place, data)
            }
            ImageOp::Size => self.query_image(Spv::ImageQuerySize, ty, pointer),
            ImageOp::Samples => self.query_image(Spv::ImageQuerySamples, ty, pointer),
        }
    }

    /// `sample` has one value, or none.
    fn with_sample(
        &mut self,
        words: &[u32],
        sample: &[Value],
        image: Value,
        transfer: Transfer,
    ) -> Ids {
        let mut words = Ids::from_slice(words);
        let (mut mask, scope) = self.texel_access(image, transfer);
        mask.set(ImageOperands::SAMPLE, !sample.is_empty());
        if !mask.is_empty() {
            words.push(mask.bits());
            words.extend(self.ids(sample).into_iter().chain(scope));
        }
        words
    }

    /// `place` is the handle, the coordinate and any sample.
    fn image_atomic(&mut self, atomic: AtomicOp, ty: Type, place: &[Value], data: &[Value]) -> Id {
        let mut operands = self.ids(place);
        if place.len() == 2 {
            operands.push(self.u32_constant(0));
        }
        let texel = self.type_id(ty);
        let pointer_type = self.pointer_to(StorageClass::Image, texel);
        let pointer = self.emit(Spv::ImageTexelPointer, pointer_type, &operands);
        self.made_from(pointer, &operands[..1]);
        self.atomic_through(atomic, ty, (place[0], pointer), data)
    }

    fn query_image(&mut self, op: Spv, ty: Type, pointer: Value) -> Id {
        self.require(Capability::ImageQuery);
        let handle = self.load_handle(pointer);
        self.compute(op, ty, &[handle])
    }
}
