//! The struct types of OpenGL's uniform state.

use tepui_ir::{Member, Precision, Qualifiers, Struct, Type, TypeData, Types};
use tepui_source::{Names, Span};

use super::table::FIXED_FUNCTION;
use crate::language::{Availability, Language};

/// The type of some uniform state, such as `gl_LightSourceParameters`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinStruct {
    DepthRange,
    Point,
    Material,
    LightSource,
    LightModel,
    LightModelProducts,
    LightProducts,
    Fog,
}

use BuiltinStruct::*;

impl BuiltinStruct {
    pub fn from_name(name: &str) -> Option<BuiltinStruct> {
        BuiltinStruct::all().find(|definition| definition.name() == name)
    }

    pub fn all() -> impl Iterator<Item = BuiltinStruct> {
        [
            DepthRange,
            Point,
            Material,
            LightSource,
            LightModel,
            LightModelProducts,
            LightProducts,
            Fog,
        ]
        .into_iter()
    }

    pub fn name(self) -> &'static str {
        match self {
            DepthRange => "gl_DepthRangeParameters",
            Point => "gl_PointParameters",
            Material => "gl_MaterialParameters",
            LightSource => "gl_LightSourceParameters",
            LightModel => "gl_LightModelParameters",
            LightModelProducts => "gl_LightModelProducts",
            LightProducts => "gl_LightProducts",
            Fog => "gl_FogParameters",
        }
    }

    pub const fn availability(self) -> Availability {
        match self {
            DepthRange => Availability::ALWAYS.opengl_only(),
            _ => FIXED_FUNCTION,
        }
    }

    /// Its type, which is the same at each call.
    pub fn declare(self, language: &Language, names: &mut Names, types: &mut Types) -> Type {
        let name = names.intern(self.name());
        let is_this =
            |data: &TypeData| matches!(data, TypeData::Struct(known) if known.name == name);
        if let Some((ty, _)) = types.iter().find(|(_, data)| is_this(data)) {
            return ty;
        }
        let mut qualifiers = Qualifiers::default();
        if language.is_es() {
            qualifiers.precision = Precision::High;
        }
        let mut members = Vec::new();
        for &(ty, run) in self.members() {
            members.extend(run.iter().map(|name| Member {
                name: names.intern(name),
                span: Span::NONE,
                ty,
                qualifiers,
                builtin: None,
            }));
        }
        types.add_struct(Struct {
            name,
            span: Span::NONE,
            members,
            is_block: false,
        })
    }

    /// Runs of members that have the same type.
    fn members(self) -> &'static [(Type, &'static [&'static str])] {
        match self {
            DepthRange => &[(Type::F32, &["near", "far", "diff"])],
            Point => &[
                (
                    Type::F32,
                    &["size", "sizeMin", "sizeMax", "fadeThresholdSize"],
                ),
                (Type::F32, &["distanceConstantAttenuation"]),
                (Type::F32, &["distanceLinearAttenuation"]),
                (Type::F32, &["distanceQuadraticAttenuation"]),
            ],
            Material => &[
                (Type::VEC4, &["emission", "ambient", "diffuse", "specular"]),
                (Type::F32, &["shininess"]),
            ],
            LightSource => &[
                (Type::VEC4, &["ambient", "diffuse", "specular"]),
                (Type::VEC4, &["position", "halfVector"]),
                (Type::VEC3, &["spotDirection"]),
                (Type::F32, &["spotExponent", "spotCutoff", "spotCosCutoff"]),
                (Type::F32, &["constantAttenuation", "linearAttenuation"]),
                (Type::F32, &["quadraticAttenuation"]),
            ],
            LightModel => &[(Type::VEC4, &["ambient"])],
            LightModelProducts => &[(Type::VEC4, &["sceneColor"])],
            LightProducts => &[(Type::VEC4, &["ambient", "diffuse", "specular"])],
            Fog => &[
                (Type::VEC4, &["color"]),
                (Type::F32, &["density", "start", "end", "scale"]),
            ],
        }
    }
}
