//! Each shader in `errors/` has its messages beside it, and each in `lowering/` its IR, in a file
//! whose name adds `.expected`. `BLESS=1` rewrites those.
//!
//! A shader whose name starts with `gl-` follows OpenGL's rules, and `gl-unit-` makes it one unit
//! of its stage.

mod damage;
mod limits;

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Failed, Trial};
use tepui_front::preprocess::{self, NoIncludes, Source};
use tepui_front::{Options, compile};
use tepui_ir::{Api, Module, Stage};
use tepui_source::{Diagnostics, Names, SourceMap, render};

struct Run {
    messages: String,
    /// Verified.
    module: Option<Module>,
}

fn stage_of(name: &str) -> Option<Stage> {
    (Stage::ALL.into_iter()).find(|stage| name.ends_with(stage.short_name()))
}

fn run(name: &str, text: &str) -> Run {
    let is_vulkan = !name.starts_with("gl-");
    let api = if is_vulkan { Api::Vulkan } else { Api::OpenGl };
    let options = Options {
        requires_locations: is_vulkan,
        requires_bindings: is_vulkan,
        is_unit: name.starts_with("gl-unit-"),
        ..Options::new(api)
    };
    let (mut names, mut sources, mut found) = <(Names, SourceMap, Diagnostics)>::default();
    let preprocessed = preprocess::preprocess(
        Source {
            name,
            bytes: text.as_bytes(),
        },
        &preprocess::Options::new(api, stage_of(name)),
        &mut NoIncludes,
        &mut names,
        &mut sources,
        &mut found,
    );
    let module = match found.has_errors() {
        true => None,
        false => compile(&preprocessed, names, &options, &mut found),
    };
    if let Some(Err(fault)) = module.as_ref().map(tepui_ir::verify) {
        panic!("{fault}\n{text}");
    }
    assert_eq!(module.is_none(), found.has_errors());
    let messages = found
        .iter()
        .map(|one| render(one, name, &sources))
        .collect();
    Run { messages, module }
}

/// The name and path of each shader in a folder.
fn shaders(folder: &str) -> Vec<(String, PathBuf)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/compile")
        .join(folder);
    let mut shaders: Vec<_> = (fs::read_dir(folder).unwrap().map(Result::unwrap))
        .map(|entry| (entry.file_name().into_string().unwrap(), entry.path()))
        .filter(|(name, _)| stage_of(name).is_some())
        .collect();
    shaders.sort();
    shaders
}

fn check(name: &str, path: &Path, is_valid: bool) -> Result<(), Failed> {
    let Run {
        mut messages,
        module,
    } = run(name, &fs::read_to_string(path)?);
    assert_eq!(module.is_some(), is_valid, "{messages}");
    messages.extend(module.as_ref().map(tepui_ir::text::print));
    let expectation = path.with_file_name(format!("{name}.expected"));
    if std::env::var_os("BLESS").is_some() {
        fs::write(&expectation, &messages)?;
    }
    assert_eq!(messages, fs::read_to_string(expectation)?);
    Ok(())
}

fn main() {
    let mut trials = limits::trials();
    trials.extend(damage::trials());
    for (folder, is_valid) in [("errors", false), ("lowering", true)] {
        for (name, path) in shaders(folder) {
            trials.push(Trial::test(format!("{folder}/{name}"), move || {
                check(&name, &path, is_valid)
            }));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
