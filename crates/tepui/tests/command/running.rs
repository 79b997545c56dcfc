//! `tepui run`.

use crate::{Folder, assert_has};

/// The left half is red and the right green, and the top row is clear.
const HALVES: &str = "[require]
GLSL >= 1.30
SIZE 4 2
[vertex shader passthrough]
[fragment shader]
void main() { gl_FragColor = vec4(gl_FragCoord.x < 2.0, gl_FragCoord.x > 2.0, 0, 1); }
[test]
draw rect -1 -1 2 1
";

fn verdict(text: &str) -> (i32, String, String) {
    let ran = Folder::with(&[("a.shader_test", text)]).run("run --via=ir a.shader_test");
    (
        ran.status,
        String::from_utf8(ran.stdout).unwrap(),
        ran.stderr,
    )
}

#[test]
fn a_test_that_holds_passes() {
    let text = format!("\u{feff}{HALVES}probe rgb 0 0 1 0 0\n").replace('\n', "\r\n");
    assert_eq!(verdict(&text), (0, "pass\n".into(), "".into()));
}

#[test]
fn each_failed_probe_tells_its_line_and_what_it_saw() {
    let probes = "probe rect rgba (0, 0, 4, 1) (1, 0, 0, 1)\nssbo 0 4\nprobe ssbo int 0 0 > 0\n";
    let messages = "a.shader_test:9: error: at (2, 0), expected (1.000, 0.000, 0.000, 1.000), \
        saw (0.000, 1.000, 0.000, 1.000)\na.shader_test:11: error: expected > 0, saw 0\n";
    let expected = (1, "fail\n".into(), messages.into());
    assert_eq!(verdict(&format!("{HALVES}{probes}")), expected);
}

#[test]
fn mistakes_in_the_script_fail() {
    for (line, message) in [
        ("uniform int missing 1", "there is no uniform `missing`"),
        ("probe rgb 9 0 1 0 0", "reads no pixel"),
        ("draw rect 0 0 wide 1", "`wide` is not a number"),
        ("link error", "the shaders link, but should not"),
    ] {
        let (status, _, errors) = verdict(&format!("{HALVES}{line}"));
        assert_eq!(status, 1);
        assert_has(&errors, "a.shader_test:9: error: ");
        assert_has(&errors, message);
    }
}

#[test]
fn a_link_error_passes_only_where_it_is_expected() {
    let broken = HALVES.replace("main", "other");
    assert_eq!(verdict(&broken).0, 1);
    assert_eq!(verdict(&format!("{broken}link error")).0, 0);
}

#[test]
fn what_cannot_run_is_skipped() {
    let geometry = "[geometry shader]\nlayout(points) in; layout(points, max_vertices = 1) out;
        void main() {}\n[test]";
    let text = HALVES.replace("1.30", "1.50").replace("gl_FragColor =", "");
    let (status, printed, _) = verdict(&text.replace("[test]", geometry));
    assert_eq!(status, 77);
    assert_eq!(
        printed,
        "skip: running a geometry shader is not supported\n"
    );
    let (_, printed, _) = verdict(&format!("{HALVES}blit color linear"));
    assert_eq!(printed, "skip: `blit color linear` is not supported\n");
}

#[test]
fn the_picture_has_every_pixel_from_the_top() {
    let folder = Folder::with(&[("a.shader_test", HALVES)]);
    assert_eq!(folder.printed("run a.shader_test --png a.png"), "pass\n");
    let bytes = folder.bytes("a.png");
    let mut pixels = [[9; 4]; 8];
    let mut reader = png::Decoder::new(&bytes[..]).read_info().unwrap();
    reader.next_frame(pixels.as_flattened_mut()).unwrap();
    let (clear, red, green) = ([0; 4], [255, 0, 0, 255], [0, 255, 0, 255]);
    assert_eq!(pixels, [clear, clear, clear, clear, red, red, green, green]);
}

#[test]
fn wrong_calls_are_refused() {
    let folder = Folder::with(&[("a.shader_test", HALVES), ("a.frag", crate::EMPTY)]);
    folder.fails("run a.frag", 2, "takes one `.shader_test`");
    folder.fails("run a.shader_test -o out", 2, "writes nothing");
    folder.fails(
        "run a.shader_test --png ./a.shader_test",
        2,
        "a file of its own",
    );
}
