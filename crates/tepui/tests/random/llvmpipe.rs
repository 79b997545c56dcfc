//! Runs tests on Mesa's llvmpipe, through the `shader_runner` that `SHADER_RUNNER` names, or else
//! the one on the path.

use std::path::PathBuf;
use std::process::Command;

use crate::routes::{Symptom, WRONG_ANSWER, without_numbers};

pub fn check(text: &str) -> Result<(), Symptom> {
    let said = shader_runner(&[text], &[])?;
    if said.contains(r#""result": "pass""#) {
        Ok(())
    } else if said.contains("Observed") {
        Err(WRONG_ANSWER.into())
    } else {
        Err(without_numbers(&said))
    }
}

/// Which of the tests pass in one process. One that does not may be another's victim, so it is for
/// [`check`] to judge.
pub fn pass_together(texts: &[&str]) -> Result<Vec<bool>, Symptom> {
    let said = shader_runner(texts, &["-report-subtests"])?;
    let has_passed = |index| said.contains(&format!(r#""{}" : "pass""#, name(index)));
    Ok((0..texts.len()).map(has_passed).collect())
}

/// No two threads or processes have the same.
fn name(index: usize) -> String {
    let (process, thread) = (std::process::id(), std::thread::current().id());
    format!("judged-{process}-{thread:?}-{index}")
}

/// Gives all that it prints, after its exit status.
fn shader_runner(texts: &[&str], flags: &[&str]) -> Result<String, Symptom> {
    let file = |index| crate::folder().join(format!("{}.shader_test", name(index)));
    let files: Vec<PathBuf> = (0..texts.len()).map(file).collect();
    for (file, text) in files.iter().zip(texts) {
        std::fs::write(file, text).unwrap();
    }
    let output = Command::new(std::env::var_os("SHADER_RUNNER").unwrap_or("shader_runner".into()))
        .args(&files)
        .args(["-auto", "-fbo"])
        .args(flags)
        .env("PIGLIT_PLATFORM", "surfaceless_egl")
        .env("LIBGL_ALWAYS_SOFTWARE", "1")
        .env("GALLIUM_DRIVER", "llvmpipe")
        .env("MESA_SHADER_CACHE_DISABLE", "true")
        // LLVM takes nearly all the time, and these halve its work.
        .env("GALLIVM_PERF", "nopt")
        .env("LP_NATIVE_VECTOR_WIDTH", "128")
        .env("LP_NUM_THREADS", "0")
        .output();
    for file in files {
        std::fs::remove_file(file).unwrap();
    }
    let output =
        output.map_err(|error| format!("piglit's shader_runner does not start: {error}"))?;
    let said = [output.stdout, output.stderr].concat();
    Ok(format!(
        "{}: {}",
        output.status,
        String::from_utf8_lossy(&said)
    ))
}
