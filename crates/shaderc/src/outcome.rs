//! `shaderc_compilation_result_t`.

use std::ffi::c_char;
use std::fmt::Display;

use tepui::{Compilation, Diagnostic, Output, Severity};

use crate::terminated;

/// `shaderc_compilation_status`, as far as it occurs.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success = 0,
    InvalidStage = 1,
    CompilationError = 2,
    InternalError = 3,
    NullResultObject = 4,
    ConfigurationError = 8,
}

pub struct Outcome {
    pub status: Status,
    /// Words, so that SPIR-V is aligned. Text has a NUL after its length.
    data: Vec<u32>,
    length: usize,
    /// It ends in NUL.
    messages: Vec<u8>,
    warnings: usize,
    errors: usize,
}

impl Outcome {
    pub fn failure(status: Status, message: impl Display) -> Outcome {
        Outcome {
            status,
            data: vec![0],
            length: 0,
            messages: terminated(format!("tepui: error: {message}\n").as_bytes()),
            warnings: 0,
            errors: 1,
        }
    }

    pub fn new(compilation: Compilation) -> Outcome {
        let diagnostics = &compilation.diagnostics;
        let is_warning = |one: &&Diagnostic| one.severity == Severity::Warning;
        let warnings = diagnostics.iter().filter(is_warning).count();
        let lacks_stage = |one: &Diagnostic| one.place.is_none() && one.message.contains("stage");
        let status = match compilation.output {
            Some(_) => Status::Success,
            None if diagnostics.iter().any(lacks_stage) => Status::InvalidStage,
            None => Status::CompilationError,
        };
        let messages: String = diagnostics.iter().map(Diagnostic::to_string).collect();
        let (length, data) = match compilation.output {
            Some(Output::Spirv(words)) => (size_of_val(&words[..]), words),
            Some(Output::Text(text)) => (text.len(), as_words(text)),
            _ => (0, vec![0]),
        };
        Outcome {
            status,
            data,
            length,
            messages: terminated(messages.as_bytes()),
            warnings,
            errors: diagnostics.len() - warnings,
        }
    }
}

fn as_words(text: String) -> Vec<u32> {
    let mut bytes = text.into_bytes();
    bytes.extend([0; 4]);
    let (words, _) = bytes.as_chunks();
    words.iter().copied().map(u32::from_ne_bytes).collect()
}

type Handle<'a> = Option<&'a Outcome>;

#[unsafe(no_mangle)]
extern "C" fn shaderc_result_release(_: Option<Box<Outcome>>) {}

#[unsafe(no_mangle)]
extern "C" fn shaderc_result_get_compilation_status(handle: Handle) -> Status {
    handle.map_or(Status::NullResultObject, |outcome| outcome.status)
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_result_get_length(handle: Handle) -> usize {
    handle.map_or(0, |outcome| outcome.length)
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_result_get_bytes(handle: Handle) -> *const c_char {
    handle.map_or(std::ptr::null(), |outcome| outcome.data.as_ptr().cast())
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_result_get_num_warnings(handle: Handle) -> usize {
    handle.map_or(0, |outcome| outcome.warnings)
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_result_get_num_errors(handle: Handle) -> usize {
    handle.map_or(0, |outcome| outcome.errors)
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_result_get_error_message(handle: Handle) -> *const c_char {
    handle.map_or(c"".as_ptr(), |outcome| outcome.messages.as_ptr().cast())
}
