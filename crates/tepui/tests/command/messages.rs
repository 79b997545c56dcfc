//! What goes to standard error.

use crate::{BROKEN, Folder, assert_has, assert_lacks};

const WARNS: &str = "#version 450\n#extension GL_X_a : enable\nvoid main() {}\n";

#[test]
fn a_message_has_a_place_a_source_line_and_a_count() {
    let folder = Folder::with(&[("src/x.vert", "#extension GL_X_a : require\n")]);
    let ran = folder.run("-E src/x.vert");
    let expected = [
        "src/x.vert:1:12: error: extension not supported: GL_X_a",
        "    1 | #extension GL_X_a : require",
        "      |            ^~~~~~",
        "1 error generated.\n",
    ];
    assert_eq!((ran.status, ran.stderr), (1, expected.join("\n")));
    assert_eq!(ran.stdout, b"");
}

#[test]
fn the_count_covers_all_files() {
    let folder = Folder::with(&[("a.vert", WARNS), ("b.vert", WARNS), ("c.vert", BROKEN)]);
    folder.fails(
        "-c a.vert b.vert c.vert",
        1,
        "\n2 warnings and 1 error generated.\n",
    );
}

#[test]
fn places_name_standard_input_and_obey_line() {
    let folder = Folder::with(&[]);
    let errors = |text: &str| folder.run_with_input("-fshader-stage=vert -", text).stderr;
    assert_has(&errors(BROKEN), "<stdin>:2:15: error: ");
    let renamed = BROKEN.replace("void", "#line 40 \"name\"\nvoid");
    assert_has(&errors(&renamed), "name:40:15: error: ");
}

#[test]
fn werror_makes_errors_and_w_beats_it() {
    let folder = Folder::with(&[("x.vert", WARNS)]);
    folder.fails(
        "-Werror x.vert",
        1,
        "error: extension not supported: GL_X_a",
    );
    assert_eq!(folder.listing(), "x.vert");
    folder.fails("x.vert", 0, "warning: extension not supported: GL_X_a");
    folder.output("-w -Werror x.vert");
}

#[test]
fn a_long_line_is_cut_and_control_characters_are_not_passed_on() {
    let line = format!("{0}\x1b[2J {0}", "a ".repeat(10_000));
    let folder = Folder::with(&[("x.vert", &format!("#version 450\n{line}"))]);
    let stderr = folder.run("x.vert").stderr;
    assert_has(&stderr, "x.vert:2:20001: error: U+001B");
    assert_lacks(&stderr, "\x1b");
    assert!(stderr.len() < 500, "{stderr}");
}
