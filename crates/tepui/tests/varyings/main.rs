//! Links each `.shader_test` in this folder, and compares the outcome with the file's preamble.
//!
//! - `#> TEXT`: the next line of what `--verbose` prints. There must be no others.
//! - `# STAGE has: TEXT`, `# STAGE lacks: TEXT`: about that stage's IR.
//! - `# captures: NAME...`, `# separable`, `# without: PASS...`, `# vulkan`, `# moves`: how it
//!   is linked. The last runs `move-to-vertex`.
//!
//! One with a `[test]` section must pass that too: as it is, unoptimised, and with each pass off.

#[path = "../support/cases.rs"]
mod cases;

use std::fs;

use libtest_mimic::{Arguments, Failed, Trial};
use tepui::run::Verdict;
use tepui::{Compiler, Emit, Options, Output, Program, Source, Stage, TargetEnv};
use tepui_front::preprocess::NoIncludes;
use tepui_opt::Pass;

fn main() {
    let paths = cases::in_folder("varyings", |extension| extension == "shader_test");
    let trials = paths.into_iter().map(|path| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        Trial::test(name, move || check(&fs::read_to_string(path)?))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn check(text: &str) -> Result<(), Failed> {
    let options = options(text)?;
    let source = Source::new("t.shader_test", text);
    let program = Compiler::new().link(&[source], &options);
    if program.stages.is_none() {
        return Err(program.diagnostics[0].to_string().into());
    }
    if !program.varyings.lines().eq(directives(text, "#> ")) {
        return Err(format!("the report is:\n{}", program.varyings).into());
    }
    check_code(text, &program)?;
    if text.contains("\n[test]") {
        execute(source, &options)?;
    }
    Ok(())
}

fn directives<'a>(text: &'a str, start: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines()
        .filter_map(move |line| line.strip_prefix(start))
}

fn options(text: &str) -> Result<Options, Failed> {
    let words = |start| directives(text, start).flat_map(str::split_whitespace);
    let is_set = |name| text.lines().any(|line| line == name);
    let mut options = Options::default();
    options.emit = Emit::Ir;
    if !is_set("# vulkan") {
        options.target_env = TargetEnv::OpenGl;
    }
    options.may_move_uniforms = is_set("# moves");
    options.separable = is_set("# separable");
    options.xfb_varyings = words("# captures:").map(str::to_owned).collect();
    words("# without:").try_for_each(|pass| options.disable_pass(pass))?;
    Ok(options)
}

fn check_code(text: &str, program: &Program) -> Result<(), Failed> {
    for line in directives(text, "# ") {
        let Some((stage, claim)) = line.split_once(' ') else {
            continue;
        };
        let (Some(stage), Some((verb @ ("has" | "lacks"), code))) =
            (Stage::from_extension(stage), claim.split_once(": "))
        else {
            continue;
        };
        let Some((_, Output::Text(ir))) =
            program.stages.iter().flatten().find(|one| one.0 == stage)
        else {
            return Err(format!("there is no {stage:?} stage").into());
        };
        if ir.contains(code) != (verb == "has") {
            return Err(format!("it is not so that {line}\n{ir}").into());
        }
    }
    Ok(())
}

fn execute(source: Source, options: &Options) -> Result<(), Failed> {
    let mut settings = vec![("-O", options.clone()), ("-O0", options.clone())];
    settings[1].1.optimise = false;
    for pass in Pass::ALL {
        let mut options = options.clone();
        options.disable_pass(pass.name())?;
        settings.push((pass.name(), options));
    }
    for (name, options) in settings {
        let report = Compiler::new()
            .run(source, &options, &mut NoIncludes, false)
            .report;
        if report.verdict != Verdict::Pass {
            return Err(format!("with {name}: {report:#?}").into());
        }
    }
    Ok(())
}
