//! `tepui stats` and `tepui report`.

use super::*;

const PROGRAM: &str = "[require]\nGLSL >= 4.50\n\
    [vertex shader]\nin vec2 p;\nout float a, b;\nvoid main() { a = p.x; b = p.y; }\n\
    [fragment shader]\nin float a, b;\nout float c;\nvoid main() { c = a * b; }\n";

const BEFORE: &str = "shader,stage,variant,instructions,varying_slots
a,vert,,1200,0
a,frag,,100,4
b,frag,,10,2
gone,frag,,7,0
";
const AFTER: &str = "shader,stage,variant,instructions,varying_slots
a,vert,,1200,0
a,frag,,90,3
b,frag,,15,2
new,frag,simd16,7,0
";
const REPORT: &str = "\
instructions helped: a frag: 100 -> 90 (-10.00%)

instructions HURT: b frag: 10 -> 15 (+50.00%)

varying_slots helped: a frag: 4 -> 3 (-25.00%)

LOST: gone frag

GAINED: new frag simd16

total instructions in shared programs: 1310 -> 1305 (-0.38%)
instructions in affected programs: 110 -> 105 (-4.55%)
helped: 1
HURT: 1

total varying_slots in shared programs: 6 -> 5 (-16.67%)
varying_slots in affected programs: 4 -> 3 (-25.00%)
helped: 1
HURT: 0

LOST: 1
GAINED: 1
";

fn tables() -> Folder {
    Folder::with(&[("before.csv", BEFORE), ("after.csv", AFTER)])
}

/// The CSV without `bytes`, which any change to a writer moves.
fn without_sizes(csv: &[u8]) -> String {
    let row = |line: &str| {
        let cells: Vec<&str> = line.rsplitn(3, ',').collect();
        format!("{},{}\n", cells[2], cells[0])
    };
    str::from_utf8(csv).unwrap().lines().map(row).collect()
}

#[test]
fn stats_has_a_row_for_each_stage_under_the_paths() {
    let folder = Folder::with(&[
        ("db/z.comp", EMPTY),
        ("db/sub/a.shader_test", PROGRAM),
        ("db/notes.txt", ""),
    ]);
    let csv = folder.output("stats db db/z.comp -j3");
    let expected = "shader,stage,variant,instructions,varying_slots
db/sub/a.shader_test,vert,,3,0
db/sub/a.shader_test,frag,,6,1
db/z.comp,comp,,1,0
";
    assert_eq!(without_sizes(&csv), expected);
    assert_eq!(folder.output("stats db -j1"), csv);
    let unpacked = folder.output("stats --disable-pass=pack-varyings db");
    assert_has(&without_sizes(&unpacked), "frag,,5,2\n");
}

#[test]
fn a_shader_that_fails_has_no_row_and_is_lost() {
    let folder = Folder::with(&[("db/a.frag", EMPTY), ("db/b.frag", EMPTY)]);
    folder.write("before.csv", folder.output("stats db"));
    folder.write("db/a.frag", BROKEN);
    let ran = folder.run("stats db");
    assert_eq!(ran.status, 1);
    assert_has(&ran.stderr, "db/a.frag:2:15: error: ");
    assert_has(&ran.stderr, "1 of 2 files failed");
    folder.write("after.csv", ran.stdout);
    let report = folder.printed("report before.csv after.csv");
    assert_has(&report, "LOST: db/a.frag frag\n");
    assert_has(&report, "LOST: 1\n");
}

#[test]
fn a_path_stays_text_in_a_spreadsheet() {
    let folder = Folder::with(&[("=1,\"2\"/a.frag", EMPTY)]);
    assert_has(
        &folder.printed("stats =1,\"2\""),
        "\n\"./=1,\"\"2\"\"/a.frag\",frag,,",
    );
}

#[test]
fn stats_refuses_what_it_cannot_do() {
    let folder = Folder::with(&[("empty/notes.txt", "")]);
    folder.fails("stats", 2, "needs files or folders");
    folder.fails("stats missing", 2, "cannot read `missing`");
    folder.fails(
        "stats empty",
        2,
        "no `.shader_test` or stage file under `empty`",
    );
    folder.fails("stats -o x.csv empty", 2, "writes no files");
    folder.fails("stats -E empty", 2, "cannot measure");
}

#[test]
fn report_sums_up_the_shared_rows() {
    assert_eq!(tables().printed("report before.csv after.csv"), REPORT);
}

#[test]
fn the_greatest_changes_are_listed_first() {
    let folder = tables();
    folder.write(
        "after.csv",
        BEFORE.replace("100", "50").replace(",10,", ",1,"),
    );
    let report = folder.printed("report --top=1 before.csv after.csv");
    assert_has(
        &report,
        "instructions helped: b frag: 10 -> 1 (-90.00%)\ninstructions helped: and 1 more\n",
    );
}

#[test]
fn the_gate_fails_on_what_is_hurt_or_lost() {
    let folder = tables();
    folder.output("report --fail-on-hurt before.csv before.csv");
    folder.fails(
        "report --fail-on-hurt before.csv after.csv",
        1,
        "1 HURT in instructions, 1 LOST",
    );
    folder.write("after.csv", BEFORE.replace("100", "101"));
    folder.output("report --fail-on-hurt=varying_slots before.csv after.csv");
    folder.fails(
        "report --fail-on-hurt=slots before.csv after.csv",
        2,
        "`slots`, which is not a column",
    );
}

#[test]
fn a_spreadsheet_may_have_saved_the_file_again() {
    let folder = tables();
    let saved = "\u{feff}Run of Monday;;;;;\r\n\r\n\"Stage\";Shader;Variant;Instructions;Varying slots;\r\n\
        frag;b;;10,00;2;\r\nvert; a ;;1.200;0;\r\n;;;;;\r\nfrag;\"a\";;100;4;\r\nfrag;gone;;7;0;";
    let wide = format!("\u{feff}{}", BEFORE.replace(',', "\t"));
    let wide: Vec<u8> = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [saved.as_bytes(), &wide] {
        folder.write("before.csv", bytes);
        assert_eq!(folder.printed("report before.csv after.csv"), REPORT);
    }
}

#[test]
fn a_fault_in_a_table_is_reported_with_its_line() {
    let folder = tables();
    let faults = [
        (
            "b,frag,,10,2",
            "\nb,frag,,1E+01,2",
            "before.csv:5: `instructions` is `1E+01`, which may have been rounded",
        ),
        (
            "1200",
            "1.000",
            "before.csv:2: `instructions` is `1.000`, which could be decimals or thousands",
        ),
        ("1200", "1,200", "before.csv:2: this row has 6 cells"),
        (",10,2", ",10", "before.csv:4: `varying_slots` is empty"),
        (
            "gone,frag",
            "b,frag",
            "before.csv:5: `b frag` is in line 4 already",
        ),
        (
            "gone,frag",
            "Total,",
            "before.csv:5: `stage` is empty, not a stage",
        ),
        ("shader,", "file,", "has no header"),
    ];
    for (right, wrong, message) in faults {
        folder.write("before.csv", BEFORE.replace(right, wrong));
        folder.fails("report before.csv after.csv", 2, message);
    }
    folder.fails("report after.csv", 2, "takes two files");
}

#[test]
fn verbose_linking_tells_the_slots() {
    let folder = Folder::with(&[("a.shader_test", PROGRAM)]);
    let ran = folder.run("--verbose --emit=ir a.shader_test");
    assert_eq!(ran.stderr, "vertex to fragment: 2 slots before, 1 after\n");
}

#[test]
fn a_webgl_shader_is_measured_as_it_is_compiled() {
    let text = "precision mediump float; void main() { gl_FragColor = vec4(1); }";
    let folder = Folder::with(&[("a.frag", text)]);
    assert_has(&folder.printed("stats --relaxed a.frag"), "a.frag,frag");
}
