//! The IR's text. What the verifier accepts must print as text that parses.

#![no_main]

use tepui_ir::{text, verify};

libfuzzer_sys::fuzz_target!(|source: &str| {
    if let Some(module) = text::parse(source).ok().filter(|it| verify(it).is_ok()) {
        let printed = text::print(&module);
        assert!(text::parse(&printed).is_ok(), "{printed}");
    }
});
