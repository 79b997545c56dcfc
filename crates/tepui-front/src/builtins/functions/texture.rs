//! The signatures of texture functions, computed from the sampler's shape and the words in the
//! function's name.

use std::ops::ControlFlow;

use smallvec::{SmallVec, smallvec};
use tepui_ir::{
    ArrayLength, Dimension, Image, Opaque, Precision, Scalar, TextureKind, TextureOp,
    TextureOperands, Type, Types,
};

use super::image::{for_each_handle, size_type};
use super::lower::{Lookup, Operation};
use super::{Call, Constraint, Overload, Parameter, Query, ResultPrecision, Visitor};
use crate::language::Extension::*;
use crate::language::{Availability, Language, Stages};

const BIAS: Availability = Availability::ALWAYS.in_stages(Stages::DERIVATIVES);
const OLD_INTEGERS: Availability = Availability::extension(&[ExtGpuShader4]);
const EXTERNAL: Availability = Availability::extension(&[OesEglImageExternalEssl3]);
const SAMPLERLESS: Availability = Availability::extension(&[ExtSamplerlessTextureFunctions]);
const SHADOW_LOD: Availability = Availability::extension(&[ExtTextureShadowLod]);
const SHADOW_BIAS: Availability = SHADOW_LOD.in_stages(Stages::DERIVATIVES);
const DESKTOP: Availability = Availability::desktop(110).or(&[ExtTextureShadowLod]);
/// Gathering by component, with a comparison, or from a rectangle.
const FULL_GATHER: Availability = Availability::since(400, 310).or(&[ArbGpuShader5]);
pub(super) const FREE_GATHER_OFFSETS: Availability =
    Availability::since(400, 320).or(&[ArbGpuShader5, ExtGpuShader5, OesGpuShader5]);

bitflags::bitflags! {
    /// The words that follow `texture` in a function's name.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Words: u8 {
        const PROJ = 1;
        const LOD = 1 << 1;
        const GRAD = 1 << 2;
        const OFFSET = 1 << 3;
        const OFFSETS = 1 << 4;
        const SPARSE = 1 << 6;
        const CLAMP = 1 << 7;
    }
}

#[derive(Clone, Copy)]
pub(super) struct TextureFunction {
    pub kind: TextureKind,
    pub words: Words,
    /// The one shape of sampler that an old function such as `texture2D` takes.
    pub only: Option<Image>,
}

/// A signature as it is put together: its parameters, and the operands that they become.
#[derive(Clone)]
struct Signature {
    parameters: SmallVec<[Parameter; 6]>,
    operands: TextureOperands,
}

impl Signature {
    fn add(&mut self, operand: TextureOperands, ty: Type, constraint: Constraint) {
        self.operands |= operand;
        self.parameters.push(Parameter::new(ty, constraint));
    }

    fn add_plain(&mut self, operand: TextureOperands, scalar: Scalar, width: usize) {
        self.add(operand, Type::vector(scalar, width), Constraint::None);
    }
}

impl TextureFunction {
    pub fn overloads(
        &self,
        query: &Query,
        types: &mut Types,
        visitor: &mut Visitor,
    ) -> ControlFlow<()> {
        for_each_handle(
            query,
            types,
            Opaque::Combined,
            &mut |handle, opaque, types| {
                let image = match opaque {
                    Opaque::Combined(image) => image,
                    // A texel buffer has no use for a sampler.
                    Opaque::Texture(image) if image.dimension == Dimension::Buffer => image,
                    Opaque::Texture(image) if !self.filters() => image,
                    _ => return ControlFlow::Continue(()),
                };
                if !self.takes(image) {
                    return ControlFlow::Continue(());
                }
                let width = self.coordinate_width(image);
                self.overloads_of_width(handle, image, width, query, types, visitor)?;
                if self.words.contains(Words::PROJ) && width < 4 {
                    self.overloads_of_width(handle, image, 4, query, types, visitor)?;
                }
                ControlFlow::Continue(())
            },
        )
    }

    fn filters(self) -> bool {
        matches!(
            self.kind,
            TextureKind::Sample | TextureKind::Gather | TextureKind::QueryLod
        )
    }

    fn takes(self, image: Image) -> bool {
        use Dimension::*;
        if let Some(only) = self.only {
            return Image {
                texel: only.texel,
                ..image
            } == only;
        }
        let has = |word| self.words.intersects(word);
        let Image {
            dimension,
            arrayed,
            shadow,
            multisampled,
            ..
        } = image;
        if dimension == External {
            let is_plain = (self.words - Words::PROJ).is_empty();
            return is_plain
                && matches!(
                    self.kind,
                    TextureKind::Sample | TextureKind::Fetch | TextureKind::Size
                );
        }
        let is_filtered = !multisampled && !matches!(dimension, Buffer | Subpass);
        if has(Words::OFFSET | Words::OFFSETS) && (dimension == Cube || !is_filtered) {
            return false;
        }
        if (has(Words::SPARSE) && matches!(dimension, D1 | Buffer))
            || (has(Words::CLAMP) && !has_levels(image))
        {
            return false;
        }
        match self.kind {
            TextureKind::Sample => {
                let is_lacking = (has(Words::PROJ) && (arrayed || dimension == Cube))
                    || (has(Words::LOD) && !has_levels(image))
                    || (has(Words::LOD)
                        && has(Words::SPARSE)
                        && shadow
                        && layered_width(image) > 2)
                    || (has(Words::GRAD) && shadow && layered_width(image) > 3);
                is_filtered && !is_lacking
            }
            TextureKind::Fetch => !shadow && !matches!(dimension, Cube | Subpass),
            TextureKind::Gather => is_filtered && matches!(dimension, D2 | Cube | Rect),
            TextureKind::Size => dimension != Subpass,
            TextureKind::Levels | TextureKind::QueryLod => has_levels(image),
            TextureKind::Samples => multisampled && dimension != Subpass,
        }
    }

    /// The fewest components of the coordinate parameter. A lookup's holds the reference too.
    fn coordinate_width(self, image: Image) -> usize {
        let is_projective = self.words.contains(Words::PROJ);
        match self.kind {
            TextureKind::Sample if image.shadow && is_projective => 4,
            TextureKind::Sample if image.shadow => (layered_width(image) + 1).clamp(3, 4),
            TextureKind::QueryLod => image.dimension.coordinates(),
            _ => layered_width(image) + usize::from(is_projective),
        }
    }

    /// The overload without the optional parameter, and the one with it.
    fn overloads_of_width(
        self,
        handle: Type,
        image: Image,
        width: usize,
        query: &Query,
        types: &mut Types,
        visitor: &mut Visitor,
    ) -> ControlFlow<()> {
        let is_gather = self.kind == TextureKind::Gather;
        let mut signature = self.required(handle, image, width, query.language, types);
        let availability = if self.only.is_some() && image.texel != Scalar::F32 {
            query.narrowed(&OLD_INTEGERS)
        } else if self.only.is_none() && image.dimension == Dimension::External {
            query.narrowed(&EXTERNAL)
        } else if is_gather && (image.shadow || image.dimension == Dimension::Rect) {
            query.narrowed(&FULL_GATHER)
        } else if matches!(types.as_opaque(handle), Some(Opaque::Texture(_)))
            && image.dimension != Dimension::Buffer
        {
            query.narrowed(&SAMPLERLESS)
        } else if self.words.contains(Words::LOD) && image.shadow && layered_width(image) > 2 {
            query.narrowed(&SHADOW_LOD)
        } else if image.shadow
            && image.arrayed
            && self.words == Words::OFFSET
            && !query.language.is_vulkan()
        {
            query.narrowed(&DESKTOP)
        } else {
            *query.availability
        };
        let required = signature.parameters.len();
        match query.arguments {
            None => visitor(self.overload(signature.clone(), image, availability, query))?,
            Some(arguments) if arguments.len() == required => {
                return visitor(self.overload(signature, image, availability, query));
            }
            Some(_) => {}
        }
        let further = if is_gather && !image.shadow && self.only.is_none() {
            signature.add(
                TextureOperands::COMPONENT,
                Type::I32,
                Constraint::GatherComponent,
            );
            &FULL_GATHER
        } else if self.takes_bias(image) {
            signature.add_plain(TextureOperands::BIAS, Scalar::F32, 1);
            if is_layered_shadow(image) {
                &SHADOW_BIAS
            } else {
                &BIAS
            }
        } else {
            return ControlFlow::Continue(());
        };
        let availability = match query.language.allows(&availability) {
            true => query.narrowed(further),
            false => availability,
        };
        visitor(self.overload(signature, image, availability, query))
    }

    fn takes_bias(self, image: Image) -> bool {
        self.kind == TextureKind::Sample
            && !self.words.intersects(Words::LOD | Words::GRAD)
            && has_levels(image)
            && !(image.dimension == Dimension::External && self.only.is_some())
            && !(is_layered_shadow(image)
                && (self.only.is_some() || self.words.intersects(Words::SPARSE | Words::CLAMP)))
    }

    fn required(
        self,
        handle: Type,
        image: Image,
        width: usize,
        language: &Language,
        types: &mut Types,
    ) -> Signature {
        use Scalar::{F32, I32};
        use TextureKind::*;
        let mut signature = Signature {
            parameters: smallvec![Parameter::new(handle, Constraint::Handle)],
            operands: TextureOperands::empty(),
        };
        match self.kind {
            Sample | Gather | QueryLod => {
                signature.add_plain(TextureOperands::COORDINATE, F32, width)
            }
            Fetch => signature.add_plain(TextureOperands::COORDINATE, I32, width),
            Size | Levels | Samples => {}
        }
        match self.kind {
            Sample if image.shadow && layered_width(image) < 4 => {
                signature.operands |= TextureOperands::REFERENCE
            }
            Sample | Gather if image.shadow => {
                signature.add_plain(TextureOperands::REFERENCE, F32, 1)
            }
            Fetch if image.multisampled => signature.add_plain(TextureOperands::SAMPLE, I32, 1),
            Fetch | Size if has_levels(image) => signature.add_plain(TextureOperands::LOD, I32, 1),
            _ => {}
        }
        let sides = image.dimension.coordinates();
        if self.words.contains(Words::LOD) {
            signature.add_plain(TextureOperands::LOD, F32, 1);
        }
        if self.words.contains(Words::GRAD) {
            signature.add_plain(TextureOperands::GRADIENT_X, F32, sides);
            signature.add_plain(TextureOperands::GRADIENT_Y, F32, sides);
        }
        let offset = Type::vector(I32, sides);
        if self.words.contains(Words::OFFSET) {
            let constraint = match self.kind {
                Gather if language.allows(&FREE_GATHER_OFFSETS) => Constraint::None,
                Gather => Constraint::Constant,
                _ => Constraint::TexelOffset,
            };
            signature.add(TextureOperands::OFFSET, offset, constraint);
        }
        if self.words.contains(Words::OFFSETS) {
            let offsets = types.array(offset, ArrayLength::Literal(4));
            signature.add(TextureOperands::OFFSETS, offsets, Constraint::Constant);
        }
        if self.words.contains(Words::CLAMP) {
            signature.add_plain(TextureOperands::MIN_LOD, F32, 1);
        }
        if self.words.contains(Words::SPARSE) {
            let width = if image.shadow && self.kind == Sample {
                1
            } else {
                4
            };
            signature
                .parameters
                .push(Parameter::out(Type::vector(image.texel, width)));
        }
        signature
    }

    fn overload(
        self,
        signature: Signature,
        image: Image,
        availability: Availability,
        query: &Query,
    ) -> Overload {
        // The `shadow2D` family of desktop GLSL gives a vector.
        let compares_to_scalar = self.only.is_none() || query.language.is_es();
        let result = match self.kind {
            _ if self.words.contains(Words::SPARSE) => Type::I32,
            TextureKind::Sample if image.shadow && compares_to_scalar => Type::F32,
            TextureKind::Sample | TextureKind::Fetch | TextureKind::Gather => {
                Type::vector(image.texel, 4)
            }
            TextureKind::Size => size_type(image),
            TextureKind::Levels | TextureKind::Samples => Type::I32,
            TextureKind::QueryLod => Type::VEC2,
        };
        let lookup = Lookup {
            op: TextureOp {
                kind: self.kind,
                projective: self.words.contains(Words::PROJ),
                operands: signature.operands,
            },
            layered_width: layered_width(image) as u8,
            is_sparse: self.words.contains(Words::SPARSE),
        };
        Overload {
            parameters: signature.parameters,
            result,
            precision: match self.kind {
                TextureKind::Sample | TextureKind::Fetch | TextureKind::Gather => {
                    ResultPrecision::OfArguments(1)
                }
                _ => ResultPrecision::Fixed(Precision::High),
            },
            availability,
            call: Call::new(Operation::Texture(lookup), result),
        }
    }
}

/// The components that address a texel and its layer.
fn layered_width(image: Image) -> usize {
    image.dimension.coordinates() + usize::from(image.arrayed)
}

fn is_layered_shadow(image: Image) -> bool {
    image.shadow && image.arrayed && image.dimension != Dimension::D1
}

fn has_levels(image: Image) -> bool {
    use Dimension::*;
    !image.multisampled && !matches!(image.dimension, Rect | Buffer | Subpass)
}
