//! Fetches the attributes of a draw, and runs the vertex shader on them.

use std::borrow::Cow;

use tepui_ir::{Builtin, Scalar};

use super::shader::Shader;
use super::state::State;
use super::{float_word, word_float};
use crate::Stop;
use crate::executor::{Batch, Interface, Leaf};
use crate::resources::Resources;
use crate::script::{Column, VertexData, Vertices};

const BATCH_SIZE: usize = 64;
/// Of one draw, with all its instances.
const MAX_VERTICES: usize = 1 << 20;
/// Of the outputs of one instance's vertices, which are all kept until it is drawn.
const MAX_OUTPUT_WORDS: usize = 1 << 26;

/// The output words of the vertex shader.
pub(super) type Vertex = Vec<u64>;

/// An input word that gets one component of a column of data.
struct Feed {
    word: usize,
    scalar: Scalar,
    component: usize,
}

/// The vertices of one draw.
pub(super) struct Source<'d> {
    columns: Cow<'d, [Column]>,
    /// For each column, what it feeds.
    feeds: Vec<Vec<Feed>>,
    rows: std::ops::Range<usize>,
    colour: [f32; 4],
}

impl<'d> Source<'d> {
    pub fn new(
        vertices: &Vertices,
        data: &'d VertexData,
        interface: &Interface,
        state: &State,
        window: [usize; 2],
    ) -> Result<Source<'d>, Stop> {
        let (columns, rows) = match *vertices {
            Vertices::Rows { first, count } => {
                if !data.columns.is_empty() && first.saturating_add(count) > data.rows {
                    return Err(Stop::Failed(format!(
                        "there are only {} vertices",
                        data.rows
                    )));
                }
                (
                    Cow::Borrowed(&data.columns[..]),
                    first..first.saturating_add(count),
                )
            }
            Vertices::Rectangle {
                mut position,
                is_in_pixels,
                texture,
            } => {
                if is_in_pixels {
                    let start = [-1.0, -1.0, 0.0, 0.0];
                    position = std::array::from_fn(|index| {
                        start[index] + 2.0 * (position[index] / window[index % 2] as f32)
                    });
                }
                (
                    Cow::Owned(rectangle_columns(interface, position, texture)),
                    0..4,
                )
            }
        };
        let feeds = columns.iter().map(|column| feeds(column, interface));
        Ok(Source {
            feeds: feeds.collect::<Result<_, _>>()?,
            columns,
            rows,
            colour: state.colour,
        })
    }

    /// Refuses a draw that would take too much time or memory.
    pub fn check_size(&self, instances: u32, interface: &Interface) -> Result<(), Stop> {
        let count = self.rows.len().max(1);
        let what = if count.saturating_mul(instances as usize) > MAX_VERTICES {
            format!("a draw of more than {MAX_VERTICES} vertices")
        } else if count.saturating_mul(interface.outputs.words) > MAX_OUTPUT_WORDS {
            format!("a draw whose vertices have more than {MAX_OUTPUT_WORDS} scalars")
        } else {
            return Ok(());
        };
        Err(Stop::Unsupported(what))
    }

    pub fn shade(
        &self,
        shader: &mut Shader,
        instance: u32,
        resources: &mut Resources,
    ) -> Result<Vec<Vertex>, Stop> {
        let mut vertices: Vec<Vertex> = Vec::with_capacity(self.rows.len());
        for first in self.rows.clone().step_by(BATCH_SIZE) {
            let lanes = BATCH_SIZE.min(self.rows.end - first);
            let mut batch = Batch::new(&shader.interface, lanes);
            for lane in 0..lanes {
                self.fetch(
                    &shader.interface,
                    [first + lane, lane],
                    instance,
                    &mut batch,
                );
            }
            shader.execute(&mut batch, resources)?;
            let words = 0..shader.interface.outputs.words;
            let vertex = |lane| words.clone().map(|word| batch.output(word, lane)).collect();
            vertices.extend((0..lanes).map(vertex));
        }
        clamp_colours(&shader.interface, &mut vertices);
        Ok(vertices)
    }

    fn fetch(&self, interface: &Interface, at: [usize; 2], instance: u32, batch: &mut Batch) {
        let [row, lane] = at;
        for leaf in &interface.inputs.leaves {
            let default = match leaf.builtin {
                Some(Builtin::VertexId | Builtin::VertexIndex) => [row as f64; 4],
                Some(Builtin::InstanceId | Builtin::InstanceIndex) => [instance.into(); 4],
                Some(Builtin::Color) => self.colour.map(f64::from),
                _ if leaf.name == "gl_Normal" => [0.0, 0.0, 1.0, 0.0],
                _ => [0.0, 0.0, 0.0, 1.0],
            };
            for (word, number) in leaf.words().zip(default[..leaf.ty.width()].iter().cycle()) {
                batch.set_input(word, lane, leaf.scalar().encode(*number));
            }
        }
        for (column, feeds) in self.columns.iter().zip(&self.feeds) {
            for feed in feeds {
                let bits = column.words[row * column.width + feed.component];
                let bits = match feed.scalar == column.scalar {
                    true => bits,
                    false => feed.scalar.encode(column.scalar.decode(bits)),
                };
                batch.set_input(feed.word, lane, bits);
            }
        }
    }
}

/// A column feeds its attribute, and any other that shares the attribute's location.
fn feeds(column: &Column, interface: &Interface) -> Result<Vec<Feed>, Stop> {
    let (leaves, name) = (&interface.inputs.leaves, &column.attribute);
    let named = leaves.iter().position(|leaf| leaf.is_named(name));
    let named = named.ok_or_else(|| Stop::Failed(format!("there is no attribute `{name}`")))?;
    // The index counts a matrix's columns, and goes on through an array's elements.
    let own = leaves[named..].iter();
    let own = own.take_while(|leaf| leaf.global == leaves[named].global);
    let mut vectors = own.flat_map(|leaf| (0..leaf.ty.columns()).map(move |index| (leaf, index)));
    let Some((fed, index)) = vectors.nth(column.matrix_column) else {
        return Ok(Vec::new());
    };
    let shares = |leaf: &&Leaf| {
        leaf.word == fed.word || fed.location.is_some() && leaf.location == fed.location
    };
    let feeds = leaves.iter().filter(shares).flat_map(|leaf| {
        let words = leaf.words().skip(index * leaf.ty.width());
        let first = leaf.component as usize / leaf.scalar().bits().div_ceil(32) as usize;
        let pairs = words.take(leaf.ty.width()).zip(first..column.width);
        pairs.map(|(word, component)| Feed {
            word,
            scalar: leaf.scalar(),
            component,
        })
    });
    Ok(feeds.collect())
}

/// The corners of a rectangle, for the attributes that piglit gives them to.
fn rectangle_columns(
    interface: &Interface,
    position: [f32; 4],
    texture: Option<[f32; 4]>,
) -> Vec<Column> {
    let leaves = &interface.inputs.leaves;
    let named = |names: [&str; 2]| -> Vec<&Leaf> {
        let is_named = |leaf: &&Leaf| names.contains(&&*leaf.name) && leaf.is_used;
        leaves.iter().filter(is_named).collect()
    };
    let mut positions = named(["piglit_vertex", "gl_Vertex"]);
    if positions.is_empty() {
        // Attribute 0, which a driver gives to the first that has no location.
        let mut generic = leaves.iter().filter(|l| l.builtin.is_none() && l.is_used);
        let explicit = generic.clone().find(|leaf| leaf.location == Some(0));
        positions.extend(explicit.or_else(|| generic.find(|leaf| leaf.location.is_none())));
    }
    let column = |leaf: &Leaf, [x, y, width, height]: [f32; 4]| {
        let (right, top) = (x + width, y + height);
        Column {
            attribute: leaf.name.clone(),
            matrix_column: 0,
            scalar: Scalar::F32,
            width: 2,
            words: [x, y, right, y, x, top, right, top].map(float_word).into(),
        }
    };
    let mut columns: Vec<Column> = positions.iter().map(|l| column(l, position)).collect();
    if let Some(texture) = texture {
        let coordinates = named(["piglit_texcoord", "gl_MultiTexCoord0"]);
        columns.extend(coordinates.iter().map(|leaf| column(leaf, texture)));
    }
    columns
}

fn clamp_colours(interface: &Interface, vertices: &mut [Vertex]) {
    use Builtin::*;
    let colours = [
        FrontColor,
        BackColor,
        FrontSecondaryColor,
        BackSecondaryColor,
    ];
    let leaves = colours.iter().flat_map(|&it| interface.outputs.builtin(it));
    for word in leaves.flat_map(Leaf::words) {
        for vertex in &mut *vertices {
            vertex[word] = float_word(word_float(vertex[word]).clamp(0.0, 1.0));
        }
    }
}
