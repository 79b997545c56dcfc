//! `--relaxed`. Each shader or program here has in `NAME.txt` the interface that it gets, or its
//! error. `BLESS=1` rewrites the expectations.
//!
//! The ignored tests need `spirv-val`, which must take each module for Vulkan 1.0. For a program
//! with a `[test]` section they also need `cc` and lavapipe: it is drawn by OpenGL's rules on the
//! CPU, and as SPIR-V with Vulkan, and the pictures must agree.

mod application;
#[path = "../support/cases.rs"]
mod cases;
#[path = "../support/expectation.rs"]
mod expectation;

use std::collections::HashSet;
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

use application::Job;
use libtest_mimic::{Arguments, Failed, Trial};
use tepui::reflect::{Reflection, Resource};
use tepui::run::Verdict;
use tepui::{Compiler, Diagnostic, Options, Output, Source};
use tepui_front::preprocess::NoIncludes;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/relaxed");

/// Of 255, for rounding in interpolation.
const TOLERANCE: u8 = 2;

static DRAWER: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("draw-with-vulkan");
    let mut compiler = Command::new("cc");
    compiler.arg(Path::new(FOLDER).join("draw.c"));
    pipe(compiler.arg("-lvulkan").arg("-o").arg(&program), &[]).unwrap();
    program
});

#[derive(Clone)]
struct Case {
    name: String,
    text: String,
}

struct Translated {
    modules: Vec<Vec<u32>>,
    reflection: Reflection,
}

fn main() {
    let mut trials = Vec::new();
    for path in cases::in_folder("relaxed", |extension| {
        !["rs", "c", "txt"].contains(&extension)
    }) {
        let case = Case {
            name: path.file_name().unwrap().to_string_lossy().into_owned(),
            text: fs::read_to_string(&path).unwrap(),
        };
        let (name, judged) = (case.name.clone(), case.clone());
        if !name.starts_with("refused-") {
            let trial = Trial::test(format!("{name}, judged"), move || judged.judge());
            trials.push(trial.with_ignored_flag(true));
        }
        trials.push(Trial::test(name, move || case.compare()));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

impl Case {
    fn translate(&self, optimise: bool) -> Result<Translated, String> {
        let mut options = Options::default();
        (options.relaxed, options.remap_depth) = (true, true);
        (options.reflect, options.optimise) = (true, optimise);
        let source = Source::new(&self.name, &self.text);
        let (outputs, reflection, diagnostics): (Vec<Output>, _, _) = if source.is_shader_test() {
            let program = Compiler::new().link(&[source], &options);
            let outputs = program.stages.into_iter().flatten().map(|stage| stage.1);
            (outputs.collect(), program.reflection, program.diagnostics)
        } else {
            let alone = Compiler::new().compile(source, &options);
            let outputs = alone.output.into_iter();
            (outputs.collect(), alone.reflection, alone.diagnostics)
        };
        let words = |output| match output {
            Output::Spirv(words) => words,
            other => panic!("{other:?} is not SPIR-V"),
        };
        let errors = || {
            diagnostics
                .iter()
                .map(Diagnostic::to_string)
                .collect::<String>()
        };
        Ok(Translated {
            modules: outputs.into_iter().map(words).collect(),
            reflection: reflection.ok_or_else(errors)?,
        })
    }

    fn compare(&self) -> Result<(), Failed> {
        let actual = match self.translate(true) {
            Ok(Translated { reflection, .. }) => {
                let resources = reflection.resources.iter();
                resources.map(|one| describe(one, &reflection)).collect()
            }
            Err(errors) => errors,
        };
        expectation::check(
            &Path::new(FOLDER).join(&self.name).with_extension("txt"),
            &actual,
        )
    }

    fn judge(&self) -> Result<(), Failed> {
        for optimise in [false, true] {
            let translated = self.translate(optimise)?;
            for module in &translated.modules {
                let mut validator = Command::new("spirv-val");
                pipe(validator.args(["--target-env", "vulkan1.0", "-"]), module)?;
            }
            if self.text.contains("[test]") {
                self.draw_both_ways(&translated)?;
            }
        }
        Ok(())
    }

    fn draw_both_ways(&self, translated: &Translated) -> Result<(), Failed> {
        let source = Source::new(&self.name, &self.text);
        let execution = Compiler::new().run(source, &Options::default(), &mut NoIncludes, true);
        let (Verdict::Pass, Some(opengl)) = (&execution.report.verdict, &execution.report.picture)
        else {
            return Err(format!("{execution:#?}").into());
        };
        let colours: HashSet<&[u8]> = opengl.rgba.chunks(4).collect();
        assert!(
            colours.len() > 2,
            "the picture is too plain to show a fault"
        );

        let modules: Vec<&[u32]> = translated.modules.iter().map(Vec::as_slice).collect();
        let job = Job::new(&self.text, [opengl.width, opengl.height]);
        let job = job.words(&modules, &translated.reflection);
        let vulkan = pipe(&mut Command::new(&*DRAWER), &job)?;
        assert_eq!(vulkan.len(), opengl.rgba.len());
        let from_the_top = vulkan.rchunks(4 * opengl.width as usize).flatten();
        for (at, (ours, wanted)) in from_the_top.zip(&opengl.rgba).enumerate() {
            if ours.abs_diff(*wanted) > TOLERANCE {
                let (pixel, channel) = (at / 4, at % 4);
                let fault = format!("channel {channel} of pixel {pixel} is {ours}, not {wanted}");
                return Err(fault.into());
            }
        }
        Ok(())
    }
}

fn describe(resource: &Resource, reflection: &Reflection) -> String {
    let Resource {
        class, name, ty, ..
    } = resource;
    let block = reflection.struct_of(ty);
    let mut text = format!("{class:?} {name}");
    if block.is_none() {
        write!(text, " {:?}", ty.element).unwrap();
    }
    let places = [
        ("location", resource.location),
        ("binding", resource.binding),
    ];
    for (key, number) in places {
        text.extend(number.map(|number| format!(" {key}={number}")));
    }
    text.extend(ty.array.iter().map(|size| format!(" [{size:?}]")));
    for member in block.into_iter().flat_map(|block| &block.members) {
        write!(text, "\n    {}", member.name).unwrap();
        text.extend(member.offset.map(|offset| format!(" offset={offset}")));
        text.extend(
            member
                .initial_value
                .iter()
                .map(|value| format!(" {value:?}")),
        );
    }
    text + "\n"
}

/// Runs a program that must succeed, with words as its input.
fn pipe(command: &mut Command, words: &[u32]) -> Result<Vec<u8>, String> {
    let streams = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = streams.stderr(Stdio::piped()).spawn().unwrap();
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let written = child.stdin.take().unwrap().write_all(&bytes);
    let output = child.wait_with_output().unwrap();
    match output.status.success() && written.is_ok() {
        true => Ok(output.stdout),
        false => Err(format!(
            "{command:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        )),
    }
}
