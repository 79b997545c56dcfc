//! TGSI text. What parses must print.

#![no_main]

libfuzzer_sys::fuzz_target!(|source: &str| {
    _ = tepui_tgsi::parse(source).map(|shader| shader.to_string());
});
