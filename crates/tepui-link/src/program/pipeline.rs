//! Which stages and versions can make one program.

use tepui_ir::{Api, Module, Stage};
use tepui_source::{Diagnostic, Span};

use super::Linker;
use crate::compare::Agreement;
use crate::declared::the_shader;

impl Linker<'_> {
    pub(super) fn check_pipeline(&self) -> Agreement {
        use Stage::*;
        let find = |stage| self.modules().find(|module| module.stage == stage);
        if let Some(compute) = find(Compute) {
            return match self.stages.len() {
                1 => Ok(()),
                _ => Err(error_at_main(
                    compute,
                    "a compute shader cannot be linked with other stages",
                )),
            };
        }
        if self.api == Api::Vulkan {
            return Ok(());
        }
        self.stages
            .windows(2)
            .try_for_each(|pair| check_versions(pair[0].module, pair[1].module))?;
        if self.is_separable() {
            return Ok(());
        }
        let for_all = [
            (TessControl, Vertex),
            (TessEvaluation, Vertex),
            (Geometry, Vertex),
            (TessControl, TessEvaluation),
        ];
        let for_es = [
            (TessEvaluation, TessControl),
            (Fragment, Vertex),
            (Vertex, Fragment),
        ];
        let needs = for_all
            .into_iter()
            .chain(for_es.into_iter().filter(|_| self.version.is_es()));
        for (stage, needed) in needs {
            if let (Some(module), None) = (find(stage), find(needed)) {
                let message = format!(
                    "{} needs a {} shader, unless the program is separable",
                    the_shader(module),
                    needed.description()
                );
                return Err(error_at_main(module, message));
            }
        }
        Ok(())
    }
}

/// Desktop versions mix freely. A version of GLSL ES links only with itself.
fn check_versions(first: &Module, second: &Module) -> Agreement {
    if first.version == second.version || !(first.version.is_es() || second.version.is_es()) {
        return Ok(());
    }
    let [earlier, later] = [first, second].map(|module| {
        let es = if module.version.is_es() { " ES" } else { "" };
        let number = module.version.number;
        format!(
            "{} is GLSL{es} {}.{:02}",
            the_shader(module),
            number / 100,
            number % 100
        )
    });
    let error = error_at_main(
        second,
        format!("{later}, but {earlier}, and these cannot be linked"),
    );
    Err(error.with_label(main_span(first), earlier))
}

/// An error of a whole stage.
pub(super) fn error_at_main(module: &Module, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(main_span(module), message)
}

fn main_span(module: &Module) -> Span {
    module
        .entry
        .map_or(Span::NONE, |entry| module.function(entry).span)
}
