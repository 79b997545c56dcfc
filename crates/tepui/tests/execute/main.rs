//! Executes every `.shader_test` under this folder: unoptimised, optimised, and with each pass off.
//! The settings that most change its TGSI or its Intel kernels are run on those too.
//! Then it executes the GLSL that is written for it.

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use tepui::run::Verdict;
use tepui::{Compiler, Device, Emit, Options, Source, TargetEnv};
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

/// `flag` is `-O0`, `-O`, `--minify`, or the name of a pass to turn off.
fn options_for(emit: Emit, flag: &str) -> Options {
    let mut options = Options::default();
    options.emit = emit;
    options.optimise = flag != "-O0";
    options.minify = flag == "--minify";
    if !flag.starts_with('-') {
        options.disable_pass(flag).unwrap();
    }
    options
}

fn settings(uses_doubles: bool) -> Vec<(String, Options)> {
    let names: Vec<&str> = Pass::ALL.iter().map(|pass| pass.name()).collect();
    let (shared, of_targets) = names.split_at(Pass::MergeTemps as usize);
    let of_intel = [
        &of_targets[1..],
        &["move-to-vertex", "cse", "algebra", "flatten"],
    ]
    .concat();
    let mut targets = vec![
        (Emit::Ir, Device::Gen9, shared),
        (Emit::Tgsi, Device::Gen9, &["split-copies", "merge-temps"]),
    ];
    if !uses_doubles {
        targets.push((Emit::Intel, Device::Gen9, &of_intel));
        targets.push((Emit::Intel, Device::Gen7_5, &["combine-constants"]));
    }
    let mut all = Vec::new();
    for (emit, device, passes) in targets {
        for &flag in ["-O0", "-O"].iter().chain(passes) {
            let mut options = options_for(emit, flag);
            options.device = device;
            all.push((format!("{emit:?}, {device:?}, {flag}"), options));
        }
    }
    all
}

fn check(path: &Path) -> Result<(), Failed> {
    let (name, bytes) = (path.display().to_string(), fs::read(path)?);
    let test = Source::new(&name, &bytes);
    for (flag, options) in settings(String::from_utf8_lossy(&bytes).contains("dvec")) {
        execute(test, &options, &flag)?;
    }
    for flag in ["-O0", "-O", "--minify", "inline"] {
        let mut options = options_for(Emit::Glsl, flag);
        options.target_env = TargetEnv::OpenGl;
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
