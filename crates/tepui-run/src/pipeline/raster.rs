//! Finds the pixels that a primitive covers, and where in the primitive each of them lies.

use std::array;
use std::ops::Range;

use super::clip::{Corner, Weights, blend, clip};

/// Vertices snap to this fraction of a pixel.
const SUBPIXELS: f64 = 256.0;

type Point = [f64; 2];

/// A function of a point of the window: the factors of x and y, and a constant.
type Plane = [f64; 3];

pub(super) struct Raster {
    /// For each corner, its weight divided by the point's w.
    planes: [Plane; 3],
    /// The z and w of each corner.
    depths: [[f64; 2]; 3],
    /// What it covers, in the window. It is convex.
    outline: Vec<Point>,
}

/// Where a point of the window lies in a primitive.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub perspective: Weights,
    pub linear: Weights,
    pub depth: f64,
    pub inverse_w: f64,
}

/// Positive if a triangle's corners go counter-clockwise, also where some are behind the eye.
pub(super) fn winding(corners: &[&Corner]) -> f64 {
    let [a, b, c] = array::from_fn(|index| homogeneous(corners[index]));
    dot(cross(b, c), a)
}

impl Raster {
    /// `None` if clipping leaves nothing.
    pub fn new(corners: &[&Corner], viewport: [usize; 2]) -> Option<Raster> {
        let size = viewport.map(|length| length as f64);
        let clipped = clip(corners);
        let w = |at: Weights| blend(corners, at, |corner| corner.position[3]);
        let project = |&at: &Weights| -> Point {
            array::from_fn(|axis| {
                let coordinate = blend(corners, at, |corner| corner.position[axis]) / w(at);
                ((coordinate + 1.0) * 0.5 * size[axis] * SUBPIXELS).round() / SUBPIXELS
            })
        };
        let points: Vec<Point> = clipped.iter().map(project).collect();
        let over_w = |at: Weights| at.map(|weight| weight / w(at));
        let (planes, outline) = match (corners, &points[..]) {
            (&[corner], &[centre]) => {
                let planes = over_w(clipped[0]).map(|weight| [0.0, 0.0, weight]);
                (planes, square(centre, corner.point_size / 2.0))
            }
            ([_, _], &[from, to]) => line([from, to], [over_w(clipped[0]), over_w(clipped[1])]),
            ([_, _, _], [_, _, _, ..]) => (triangle_planes(corners, size), points),
            _ => return None,
        };
        let numbers = planes.iter().flatten().chain(outline.iter().flatten());
        let is_finite = numbers.clone().all(|number| number.is_finite());
        let depths = array::from_fn(|index| match corners.get(index) {
            Some(corner) => [corner.position[2], corner.position[3]],
            None => [0.0; 2],
        });
        is_finite.then_some(Raster {
            planes,
            depths,
            outline,
        })
    }

    /// The rows that it may cover.
    pub fn rows(&self) -> Range<usize> {
        pixels(self.outline.iter().map(|point| point[1]))
    }

    /// The pixels of a row whose centres it covers. A centre on an edge counts if the edge is a
    /// left or lower one, so that neighbours cover it once.
    pub fn span(&self, row: usize) -> Range<usize> {
        let y = row as f64 + 0.5;
        let edges = self.outline.iter().zip(self.outline.iter().cycle().skip(1));
        pixels(edges.filter_map(|(a, b)| {
            let (low, high) = if a[1] < b[1] { (a, b) } else { (b, a) };
            let crosses = low[1] <= y && y < high[1];
            crosses.then(|| low[0] + (y - low[1]) * (high[0] - low[0]) / (high[1] - low[1]))
        }))
    }

    #[inline]
    pub fn sample(&self, [x, y]: Point) -> Sample {
        let [a, b, c] = self.planes.map(|plane| dot(plane, [x, y, 1.0]));
        let [[za, wa], [zb, wb], [zc, wc]] = self.depths;
        let inverse_w = a + b + c;
        Sample {
            perspective: [a / inverse_w, b / inverse_w, c / inverse_w],
            linear: [a * wa, b * wb, c * wc],
            depth: 0.5 + 0.5 * (a * za + b * zb + c * zc),
            inverse_w,
        }
    }

    /// `gl_PointCoord`, if this is a point.
    pub fn point_coordinate(&self, [x, y]: Point) -> Point {
        let ([left, bottom], [right, top]) = (self.outline[0], self.outline[2]);
        [(x - left) / (right - left), (top - y) / (top - bottom)]
    }
}

/// The pixels whose centres lie from the least of these numbers to before the greatest.
fn pixels(bounds: impl Iterator<Item = f64>) -> Range<usize> {
    let none = (f64::INFINITY, f64::NEG_INFINITY);
    let (low, high) = bounds.fold(none, |(low, high), at| (low.min(at), high.max(at)));
    let first_after = |at: f64| (at - 0.5).ceil() as usize;
    first_after(low).min(first_after(high))..first_after(high)
}

fn square([x, y]: Point, radius: f64) -> Vec<Point> {
    let (left, right, bottom, top) = (x - radius, x + radius, y - radius, y + radius);
    vec![[left, bottom], [right, bottom], [right, top], [left, top]]
}

/// A line is one pixel thick across its longer axis.
fn line([from, to]: [Point; 2], [near, far]: [Weights; 2]) -> ([Plane; 3], Vec<Point>) {
    let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
    let along = [dx, dy, -(dx * from[0] + dy * from[1])].map(|term| term / (dx * dx + dy * dy));
    let planes = array::from_fn(|corner| {
        let [x, y, constant] = along.map(|term| term * (far[corner] - near[corner]));
        [x, y, constant + near[corner]]
    });
    let across = match dx.abs() >= dy.abs() {
        true => [0.0, 0.5],
        false => [0.5, 0.0],
    };
    let moved = |at: Point, side: f64| [at[0] + side * across[0], at[1] + side * across[1]];
    let sides = [(from, -1.0), (to, -1.0), (to, 1.0), (from, 1.0)];
    (planes, sides.map(|(at, side)| moved(at, side)).into())
}

/// The rows of the inverse of the matrix whose columns are the corners' x, y and w.
fn triangle_planes(corners: &[&Corner], size: Point) -> [Plane; 3] {
    let determinant = winding(corners);
    array::from_fn(|index| {
        let [next, last] = [1, 2].map(|step| homogeneous(corners[(index + step) % 3]));
        let [x, y, constant] = cross(next, last).map(|term| term / determinant);
        [2.0 * x / size[0], 2.0 * y / size[1], constant - x - y]
    })
}

fn homogeneous(corner: &Corner) -> [f64; 3] {
    let [x, y, _, w] = corner.position;
    [x, y, w]
}

fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    array::from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

#[inline]
fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
