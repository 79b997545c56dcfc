//! Compiles each shader in this folder. A line that ends in `// warning: NAME` must get that
//! warning, and no other line may get any, whether or not the optimiser runs.

#[path = "../support/cases.rs"]
mod cases;

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use tepui::{Compiler, Emit, Lint, Options, Source, TargetEnv};

fn main() {
    let mut trials = Vec::new();
    for path in cases::in_folder("warnings", |extension| extension != "rs") {
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        trials.push(Trial::test(name, move || check(&path)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn check(path: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(path)?;
    let marked =
        |(line, number): (&str, u32)| Some((number, line.split_once("// warning: ")?.1.to_owned()));
    let expected: Vec<_> = text.lines().zip(1..).filter_map(marked).collect();
    let source = Source::new(path.to_str().unwrap(), &text);
    let mut options = Options::default();
    (options.emit, options.target_env) = (Emit::Ir, TargetEnv::OpenGl);
    for optimise in [true, false] {
        options.optimise = optimise;
        assert_eq!(warnings(source, &options), expected);
    }
    for &lint in Lint::ALL {
        options.set_lint(lint, false);
    }
    assert_eq!(warnings(source, &options), []);
    Ok(())
}

fn warnings(source: Source, options: &Options) -> Vec<(u32, String)> {
    let diagnostics = match source.is_shader_test() {
        true => Compiler::new().link(&[source], options).diagnostics,
        false => Compiler::new().compile(source, options).diagnostics,
    };
    let mut found: Vec<_> = (diagnostics.iter())
        .map(|one| {
            let lint = one.lint.unwrap_or_else(|| panic!("{one}"));
            (one.place.as_ref().unwrap().line, lint.name().to_owned())
        })
        .collect();
    found.sort();
    found
}
