//! Built-in functions: their overloads, made on demand from a row for each family.

mod bits;
mod generic;
mod image;
mod lower;
mod overload;
mod table;
mod texture;

use std::ops::ControlFlow;

pub use lower::Call;
pub use overload::{Constraint, Overload, Parameter, ResultPrecision};
use tepui_ir::{Type, Types};

use self::generic::Generic;
use self::image::ImageFunction;
use self::table::ROWS;
use self::texture::TextureFunction;
use super::index::{NameIndex, Rows, name_index};
use super::nearest_way;
use crate::language::{Availability, Language};

static INDEX: NameIndex = name_index!(ROWS);

/// A family of overloads.
#[derive(Clone, Copy)]
struct Row {
    name: &'static str,
    availability: &'static Availability,
    family: Family,
}

#[derive(Clone, Copy)]
enum Family {
    Generic(Generic),
    Texture(TextureFunction),
    Image(ImageFunction),
}

/// What a family needs to make its overloads.
struct Query<'a> {
    language: &'a Language,
    /// Those of a call, which spare making overloads that cannot fit. `None` asks for all.
    arguments: Option<&'a [Type]>,
    /// That of the row.
    availability: &'a Availability,
}

impl Query<'_> {
    /// Of the row's availability and a further one, that which says more about an overload: one
    /// that is not met, or else one that rests on an extension.
    fn narrowed(&self, further: &Availability) -> Availability {
        let language = self.language;
        let says_more = !language.allows(further) || !further.is_core_in(language.version);
        match says_more && language.allows(self.availability) {
            true => *further,
            false => *self.availability,
        }
    }
}

/// Receives each overload, whether or not the language has it.
type Visitor<'a> = dyn FnMut(Overload) -> ControlFlow<()> + 'a;

/// The name of a built-in function, with all of its overloads.
///
/// An argument's type is that of its value: for a handle the opaque type, and for Vulkan's
/// `sampler2D(t, s)` the combined type that it constructs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinFunction(Rows);

impl BuiltinFunction {
    pub fn from_name(name: &str) -> Option<BuiltinFunction> {
        INDEX.find(name, |row| ROWS[row].name).map(BuiltinFunction)
    }

    pub fn all() -> impl Iterator<Item = BuiltinFunction> {
        INDEX.iter().map(BuiltinFunction)
    }

    pub fn name(self) -> &'static str {
        ROWS[self.0.first()].name
    }

    /// That of an overload which `language` has, or else of the nearest.
    pub fn availability(self, language: &Language) -> Availability {
        let rows = self.0.of(&ROWS).iter();
        nearest_way(rows.map(|row| *row.availability), language)
    }

    /// The overload of `language` whose parameters have exactly these types.
    pub fn exact(
        self,
        language: &Language,
        types: &mut Types,
        arguments: &[Type],
    ) -> Option<Overload> {
        self.find(language, types, arguments, |overload| {
            language.allows(&overload.availability)
        })
    }

    /// The overloads of `language` that implicit conversions could make fit: those with this many
    /// parameters, of the same shapes.
    pub fn candidates(
        self,
        language: &Language,
        types: &mut Types,
        arguments: &[Type],
    ) -> Vec<Overload> {
        let mut candidates = self.collect(language, types, Some(arguments));
        candidates.retain(|overload| overload.fits(arguments, has_same_shape));
        candidates
    }

    /// Every overload of `language`, for a message.
    pub fn overloads(self, language: &Language, types: &mut Types) -> Vec<Overload> {
        self.collect(language, types, None)
    }

    /// What another language would need to have an exact overload, for a message.
    pub fn needed_for(
        self,
        language: &Language,
        types: &mut Types,
        arguments: &[Type],
    ) -> Option<Availability> {
        let overload = self.find(language, types, arguments, |_| true)?;
        Some(overload.availability)
    }

    /// An overload that the language lacks, but that OpenGL's drivers have: `abs`, `sign`, `min`,
    /// `max` and `clamp` of integers before GLSL 1.30.
    pub fn tolerated(
        self,
        language: &Language,
        types: &mut Types,
        arguments: &[Type],
    ) -> Option<Overload> {
        let is_old = !language.is_es() && !language.at_least(130, 0);
        let is_integer = arguments.iter().all(|ty| ty.is_integer());
        self.find(language, types, arguments, |_| {
            is_old && is_integer && self.is_visible(language)
        })
    }

    fn is_visible(self, language: &Language) -> bool {
        language.allows(&self.availability(language))
    }

    fn find(
        self,
        language: &Language,
        types: &mut Types,
        arguments: &[Type],
        is_wanted: impl Fn(&Overload) -> bool,
    ) -> Option<Overload> {
        let mut found = None;
        self.visit(language, types, Some(arguments), &mut |overload| {
            if !(overload.fits(arguments, |a, b| a == b) && is_wanted(&overload)) {
                return ControlFlow::Continue(());
            }
            found = Some(overload);
            ControlFlow::Break(())
        });
        found
    }

    fn collect(
        self,
        language: &Language,
        types: &mut Types,
        arguments: Option<&[Type]>,
    ) -> Vec<Overload> {
        let mut all: Vec<Overload> = Vec::new();
        self.visit(language, types, arguments, &mut |overload| {
            // Two rows may be two ways to have the same overloads.
            let is_new = all
                .iter()
                .all(|other| other.parameters != overload.parameters);
            if is_new && language.allows(&overload.availability) {
                all.push(overload);
            }
            ControlFlow::Continue(())
        });
        all
    }

    fn visit(
        self,
        language: &Language,
        types: &mut Types,
        arguments: Option<&[Type]>,
        visitor: &mut Visitor,
    ) {
        let _ = self.0.of(&ROWS).iter().try_for_each(|row| {
            let query = Query {
                language,
                arguments,
                availability: row.availability,
            };
            match &row.family {
                Family::Generic(family) => family.overloads(&query, types, visitor),
                Family::Texture(family) => family.overloads(&query, types, visitor),
                Family::Image(family) => family.overloads(&query, types, visitor),
            }
        });
    }
}

fn has_same_shape(a: Type, b: Type) -> bool {
    a == b
        || (a.is_numeric()
            && b.is_numeric()
            && (a.columns(), a.width()) == (b.columns(), b.width()))
}
