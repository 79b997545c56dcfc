//! Lookups and queries on textures.

use spirv::{Capability, ImageOperands, Op as Spv};
use tepui_ir::{
    Dimension, Image, Op, Opaque, Stage, TextureKind, TextureOp, TextureOperands as Operand, Type,
    Value,
};
use tepui_source::Span;

use super::Ids;
use crate::writer::{Id, Writer};

/// A texture instruction, with what its handle's type says.
#[derive(Clone, Copy)]
struct Lookup<'v> {
    op: TextureOp,
    operands: &'v [Value],
    handle: Opaque,
    image: Image,
}

impl Lookup<'_> {
    fn get(&self, operand: Operand) -> Option<Value> {
        self.op.operand(self.operands, operand)
    }
}

impl Writer<'_> {
    pub(super) fn texture(&mut self, op: TextureOp, ty: Type, operands: &[Value]) -> Id {
        let Some((handle, image)) = self.image_behind(operands[0]) else {
            return self.unsupported(Span::NONE, "a lookup without a texture");
        };
        let lookup = Lookup {
            op,
            operands,
            handle,
            image,
        };
        let query = match op.kind {
            TextureKind::Sample => return self.sample(lookup, ty),
            TextureKind::Gather => return self.gather(lookup, ty),
            TextureKind::Fetch => return self.fetch(lookup, ty),
            TextureKind::Size if lookup.get(Operand::LOD).is_some() => Spv::ImageQuerySizeLod,
            TextureKind::Size => Spv::ImageQuerySize,
            TextureKind::Levels => Spv::ImageQueryLevels,
            TextureKind::Samples => Spv::ImageQuerySamples,
            TextureKind::QueryLod => Spv::ImageQueryLod,
        };
        self.require(Capability::ImageQuery);
        let mut words = Ids::from_slice(&[match op.kind {
            TextureKind::QueryLod => self.with_sampler(lookup),
            _ => self.without_sampler(lookup),
        }]);
        let argument = lookup.get(Operand::LOD).or(lookup.get(Operand::COORDINATE));
        words.extend(argument.map(|value| self.id(value)));
        self.compute(query, ty, &words)
    }

    pub(super) fn image_behind(&self, pointer: Value) -> Option<(Opaque, Image)> {
        let handle = self.module.types.as_opaque(self.ty(pointer).pointee())?;
        Some((handle, handle.image()?))
    }

    /// A handle never changes, so any load of it that dominates will do.
    pub(super) fn load_handle(&mut self, pointer: Value) -> Id {
        let id = self.id(pointer);
        self.reuse(Spv::Load, [id, 0, 0], |writer| {
            let ty = writer.pointee_id(writer.ty(pointer), writer.format_of(pointer));
            let handle = writer.emit(Spv::Load, ty, &[id]);
            writer.made_from(handle, &[id])
        })
    }

    fn with_sampler(&mut self, lookup: Lookup) -> Id {
        let handle = self.load_handle(lookup.operands[0]);
        let Some(sampler) = lookup.get(Operand::SAMPLER) else {
            return handle;
        };
        let sampler = self.load_handle(sampler);
        // An `OpSampledImage` may be used only in its own block.
        let key = [handle, sampler, self.current.flow.block];
        self.reuse(Spv::SampledImage, key, |writer| {
            let ty = writer.sampled_image_type(lookup.image);
            let both = writer.emit(Spv::SampledImage, ty, &[handle, sampler]);
            writer.made_from(both, &[handle, sampler])
        })
    }

    fn without_sampler(&mut self, lookup: Lookup) -> Id {
        let handle = self.load_handle(lookup.operands[0]);
        if !self.holds_sampler(lookup.handle) {
            return handle;
        }
        self.reuse(Spv::Image, [handle, 0, 0], |writer| {
            let ty = writer.texture_type(lookup.image);
            let image = writer.emit(Spv::Image, ty, &[handle]);
            writer.made_from(image, &[handle])
        })
    }

    /// The image, the coordinate and any depth to compare with.
    fn leading_operands(&mut self, image: Id, lookup: Lookup) -> Ids {
        let mut words = Ids::from_slice(&[image]);
        if let Some(coordinate) = lookup.get(Operand::COORDINATE) {
            words.push(match self.current.body.view(coordinate) {
                Some((Op::Shuffle(_), &[wider, ..])) if self.is_folded(coordinate) => {
                    self.id(wider)
                }
                _ => self.id(coordinate),
            });
        }
        words.extend(lookup.get(Operand::REFERENCE).map(|depth| self.id(depth)));
        words
    }

    fn sample(&mut self, lookup: Lookup, ty: Type) -> Id {
        use Spv::*;
        let has_level = !lookup.op.has_implicit_level();
        let has_derivatives = self.has_derivatives();
        let compares = lookup.get(Operand::REFERENCE).is_some();
        let [implicit, explicit] = match (lookup.op.projective, compares) {
            (false, false) => [ImageSampleImplicitLod, ImageSampleExplicitLod],
            (false, true) => [ImageSampleDrefImplicitLod, ImageSampleDrefExplicitLod],
            (true, false) => [ImageSampleProjImplicitLod, ImageSampleProjExplicitLod],
            (true, true) => [
                ImageSampleProjDrefImplicitLod,
                ImageSampleProjDrefExplicitLod,
            ],
        };
        let op = if has_level || !has_derivatives {
            explicit
        } else {
            implicit
        };
        let image = self.with_sampler(lookup);
        let mut words = self.leading_operands(image, lookup);
        self.add_optional_operands(&mut words, lookup, !has_level && !has_derivatives);
        if !compares || !ty.is_vector() {
            return self.look_up(op, ty, &words);
        }
        // Old GLSL gives a comparison as a luminance.
        let result = self.compute(op, ty.with_width(1), &words);
        let one = self.splat_constant(ty.with_width(1), 1.0);
        self.compute(CompositeConstruct, ty, &[result, result, result, one])
    }

    fn gather(&mut self, lookup: Lookup, ty: Type) -> Id {
        let image = self.with_sampler(lookup);
        let mut words = self.leading_operands(image, lookup);
        let op = if lookup.get(Operand::REFERENCE).is_some() {
            Spv::ImageDrefGather
        } else {
            words.push(match lookup.get(Operand::COMPONENT) {
                Some(component) => self.id(component),
                None => self.index_constant(0),
            });
            Spv::ImageGather
        };
        self.add_optional_operands(&mut words, lookup, false);
        self.look_up(op, ty, &words)
    }

    fn fetch(&mut self, lookup: Lookup, ty: Type) -> Id {
        let image = self.without_sampler(lookup);
        let mut words = self.leading_operands(image, lookup);
        self.add_optional_operands(&mut words, lookup, false);
        self.look_up(Spv::ImageFetch, ty, &words)
    }

    pub(super) fn has_derivatives(&self) -> bool {
        self.module.stage == Stage::Fragment
            || self
                .module
                .modes
                .flags
                .intersects(tepui_ir::ModeFlags::DERIVATIVE_GROUPS)
    }

    /// Writes a lookup, in its sparse form if it gives a residency code too.
    pub(super) fn look_up(&mut self, op: Spv, ty: Type, words: &[u32]) -> Id {
        use Spv::*;
        if ty.is_numeric() {
            return self.compute(op, ty, words);
        }
        self.require(spirv::Capability::SparseResidency);
        let sparse = match op {
            ImageSampleImplicitLod => ImageSparseSampleImplicitLod,
            ImageSampleExplicitLod => ImageSparseSampleExplicitLod,
            ImageSampleDrefImplicitLod => ImageSparseSampleDrefImplicitLod,
            ImageSampleDrefExplicitLod => ImageSparseSampleDrefExplicitLod,
            ImageFetch => ImageSparseFetch,
            ImageGather => ImageSparseGather,
            ImageDrefGather => ImageSparseDrefGather,
            ImageRead => ImageSparseRead,
            _ => return self.unsupported(Span::NONE, "a projective sparse lookup"),
        };
        self.compute(sparse, ty, words)
    }

    /// Adds the mask of image operands and their values, which come in the order of its bits.
    fn add_optional_operands(&mut self, words: &mut Ids, lookup: Lookup, is_base_level: bool) {
        let (mask_at, mut mask) = (words.len(), ImageOperands::NONE);
        let is_clamped = lookup.get(Operand::MIN_LOD).is_some();
        if is_clamped {
            self.require(Capability::MinLod);
        }
        if is_base_level && (lookup.image.dimension == Dimension::Rect || is_clamped) {
            // A rectangle and a clamp take no level, but do take gradients.
            mask = ImageOperands::GRAD;
            let gradient = Type::F32.with_width(lookup.image.dimension.coordinates());
            words.extend([self.splat_constant(gradient, 0.0); 2]);
        } else if is_base_level {
            mask = ImageOperands::LOD;
            words.push(self.splat_constant(Type::F32, 0.0));
        }
        let offset = lookup.get(Operand::OFFSET);
        let offset = match offset.is_some_and(|offset| self.is_spirv_constant(offset)) {
            true => ImageOperands::CONST_OFFSET,
            false => ImageOperands::OFFSET,
        };
        let optional = [
            (Operand::BIAS, ImageOperands::BIAS),
            (Operand::LOD, ImageOperands::LOD),
            (Operand::GRADIENT_X, ImageOperands::GRAD),
            (Operand::GRADIENT_Y, ImageOperands::GRAD),
            (Operand::OFFSET, offset),
            (Operand::OFFSETS, ImageOperands::CONST_OFFSETS),
            (Operand::SAMPLE, ImageOperands::SAMPLE),
            (Operand::MIN_LOD, ImageOperands::MIN_LOD),
        ];
        for (operand, bit) in optional {
            if let Some(value) = lookup.get(operand) {
                mask |= bit;
                words.push(self.id(value));
            }
        }
        if mask.intersects(ImageOperands::OFFSET | ImageOperands::CONST_OFFSETS) {
            self.require(Capability::ImageGatherExtended);
        }
        if !mask.is_empty() {
            words.insert(mask_at, mask.bits());
        }
    }
}
