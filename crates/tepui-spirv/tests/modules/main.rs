//! Each `NAME.ir` here becomes `NAME.spvasm`, which for a refused module holds the message.
//! A line `; options: WORD...` sets options. `BLESS=1` rewrites the expectations.
//!
//! The ignored tests need `spirv-val` and `spirv-as`. They judge each module in every version.

#[path = "../common/mod.rs"]
mod common;

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Failed, Trial};
use tepui_ir::{Api, Module, text, verify};
use tepui_source::SourceMap;
use tepui_spirv::{Options, Version, disassemble, write};

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/modules");
    let mut trials = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path: PathBuf = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        let Some(name) = name.strip_suffix(".ir") else {
            continue;
        };
        if !name.starts_with("refused-") {
            let path = path.clone();
            let judged = Trial::test(format!("{name}, judged"), move || judge(&path));
            trials.push(judged.with_ignored_flag(true));
        }
        trials.push(Trial::test(name, move || compare(&path)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn load(path: &Path) -> Result<(Module, Options), Failed> {
    let source = fs::read_to_string(path)?;
    let module = text::parse(&source)?;
    verify(&module)?;
    let mut options = Options::default();
    let words = source
        .lines()
        .filter_map(|line| line.strip_prefix("; options:"));
    for word in words.flat_map(str::split_whitespace) {
        match word {
            "strip" => options.strip = true,
            "invert-y" => options.invert_y = true,
            "nan-clamp" => options.nan_clamp = true,
            _ => options.version = Version::from_minor(word[2..].parse()?).ok_or("no version")?,
        }
    }
    Ok((module, options))
}

fn compare(path: &Path) -> Result<(), Failed> {
    let (module, options) = load(path)?;
    let actual = match write(module, &options, &SourceMap::default()) {
        Ok(words) => disassemble(&words),
        Err(refusal) => format!("; error: {}\n", refusal.message),
    };
    let expectation = path.with_extension("spvasm");
    if std::env::var_os("BLESS").is_some() {
        fs::write(&expectation, &actual)?;
    }
    match fs::read_to_string(expectation)? == actual {
        true => Ok(()),
        false => Err(format!("the assembly has changed:\n{actual}").into()),
    }
}

fn judge(path: &Path) -> Result<(), Failed> {
    let (module, mut options) = load(path)?;
    let environments: &[_] = match module.api {
        Api::OpenGl => &[(Version::V1_0, "opengl4.5")],
        Api::Vulkan => &[
            (Version::V1_0, "vulkan1.0"),
            (Version::V1_3, "vulkan1.1"),
            (Version::V1_4, "vulkan1.1spv1.4"),
            (Version::V1_5, "vulkan1.2"),
            (Version::V1_6, "vulkan1.3"),
        ],
    };
    for &(version, environment) in environments {
        options.version = version;
        let words = write(module.clone(), &options, &SourceMap::default());
        let words = words.map_err(|refusal| refusal.message)?;
        common::validate(&words, environment).map_err(|why| format!("{environment}: {why}"))?;

        // The assembler numbers named ids afresh, so only the text can be compared.
        let text = disassemble(&words);
        let flags = [
            "--target-env",
            environment,
            "--preserve-numeric-ids",
            "-o",
            "-",
            "-",
        ];
        let bytes = common::run_tool("spirv-as", &flags, text.as_bytes())?;
        let again: Vec<u32> = bytes
            .as_chunks()
            .0
            .iter()
            .map(|&w| u32::from_le_bytes(w))
            .collect();
        let again = disassemble(&again);
        let is_code = |line: &&str| !line.starts_with(';');
        if !text
            .lines()
            .filter(is_code)
            .eq(again.lines().filter(is_code))
        {
            return Err(format!("{environment}: it assembles to another module:\n{again}").into());
        }
    }
    Ok(())
}
