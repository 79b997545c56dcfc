//! Compiles each shader in this folder to TGSI. `NAME.expected` has the text and the side-car, or
//! the error. `BLESS=1` rewrites the expectations. The text must also read back as it was written.
//! For a `.shader_test`, the expectation is the text of each linked stage.

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use tepui::{Compiler, Emit, Options, Output, Source, Stage, TargetEnv};

fn main() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tgsi")).unwrap();
    let trial = |entry: fs::DirEntry| {
        let path = entry.path();
        if !is_program(&path) {
            Stage::from_extension(path.extension()?.to_str()?)?;
        }
        Some(Trial::test(entry.file_name().to_str()?, move || {
            check(&path)
        }))
    };
    let mut trials: Vec<_> = files.flatten().filter_map(trial).collect();
    trials.sort_by_key(|trial| trial.name().to_owned());
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn is_program(path: &Path) -> bool {
    path.extension().is_some_and(|one| one == "shader_test")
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
    let actual = match is_program(path) {
        true => program_text(Source::new(&name, &bytes), &options)?,
        false => stage_text(Source::new(&name, &bytes), &options)?,
    };
    let expectation = path.with_extension("expected");
    if std::env::var_os("BLESS").is_some() {
        fs::write(&expectation, &actual)?;
    }
    match fs::read_to_string(expectation)? == actual {
        true => Ok(()),
        false => Err(format!("it has become:\n{actual}").into()),
    }
}
