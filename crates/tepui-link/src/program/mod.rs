//! Checks the stages of a program against each other, and against the implementation's limits.

mod builtins;
mod captured;
mod feedback;
mod locations;
mod overlap;
mod pipeline;
mod resources;
mod subroutines;
mod uniforms;
mod unwritten;
mod varyings;

use tepui_ir::{Api, Module, Version};
use tepui_source::Diagnostics;

use crate::compare::Agreement;
use crate::usage::Usage;
use crate::{Options, Separation};

/// Checks linked stages, which are in the pipeline's order. Says whether they make a program.
///
/// A uniform's location or binding that only some stages declare is passed on to the others.
pub fn link_program(
    stages: &mut [Module],
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> bool {
    let errors = diagnostics.error_count();
    let size = match options.separation {
        Separation::Stages => 1,
        _ => stages.len().max(1),
    };
    if let Err(error) = captured::check(stages, options.captured) {
        diagnostics.report(error);
    }
    for program in stages.chunks_mut(size) {
        uniforms::share_layouts(program);
        uniforms::share_initialisers(program);
        let mut linker = Linker {
            stages: &program.iter().map(Usage::new).collect::<Vec<_>>(),
            version: program
                .iter()
                .map(|stage| stage.version)
                .max_by_key(|one| one.number)
                .unwrap_or(program[0].version),
            api: program[0].api,
            options,
            diagnostics,
        };
        linker.check();
    }
    diagnostics.error_count() == errors
}

/// The checks of one program.
struct Linker<'a> {
    stages: &'a [Usage<'a>],
    /// The latest of the stages', whose rules hold between them.
    version: Version,
    api: Api,
    options: &'a Options<'a>,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> Linker<'a> {
    fn check(&mut self) {
        if let Err(error) = self.check_pipeline() {
            return self.diagnostics.report(error);
        }
        self.check_uniforms();
        for stage in self.stages {
            self.check_builtin_outputs(stage.module);
            self.check_locations(stage);
            self.check_feedback(stage.module);
            self.check_subroutines(stage.module);
        }
        for pair in self.stages.windows(2) {
            self.check_varyings(&pair[0], &pair[1]);
            self.check_builtin_varyings(pair[0].module, pair[1].module);
        }
        // In Vulkan the limits are the device's, and unknown here.
        if self.api == Api::OpenGl {
            self.check_resources();
        }
    }

    fn modules(&self) -> impl Iterator<Item = &'a Module> + use<'a> {
        self.stages.iter().map(|stage| stage.module)
    }

    fn is_separable(&self) -> bool {
        self.options.separation != Separation::None
    }

    fn require(&mut self, agreement: Agreement) {
        if let Err(error) = agreement {
            self.diagnostics.report(error);
        }
    }
}
