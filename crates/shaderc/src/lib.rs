//! libshaderc's C interface. `include/shaderc/shaderc.h` documents each function.
//!
//! A handle is a `Box`, and the functions take it as `Option<&T>`, so that null needs no `unsafe`.
//! What is left of that is reading C's strings, here, and calling the callbacks, in `includes`.
//!
//! # Safety
//!
//! Each handle must be null or live, and not be changed while another thread uses it. Each string
//! must be null, or have its length or a final NUL.

#![allow(clippy::missing_safety_doc, reason = "one contract, above, serves all")]

mod compile;
mod includes;
mod kinds;
mod options;
mod outcome;

use std::ffi::{CStr, c_char};

/// The bytes at `start`. Null stands for none.
unsafe fn bytes<'a>(start: *const c_char, length: usize) -> &'a [u8] {
    match start.is_null() {
        true => &[],
        // SAFETY: the caller has given this length for it.
        false => unsafe { std::slice::from_raw_parts(start.cast(), length) },
    }
}

/// The bytes before the NUL. Null stands for none.
unsafe fn string<'a>(start: *const c_char) -> &'a [u8] {
    match start.is_null() {
        true => &[],
        // SAFETY: the caller has ended it in NUL.
        false => unsafe { CStr::from_ptr(start) }.to_bytes(),
    }
}

/// Text for C. A NUL within becomes a space.
fn terminated(text: &[u8]) -> Vec<u8> {
    let visible = |&byte: &u8| if byte == 0 { b' ' } else { byte };
    text.iter().map(visible).chain([0]).collect()
}

/// Gives a result through a pointer, unless that is null.
unsafe fn put<T>(place: *mut T, value: T) {
    if !place.is_null() {
        // SAFETY: the caller has room for a `T` there.
        unsafe { place.write(value) }
    }
}
