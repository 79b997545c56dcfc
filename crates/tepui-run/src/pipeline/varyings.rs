//! Works out where each input word of the fragment shader comes from, and its value at a pixel.

use rustc_hash::FxHashMap;
use tepui_ir::{Builtin, Modes, Qualifier, Scalar};

use super::raster::{Raster, Sample};
use super::state::State;
use super::vertices::Vertex;
use super::{float_word, word_float};
use crate::executor::{Interface, Leaf};
use crate::script::Capability;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Interpolation {
    Flat,
    Perspective,
    Linear,
}

/// Where an input word comes from, in any primitive of a draw.
#[derive(Clone, Copy)]
pub(super) enum Route {
    /// An output word of the vertex shader: one for front faces and one for back faces.
    Varying([usize; 2], Interpolation),
    FrontFacing,
    PrimitiveId,
    Fixed(Input),
}

/// Where an input word comes from, in one primitive.
#[derive(Clone, Copy)]
pub(super) enum Input {
    Constant(u64),
    /// Its value at each corner, and whether it is interpolated without perspective.
    Interpolated([f64; 3], bool),
    /// With the component.
    Coordinate(usize),
    PointCoordinate(usize),
    IsHelper,
}

/// A point, line or triangle that is ready for shading.
pub(super) struct Primitive<'v> {
    pub raster: Raster,
    pub corners: &'v [&'v Vertex],
    pub provoking: &'v Vertex,
    pub is_front: bool,
    pub id: usize,
}

/// A place in the window that inputs are wanted for.
pub(super) struct Fragment {
    pub point: [f64; 2],
    pub sample: Sample,
    pub is_helper: bool,
}

/// The route of each input word of `fragment`.
pub(super) fn routes(vertex: &Interface, fragment: &Interface, state: &State) -> Vec<Route> {
    let mut by_location = FxHashMap::default();
    let mut by_name = FxHashMap::default();
    for leaf in &vertex.outputs.leaves {
        by_name.insert(&*leaf.name, leaf);
        for (index, word) in leaf.words().enumerate() {
            by_location.extend(leaf.slot(index).map(|slot| (slot, word)));
        }
    }
    let words = (fragment.inputs.leaves.iter())
        .flat_map(|leaf| (0..leaf.words().len()).map(move |index| (leaf, index)));
    let route = |(leaf, index): (&Leaf, usize)| {
        let named = |name: &str| by_name.get(name)?.words().nth(index);
        let sides = |[front, back]: [&str; 2]| {
            let back = named(back).filter(|_| state.has(Capability::TwoSidedColour));
            Some([named(front).or(back)?, back.or(named(front))?])
        };
        let words = match leaf.builtin {
            _ if !leaf.is_used => None,
            Some(Builtin::FrontFacing) => return Route::FrontFacing,
            Some(Builtin::PrimitiveId) => return Route::PrimitiveId,
            Some(Builtin::FragCoord) => return Route::Fixed(Input::Coordinate(index)),
            Some(Builtin::PointCoord) => return Route::Fixed(Input::PointCoordinate(index)),
            Some(Builtin::HelperInvocation) => return Route::Fixed(Input::IsHelper),
            Some(Builtin::SampleMask) => return Route::Fixed(Input::Constant(1)),
            Some(Builtin::SamplePosition) => return Route::Fixed(Input::Constant(float_word(0.5))),
            Some(Builtin::Color) => sides(["gl_FrontColor", "gl_BackColor"]),
            Some(Builtin::SecondaryColor) => {
                sides(["gl_FrontSecondaryColor", "gl_BackSecondaryColor"])
            }
            _ => {
                let located = leaf
                    .slot(index)
                    .and_then(|slot| by_location.get(&slot).copied());
                located.or_else(|| named(&leaf.name)).map(|word| [word; 2])
            }
        };
        let unwritten = leaf.scalar().encode(f64::from(index == 3));
        words.map_or(Route::Fixed(Input::Constant(unwritten)), |words| {
            Route::Varying(words, interpolation(leaf, state))
        })
    };
    words.map(route).collect()
}

fn interpolation(leaf: &Leaf, state: &State) -> Interpolation {
    let is_colour = matches!(leaf.builtin, Some(Builtin::Color | Builtin::SecondaryColor));
    if leaf.flags.contains(Qualifier::FLAT) || leaf.scalar() != Scalar::F32 {
        Interpolation::Flat
    } else if leaf.flags.contains(Qualifier::NOPERSPECTIVE) {
        Interpolation::Linear
    } else if is_colour && state.flat_shading && !leaf.flags.contains(Qualifier::SMOOTH) {
        Interpolation::Flat
    } else {
        Interpolation::Perspective
    }
}

impl Route {
    pub fn input(self, primitive: &Primitive) -> Input {
        let (words, interpolation) = match self {
            Route::Varying(words, interpolation) => (words, interpolation),
            Route::FrontFacing => return Input::Constant(primitive.is_front.into()),
            Route::PrimitiveId => return Input::Constant(primitive.id as u64),
            Route::Fixed(input) => return input,
        };
        let (word, corners) = (words[usize::from(!primitive.is_front)], primitive.corners);
        let values = [0, 1, 2].map(|index| corners.get(index).unwrap_or(&corners[0])[word]);
        match interpolation {
            Interpolation::Flat => Input::Constant(primitive.provoking[word]),
            _ if values == [values[0]; 3] => Input::Constant(values[0]),
            _ => Input::Interpolated(
                values.map(|bits| word_float(bits).into()),
                interpolation == Interpolation::Linear,
            ),
        }
    }
}

impl Input {
    /// `height` is that of the framebuffer.
    #[inline]
    pub fn at(self, fragment: &Fragment, raster: &Raster, modes: &Modes, height: usize) -> u64 {
        let sample = &fragment.sample;
        let number = match self {
            Input::Constant(bits) => return bits,
            Input::IsHelper => return fragment.is_helper.into(),
            Input::Interpolated([a, b, c], is_linear) => {
                let [x, y, z] = match is_linear {
                    true => sample.linear,
                    false => sample.perspective,
                };
                a * x + b * y + c * z
            }
            Input::PointCoordinate(axis) => raster.point_coordinate(fragment.point)[axis],
            Input::Coordinate(2) => sample.depth,
            Input::Coordinate(3) => sample.inverse_w,
            Input::Coordinate(axis) => {
                let position = match axis == 1 && modes.origin_upper_left {
                    true => height as f64 - fragment.point[1],
                    false => fragment.point[axis],
                };
                position - 0.5 * f64::from(modes.pixel_center_integer)
            }
        };
        float_word(number as f32)
    }
}
