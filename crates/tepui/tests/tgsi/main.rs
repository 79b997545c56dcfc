//! Compiles each shader in this folder to TGSI. `NAME.expected` has the text and the side-car, or
//! the error. `BLESS=1` rewrites the expectations. The text must also read back as it was written.

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use tepui::{Compiler, Emit, Options, Source, Stage, TargetEnv};

fn main() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tgsi")).unwrap();
    let trial = |entry: fs::DirEntry| {
        let path = entry.path();
        Stage::from_extension(path.extension()?.to_str()?)?;
        Some(Trial::test(entry.file_name().to_str()?, move || {
            check(&path)
        }))
    };
    let mut trials: Vec<_> = files.flatten().filter_map(trial).collect();
    trials.sort_by_key(|trial| trial.name().to_owned());
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn check(path: &Path) -> Result<(), Failed> {
    let mut options = Options::default();
    (options.emit, options.target_env) = (Emit::Tgsi, TargetEnv::OpenGl);
    let (name, source) = (path.file_name().unwrap().to_string_lossy(), fs::read(path)?);
    let compilation = Compiler::new().compile(Source::new(&name, &source), &options);
    let actual = match compilation.text().zip(compilation.side_car()) {
        Some((text, side_car)) => {
            assert_eq!(tepui_tgsi::parse(text)?.to_string(), text);
            format!(
                "{text}\n{}\n",
                side_car.split_whitespace().collect::<String>()
            )
        }
        None => compilation.diagnostics[0].to_string(),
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
