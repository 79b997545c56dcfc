//! A `.shader_test`: its commands through their reader, and its shaders through the linker to a
//! target that its length picks.

#![no_main]

use tepui::{Compiler, Emit, Options, Source, TargetEnv};
use tepui_run::executor::IrBackend;
use tepui_source::shader_test::ShaderTest;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = tepui_source::decode(bytes);
    // Without stages, nothing is drawn.
    _ = tepui_run::run(
        &ShaderTest::parse(&text),
        None,
        &IrBackend::default(),
        false,
    );

    let mut options = Options::default();
    options.target_env = TargetEnv::OpenGl;
    options.emit = [Emit::Glsl, Emit::Tgsi, Emit::Intel][bytes.len() % 3];
    let program = Compiler::new().link(&[Source::new("input.shader_test", bytes)], &options);
    _ = program.to_shader_test(bytes);
});
