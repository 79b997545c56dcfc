//! TGSI's text form, in the dialect of virglrenderer.

mod parse;
mod write;

use tepui_ir::{Qualifier, Stage};

pub use parse::{ParseError, parse};

const CHANNELS: [char; 4] = ['x', 'y', 'z', 'w'];

const MEMORY_QUALIFIERS: [(Qualifier, &str); 3] = [
    (Qualifier::COHERENT, "COHERENT"),
    (Qualifier::RESTRICT, "RESTRICT"),
    (Qualifier::VOLATILE, "VOLATILE"),
];

const fn header(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "VERT",
        Stage::TessControl => "TESS_CTRL",
        Stage::TessEvaluation => "TESS_EVAL",
        Stage::Geometry => "GEOM",
        Stage::Fragment => "FRAG",
        // No later stage gets this far.
        _ => "COMP",
    }
}
