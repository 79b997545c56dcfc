//! Links the command at a fixed address, where that makes it start sooner.
//!
//! Make runs one process for each shader. Relocating a position-independent program writes to some
//! forty pages of tables, which takes about as long as compiling a small shader.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let has = |key: &str, wanted: &str| {
        std::env::var(key).is_ok_and(|values| values.split(',').any(|value| value == wanted))
    };
    // A static program is linked with `-static-pie`, which this flag contradicts.
    if has("CARGO_CFG_TARGET_OS", "linux")
        && has("CARGO_CFG_TARGET_ARCH", "x86_64")
        && has("CARGO_CFG_TARGET_ENV", "gnu")
        && !has("CARGO_CFG_TARGET_FEATURE", "crt-static")
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
