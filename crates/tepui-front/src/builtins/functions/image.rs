//! The signatures of image and subpass functions, computed from the image's shape.

use std::ops::ControlFlow;

use smallvec::{SmallVec, smallvec};
use tepui_ir::{AtomicOp, Dimension, Image, ImageOp, Opaque, Precision, Scalar, Type, Types};

use super::lower::Operation;
use super::{Call, Constraint, Overload, Parameter, Query, ResultPrecision, Visitor};
use crate::language::{Availability, Extension, Language};

const FLOAT_EXCHANGE: Availability = Availability::since(450, 320).or(&[
    Extension::ArbEs31Compatibility,
    Extension::OesShaderImageAtomic,
    Extension::NvShaderAtomicFloat,
]);

#[derive(Clone, Copy)]
pub(super) struct ImageFunction(pub ImageOp, pub ImageForm);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ImageForm {
    Plain,
    Sparse,
    /// An atomic with a scope and semantics.
    Scoped,
}

impl ImageFunction {
    pub fn overloads(
        &self,
        query: &Query,
        types: &mut Types,
        visitor: &mut Visitor,
    ) -> ControlFlow<()> {
        for_each_handle(
            query,
            types,
            Opaque::Storage,
            &mut |handle, opaque, _| match opaque {
                Opaque::Storage(image) if self.takes(image) => {
                    visitor(self.overload(handle, image, query))
                }
                _ => ControlFlow::Continue(()),
            },
        )
    }

    fn takes(self, image: Image) -> bool {
        let fits = match self.0 {
            ImageOp::Samples => image.multisampled,
            ImageOp::Atomic(op) => image.texel != Scalar::F32 || float_atomic(op).is_some(),
            _ if self.1 == ImageForm::Sparse => {
                !matches!(image.dimension, Dimension::D1 | Dimension::Buffer)
            }
            _ => true,
        };
        fits && !image.shadow
            && (image.dimension == Dimension::Subpass) == (self.0 == ImageOp::SubpassLoad)
    }

    fn overload(self, handle: Type, image: Image, query: &Query) -> Overload {
        let op = self.0;
        let access = Constraint::Image {
            reads: matches!(op, ImageOp::Load | ImageOp::Atomic(_))
                && op != ImageOp::Atomic(AtomicOp::Store),
            writes: matches!(op, ImageOp::Store | ImageOp::Atomic(_))
                && op != ImageOp::Atomic(AtomicOp::Load),
        };
        let mut parameters: SmallVec<_> = smallvec![Parameter::new(handle, access)];
        let mut add = |ty| parameters.push(Parameter::plain(ty));
        if matches!(op, ImageOp::Load | ImageOp::Store | ImageOp::Atomic(_)) {
            // A cube's face and layer share the third coordinate.
            let width = image.dimension.coordinates() + usize::from(image.arrayed);
            add(Type::vector(Scalar::I32, width.min(3)));
        }
        if image.multisampled && !matches!(op, ImageOp::Size | ImageOp::Samples) {
            add(Type::I32);
        }
        let (texel, scalar) = (Type::vector(image.texel, 4), Type::scalar(image.texel));
        let result = match op {
            ImageOp::Load | ImageOp::SubpassLoad => texel,
            ImageOp::Store => {
                add(texel);
                Type::VOID
            }
            ImageOp::Atomic(atomic) => {
                (0..atomic.data_count()).for_each(|_| add(scalar));
                if atomic == AtomicOp::Store {
                    Type::VOID
                } else {
                    scalar
                }
            }
            ImageOp::Size => size_type(image),
            ImageOp::Samples => Type::I32,
        };
        let (operation, result) = match (self.1, op) {
            (ImageForm::Sparse, _) => {
                parameters.push(Parameter::out(texel));
                (Operation::SparseImageLoad, Type::I32)
            }
            (ImageForm::Scoped, ImageOp::Atomic(atomic)) => {
                let constant = Parameter::new(Type::I32, Constraint::Known);
                parameters.extend(std::iter::repeat_n(constant, atomic.scope_count()));
                (Operation::Image(op), result)
            }
            _ => (Operation::Image(op), result),
        };
        Overload {
            parameters,
            result,
            precision: match op {
                ImageOp::Load | ImageOp::Store | ImageOp::SubpassLoad => {
                    ResultPrecision::OfArguments(1)
                }
                _ => ResultPrecision::Fixed(Precision::High),
            },
            availability: match (op, image.texel) {
                (ImageOp::Atomic(op), Scalar::F32) => {
                    query.narrowed(&float_atomic(op).unwrap_or(FLOAT_EXCHANGE))
                }
                _ => *query.availability,
            },
            call: Call::new(operation, result),
        }
    }
}

/// Where images of floats have an atomic, if anywhere.
fn float_atomic(op: AtomicOp) -> Option<Availability> {
    Some(match op {
        AtomicOp::Exchange => FLOAT_EXCHANGE,
        AtomicOp::Add | AtomicOp::Load | AtomicOp::Store => Availability::extension(&[
            Extension::ExtShaderAtomicFloat,
            Extension::NvShaderAtomicFloat,
        ]),
        AtomicOp::Min | AtomicOp::Max => {
            Availability::extension(&[Extension::ExtShaderAtomicFloat2])
        }
        _ => return None,
    })
}

/// What `textureSize` and `imageSize` give.
pub(super) fn size_type(image: Image) -> Type {
    let sides = match image.dimension {
        Dimension::Cube => 2,
        dimension => dimension.coordinates(),
    };
    Type::vector(Scalar::I32, sides + usize::from(image.arrayed))
}

/// Visits the handle that a call passes first, or without a call every handle of one kind.
pub(super) fn for_each_handle(
    query: &Query,
    types: &mut Types,
    kind: fn(Image) -> Opaque,
    visit: &mut dyn FnMut(Type, Opaque, &mut Types) -> ControlFlow<()>,
) -> ControlFlow<()> {
    match query.arguments {
        None => images(query.language)
            .map(kind)
            .try_for_each(|opaque| visit(types.opaque(opaque), opaque, types)),
        Some(&[handle, ..]) => match types.as_opaque(handle) {
            Some(opaque) => visit(handle, opaque, types),
            None => ControlFlow::Continue(()),
        },
        Some([]) => ControlFlow::Continue(()),
    }
}

/// The shapes of image that are worth listing in a message.
fn images(language: &Language) -> impl Iterator<Item = Image> {
    use Dimension::*;
    // The dimension, whether arrayed, whether multisampled, and whether desktop GLSL alone has it.
    const SHAPES: [(Dimension, bool, bool, bool); 13] = [
        (D2, false, false, false),
        (D3, false, false, false),
        (Cube, false, false, false),
        (D2, true, false, false),
        (Cube, true, false, false),
        (Buffer, false, false, false),
        (D2, false, true, false),
        (D2, true, true, false),
        (D1, false, false, true),
        (D1, true, false, true),
        (Rect, false, false, true),
        (Subpass, false, false, false),
        (Subpass, false, true, false),
    ];
    const TEXELS: [(Scalar, bool); 4] = [
        (Scalar::F32, false),
        (Scalar::F32, true),
        (Scalar::I32, false),
        (Scalar::U32, false),
    ];
    let is_es = language.is_es();
    let images = TEXELS.into_iter().flat_map(move |(texel, shadow)| {
        let shapes = SHAPES.into_iter().filter(move |shape| !(shape.3 && is_es));
        shapes.map(move |(dimension, arrayed, multisampled, _)| Image {
            texel,
            dimension,
            arrayed,
            multisampled,
            shadow,
        })
    });
    images.filter(|image| {
        !(image.shadow && (image.multisampled || matches!(image.dimension, D3 | Buffer)))
    })
}
