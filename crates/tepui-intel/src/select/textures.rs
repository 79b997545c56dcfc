//! Sampler messages: which one serves each lookup, and the order of its parameters.

use smallvec::SmallVec;
use tepui_ir::{
    Dimension, Image, Inst as IrInst, Opaque, Stage, TextureKind, TextureOp,
    TextureOperands as Has, Type, Value,
};
use tepui_opt::lower::lowered::constant_parts;

use super::alu::{divide, dot};
use super::pointers::Binding;
use super::{Selected, Selector, Words, data_type, each, one};
use crate::code::DataType::{D, F, Ud};
use crate::code::{Condition, Effect, Function, Message, Opcode, Operand, SamplerOp};
use crate::state::Surface;

/// A descriptor names this many samplers. The header reaches the others.
const SAMPLERS_IN_REACH: u32 = 16;

type Parameters = SmallVec<[Operand; 12]>;

/// A lookup, with its operands as words.
struct Lookup {
    image: Image,
    binding: Binding,
    sampler: u32,
    /// How many samplers the binding's index chooses among.
    choices: u32,
    coordinates: Parameters,
    reference: Option<Operand>,
    /// Word 2 of the header: three offsets, and the channel to gather.
    controls: u32,
}

impl Selector<'_> {
    pub(super) fn texture(&mut self, op: TextureOp, inst: &IrInst) -> Selected<Words> {
        let operands = self.body.operands(inst);
        let find = |wanted| op.operand(operands, wanted);
        let mut lookup = self.lookup(operands[0], op, operands)?;
        let level = find(Has::LOD).map(|level| self.typed_words(level)[0]);
        let offset = find(Has::OFFSET).map(|offset| self.typed_words(offset));
        let binding = lookup.binding;
        let reply = match op.kind {
            TextureKind::Size => {
                self.query_size(binding, SamplerOp::Size, level.unwrap_or(Operand::int(0)))
            }
            TextureKind::Levels => {
                one(self.query_size(binding, SamplerOp::Size, Operand::int(0))[3])
            }
            TextureKind::Samples => self.query_size(binding, SamplerOp::SampleCount, Operand::NULL),
            TextureKind::QueryLod => self.sample(&lookup, SamplerOp::QueryLod, &lookup.coordinates),
            TextureKind::Fetch => {
                let steps = offset.into_iter().flatten();
                for (coordinate, step) in lookup.coordinates.iter_mut().zip(steps) {
                    *coordinate = self.b.int_op(Opcode::Add, *coordinate, step);
                }
                match find(Has::SAMPLE) {
                    Some(sample) => self.fetch_sample(&lookup, self.words(sample)[0]),
                    None => self.fetch(&lookup, level.unwrap_or(Operand::int(0))),
                }
            }
            TextureKind::Gather => {
                let channel = find(Has::COMPONENT).and_then(|c| self.module.as_integer(c));
                lookup.controls = (channel.unwrap_or(0) as u32 & 3) << 16;
                match find(Has::OFFSETS) {
                    Some(offsets) => self.gather_four(&mut lookup, offsets)?,
                    None => self.gather(&mut lookup, offset),
                }
            }
            TextureKind::Sample => {
                if let Some(offset) = offset {
                    let bits = offset_bits(offset).ok_or_else(|| self.refusal("this offset"))?;
                    lookup.controls = bits;
                }
                let bias = find(Has::BIAS).map(|bias| self.typed_words(bias)[0]);
                match find(Has::GRADIENT_X).zip(find(Has::GRADIENT_Y)) {
                    Some((x, y)) => {
                        let gradients = [x, y].map(|gradient| self.typed_words(gradient));
                        self.with_gradients(&lookup, gradients)
                    }
                    None => self.filtered(&lookup, level, bias),
                }
            }
        };
        Ok(each(inst.ty, |index| {
            reply[index].with_type(data_type(inst.ty))
        }))
    }

    fn lookup(&mut self, handle: Value, op: TextureOp, operands: &[Value]) -> Selected<Lookup> {
        let image = match self.module.types.as_opaque(self.ty(handle).pointee()) {
            Some(Opaque::Combined(image)) => image,
            _ => return Err(self.refusal("a separate texture or sampler")),
        };
        let known = Has::COMPONENT.bits() * 2 - 1;
        if op.operands.bits() & !known != 0 {
            return Err(self.refusal("this form of lookup"));
        }
        let (handles, index) = self.handles(handle)?;
        let surfaces: Vec<Surface> = handles.iter().map(|&word| Surface::Texture(word)).collect();
        let mut reference = op
            .operand(operands, Has::REFERENCE)
            .map(|r| self.typed_words(r)[0]);
        let mut coordinates = Parameters::new();
        if let Some(given) = op.operand(operands, Has::COORDINATE) {
            coordinates.extend_from_slice(&self.typed_words(given)[..self.ty(given).width()]);
        }
        if op.projective
            && let Some(projector) = coordinates.pop()
        {
            coordinates.truncate(image.dimension.coordinates());
            for value in coordinates.iter_mut().chain(&mut reference) {
                *value = divide(&mut self.b, *value, projector);
            }
        }
        let is_filtered = matches!(
            op.kind,
            TextureKind::Sample | TextureKind::Gather | TextureKind::QueryLod
        );
        Ok(Lookup {
            image,
            binding: self.bind(&surfaces, index)?,
            sampler: if is_filtered {
                self.state.samplers(&handles)
            } else {
                0
            },
            choices: if is_filtered { handles.len() as u32 } else { 0 },
            coordinates,
            reference,
            controls: 0,
        })
    }

    fn filtered(
        &mut self,
        lookup: &Lookup,
        level: Option<Operand>,
        bias: Option<Operand>,
    ) -> Words {
        use SamplerOp::*;
        let has_derivatives = self.module.stage == Stage::Fragment;
        let level = level.or((!has_derivatives).then_some(Operand::float(0.0)));
        let is_zero = |value: Operand| value.number() == Some(0.0);
        let (ops, extra) = match (level, bias.filter(|&bias| !is_zero(bias))) {
            (Some(level), _) if is_zero(level) && self.b.device.has_short_sampler_messages => {
                ([LodZero, LodZeroCompare], None)
            }
            (Some(level), _) => ([Lod, LodCompare], Some(level)),
            (_, Some(bias)) => ([Bias, BiasCompare], Some(bias)),
            _ => ([Sample, Compare], None),
        };
        let mut parameters: Parameters = lookup.reference.into_iter().chain(extra).collect();
        parameters.extend_from_slice(&lookup.coordinates);
        self.sample(
            lookup,
            ops[usize::from(lookup.reference.is_some())],
            &parameters,
        )
    }

    fn with_gradients(&mut self, lookup: &Lookup, [dx, dy]: [Words; 2]) -> Words {
        if lookup.image.dimension == Dimension::Cube {
            let level = self.cube_level(lookup, [dx, dy]);
            return self.filtered(lookup, Some(level), None);
        }
        let mut parameters: Parameters = lookup.reference.into_iter().collect();
        for (axis, &coordinate) in lookup.coordinates.iter().enumerate() {
            parameters.push(coordinate);
            if axis < lookup.image.dimension.coordinates() {
                parameters.extend([dx[axis], dy[axis]]);
            }
        }
        let ops = [SamplerOp::Gradients, SamplerOp::GradientsCompare];
        self.sample(
            lookup,
            ops[usize::from(lookup.reference.is_some())],
            &parameters,
        )
    }

    /// The sampler ignores how a cube's major axis changes, so the level is worked out here, from
    /// the derivatives of the coordinates on the face.
    fn cube_level(&mut self, lookup: &Lookup, gradients: [Words; 2]) -> Operand {
        let size = self.query_size(lookup.binding, SamplerOp::Size, Operand::int(0))[0];
        let (b, direction) = (&mut self.b, &lookup.coordinates);
        let [x, y, z] = [0, 1, 2].map(|axis| direction[axis].magnitude());
        let larger = b.float_op(Opcode::Max, &[x, y]);
        let is_z = b.compare(Condition::GreaterEqual, F, z, larger);
        let is_y = b.compare(Condition::GreaterEqual, F, y, x);
        let mut major = |vector: &[Operand]| {
            let flat = b.select(F, is_y, vector[1], vector[0]);
            b.select(F, is_z, vector[2], flat)
        };
        let (depth, changes) = (major(direction), gradients.map(|gradient| major(&gradient)));
        let [first, second] = [0, 1].map(|which| {
            // On the major axis itself, this is zero.
            let ratio = divide(b, changes[which], depth);
            let on_face = [0, 1, 2].map(|axis| {
                let along = b.float_op(Opcode::Mul, &[direction[axis], ratio]);
                b.float_op(Opcode::Add, &[gradients[which][axis], along.negated()])
            });
            dot(b, &on_face, &on_face)
        });
        let longest = b.float_op(Opcode::Max, &[first, second]);
        let longest = b.float_op(Opcode::Sqrt, &[longest]);
        let size = b.convert(size, F);
        let scale = divide(b, size, depth.magnitude());
        let texels = b.float_op(Opcode::Mul, &[longest, scale]);
        let level = b.float_op(Opcode::Log, &[texels]);
        // A face runs from -1 to 1.
        b.float_op(Opcode::Add, &[level, Operand::float(-1.0)])
    }

    fn fetch(&mut self, lookup: &Lookup, level: Operand) -> Words {
        let mut parameters = lookup.coordinates.clone();
        if !self.b.device.has_short_sampler_messages {
            parameters.insert(1, level);
        } else if level.bits() == Some(0) {
            return self.sample(lookup, SamplerOp::LoadLodZero, &parameters);
        } else {
            parameters.resize(parameters.len().max(2), Operand::int(0));
            parameters.insert(2, level);
        }
        self.sample(lookup, SamplerOp::Load, &parameters)
    }

    /// The control surface tells where a compressed texture keeps each sample.
    fn fetch_sample(&mut self, lookup: &Lookup, sample: Operand) -> Words {
        let control = self.sample(lookup, SamplerOp::LoadControl, &lookup.coordinates);
        let (op, words) = match self.b.device.has_short_sampler_messages {
            true => (SamplerOp::LoadSampleWide, 2),
            false => (SamplerOp::LoadSample, 1),
        };
        let parameters = [&[sample], &control[..words], &lookup.coordinates].concat();
        self.sample(lookup, op, &parameters)
    }

    fn gather(&mut self, lookup: &mut Lookup, offset: Option<Words>) -> Words {
        let compares = usize::from(lookup.reference.is_some());
        let mut parameters: Parameters = lookup.reference.into_iter().collect();
        parameters.extend_from_slice(&lookup.coordinates);
        lookup.controls &= !0xFFF;
        let ops = match offset.map(|offset| (offset, offset_bits(offset))) {
            Some((offset, None)) => {
                parameters.insert_from_slice(compares + 2, &offset[..2]);
                [SamplerOp::GatherOffset, SamplerOp::GatherOffsetCompare]
            }
            other => {
                lookup.controls |= other.and_then(|offset| offset.1).unwrap_or(0);
                [SamplerOp::Gather, SamplerOp::GatherCompare]
            }
        };
        self.sample(lookup, ops[compares], &parameters)
    }

    /// Each offset takes a gather of its own, whose last channel is the texel at that offset.
    fn gather_four(&mut self, lookup: &mut Lookup, offsets: Value) -> Selected<Words> {
        let offsets = constant_parts(self.module, offsets);
        let offsets = offsets.ok_or_else(|| self.refusal("an offset that is not constant"))?;
        Ok(each(Type::VEC4, |index| {
            let offset = offsets.get(index).map(|&part| self.words(part.into()));
            self.gather(lookup, offset)[3]
        }))
    }

    /// Asks about a surface. The level may be null.
    pub(super) fn query_size(&mut self, binding: Binding, op: SamplerOp, level: Operand) -> Words {
        let function = Function::Sampler { op, sampler: 0 };
        let message = match level.is_null() {
            true => {
                Message::new(function, binding.surface, &[]).with_header(&[self.header_with(0)])
            }
            false => Message::new(function, binding.surface, &[level]),
        };
        let reply = self.send(message.with_replies(4), binding.index, Effect::Pinned);
        reply.map(|word| word.with_type(D))
    }

    fn sample(&mut self, lookup: &Lookup, op: SamplerOp, mut parameters: &[Operand]) -> Words {
        use SamplerOp::*;
        // What a message leaves out counts as zero.
        while let [rest @ .., last] = parameters
            && !rest.is_empty()
            && last.bits() == Some(0)
        {
            parameters = rest;
        }
        let is_gather = matches!(
            op,
            Gather | GatherCompare | GatherOffset | GatherOffsetCompare
        );
        let is_far = lookup.sampler + lookup.choices > SAMPLERS_IN_REACH;
        let mut header = (is_gather || is_far || lookup.controls != 0)
            .then(|| self.sampler_header(lookup.controls));
        let (b, index) = (&mut self.b, lookup.binding.index);
        let (mut sampler, mut descriptor) = (lookup.sampler % SAMPLERS_IN_REACH, index);
        if let Some(header) = header.as_mut().filter(|_| is_far) {
            let first = Operand::uint(lookup.sampler);
            let number = if index.is_null() {
                first
            } else {
                b.int_op(Opcode::Add, index, first)
            };
            // A sampler's state has sixteen bytes.
            let group = b.int_op(Opcode::And, number, Operand::int(0xF0));
            let bytes = b.int_op(Opcode::Shl, group, Operand::int(4)).with_type(Ud);
            *header = b.patch(*header, 3, Opcode::Add, &[b.header().element(Ud, 3), bytes]);
            if !index.is_null() {
                let within = b.int_op(Opcode::And, number, Operand::int(15));
                let field = b.int_op(Opcode::Shl, within, Operand::int(8));
                (sampler, descriptor) = (0, b.int_op(Opcode::Add, field, index));
            }
        } else if lookup.choices > 1 {
            descriptor = b.multiply(index, Operand::uint(0x101));
        }
        let function = Function::Sampler {
            op,
            sampler: sampler as u8,
        };
        let message = Message::new(function, lookup.binding.surface, parameters);
        let message = message.with_header(header.as_slice()).with_replies(4);
        self.send(message, descriptor, Effect::Pinned)
    }

    fn sampler_header(&mut self, controls: u32) -> Operand {
        let earlier = self.sampler_header.filter(|_| self.b.device.has_split_send);
        let base = earlier.unwrap_or(self.b.header());
        let header = self
            .b
            .patch(base, 2, Opcode::Mov, &[Operand::uint(controls)]);
        self.sampler_header = Some(header);
        header
    }
}

/// The offsets as a header holds them, if they are constants that fit.
fn offset_bits(offset: Words) -> Option<u32> {
    offset[..3].iter().try_fold(0, |bits, axis| {
        let step = if axis.is_undefined() {
            0
        } else {
            axis.bits()? as i32
        };
        (-8..8)
            .contains(&step)
            .then_some(bits << 4 | step as u32 & 15)
    })
}
