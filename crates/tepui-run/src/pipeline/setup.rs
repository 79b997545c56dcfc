//! Describes a primitive to an executor that interpolates by itself, as hardware does.

use super::float_word;
use super::varyings::{Input, Interpolation, Primitive, Route};
use crate::executor::{Barycentric, Corners, Setup};

pub(super) struct PrimitiveSetup<'a> {
    pub primitive: &'a Primitive<'a>,
    pub routes: &'a [Route],
    pub pixel: &'a dyn Fn(usize) -> [usize; 2],
    pub framebuffer_height: usize,
}

impl Setup for PrimitiveSetup<'_> {
    fn is_front(&self) -> bool {
        self.primitive.is_front
    }

    fn framebuffer_height(&self) -> usize {
        self.framebuffer_height
    }

    fn pixel(&self, lane: usize) -> [usize; 2] {
        (self.pixel)(lane)
    }

    fn point(&self, lane: usize, offset: [f32; 2]) -> Barycentric {
        let (raster, pixel) = (&self.primitive.raster, self.pixel(lane));
        let point = [0, 1].map(|axis| pixel[axis] as f64 + 0.5 + f64::from(offset[axis]));
        let sample = raster.sample(point);
        // A point's varyings are constant, so its weights are free to be `gl_PointCoord`.
        let weights = |[_, second, third]: [f64; 3]| match self.primitive.corners.len() {
            1 => raster.point_coordinate(point),
            _ => [second, third],
        };
        // A pixel outside the primitive may be on its horizon, where a constant must stay itself.
        let finite = |weight: f64| {
            Some(weight as f32)
                .filter(|it| it.is_finite())
                .unwrap_or(0.0)
        };
        Barycentric {
            perspective: weights(sample.perspective).map(finite),
            linear: weights(sample.linear).map(finite),
            depth: sample.depth as f32,
            w: (1.0 / sample.inverse_w) as f32,
        }
    }

    fn corners(&self, word: usize) -> Corners {
        let (primitive, route) = (self.primitive, self.routes[word]);
        if let Route::Varying(words, interpolation) = route {
            let (word, corners) = (words[usize::from(!primitive.is_front)], primitive.corners);
            return Corners {
                words: [0, 1, 2].map(|index| corners.get(index).unwrap_or(&corners[0])[word]),
                provoking: primitive.provoking[word],
                is_flat: interpolation == Interpolation::Flat,
            };
        }
        let words = match route.input(primitive) {
            Input::Constant(bits) => [bits; 3],
            Input::PointCoordinate(axis) => {
                [0, 1, 2].map(|corner| float_word((corner == axis + 1).into()))
            }
            _ => [0; 3],
        };
        Corners {
            words,
            provoking: words[0],
            is_flat: false,
        }
    }
}
