//! One signature of a built-in function, and what it asks of a call.

use std::ops::RangeInclusive;

use smallvec::SmallVec;
use tepui_ir::{Direction, ImageFormat, Limit, Limits, Precision, Qualifier, Qualifiers, Type};

use super::Call;
use crate::language::{Availability, Language};

#[derive(Clone, Debug)]
pub struct Overload {
    pub parameters: SmallVec<[Parameter; 6]>,
    pub result: Type,
    pub precision: ResultPrecision,
    /// For [`Language::warned_extension`].
    pub availability: Availability,
    pub call: Call,
}

impl Overload {
    pub(super) fn fits(&self, arguments: &[Type], fits: impl Fn(Type, Type) -> bool) -> bool {
        self.parameters.len() == arguments.len()
            && std::iter::zip(&self.parameters, arguments)
                .all(|(parameter, &ty)| fits(parameter.ty, ty))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub ty: Type,
    /// `In` or `Out`. Memory that an atomic updates is `In`, with [`Constraint::Memory`].
    pub direction: Direction,
    pub constraint: Constraint,
}

impl Parameter {
    pub(super) const fn new(ty: Type, constraint: Constraint) -> Parameter {
        Parameter {
            ty,
            direction: Direction::In,
            constraint,
        }
    }

    pub(super) const fn out(ty: Type) -> Parameter {
        Parameter {
            direction: Direction::Out,
            ..Parameter::plain(ty)
        }
    }

    pub(super) const fn plain(ty: Type) -> Parameter {
        Parameter::new(ty, Constraint::None)
    }
}

/// What an argument must be, besides its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    None,
    /// A constant expression.
    Constant,
    /// A constant expression whose every component is in [`Constraint::range`].
    TexelOffset,
    /// A constant expression in [`Constraint::range`].
    GatherComponent,
    /// A constant expression in [`Constraint::range`].
    Stream,
    /// A constant expression that is not specialised.
    Known,
    /// A power of two that is not specialised.
    ClusterSize,
    /// A shader input, or an element, member or swizzle of one. It passes as a pointer.
    ShaderInput,
    /// A writable part of a `buffer` or `shared` variable. It passes as a pointer.
    Memory,
    /// A sampler, texture or atomic counter. It passes as a pointer.
    Handle,
    /// An image, which passes as a pointer. See [`Constraint::image_fault`].
    Image {
        reads: bool,
        writes: bool,
    },
}

impl Constraint {
    pub const fn needs_constant(self) -> bool {
        use Constraint::*;
        matches!(
            self,
            Constant | TexelOffset | GatherComponent | Stream | Known | ClusterSize
        )
    }

    /// Whether the argument is a pointer to the variable itself, so that no conversion applies.
    pub const fn passes_pointer(self) -> bool {
        use Constraint::*;
        matches!(self, ShaderInput | Memory | Handle | Image { .. })
    }

    /// The values that each component of a constant argument may have.
    pub fn range(self, limits: &Limits) -> Option<RangeInclusive<i32>> {
        match self {
            Constraint::TexelOffset => Some(
                limits.get(Limit::MinProgramTexelOffset)..=limits.get(Limit::MaxProgramTexelOffset),
            ),
            Constraint::GatherComponent => Some(0..=3),
            Constraint::Stream => Some(0..=limits.get(Limit::MaxVertexStreams).saturating_sub(1)),
            _ => None,
        }
    }

    /// Why an image with these qualifiers cannot be the argument, as the rest of a sentence that
    /// starts with the function's name: "cannot read a `writeonly` image".
    pub fn image_fault(self, image: &Qualifiers, language: &Language) -> Option<&'static str> {
        use ImageFormat::*;
        let Constraint::Image { reads, writes } = self else {
            return None;
        };
        // Desktop OpenGL makes an atomic on another format undefined, but no error.
        let needs_atomic_format = reads && writes && (language.is_es() || language.is_vulkan());
        if reads && image.flags.contains(Qualifier::WRITEONLY) {
            Some("cannot read a `writeonly` image")
        } else if writes && image.flags.contains(Qualifier::READONLY) {
            Some("cannot write a `readonly` image")
        } else if needs_atomic_format
            && !matches!(
                image.format,
                None | Some(R32i | R32ui | R32f | R64i | R64ui)
            )
        {
            Some("needs an image of the format `r32i`, `r32ui` or `r32f`")
        } else {
            None
        }
    }
}

/// The precision of the operation, which is also that of a result that can have one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultPrecision {
    /// The highest of the first so many arguments. A lookup has that of its sampler alone.
    OfArguments(u8),
    Fixed(Precision),
}
