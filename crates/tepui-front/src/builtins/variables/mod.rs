//! Built-in variables and their struct types, declared at their first use.

mod extended;
mod structs;
mod table;

pub use structs::BuiltinStruct;
use tepui_ir::{
    AddressSpace, ArrayLength, Builtin, Global, Limit, Limits, Member, Precision, Qualifier,
    Qualifiers, Stage, Struct, Type, Types,
};
use tepui_source::{Names, Span};

use super::index::{NameIndex, Rows, name_index};
use super::nearest_way;
use crate::language::{Availability, Behaviour, Extension, Language};

const COUNT: usize = table::ROWS.len() + extended::ROWS.len();

static ROWS: &[Row] = &{
    let mut rows = [table::ROWS[0]; COUNT];
    let (core, others) = rows.split_at_mut(table::ROWS.len());
    core.copy_from_slice(table::ROWS);
    others.copy_from_slice(extended::ROWS);
    rows
};
static INDEX: NameIndex = name_index!(ROWS);

/// What a name stands for in some stages.
#[derive(Clone, Copy)]
struct Row {
    name: &'static str,
    availability: Availability,
    space: AddressSpace,
    element: Element,
    length: Option<Length>,
    builtin: Option<Builtin>,
    /// In GLSL ES.
    precision: Precision,
    flags: Qualifier,
    redeclaration: Redeclaration,
    /// Whether it is a member of `gl_PerVertex`, or in a fragment shader of `gl_PerFragment`.
    is_in_block: bool,
}

/// A variable's type, or an array's element.
#[derive(Clone, Copy)]
enum Element {
    Numeric(Type),
    Struct(BuiltinStruct),
    PerVertex,
    /// A block of a mesh shader's outputs: its name and members.
    Mesh(&'static str, &'static [Row]),
}

#[derive(Clone, Copy)]
enum Length {
    Fixed(u32),
    Of(Limit),
    /// Set by the shader, up to a limit.
    UpTo(Limit),
    /// Set by the stage's layout.
    Declared,
}

bitflags::bitflags! {
    /// What a shader may change by declaring a built-in variable again, outside `gl_PerVertex`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Redeclaration: u8 {
        /// The length of an array that has none yet.
        const LENGTH = 1;
        /// `smooth`, `flat` and `noperspective`.
        const INTERPOLATION = 1 << 1;
        /// `origin_upper_left` and `pixel_center_integer`.
        const COORDINATE_CONVENTIONS = 1 << 2;
        /// `depth_any` and its kin.
        const DEPTH_LAYOUT = 1 << 3;
        /// Nothing, or only `invariant`, `precise` and a precision.
        const VERBATIM = 1 << 4;
        /// `noncoherent`, without a storage qualifier.
        const FETCH = 1 << 5;
    }
}

/// Where each kind of redeclaration is allowed.
const REDECLARATIONS: [(Redeclaration, Availability); 6] = {
    use crate::language::Extension::*;
    [
        (Redeclaration::LENGTH, Availability::ALWAYS),
        (Redeclaration::INTERPOLATION, Availability::desktop(130)),
        (
            Redeclaration::COORDINATE_CONVENTIONS,
            Availability::desktop(150).or(&[ArbFragmentCoordConventions]),
        ),
        (
            Redeclaration::DEPTH_LAYOUT,
            Availability::desktop(420).or(&[
                ArbConservativeDepth,
                AmdConservativeDepth,
                ExtConservativeDepth,
            ]),
        ),
        (Redeclaration::VERBATIM, Availability::ALWAYS),
        (Redeclaration::FETCH, Availability::ALWAYS),
    ]
};

/// The name of a built-in variable. What it stands for depends on the stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinVariable(Rows);

impl BuiltinVariable {
    pub fn from_name(name: &str) -> Option<BuiltinVariable> {
        INDEX.find(name, |row| ROWS[row].name).map(BuiltinVariable)
    }

    pub fn all() -> impl Iterator<Item = BuiltinVariable> {
        INDEX.iter().map(BuiltinVariable)
    }

    pub fn name(self) -> &'static str {
        ROWS[self.0.first()].name
    }

    /// A way to have it that `language` meets, or else the nearest.
    pub fn availability(self, language: &Language) -> Availability {
        nearest_way(self.0.of(ROWS).iter().map(|row| row.availability), language)
    }

    /// Its declaration, with `builtin` set but for `gl_in` and `gl_out`, whose members have it.
    ///
    /// `gl_TexCoord`, `gl_ClipDistance`, `gl_CullDistance`, `gl_out` and a geometry shader's `gl_in`
    /// have [`ArrayLength::Implicit`], and so have the first three as members.
    pub fn declare(
        self,
        language: &Language,
        limits: &Limits,
        names: &mut Names,
        types: &mut Types,
    ) -> Global {
        let row = self.row(language);
        let ty = row.ty(language, limits, names, types);
        Global {
            qualifiers: row.qualifiers(language),
            builtin: row.builtin,
            ..Global::new(names.intern(row.name), ty, row.space)
        }
    }

    /// The most elements that an implicitly sized one may have.
    pub fn max_length(self, limits: &Limits) -> Option<u32> {
        self.0.of(ROWS).iter().find_map(|row| match row.length {
            Some(Length::UpTo(limit)) => Some(limits.count(limit)),
            _ => None,
        })
    }

    /// Empty if it may not be declared again.
    pub fn redeclaration(self, language: &Language) -> Redeclaration {
        let allowed = REDECLARATIONS
            .iter()
            .filter(|(_, way)| language.allows(way));
        self.row(language).redeclaration & allowed.map(|&(kind, _)| kind).collect()
    }

    /// The members of this stage's `in` or `out` block of built-ins, of which a redeclaration
    /// lists some: `gl_PerVertex`, or for a fragment shader's inputs `gl_PerFragment`.
    pub fn block_members(
        space: AddressSpace,
        language: &Language,
        limits: &Limits,
        names: &mut Names,
        types: &mut Types,
    ) -> Vec<Member> {
        // Tessellation control shaders have them only as members, and on both sides.
        let mut language = *language;
        match (language.stage, space) {
            (Stage::Vertex, AddressSpace::Input) | (Stage::Fragment, AddressSpace::Output) => {
                return Vec::new();
            }
            (Stage::TessControl, _) => language.stage = Stage::TessEvaluation,
            (Stage::Mesh, AddressSpace::Output) => {
                // A redeclaration may list the shading rate without its extension.
                language.set_extension(Some(Extension::ExtFragmentShadingRate), Behaviour::Enable);
                let rows = extended::MESH_VERTEX.iter().chain(extended::MESH_PRIMITIVE);
                return members(rows, &language, limits, names, types);
            }
            _ => {}
        }
        members(
            ROWS.iter().filter(|row| row.is_in_block),
            &language,
            limits,
            names,
            types,
        )
    }

    fn row(self, language: &Language) -> &'static Row {
        let (rows, availability) = (self.0.of(ROWS), self.availability(language));
        let row = rows.iter().find(|row| row.availability == availability);
        row.unwrap_or(&rows[0])
    }
}

fn members<'r>(
    rows: impl Iterator<Item = &'r Row>,
    language: &Language,
    limits: &Limits,
    names: &mut Names,
    types: &mut Types,
) -> Vec<Member> {
    let member = |row: &Row| Member {
        name: names.intern(row.name),
        span: Span::NONE,
        ty: row.ty(language, limits, names, types),
        qualifiers: row.qualifiers(language),
        builtin: row.builtin,
    };
    rows.filter(|row| language.allows(&row.availability))
        .map(member)
        .collect()
}

impl Row {
    fn ty(
        &self,
        language: &Language,
        limits: &Limits,
        names: &mut Names,
        types: &mut Types,
    ) -> Type {
        let element = match self.element {
            Element::Numeric(ty) => ty,
            Element::Struct(definition) => definition.declare(language, names, types),
            Element::Mesh(name, rows) => {
                let members = members(rows.iter(), language, limits, names, types);
                types.add_struct(Struct {
                    name: names.intern(name),
                    span: Span::NONE,
                    members,
                    is_block: true,
                })
            }
            Element::PerVertex => {
                let members =
                    BuiltinVariable::block_members(self.space, language, limits, names, types);
                types.add_struct(Struct {
                    name: names.intern("gl_PerVertex"),
                    span: Span::NONE,
                    members,
                    is_block: true,
                })
            }
        };
        let length = match self.length {
            None => return element,
            Some(Length::Fixed(length)) => ArrayLength::Literal(length),
            Some(Length::Of(limit)) => ArrayLength::Literal(limits.count(limit).max(1)),
            Some(Length::UpTo(_) | Length::Declared) => ArrayLength::Implicit,
        };
        types.array(element, length)
    }

    fn qualifiers(&self, language: &Language) -> Qualifiers {
        let mut qualifiers = Qualifiers::default();
        qualifiers.flags = self.flags;
        if self
            .builtin
            .is_some_and(|builtin| extended::is_volatile(builtin, language))
        {
            qualifiers.flags |= Qualifier::VOLATILE;
        }
        let is_later_highp = matches!(self.builtin, Some(Builtin::FragCoord | Builtin::PointSize));
        qualifiers.precision = match self.element {
            _ if !language.is_es() => Precision::None,
            _ if is_later_highp && language.version.number < 300 => Precision::Medium,
            Element::Numeric(ty) if !ty.is_bool() => self.precision,
            _ => Precision::None,
        };
        qualifiers
    }
}
