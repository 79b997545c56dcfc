//! Each shader here has its reflection in `NAME.json`. One whose name starts with `opengl-` follows
//! OpenGL's rules. `BLESS=1` rewrites the expectations.
//!
//! The ignored tests need `spirv-cross`, which must find the same in the SPIR-V. They also take
//! the stage files under the folders in `TEPUI_REFLECT_CORPUS`, a list like `PATH`.

#[path = "../support/expectation.rs"]
mod expectation;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::Value;
use tepui::{Compiler, Options, Source, Stage, TargetEnv};

/// Keys that `spirv-cross` has no counterpart of.
const ADDITIONS: [&str; 2] = ["uniforms", "shader_records"];

fn main() {
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reflect");
    let mut trials = Vec::new();
    let mut stage_files = Vec::new();
    for path in files_under(&own) {
        if is_stage_file(&path) || path.extension().is_some_and(|one| one == "shader_test") {
            stage_files.extend(is_stage_file(&path).then(|| path.clone()));
            trials.push(Trial::test(name(&path), move || compare(&path)));
        }
    }
    for folder in env::var_os("TEPUI_REFLECT_CORPUS")
        .iter()
        .flat_map(env::split_paths)
    {
        let files = files_under(&folder).into_iter();
        stage_files.extend(files.filter(|path| is_stage_file(path)));
    }
    for (number, path) in stage_files.into_iter().enumerate() {
        let name = format!("{}, judged", name(&path));
        trials.push(Trial::test(name, move || judge(&path, number)).with_ignored_flag(true));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.to_owned()];
    }
    let entries = fs::read_dir(path).unwrap();
    entries
        .flat_map(|entry| files_under(&entry.unwrap().path()))
        .collect()
}

fn name(path: &Path) -> String {
    path.file_name().unwrap().to_string_lossy().into_owned()
}

fn is_stage_file(path: &Path) -> bool {
    let extension = path.extension().and_then(|text| text.to_str());
    extension.and_then(Stage::from_extension).is_some()
}

fn options(path: &Path) -> Options {
    let mut options = Options::default();
    options.reflect = true;
    options.target_env = match name(path).starts_with("opengl-") {
        true => TargetEnv::OpenGl,
        false => TargetEnv::Vulkan1_2,
    };
    options
}

fn compile(path: &Path) -> Result<(Vec<u32>, String), Failed> {
    let (name, bytes) = (name(path), fs::read(path)?);
    let compilation = Compiler::new().compile(Source::new(&name, &bytes), &options(path));
    match (compilation.spirv(), &compilation.reflection) {
        (Some(words), Some(reflection)) => Ok((words.to_vec(), reflection.to_json())),
        _ => Err(format!("{:#?}", compilation.diagnostics).into()),
    }
}

fn link(path: &Path) -> Result<String, Failed> {
    let (name, bytes) = (name(path), fs::read(path)?);
    let program = Compiler::new().link(&[Source::new(&name, &bytes)], &options(path));
    let failure = || format!("{:#?}", program.diagnostics);
    Ok(program.reflection.as_ref().ok_or_else(failure)?.to_json())
}

fn compare(path: &Path) -> Result<(), Failed> {
    let actual = match is_stage_file(path) {
        true => compile(path)?.1,
        false => link(path)?,
    };
    expectation::check(&path.with_extension("json"), &actual)
}

fn judge(path: &Path, number: usize) -> Result<(), Failed> {
    let (words, json) = compile(path)?;
    let module = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("reflect-{number}.spv"));
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    fs::write(&module, bytes)?;
    let output = Command::new("spirv-cross")
        .arg(&module)
        .arg("--reflect")
        .output()?;
    fs::remove_file(module)?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let mut theirs: Value = serde_json::from_slice(&output.stdout)?;
    // It also lists the plain members of a reference's block, each as a struct without members.
    if let Some(Value::Object(types)) = theirs.get_mut("types") {
        types.retain(|_, one| one["members"].as_array().is_none_or(|all| !all.is_empty()));
    }
    let mut ours: Value = serde_json::from_str(&json)?;
    for key in ADDITIONS {
        ours.as_object_mut().unwrap().remove(key);
    }
    // An old `spirv-cross` does not know the mesh stages.
    if theirs["entryPoints"][0]["mode"] == "???" {
        ours["entryPoints"] = theirs["entryPoints"].clone();
    }
    if ours != theirs {
        return Err(format!("ours: {ours}\ntheirs: {theirs}").into());
    }
    Ok(())
}
