//! The sampler. Filtering is that of the [`Texture`], which also holds the sampler state.
//!
//! A lookup that depends on poison gives poison: GLSL may sample anywhere and not use the result.

mod request;

use std::array;

use tepui_eu::{Message, Word};
use tepui_ir::Image;

use self::request::{Operation, Parameter, Request, sampler_index};
use super::Units;
use super::memory::Memory;
use crate::executor::intel::side_car::Surface;
use crate::executor::intel::{Outcome, require};
use crate::resources::{Detail, Lookup, Texel, Texture};

/// `None` is poison.
fn words(texel: Option<Texel>) -> [Word; 4] {
    texel.map_or([Word::UNDEFINED; 4], |texel| texel.map(Word::new))
}

/// The reply cannot disturb the parameters, which are a copy.
fn reply(message: &mut Message, request: &Request, answer: impl Fn(&Message, usize) -> [Word; 4]) {
    for lane in message.enabled_lanes() {
        let channels = answer(message, lane).into_iter().take(request.channels);
        for (channel, word) in channels.enumerate() {
            message.reply(channel * request.step, lane, word);
        }
    }
}

impl Units<'_> {
    pub(super) fn sampler(&mut self, message: &mut Message) -> Outcome {
        let (request, index) = (
            Request::new(self.state.device, message)?,
            message.field(7, 0),
        );
        let constant =
            |message: &mut Message, texel| reply(message, &request, |_, _| words(Some(texel)));
        match (self.surface(index)?, request.operation) {
            (&Surface::Texture(word, image), _) => {
                return self.sample_texture(message, &request, word, image);
            }
            (Surface::Image(..), Operation::Size) => {
                constant(
                    message,
                    self.view(index)?.map_or([0; 4], |view| view.size()),
                );
            }
            (Surface::Image(..), Operation::SampleCount) => constant(message, [1; 4]),
            (Surface::Buffer(buffer), Operation::Size) => {
                constant(
                    message,
                    [self.size(Memory::Buffer(buffer)) as u32 & !3, 0, 0, 0],
                );
            }
            // Drivers give a buffer of constants to the sampler as vectors with a stride of one byte.
            (Surface::Buffer(buffer), Operation::Fetch) => {
                reply(message, &request, |message, lane| {
                    let address = request
                        .read(message, Parameter::Coordinate(0), lane)
                        .defined();
                    let load = |at: u32, channel| {
                        self.load_bytes(Memory::Buffer(buffer), at as usize + 4 * channel, 4)
                    };
                    array::from_fn(|channel| {
                        address.map_or(Word::UNDEFINED, |at| load(at, channel))
                    })
                })
            }
            _ => return Err(format!("the sampler cannot do this with surface {index}")),
        }
        Ok(())
    }

    fn sample_texture(
        &self,
        message: &mut Message,
        request: &Request,
        word: usize,
        image: Image,
    ) -> Outcome {
        use Operation::*;
        let unit = self.uniforms.words[word];
        if !matches!(request.operation, Fetch | FetchControl | Size | SampleCount) {
            let state = self.state.samplers.get(sampler_index(message)?);
            require(
                state.is_some_and(|&word| self.uniforms.words[word] == unit),
                "the sampler state is not that of the surface's texture unit",
            )?;
        }
        let Some(texture) = self.resources.texture(unit, image) else {
            let alpha = match request.operation {
                SampleImplicit | SampleLevel | SampleGradients | Fetch => {
                    image.texel.encode(1.0) as u32
                }
                _ => 0,
            };
            reply(message, request, |_, _| words(Some([0, 0, 0, alpha])));
            return Ok(());
        };
        let has_scalar_shadows = self.state.has_scalar_shadows;
        reply(message, request, |message, lane| {
            words(
                Sampling {
                    message,
                    request,
                    texture,
                    has_scalar_shadows,
                }
                .answer(lane),
            )
        });
        Ok(())
    }
}

/// One message on a complete texture. `None` is poison throughout.
struct Sampling<'a> {
    message: &'a Message<'a>,
    request: &'a Request,
    texture: &'a Texture,
    has_scalar_shadows: bool,
}

impl Sampling<'_> {
    fn answer(&self, lane: usize) -> Option<Texel> {
        let (texture, request) = (self.texture, self.request);
        let level = || Some(self.bits(Parameter::Level, lane)? as i32);
        Some(match request.operation {
            Operation::Size => texture.size(level()?),
            Operation::SampleCount => [1; 4],
            Operation::FetchControl => [0; 4],
            Operation::Fetch => {
                let (position, offset) = (self.coordinate(lane)?, self.offset(lane)?);
                texture.fetch(
                    array::from_fn(|axis| (position[axis] as i32).wrapping_add(offset[axis])),
                    level()?,
                )
            }
            Operation::Gather => texture.gather(&self.lookup(lane)?, request.gather_channel),
            Operation::QueryLevel => texture.query_level(&self.lookup(lane)?),
            _ => {
                let lookup = self.lookup(lane)?;
                let mut texel = texture.sample(&lookup);
                if self.has_scalar_shadows && lookup.reference.is_some() {
                    texel[0] = texture.compare(&lookup).to_bits();
                }
                texel
            }
        })
    }

    fn bits(&self, parameter: Parameter, lane: usize) -> Option<u32> {
        self.request.read(self.message, parameter, lane).defined()
    }

    fn float(&self, parameter: Parameter, lane: usize) -> Option<f32> {
        self.bits(parameter, lane).map(f32::from_bits)
    }

    /// The first `count` axes of a parameter, and zero for the rest.
    fn vector(
        &self,
        parameter: fn(usize) -> Parameter,
        count: usize,
        lane: usize,
    ) -> Option<[u32; 3]> {
        let mut vector = [0; 3];
        for (axis, component) in vector.iter_mut().enumerate().take(count) {
            *component = self.bits(parameter(axis), lane)?;
        }
        Some(vector)
    }

    /// With the layer.
    fn coordinate(&self, lane: usize) -> Option<[u32; 3]> {
        let shape = self.texture.shape;
        self.vector(Parameter::Coordinate, shape.coordinates(), lane)
    }

    fn floats(&self, parameter: fn(usize) -> Parameter, lane: usize) -> Option<[f32; 3]> {
        Some(
            self.vector(parameter, self.texture.shape.axes(), lane)?
                .map(f32::from_bits),
        )
    }

    /// A lane's own offset has six signed bits, and adds to the header's.
    fn offset(&self, lane: usize) -> Option<[i32; 3]> {
        let own = self.vector(Parameter::Offset, 2, lane)?;
        Some(array::from_fn(|axis| {
            match axis < self.texture.shape.axes() {
                true => self.request.offset[axis] + ((own[axis] << 26) as i32 >> 26),
                false => 0,
            }
        }))
    }

    fn lookup(&self, lane: usize) -> Option<Lookup> {
        let operation = self.request.operation;
        let needs_level = self.texture.needs_level();
        let detail = match operation {
            Operation::QueryLevel => self.derivatives(lane)?,
            _ if !needs_level => Detail::Level(0.0),
            Operation::SampleImplicit => self.derivatives(lane)?,
            Operation::SampleGradients => Detail::Gradients([
                self.floats(Parameter::AlongX, lane)?,
                self.floats(Parameter::AlongY, lane)?,
            ]),
            _ => Detail::Level(self.float(Parameter::Level, lane)?),
        };
        let reference = self.float(Parameter::Reference, lane)?;
        Some(Lookup {
            coordinate: self.coordinate(lane)?.map(f32::from_bits),
            reference: self.request.has(Parameter::Reference).then_some(reference),
            detail,
            bias: self.float(Parameter::Bias, lane)?,
            offset: self.offset(lane)?,
        })
    }

    /// A quad has one level, from its first three lanes, whether they are enabled or not.
    fn derivatives(&self, lane: usize) -> Option<Detail> {
        let [origin, right, above] =
            [0, 1, 2].map(|at| self.floats(Parameter::Coordinate, lane & !3 | at));
        let origin = origin?;
        Some(Detail::Gradients(
            [right?, above?].map(|to| array::from_fn(|axis| to[axis] - origin[axis])),
        ))
    }
}
