//! Executes every `.shader_test` under this folder: unoptimised, optimised, and with each pass off.
//! The settings that most change its TGSI are run on that too.
//! Then it executes the GLSL that is written for it.

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use tepui::run::Verdict;
use tepui::{Compiler, Emit, Options, Source, TargetEnv};
use tepui_front::preprocess::NoIncludes;
use tepui_opt::Pass;

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/execute");
    let list = |folder: &Path| {
        fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let folders = list(&root).filter(|path| path.is_dir());
    let mut files: Vec<_> = folders.flat_map(|folder| list(&folder)).collect();
    files.sort();
    let trials = files.into_iter().map(|path| {
        let name = path.strip_prefix(&root).unwrap().with_extension("");
        Trial::test(name.display().to_string(), move || check(&path))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn settings() -> Vec<(String, Options)> {
    let mut unoptimised = Options::default();
    unoptimised.optimise = false;
    let mut all = vec![
        ("-O0".into(), unoptimised),
        ("-O".into(), Options::default()),
    ];
    for pass in Pass::ALL {
        let mut options = Options::default();
        options.disable_pass(pass.name()).unwrap();
        all.push((format!("--disable-pass={}", pass.name()), options));
    }
    let via_tgsi = |(flag, mut options): (String, Options)| {
        options.emit = Emit::Tgsi;
        (format!("--via=tgsi {flag}"), options)
    };
    let matters_to_tgsi = |(flag, _): &(String, Options)| {
        ["-O0", "-O", "split-copies", "merge-temps"]
            .iter()
            .any(|end| flag.ends_with(end))
    };
    all.extend(
        all.clone()
            .into_iter()
            .filter(matters_to_tgsi)
            .map(via_tgsi),
    );
    all
}

fn check(path: &Path) -> Result<(), Failed> {
    let (name, bytes) = (path.display().to_string(), fs::read(path)?);
    let test = Source::new(&name, &bytes);
    for (flag, options) in settings() {
        execute(test, &options, &flag)?;
    }
    for (optimise, minify) in [(false, false), (true, false), (true, true)] {
        let mut options = Options::default();
        (options.emit, options.target_env) = (Emit::Glsl, TargetEnv::OpenGl);
        (options.optimise, options.minify) = (optimise, minify);
        let program = Compiler::new().link(&[test], &options);
        let written = program
            .to_shader_test(&bytes)
            .ok_or(format!("{:#?}", program.diagnostics))?;
        let text = format!("this GLSL:\n{}", String::from_utf8_lossy(&written));
        execute(Source::new(&name, &written), &Options::default(), &text)?;
    }
    Ok(())
}

fn execute(test: Source, options: &Options, setting: &str) -> Result<(), Failed> {
    let execution = Compiler::new().run(test, options, &mut NoIncludes, false);
    if execution.report.verdict == Verdict::Pass {
        return Ok(());
    }
    let errors: String = execution
        .diagnostics
        .iter()
        .map(|it| it.to_string())
        .collect();
    Err(format!("with {setting}: {:#?}\n{errors}", execution.report).into())
}
