//! Each `NAME.ir` here becomes `NAME.glsl`, which for a refused module holds the message. They
//! are what no source of that version says, or what an optimiser may or may not leave.
//! `BLESS=1` rewrites the expectations.

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use tepui_glsl::{Options, write};
use tepui_ir::{text, verify};

fn main() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/modules")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    let trials = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "ir"))
        .map(|path| {
            let name = path.file_stem().unwrap().to_string_lossy().into_owned();
            Trial::test(name, move || check(&path))
        });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn check(path: &Path) -> Result<(), Failed> {
    let module = text::parse(&fs::read_to_string(path)?)?;
    verify(&module)?;
    let written = write(module, &Options::default());
    let glsl = written.unwrap_or_else(|refusal| format!("// error: {}\n", refusal.message));
    let beside = path.with_extension("glsl");
    if std::env::var_os("BLESS").is_some() {
        return Ok(fs::write(beside, glsl)?);
    }
    (fs::read_to_string(beside)? == glsl)
        .then_some(())
        .ok_or(format!("it is now:\n{glsl}").into())
}
