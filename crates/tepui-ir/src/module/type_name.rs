//! Types as GLSL spells them.

use crate::{ArrayLength, Dimension, Image, Module, Opaque, Scalar, Special, Type, TypeData};

impl Module {
    /// The name of a type, with its dimensions: `vec3`, `isampler2DArray`, `Light[4][]`.
    pub fn type_name(&self, ty: Type) -> String {
        let (mut ty, mut dimensions) = (ty.pointee(), String::new());
        while let Some((element, length)) = self.types.as_array(ty) {
            dimensions += &match length {
                ArrayLength::Runtime | ArrayLength::Implicit => "[]".to_owned(),
                _ => format!("[{}]", length.for_layout()),
            };
            ty = element;
        }
        let element = match (self.types.data(ty), ty.component()) {
            (Some(TypeData::Struct(definition)), _) if definition.name.is_none() => {
                "struct".to_owned()
            }
            (Some(TypeData::Struct(definition)), _) => self.names.text(definition.name).to_owned(),
            (Some(TypeData::Opaque(opaque)), _) => self.opaque_name(*opaque),
            (Some(TypeData::Special(special)), _) => self.special_name(*special),
            (_, Some(scalar)) => numeric_name(scalar, ty.columns(), ty.width()),
            _ => "void".to_owned(),
        };
        element + &dimensions
    }

    fn special_name(&self, special: Special) -> String {
        match special {
            Special::Reference(id) => self
                .names
                .text(self.types.references()[id.index()].name)
                .to_owned(),
            Special::Matrix(matrix) => {
                let number = |part| {
                    self.constants
                        .as_integer(part)
                        .map_or("?".into(), |n| n.to_string())
                };
                format!(
                    "coopmat<{}, {}>",
                    matrix.component.glsl_spelling().0,
                    matrix.shape.map(number).join(", ")
                )
            }
            Special::Raw(_) => "spirv_type".to_owned(),
        }
    }

    fn opaque_name(&self, opaque: Opaque) -> String {
        match opaque {
            Opaque::Combined(image) => image.type_name("sampler"),
            Opaque::Texture(image) => image.type_name("texture"),
            Opaque::Storage(image) => image.type_name("image"),
            Opaque::Sampler { shadow: false } => "sampler".to_owned(),
            Opaque::Sampler { shadow: true } => "samplerShadow".to_owned(),
            Opaque::AtomicCounter => "atomic_uint".to_owned(),
            Opaque::AccelerationStructure => "accelerationStructureEXT".to_owned(),
            Opaque::RayQuery => "rayQueryEXT".to_owned(),
            Opaque::Subroutine(function) => {
                self.names.text(self.function(function).name).to_owned()
            }
        }
    }
}

impl Scalar {
    /// Its name in GLSL, and the prefix of its vectors, matrices and images.
    pub const fn glsl_spelling(self) -> (&'static str, &'static str) {
        match self {
            Scalar::Bool => ("bool", "b"),
            Scalar::I8 => ("int8_t", "i8"),
            Scalar::U8 => ("uint8_t", "u8"),
            Scalar::I16 => ("int16_t", "i16"),
            Scalar::U16 => ("uint16_t", "u16"),
            Scalar::I32 => ("int", "i"),
            Scalar::U32 => ("uint", "u"),
            Scalar::I64 => ("int64_t", "i64"),
            Scalar::U64 => ("uint64_t", "u64"),
            Scalar::F16 => ("float16_t", "f16"),
            Scalar::F32 => ("float", ""),
            Scalar::F64 => ("double", "d"),
        }
    }
}

fn numeric_name(scalar: Scalar, columns: usize, rows: usize) -> String {
    let (name, prefix) = scalar.glsl_spelling();
    match (columns, rows) {
        (1, 1) => name.to_owned(),
        (1, _) => format!("{prefix}vec{rows}"),
        _ if columns == rows => format!("{prefix}mat{rows}"),
        _ => format!("{prefix}mat{columns}x{rows}"),
    }
}

impl Image {
    /// The name of the `sampler`, `texture` or `image` type of this shape.
    pub fn type_name(self, kind: &str) -> String {
        let (kind, shape) = match self.dimension {
            Dimension::Subpass => ("subpassInput", ""),
            dimension => (kind, dimension.name()),
        };
        let word = |is_present, word| if is_present { word } else { "" };
        let words = [
            word(self.multisampled, "MS"),
            word(self.arrayed, "Array"),
            word(self.shadow, "Shadow"),
        ];
        format!(
            "{}{kind}{shape}{}",
            self.texel.glsl_spelling().1,
            words.concat()
        )
    }
}
