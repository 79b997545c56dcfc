//! Links the command so that it starts sooner, on x86-64 Linux with glibc.
//!
//! Make runs one process for each shader. Loading shared libraries and relocating the program take
//! longer than compiling a small shader, so it is linked statically, at a fixed address. Rust's own
//! switch, `crt-static`, cannot be set from a manifest.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// What rustc asks the linker for.
const SHARED_LIBRARIES: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];

/// What it asks for under `crt-static`.
const ARCHIVES: [&str; 8] = ["c", "dl", "gcc", "gcc_eh", "m", "pthread", "rt", "util"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |key: &str| env::var(key).unwrap_or_default();
    // Packagers and sanitisers bring flags or a linker of their own, and get the usual link.
    let is_plain_build = setting("TARGET") == "x86_64-unknown-linux-gnu"
        && setting("HOST") == setting("TARGET")
        && setting("CARGO_ENCODED_RUSTFLAGS").is_empty()
        && setting("RUSTC_LINKER").is_empty();
    if !is_plain_build || setting("CARGO_FEATURE_CLI").is_empty() {
        return Ok(());
    }
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // Some distributions put the archives in a package of their own.
    match ARCHIVES.into_iter().map(find_archive).collect() {
        Some(archives) => link_statically(archives, Path::new(&setting("OUT_DIR"))),
        None => Ok(()),
    }
}

fn find_archive(name: &str) -> Option<PathBuf> {
    let question = format!("-print-file-name=lib{name}.a");
    let answer = Command::new("cc").arg(question).output().ok()?.stdout;
    let path = PathBuf::from(str::from_utf8(&answer).ok()?.trim());
    path.is_absolute().then_some(path)
}

/// Puts a linker script that names the archives in front of each shared library.
fn link_statically(archives: Vec<PathBuf>, folder: &Path) -> io::Result<()> {
    let quoted = |path: &PathBuf| format!("\"{}\"", path.display());
    let names: Vec<String> = archives.iter().map(quoted).collect();
    let script = format!("GROUP({})\n", names.join(" "));
    for name in SHARED_LIBRARIES {
        fs::write(folder.join(format!("lib{name}.so")), &script)?;
    }
    println!("cargo::rustc-link-arg-bins=-L{}", folder.display());
    println!("cargo::rustc-link-arg-bins=-static");
    Ok(())
}
