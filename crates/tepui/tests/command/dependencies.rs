//! Make rules.

use crate::{EMPTY, Folder};

const RULE: &str = "src/x.vert src/../a.h inc/b.h\n";

fn project() -> Folder {
    let main = format!("{EMPTY}#include \"../a.h\"\n#include <b.h>\n#include <b.h>\nTAIL");
    Folder::with(&[("src/x.vert", &main), ("a.h", ""), ("inc/b.h", "")])
}

#[test]
fn m_prints_the_rule_and_nothing_else() {
    let folder = project();
    let rule = |flags: &str| folder.printed(&format!("-Iinc src/x.vert {flags}"));
    assert_eq!(rule("-M"), format!("x.vert.spv: {RULE}"));
    assert_eq!(
        rule("-MM -MT goal -MP"),
        format!("goal: {RULE}src/../a.h:\ninc/b.h:\n")
    );
    assert_eq!(folder.listing(), "a.h inc src");
    assert_eq!(rule("-M -o rule"), "");
    assert_eq!(folder.text("rule"), format!("x.vert.spv: {RULE}"));
}

#[test]
fn md_compiles_too() {
    let folder = project();
    let compile = |flags: &str| folder.output(&format!("-Iinc -DTAIL src/x.vert {flags}"));
    compile("-MD -c");
    compile("-MMD -o out");
    compile("-MD -MF named -o other");
    assert_eq!(folder.text("x.vert.spv.d"), format!("x.vert.spv: {RULE}"));
    assert_eq!(folder.text("out.d"), format!("out: {RULE}"));
    assert_eq!(folder.text("named"), format!("other: {RULE}"));
    assert_eq!(folder.bytes("out"), folder.bytes("x.vert.spv"));
}

#[test]
fn the_rule_is_written_after_an_error() {
    let folder = project();
    folder.fails("-Iinc -MD src/x.vert -o out", 1, "error");
    assert_eq!(folder.text("out.d"), format!("out: {RULE}"));
    assert_eq!(folder.listing(), "a.h inc out.d src");
}

#[test]
fn paths_are_escaped() {
    let folder = Folder::with(&[("my dir/x.vert", "#include \"$a#b\""), ("my dir/$a#b", "")]);
    assert_eq!(
        folder.printed("-M -MT my~goal my~dir/x.vert"),
        "my\\ goal: my\\ dir/x.vert my\\ dir/$$a\\#b\n"
    );
}

#[test]
fn flags_that_do_not_go_together() {
    let folder = Folder::with(&[("x.vert", EMPTY), ("y.vert", EMPTY)]);
    folder.fails("-MF rule x.vert", 2, "need `-M` or `-MD`");
    folder.fails("-M -MF rule x.vert y.vert", 2, "one input");
    folder.fails("-M -MT goal x.vert y.vert", 2, "one input");
    assert_eq!(
        folder.printed("-M x.vert y.vert"),
        "x.vert.spv: x.vert\ny.vert.spv: y.vert\n"
    );
}
