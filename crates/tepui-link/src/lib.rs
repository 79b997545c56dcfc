//! The linker: units into a stage, and stages into a program.
//!
//! [`link`] first copies the units of each `stage` into one module. In the `program` each stage stays
//! a module of its own, with its own names and types, and they are compared by structure. Both run
//! before the optimiser, since link errors depend on what the source declares and mentions.
//!
//! Where OpenGL's specifications leave room, the rules are those that Mesa enforces.

mod assign;
mod compare;
mod copy;
mod declared;
mod equality;
mod interface;
mod per_vertex;
mod program;
pub mod relaxed;
mod stage;
mod usage;
pub mod varyings;

pub use assign::{
    BindingBases, BindingStyle, add_binding_bases, assign_bindings, assign_locations,
};
use tepui_ir::{Limits, Module, Stage};
use tepui_source::Diagnostics;

use crate::program::link_program;
use crate::stage::link_stage;

/// Which stages may be swapped for others when drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Separation {
    /// The program is a whole pipeline.
    #[default]
    None,
    /// It is a separable program: other stages may come before and after it.
    Program,
    /// Each stage is a separable program of its own.
    Stages,
}

#[derive(Clone, Debug)]
pub struct Options<'a> {
    pub separation: Separation,
    pub limits: &'a Limits,
    /// The outputs that the application captures by transform feedback, as it names them.
    pub captured: &'a [String],
    /// The target is scalar, and lays out each stage's loose uniforms itself. So `move-to-vertex`
    /// runs, and may give the vertex stage uniforms that only the fragment stage had.
    pub may_move_uniforms: bool,
    /// The source may count on a driver to pack its arrays of varyings, but the target gives each
    /// element a location.
    pub must_fit_locations: bool,
}

/// Links units of any stages. Gives the stages in the pipeline's order, or `None` after an error.
pub fn link(
    mut units: Vec<Module>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Module>> {
    if let Some(unit) = units.iter().find(|unit| unit.stage.is_extended()) {
        let message = format!(
            "linking a {} shader is not supported",
            unit.stage.description()
        );
        diagnostics.error(tepui_source::Span::NONE, message);
        return None;
    }
    let mut stages = Vec::new();
    for stage in Stage::ALL {
        let own: Vec<Module> = units.extract_if(.., |unit| unit.stage == stage).collect();
        if !own.is_empty() {
            stages.push(link_stage(own, diagnostics));
        }
    }
    let mut stages: Vec<Module> = stages.into_iter().collect::<Option<_>>()?;
    link_program(&mut stages, options, diagnostics).then_some(stages)
}
