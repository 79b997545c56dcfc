//! `--print-after` and `--time-passes`.

use crate::{Folder, assert_has, assert_lacks};

const SHADER: &str = "#version 450
layout(location = 0) in vec4 p;
vec4 twice(vec4 v) { return v + v; }
void main() { vec4 kept; kept = twice(p); gl_Position = kept; }
";

#[test]
fn the_code_after_a_pass_is_printed_and_the_output_stays() {
    let folder = Folder::with(&[("a.vert", SHADER)]);
    let inlined = folder.run("--print-after=inline a.vert -o -");
    assert_eq!(inlined.stdout, folder.output("a.vert -o -"));
    assert_has(&inlined.stderr, "; after inline\n");
    assert_has(&inlined.stderr, "variable");
    assert_lacks(&inlined.stderr, "call");

    let promoted = folder.run("--print-after=promote,unroll a.vert").stderr;
    assert_has(&promoted, "; after promote\nfn @main");
    assert_has(&promoted, "; unroll did not run");
    assert_lacks(&promoted, "variable");
    folder.fails("--print-after=polish a.vert", 2, "is none of the passes");
}

#[test]
fn each_step_that_ran_has_a_time() {
    let folder = Folder::with(&[("a.vert", SHADER)]);
    let table = folder
        .run("--time-passes --disable-pass=inline a.vert")
        .stderr;
    for step in ["preprocessor", "front end", "promote", "back end", "total"] {
        assert_has(&table, &format!("  {step}\n"));
    }
    assert_lacks(&table, "inline");
}
