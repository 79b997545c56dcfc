//! What the pipeline asks of anything that can run a shader.
//!
//! Inputs, outputs and loose uniforms are passed as words, one for each scalar, with bits as in
//! [`tepui_ir::ConstData::Bits`]. The module's `Interface` says which word is which.

mod batch;
mod colours;
mod intel;
mod interface;
mod ir;
mod lockstep;
mod sizes;
mod tgsi;

use tepui_ir::Module;

use crate::Stop;
use crate::resources::{Resources, Uniforms};
pub(crate) use batch::{Barycentric, Batch, Corners, Setup, Workgroup, grid_position};
pub(crate) use colours::colour_words;
pub use intel::{IntelBackend, IntelKernel};
pub(crate) use interface::{Interface, Leaf, Variables};
pub use ir::IrBackend;
pub(crate) use sizes::{Sizes, constant_words};
pub use tgsi::TgsiBackend;

/// One way to run shaders: on the IR, or on what a target writes.
pub trait Backend {
    fn load<'m>(
        &self,
        module: &'m Module,
        interface: &Interface,
    ) -> Result<Box<dyn Executor + 'm>, Stop>;
}

/// One stage's shader, ready to run.
pub trait Executor {
    fn execute(
        &mut self,
        batch: &mut Batch,
        uniforms: &Uniforms,
        resources: &mut Resources,
    ) -> Result<(), Stop>;
}
