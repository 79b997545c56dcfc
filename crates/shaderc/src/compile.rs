//! `shaderc_compiler_t`, and the functions that compile.

use std::ffi::{c_char, c_int, c_uint};
use std::panic::{AssertUnwindSafe, catch_unwind};

use tepui::{Compiler, Emit, OptionError, Source};

use crate::includes::CallbackIncluder;
use crate::kinds::{ShaderKind, shader_kind};
use crate::options::Settings;
use crate::outcome::{Outcome, Status};

/// Threads may share one, so each call makes a [`Compiler`] of its own, which costs nothing.
type CompilerHandle = u8;

#[unsafe(no_mangle)]
extern "C" fn shaderc_compiler_initialize() -> Box<CompilerHandle> {
    Box::default()
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compiler_release(_: Option<Box<CompilerHandle>>) {}

macro_rules! compilations {
    ($($function:ident => $emit:expr,)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $function(
            _: Option<&CompilerHandle>,
            text: *const c_char,
            length: usize,
            kind: c_int,
            name: *const c_char,
            _entry_point: *const c_char,
            settings: Option<&Settings>,
        ) -> Box<Outcome> {
            // SAFETY: the caller gives the text's length, and ends the name in NUL.
            let (text, name) = unsafe { (crate::bytes(text, length), crate::string(name)) };
            guarded(|| compile($emit, text, kind, name, settings))
        }
    )*};
}

compilations! {
    shaderc_compile_into_spv => Emit::Spirv,
    shaderc_compile_into_spv_assembly => Emit::SpirvAssembly,
    shaderc_compile_into_preprocessed_text => Emit::Preprocessed,
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_assemble_into_spv(
    _: Option<&CompilerHandle>,
    _text: *const c_char,
    _length: usize,
    _: Option<&Settings>,
) -> Box<Outcome> {
    guarded(|| Err(OptionError::Unsupported("SPIR-V assembly as input".into())))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn shaderc_get_spv_version(version: *mut c_uint, revision: *mut c_uint) {
    // SAFETY: the caller gives room for an `unsigned` at each.
    unsafe {
        crate::put(version, 0x0001_0600);
        crate::put(revision, 1);
    }
}

/// Turns wrong options, and a panic, into results.
fn guarded(work: impl FnOnce() -> Result<Outcome, OptionError>) -> Box<Outcome> {
    // Nothing that the work changes outlives it.
    Box::new(match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(fault)) => Outcome::failure(Status::ConfigurationError, fault),
        Err(_) => Outcome::failure(Status::InternalError, "the compiler has a bug, and gave up"),
    })
}

fn compile(
    emit: Emit,
    text: &[u8],
    kind: c_int,
    name: &[u8],
    settings: Option<&Settings>,
) -> Result<Outcome, OptionError> {
    let defaults = Settings::default();
    let settings = settings.unwrap_or(&defaults);
    let mut options = settings.options()?;
    options.emit = emit;
    let mut includer = CallbackIncluder::new(settings.callbacks, name);
    let name = String::from_utf8_lossy(name);
    let mut source = Source::new(&name, text);
    match shader_kind(kind) {
        Ok(ShaderKind::Forced(stage)) => source.stage = Some(stage),
        Ok(ShaderKind::Default(stage)) => source.default_stage = stage,
        Err(fault) => return Ok(Outcome::failure(Status::InvalidStage, fault)),
    }
    let compilation = Compiler::new().compile_with_includes(source, &options, &mut includer);
    if let (Some(&[_, _, _, bound, ..]), Some(most)) = (compilation.spirv(), settings.max_id_bound)
        && bound > most
    {
        let message = format!("`{name}` needs the id bound {bound}, but the limit is {most}");
        return Ok(Outcome::failure(Status::CompilationError, message));
    }
    Ok(Outcome::new(compilation))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_error() {
        assert_eq!(guarded(|| panic!()).status, Status::InternalError);
    }
}
