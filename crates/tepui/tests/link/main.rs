//! Links each `.shader_test` in this folder, and compares the outcome with the file's comments.
//!
//! - `// error: TEXT` or `// warning: TEXT`: this line has that message. One without a place
//!   stands in the preamble. There must be no others.
//! - `// and here`: some message points at this line too.
//! - `# STAGE: TEXT` in the preamble: the stage's SPIR-V assembly has that text.

#[path = "../support/cases.rs"]
mod cases;

use std::fs;

use libtest_mimic::{Arguments, Failed, Trial};
use tepui::{Compiler, Emit, Options, Output, Program, Severity, Source, Stage, TargetEnv};

fn main() {
    let paths = cases::in_folder("link", |extension| extension == "shader_test");
    let trials = paths.into_iter().map(|path| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        Trial::test(name, move || check(&fs::read_to_string(path)?))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn check(text: &str) -> Result<(), Failed> {
    let wanted_code: Vec<(Stage, &str)> = (text.lines())
        .filter_map(|line| {
            let (stage, code) = line.strip_prefix("# ")?.split_once(": ")?;
            Some((Stage::from_extension(stage)?, code))
        })
        .collect();
    let mut options = Options::default();
    options.target_env = TargetEnv::OpenGl;
    options.emit = if wanted_code.is_empty() {
        Emit::Ir
    } else {
        Emit::SpirvAssembly
    };
    options.auto_map_locations = true;
    options.auto_bind_uniforms = true;
    // The varyings keep the names by which the tests know them.
    options.disable_pass("trim-varyings")?;
    options.disable_pass("pack-varyings")?;
    let program = Compiler::new().link(&[Source::new("t.shader_test", text)], &options);
    check_messages(text, &program)?;
    for (stage, code) in wanted_code {
        let mut stages = program.stages.iter().flatten();
        let Some((_, Output::Text(assembly))) = stages.find(|one| one.0 == stage) else {
            return Err(format!("there is no {stage:?} stage").into());
        };
        if !assembly.lines().any(|line| line.ends_with(code)) {
            return Err(format!("no `{code}` in:\n{assembly}").into());
        }
    }
    Ok(())
}

fn check_messages(text: &str, program: &Program) -> Result<(), Failed> {
    let preamble = text
        .lines()
        .take_while(|line| !line.starts_with('['))
        .count();
    let rendered: String = program
        .diagnostics
        .iter()
        .map(ToString::to_string)
        .collect();
    let mut expected = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let Some((code, comment)) = line.split_once("// ") else {
            continue;
        };
        if comment.starts_with("error: ") || comment.starts_with("warning: ") {
            expected.push((
                (number as usize > preamble).then_some(number),
                comment.to_owned(),
            ));
        } else if comment == "and here" && !rendered.contains(&format!("{number} | {code}")) {
            return Err(format!("nothing points at line {number}:\n{rendered}").into());
        }
    }
    let mut found: Vec<(Option<u32>, String)> = (program.diagnostics.iter())
        .map(|one| {
            let severity = if one.severity == Severity::Error {
                "error"
            } else {
                "warning"
            };
            (
                one.place.as_ref().map(|place| place.line),
                format!("{severity}: {}", one.message),
            )
        })
        .collect();
    found.sort();
    expected.sort();
    if found != expected {
        return Err(format!("expected {expected:#?}\nfound:\n{rendered}").into());
    }
    Ok(())
}
