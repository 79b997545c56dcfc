//! Plays an application that has been ported to Vulkan: it reads a test's commands, and finds where
//! each value goes from the reflection alone.

use std::collections::HashMap;

use tepui::reflect::{
    ArraySize, DataType, Element, Member, Reflection, Resource, ResourceClass, ScalarValue,
};

// As Vulkan numbers them.
const POINT_LIST: u32 = 0;
const TRIANGLE_STRIP: u32 = 4;
const COMBINED_IMAGE_SAMPLER: u32 = 1;
const UNIFORM_BUFFER: u32 = 6;
const STORAGE_BUFFER: u32 = 7;

/// The state that a test's commands have set by the time of its one draw.
#[derive(Default)]
pub struct Job {
    size: [u32; 2],
    /// The topology, the vertices and the instances.
    draw: [u32; 3],
    /// By OpenGL's names, in the order of the commands.
    uniforms: Vec<(String, Vec<u32>)>,
    /// By unit: whether it holds depths, its width and height, and a word for each texel.
    textures: HashMap<u32, Vec<u32>>,
    position: [f32; 4],
    coordinates: [f32; 4],
    colour: [f32; 4],
}

impl Job {
    pub fn new(test: &str, size: [u32; 2]) -> Job {
        let mut job = Job {
            size,
            ..Job::default()
        };
        job.set("gl_FramebufferHeight", &[size[1] as f32]);
        let commands = test.split_once("[test]").unwrap().1;
        for line in commands.replace(['(', ')', ','], " ").lines() {
            job.obey(&line.split_whitespace().collect::<Vec<_>>());
        }
        job
    }

    fn set(&mut self, name: &str, numbers: &[f32]) {
        let words = numbers.iter().map(|number| number.to_bits()).collect();
        self.uniforms.push((name.to_owned(), words));
    }

    fn obey(&mut self, words: &[&str]) {
        let numbers: Vec<f32> = words.iter().filter_map(|word| word.parse().ok()).collect();
        match (words, &numbers[..]) {
            (["uniform", "int", name, ..], _) => {
                let words = numbers.iter().map(|&number| number as i32 as u32).collect();
                self.uniforms.push(((*name).to_owned(), words));
            }
            (["uniform", _, name, ..], _) => self.set(name, &numbers),
            (["atomic", "counter", "buffer", ..], _) => {}
            (["color", ..], &[r, g, b, a]) => self.colour = [r, g, b, a],
            (["ortho", ..], &[left, right, bottom, top]) => {
                let (width, height) = (right - left, top - bottom);
                let columns = [
                    [2.0 / width, 0.0, 0.0, 0.0],
                    [0.0, 2.0 / height, 0.0, 0.0],
                    [0.0, 0.0, -1.0, 0.0],
                    [-(left + right) / width, -(bottom + top) / height, 0.0, 1.0],
                ];
                self.set("gl_ModelViewProjectionMatrix", columns.as_flattened());
            }
            (["clip", "plane", ..], [index, plane @ ..]) => {
                self.set(&format!("gl_ClipPlane[{index}]"), plane);
            }
            (["enable", "GL_VERTEX_PROGRAM_TWO_SIDE"], _) => self.set("gl_TwoSide", &[1.0]),
            (["texture", kind, ..], &[unit, width, height]) => {
                let texture = texture(*kind != "rgbw", width as u32, height as u32);
                self.textures.insert(unit as u32, texture);
            }
            (["draw", "arrays", "GL_POINTS", ..], &[_, count]) => {
                self.draw = [POINT_LIST, count as u32, 1];
            }
            (["draw", "instanced", "rect", ..], &[instances, x, y, width, height]) => {
                self.position = [x, y, width, height];
                self.draw = [TRIANGLE_STRIP, 4, instances as u32];
            }
            (["draw", "rect", ..], &[x, y, width, height, ref coordinates @ ..]) => {
                self.position = [x, y, width, height];
                self.coordinates = coordinates.try_into().unwrap_or_default();
                self.draw = [TRIANGLE_STRIP, 4, 1];
            }
            ([] | ["enable", _] | ["clear"], _) => {}
            _ => panic!("this application cannot `{}`", words.join(" ")),
        }
    }

    /// The size, the draw, both modules, the resources and the attributes. Each list starts with
    /// its length.
    pub fn words(&self, modules: &[&[u32]], reflection: &Reflection) -> Vec<u32> {
        let counted = |items: Vec<Vec<u32>>| [vec![items.len() as u32], items.concat()].concat();
        let resources = reflection.resources.iter();
        let resources = resources.filter_map(|one| self.descriptor(one, reflection));
        let inputs = reflection.resources_of(ResourceClass::Input);
        let mut words = [&self.size[..], &self.draw].concat();
        words.extend(modules.iter().flat_map(|module| with_length(module)));
        words.extend(counted(resources.collect()));
        words.extend(counted(inputs.map(|one| self.attribute(one)).collect()));
        words
    }

    fn attribute(&self, input: &Resource) -> Vec<u32> {
        let corners = |[x, y, width, height]: [f32; 4]| {
            [(0.0, 0.0), (width, 0.0), (0.0, height), (width, height)]
                .map(|(right, up)| [x + right, y + up, 0.0, 1.0])
        };
        let values = match input.name.as_str() {
            "gl_Vertex" | "piglit_vertex" => corners(self.position),
            "gl_MultiTexCoord0" | "piglit_texcoord" => corners(self.coordinates),
            "gl_Color" => [self.colour; 4],
            "gl_Normal" => [[0.0, 0.0, 1.0, 0.0]; 4],
            other => panic!("this application has no `{other}`"),
        };
        let words: Vec<u32> = values.as_flattened().iter().map(|x| x.to_bits()).collect();
        [vec![input.location.unwrap()], with_length(&words)].concat()
    }

    /// The binding, the type and the count, and then the contents.
    fn descriptor(&self, resource: &Resource, reflection: &Reflection) -> Option<Vec<u32>> {
        let (kind, contents) = match resource.class {
            ResourceClass::CombinedSampler => (COMBINED_IMAGE_SAMPLER, self.samplers(resource)),
            ResourceClass::UniformBuffer => {
                (UNIFORM_BUFFER, vec![self.block(resource, reflection)])
            }
            ResourceClass::StorageBuffer => {
                (STORAGE_BUFFER, vec![self.block(resource, reflection)])
            }
            _ => return None,
        };
        let head = vec![resource.binding?, kind, contents.len() as u32];
        Some([head, contents.concat()].concat())
    }

    /// A test sets the elements in order.
    fn samplers(&self, resource: &Resource) -> Vec<Vec<u32>> {
        let is_element = |name: &str| {
            let parts = name.split('.').map(|part| part.split('[').next().unwrap());
            parts.eq(resource.name.split('.'))
        };
        let units = self.uniforms.iter().filter(|(name, _)| is_element(name));
        units
            .map(|(_, unit)| self.textures[&unit[0]].clone())
            .collect()
    }

    fn block(&self, resource: &Resource, reflection: &Reflection) -> Vec<u32> {
        let mut words = vec![0; resource.block_size.unwrap() as usize / 4];
        for member in &reflection.struct_of(&resource.ty).unwrap().members {
            let mut leaves = Vec::new();
            list_leaves(reflection, member, &member.name, 0, &mut leaves);
            let scalars = leaves.iter().flat_map(|leaf| &leaf.1);
            for (&at, value) in scalars.zip(&member.initial_value) {
                words[at] = match *value {
                    ScalarValue::Float(number) => (number as f32).to_bits(),
                    ScalarValue::Signed(number) => number as u32,
                    ScalarValue::Bool(holds) => holds.into(),
                    other => panic!("this application has no use for {other:?}"),
                };
            }
            for (name, positions) in leaves {
                let given = self.uniforms.iter().filter(|one| one.0 == name);
                for (&at, &word) in positions.iter().zip(given.flat_map(|one| &one.1)) {
                    words[at] = word;
                }
            }
        }
        with_length(&words)
    }
}

fn with_length(words: &[u32]) -> Vec<u32> {
    [&[words.len() as u32], words].concat()
}

/// Each scalar, vector and matrix in a member: its name, and the word of each of its scalars.
fn list_leaves(
    reflection: &Reflection,
    member: &Member,
    name: &str,
    base: u32,
    leaves: &mut Vec<(String, Vec<usize>)>,
) {
    let start = base + member.offset.unwrap();
    let elements: Vec<(String, u32)> = match member.ty.array[..] {
        [ArraySize::Fixed(length)] => (0..length)
            .map(|at| {
                (
                    format!("{name}[{at}]"),
                    start + at * member.array_stride.unwrap(),
                )
            })
            .collect(),
        _ => vec![(name.to_owned(), start)],
    };
    for (name, start) in elements {
        let Some(definition) = reflection.struct_of(&member.ty) else {
            let [columns, rows] = shape(&member.ty);
            let stride = member.matrix_stride.unwrap_or(0);
            let word = |at: u32| ((start + at / rows * stride) / 4 + at % rows) as usize;
            leaves.push((name, (0..columns * rows).map(word).collect()));
            continue;
        };
        for inner in &definition.members {
            let name = format!("{name}.{}", inner.name);
            list_leaves(reflection, inner, &name, start, leaves);
        }
    }
}

/// The columns and rows of a type such as `vec3` or `mat2`.
fn shape(ty: &DataType) -> [u32; 2] {
    let Element::Named(name) = &ty.element else {
        panic!("{ty:?} is not numeric");
    };
    let rows = name.chars().last().unwrap().to_digit(10).unwrap_or(1);
    [if name.starts_with("mat") { rows } else { 1 }, rows]
}

/// piglit's red, green, blue and white quarters, or its depths that rise from left to right.
fn texture(is_depth: bool, width: u32, height: u32) -> Vec<u32> {
    const QUARTERS: [u32; 4] = [0xFF00_00FF, 0xFF00_FF00, 0xFFFF_0000, 0xFFFF_FFFF];
    let texel = |at: u32| match is_depth {
        true => ((at % width) as f32 / (width - 1) as f32).to_bits(),
        false => QUARTERS[(2 * (at % width) / width + 2 * (2 * (at / width) / height)) as usize],
    };
    let head = [is_depth.into(), width, height];
    head.into_iter()
        .chain((0..width * height).map(texel))
        .collect()
}
