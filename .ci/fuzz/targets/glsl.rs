//! A stage through the preprocessor and the front end, to a target that its length picks. Its last
//! five bytes may name the stage, as in `// vert`.

#![no_main]

use tepui::{Compiler, Device, Emit, Options, Source, Stage, TargetEnv};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = Options::default();
    match bytes.len() % 8 {
        0 => options.emit = Emit::Glsl,
        1 => options.emit = Emit::Tgsi,
        2 => options.emit = Emit::Intel,
        3 => (options.emit, options.device) = (Emit::IntelAssembly, Device::Gen7_5),
        4 => options.optimise = false,
        5 => options.emit = Emit::SpirvAssembly,
        _ => {}
    }
    let tail = String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(5)..]);
    let stage = Stage::from_extension(tail.trim()).unwrap_or(Stage::Fragment);
    let source = Source::new("input", bytes).with_stage(stage);
    // Most shaders are valid for only one API.
    for target_env in [TargetEnv::Vulkan1_3, TargetEnv::OpenGl] {
        options.target_env = target_env;
        let compilation = Compiler::new().compile(source, &options);
        let mut messages = compilation.diagnostics.iter().map(|one| &one.message);
        assert!(!messages.any(|message| message.starts_with("internal error")));
        if compilation.output.is_some() {
            return;
        }
    }
});
