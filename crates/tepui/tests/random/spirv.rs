//! Takes a test through SPIR-V and back to GLSL, by the Khronos tools on the path.

use std::io::Write;
use std::process::{Command, Stdio};

use tepui::{Compiler, Emit, Options, Output, Source, TargetEnv};

use crate::routes::{Symptom, first_error, without_numbers};

/// The test, with its validated and decompiled modules in place of its shaders.
pub fn round_trip(text: &str, mut options: Options) -> Result<String, Symptom> {
    (options.emit, options.target_env) = (Emit::Spirv, TargetEnv::OpenGl);
    (options.auto_map_locations, options.auto_bind_uniforms) = (true, true);
    let mut program = Compiler::new().link(&[Source::new("random.shader_test", text)], &options);
    first_error(&program.diagnostics)?;
    for (_, output) in program.stages.iter_mut().flatten() {
        let Output::Spirv(words) = output else {
            unreachable!("SPIR-V was asked for");
        };
        let module: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        filter("spirv-val", &["--target-env", "opengl4.5", "-"], &module)?;
        let glsl = filter(
            "spirv-cross",
            &["--version", "450", "-"],
            &inlined(&module)?,
        )?;
        *output = Output::Text(without_instance_names(&String::from_utf8(glsl).unwrap()));
    }
    Ok(String::from_utf8(program.to_shader_test(text.as_bytes()).unwrap()).unwrap())
}

/// spirv-cross drops a function's only store to an array parameter, if it stores a constant.
fn inlined(module: &[u8]) -> Result<Vec<u8>, Symptom> {
    let flags = "--skip-validation --merge-return --inline-entry-points-exhaustive - -o -";
    filter("spirv-opt", &Vec::from_iter(flags.split(' ')), module)
}

fn filter(program: &str, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, Symptom> {
    let mut child = Command::new(program)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| format!("{program} does not start: {error}"))?;
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    if !output.status.success() {
        let message = without_numbers(&String::from_utf8_lossy(&output.stderr));
        return Err(format!("{program}: {message}"));
    }
    Ok(output.stdout)
}

/// spirv-cross gives each block an instance such as `_12`, which would rename its uniforms.
fn without_instance_names(glsl: &str) -> String {
    let instances = glsl
        .lines()
        .filter_map(|line| line.strip_prefix("} _")?.strip_suffix(';'));
    instances.fold(glsl.to_owned(), |glsl, number| {
        glsl.replace(&format!("}} _{number};"), "};")
            .replace(&format!("_{number}."), "")
    })
}
