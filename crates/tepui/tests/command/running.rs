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
fn a_draw_needs_its_rows_of_vertex_data() {
    let text = HALVES.replace("[test]", "[vertex data]\npiglit_vertex/float/2\n[test]");
    let (status, _, errors) = verdict(&format!("{text}draw arrays GL_POINTS 0 1"));
    assert_eq!(status, 1);
    assert_has(&errors, "there are only 0 vertices");
}

#[test]
fn a_script_that_asks_for_too_much_is_skipped() {
    for (lines, reason) in [
        ("draw instanced rect 4000000000 0 0 1 1", "1048576 vertices"),
        (
            "draw arrays instanced GL_POINTS 0 0 4000000000",
            "1048576 vertices",
        ),
        ("ssbo 0 200000000\nssbo 1 200000000", "bytes of buffers"),
        (
            "texture storage 0 2DArray GL_RGBA8 24 (1 1 16000000)",
            "texels",
        ),
    ] {
        let (status, printed, _) = verdict(&format!("{HALVES}{lines}"));
        assert_eq!(status, 77, "{lines}");
        assert_has(&printed, reason);
    }
}

#[test]
fn a_copy_of_a_huge_array_is_skipped() {
    let text = "[require]\nGLSL >= 4.30\n[compute shader]\nlayout(local_size_x = 1) in;
        layout(std430) buffer B { float a[8000000]; float b[8000000]; };
        void main() { a = b; }\n[test]\ncompute 1 1 1";
    // The optimiser would make a loop of it.
    let ran = Folder::with(&[("a.shader_test", text)]).run("run -O0 a.shader_test");
    assert_eq!(ran.status, 77);
    assert_has(&String::from_utf8_lossy(&ran.stdout), "scalars at once");
}

#[test]
fn a_subroutine_index_out_of_range_calls_nothing() {
    let (status, _, errors) = verdict(
        "[require]\nGLSL >= 4.30\n[compute shader]\nlayout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer B { int n; };
        subroutine void S(); subroutine(S) void f() { n = 1; } subroutine uniform S s[2];
        void main() { s[n](); }
[test]\nssbo 0 4\nssbo 0 subdata int 0 7\ncompute 1 1 1\nprobe ssbo int 0 0 == 7",
    );
    assert_eq!((status, &*errors), (0, ""));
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
