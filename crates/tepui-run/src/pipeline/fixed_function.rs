//! Old OpenGL's fixed functions: the stages that stand in for missing ones, and the state that
//! shaders read as built-in uniforms.

use tepui_ir::eval::{self, Numbers};
use tepui_ir::{Alu, Builtin, Module, Scalar, Stage, Type, text};

use super::shader::Shader;
use super::state::{IDENTITY, Matrix, State};
use super::{float_word, word_float};
use crate::Stop;

const STAGES: [(Stage, &str); 2] = [
    (Stage::Vertex, include_str!("fixed_vertex.ir")),
    (Stage::Fragment, include_str!("fixed_fragment.ir")),
];

const BLACK: &[f32] = &[0.0, 0.0, 0.0, 1.0];
const DIM: &[f32] = &[0.2, 0.2, 0.2, 1.0];
const LIGHT: &[f32] = &[0.8, 0.8, 0.8, 1.0];
const AHEAD: &[f32] = &[0.0, 0.0, 1.0, 0.0];

/// The first value of each piece of state that is not zero, by how its name ends. The first row
/// that fits counts.
const DEFAULTS: &[(&str, &[f32])] = &[
    ("gl_DepthRange.far", &[1.0]),
    ("gl_DepthRange.diff", &[1.0]),
    ("gl_NumSamples", &[1.0]),
    ("gl_NormalScale", &[1.0]),
    ("gl_Point.size", &[1.0]),
    (".sizeMax", &[1.0]),
    (".fadeThresholdSize", &[1.0]),
    (".distanceConstantAttenuation", &[1.0]),
    ("gl_Fog.density", &[1.0]),
    ("gl_Fog.end", &[1.0]),
    ("gl_Fog.scale", &[1.0]),
    ("Material.ambient", DIM),
    ("Material.diffuse", LIGHT),
    ("gl_LightModel.ambient", DIM),
    (".sceneColor", &[0.04, 0.04, 0.04, 1.0]),
    ("gl_LightSource[0].diffuse", &[1.0; 4]),
    ("gl_LightSource[0].specular", &[1.0; 4]),
    ("LightProduct[0].diffuse", LIGHT),
    (".emission", BLACK),
    (".ambient", BLACK),
    (".diffuse", BLACK),
    (".specular", BLACK),
    (".position", AHEAD),
    (".halfVector", AHEAD),
    (".spotDirection", &[0.0, 0.0, -1.0]),
    (".spotCutoff", &[180.0]),
    (".spotCosCutoff", &[-1.0]),
    (".constantAttenuation", &[1.0]),
    ("PlaneS", &[1.0]),
    ("PlaneT", &[0.0, 1.0]),
];

/// The stages that a program which draws is missing.
pub(crate) struct FixedFunction {
    pub stages: Vec<Module>,
}

impl FixedFunction {
    pub fn for_missing(stages: &[Module]) -> Result<FixedFunction, Stop> {
        let has = |stage| stages.iter().any(|module| module.stage == stage);
        let missing = (STAGES.iter()).filter(|row| !has(row.0) && !has(Stage::Compute));
        let stages: Result<_, _> = missing.map(|row| text::parse(row.1)).collect();
        let stages = stages.map_err(|error| Stop::Failed(error.to_string()))?;
        Ok(FixedFunction { stages })
    }
}

pub(super) fn set_defaults(shader: &mut Shader) {
    for leaf in shader.interface.uniforms.builtin(Builtin::UniformState) {
        let is_element = leaf.name.ends_with(']');
        let name = leaf.name.rsplit_once('[').filter(|_| is_element);
        let name = name.map_or(&*leaf.name, |(array, _)| array);
        let row = DEFAULTS.iter().find(|row| name.ends_with(row.0));
        let numbers = row.map_or(&[][..], |row| row.1);
        for (word, &number) in leaf.words().zip(numbers) {
            shader.uniforms.words[word] = leaf.scalar().encode(number.into());
        }
    }
}

/// Brings the matrices and clip planes that a shader reads up to date.
pub(super) fn update(shader: &mut Shader, state: &State) {
    let mut planes = state.clip_planes.iter();
    for leaf in shader.interface.uniforms.builtin(Builtin::UniformState) {
        let numbers: Vec<f32> = if leaf.ty.is_matrix() {
            let columns = matrix(&leaf.name, state).into_iter();
            let rows = |column: [f32; 4]| column.into_iter().take(leaf.ty.width());
            columns.flat_map(rows).collect()
        } else if leaf.name.starts_with("gl_ClipPlane") {
            planes.next().into_iter().flatten().copied().collect()
        } else {
            continue;
        };
        for (word, number) in leaf.words().zip(numbers) {
            shader.uniforms.words[word] = float_word(number);
        }
    }
}

fn matrix(name: &str, state: &State) -> Matrix {
    let mut matrix = match name.contains("Projection") {
        true => state.projection,
        false => IDENTITY,
    };
    for (suffix, alu) in [("Inverse", Alu::Inverse), ("Transpose", Alu::Transpose)] {
        if name.contains(suffix) {
            matrix = transformed(alu, matrix);
        }
    }
    matrix
}

fn transformed(alu: Alu, matrix: Matrix) -> Matrix {
    let ty = Type::matrix(Scalar::F32, 4, 4);
    let columns = matrix.map(|column| column.map(float_word));
    let result = eval::alu(alu, ty, &[Numbers { ty, columns }]);
    result.columns.map(|column| column.map(word_float))
}
