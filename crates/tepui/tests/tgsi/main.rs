//! Compiles each shader in this folder to TGSI. `NAME.expected` has the text and the side-car, or
//! the error. `BLESS=1` rewrites the expectations. The text must also read back as it was written.
//! For a `.shader_test`, the expectation is the text of each linked stage.

#[path = "../support/cases.rs"]
mod cases;
#[path = "../support/expectation.rs"]
mod expectation;

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use tepui::{Compiler, Emit, Options, Output, Source, Stage, TargetEnv};

const PROGRAM: &str = "shader_test";

fn main() {
    let is_case =
        |extension: &str| extension == PROGRAM || Stage::from_extension(extension).is_some();
    let trials = cases::in_folder("tgsi", is_case).into_iter().map(|path| {
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        Trial::test(name, move || check(&path))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn program_text(source: Source, options: &Options) -> Result<String, Failed> {
    let stages = Compiler::new().link(&[source], options).into_stages()?;
    let text = |(_, output): &(Stage, Output)| match output {
        Output::Tgsi(tgsi) => Ok(tgsi.text().to_owned()),
        _ => Err("a stage is not TGSI".into()),
    };
    stages.iter().map(text).collect()
}

fn stage_text(source: Source, options: &Options) -> Result<String, Failed> {
    let compilation = Compiler::new().compile(source, options);
    let Some((text, side_car)) = compilation.text().zip(compilation.side_car()) else {
        return Ok(compilation.diagnostics[0].to_string());
    };
    assert_eq!(tepui_tgsi::parse(text)?.to_string(), text);
    let side_car: String = side_car.split_whitespace().collect();
    Ok(format!("{text}\n{side_car}\n"))
}

fn check(path: &Path) -> Result<(), Failed> {
    let mut options = Options::default();
    (options.emit, options.target_env) = (Emit::Tgsi, TargetEnv::OpenGl);
    let (name, bytes) = (path.file_name().unwrap().to_string_lossy(), fs::read(path)?);
    let actual = match path.extension() == Some(PROGRAM.as_ref()) {
        true => program_text(Source::new(&name, &bytes), &options)?,
        false => stage_text(Source::new(&name, &bytes), &options)?,
    };
    expectation::check(&path.with_extension("expected"), &actual)
}
