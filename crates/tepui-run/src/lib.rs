//! Executes the `[test]` section of a `.shader_test` on the CPU.
//!
//! `script` reads the commands, and `pipeline` carries them out as OpenGL would: it fetches
//! vertices, clips, rasterises and probes. It never looks at a shader's code. That is for an
//! [`executor`], which runs a batch of invocations against the `resources`.

pub mod executor;
mod pipeline;
mod resources;
mod script;

use tepui_ir::{Module, Stage};
use tepui_source::shader_test::ShaderTest;

use executor::Backend;
use pipeline::{FixedFunction, Pipeline};
use script::{Command, Script};

/// How a test ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Pass,
    Fail,
    /// It needs something that is not supported.
    Skip(String),
}

/// What the probes would read at the end of the test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// Four bytes a pixel, from the top left.
    pub rgba: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub verdict: Verdict,
    /// What went wrong, each with its line of the file.
    pub failures: Vec<Failure>,
    pub picture: Option<Picture>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub line: Option<u32>,
    pub message: String,
}

/// Why a test cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Failed(String),
    /// What is not supported, as the subject of a sentence.
    Unsupported(String),
}

impl Stop {
    fn at(self, line: u32) -> Halt {
        Halt {
            stop: self,
            line: Some(line),
        }
    }
}

/// A [`Stop`] with its place.
struct Halt {
    stop: Stop,
    line: Option<u32>,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt { stop, line: None }
    }
}

/// Runs a test whose shaders have been linked into `stages`, or for `None` have failed to link.
///
/// Without `wants_picture`, pixels that no probe reads may be left unshaded.
pub fn run(
    test: &ShaderTest,
    stages: Option<&[Module]>,
    backend: &dyn Backend,
    wants_picture: bool,
) -> Report {
    let mut report = Report {
        verdict: Verdict::Pass,
        failures: Vec::new(),
        picture: None,
    };
    if let Err(Halt { stop, line }) = execute(test, stages, backend, wants_picture, &mut report) {
        match stop {
            Stop::Failed(message) => report.failures.push(Failure { line, message }),
            Stop::Unsupported(what) => {
                report.verdict = Verdict::Skip(format!("{what} is not supported"));
            }
        }
    }
    if !report.failures.is_empty() {
        report.verdict = Verdict::Fail;
    }
    report
}

fn execute(
    test: &ShaderTest,
    stages: Option<&[Module]>,
    backend: &dyn Backend,
    wants_picture: bool,
    report: &mut Report,
) -> Result<(), Halt> {
    let script = Script::parse(test)?;
    let mut commands = script.commands.iter();
    let link_error = commands.find(|(_, command)| matches!(command, Command::ExpectLinkError));
    let stages = match (stages, link_error) {
        (Some(stages), None) => stages,
        (None, Some(_)) => return Ok(()),
        (None, None) => return Err(Stop::Failed("the shaders do not link".into()).into()),
        (Some(_), Some((line, _))) => {
            return Err(Stop::Failed("the shaders link, but should not".into()).at(*line));
        }
    };
    let is_executed = |stage| matches!(stage, Stage::Vertex | Stage::Fragment | Stage::Compute);
    if let Some(module) = stages.iter().find(|module| !is_executed(module.stage)) {
        let what = format!("running a {} shader", module.stage.description());
        return Err(Stop::Unsupported(what).into());
    }

    let fixed_function = FixedFunction::for_missing(stages)?;
    let mut pipeline = Pipeline::new(&script, stages, &fixed_function, backend, wants_picture)?;
    let outcome = script.commands.into_iter().try_for_each(|(line, command)| {
        let failure = pipeline.execute(line, command).map_err(|e| e.at(line))?;
        let line = Some(line);
        let failure = failure.map(|message| Failure { line, message });
        report.failures.extend(failure);
        Ok(())
    });
    report.picture = wants_picture.then(|| pipeline.picture());
    outcome
}
