//! Invocations that run together, with their inputs and outputs.

use super::Interface;

/// The value of an input word in a lane, at an offset from its pixel's centre.
pub type Interpolate<'a> = &'a dyn Fn(usize, usize, [f32; 2]) -> u64;

/// The primitive that a batch of fragments is of, for an executor that interpolates by itself.
pub trait Setup {
    fn is_front(&self) -> bool;
    fn framebuffer_height(&self) -> usize;
    /// The column and the row of a lane.
    fn pixel(&self, lane: usize) -> [usize; 2];
    /// The point at an offset from the centre of a lane's pixel.
    fn point(&self, lane: usize, offset: [f32; 2]) -> Barycentric;
    fn corners(&self, word: usize) -> Corners;
}

/// A point of a primitive. The pairs are the weights of its second and third corner.
#[derive(Clone, Copy, Debug, Default)]
pub struct Barycentric {
    pub perspective: [f32; 2],
    pub linear: [f32; 2],
    pub depth: f32,
    pub w: f32,
}

/// An input word at the vertices of a primitive.
#[derive(Clone, Copy, Debug)]
pub struct Corners {
    pub words: [u64; 3],
    pub provoking: u64,
    /// By its declaration or by the shade model.
    pub is_flat: bool,
}

/// Which workgroup a batch is, of how many.
#[derive(Clone, Copy, Debug, Default)]
pub struct Workgroup {
    pub id: [u32; 3],
    pub count: [u32; 3],
}

/// Invocations that run together: some vertices, some quads of fragments, or one workgroup.
///
/// A quad is four lanes in a row: lower left, lower right, upper left, upper right.
pub struct Batch<'a> {
    pub lanes: Vec<Invocation>,
    /// For fragments. It takes the lane, the word and the offset.
    pub interpolate: Option<Interpolate<'a>>,
    /// For fragments.
    pub setup: Option<&'a dyn Setup>,
    pub workgroup: Workgroup,
    inputs: Vec<u64>,
    outputs: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Invocation {
    /// It runs only for its neighbours' derivatives, and writes no buffer or image.
    pub is_helper: bool,
    /// Set by the executor.
    pub is_discarded: bool,
}

impl Batch<'_> {
    /// One or more invocations, whose inputs are zero.
    pub fn new(interface: &Interface, lanes: usize) -> Self {
        Batch {
            lanes: vec![Invocation::default(); lanes],
            interpolate: None,
            setup: None,
            workgroup: Workgroup::default(),
            inputs: vec![0; lanes * interface.inputs.words],
            outputs: vec![0; lanes * interface.outputs.words],
        }
    }

    /// Every input word in every lane: first all lanes of word 0, and so on.
    pub fn inputs(&self) -> &[u64] {
        &self.inputs
    }

    /// Every output word in every lane, in the same order.
    pub fn outputs_mut(&mut self) -> &mut [u64] {
        &mut self.outputs
    }

    pub fn set_input(&mut self, word: usize, lane: usize, bits: u64) {
        self.inputs[word * self.lanes.len() + lane] = bits;
    }

    pub fn set_output(&mut self, word: usize, lane: usize, bits: u64) {
        self.outputs[word * self.lanes.len() + lane] = bits;
    }

    pub fn output(&self, word: usize, lane: usize) -> u64 {
        self.outputs[word * self.lanes.len() + lane]
    }
}

/// The cell of a grid that has this index, where x counts fastest.
pub fn grid_position(index: u32, [width, height, _]: [u32; 3]) -> [u32; 3] {
    [
        index % width,
        index / width % height,
        index / width / height,
    ]
}
