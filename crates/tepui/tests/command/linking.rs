//! `--link`, and `.shader_test` input.

use super::*;

const VERTEX: &str = "#version 450\nlayout(location = 0) out vec2 uv;\nvoid main() {}\n";
const FRAGMENT: &str = "#version 450\n#include \"uv.h\"\nvoid main() {}\n";

fn program(input: &str) -> Folder {
    Folder::with(&[
        ("a.vert", VERTEX),
        ("sub/a.frag", FRAGMENT),
        ("sub/uv.h", input),
    ])
}

#[test]
fn a_program_is_a_folder_of_stages() {
    let folder = program("layout(location = 0) in vec2 uv;\n");
    folder.output("--link a.vert sub/a.frag -o out -MD");
    assert_eq!(Folder(folder.0.join("out")).listing(), "frag.spv vert.spv");
    assert_eq!(folder.text("out.d"), "out: a.vert sub/a.frag sub/uv.h\n");
    assert_has(
        &folder.assembly("--link a.vert sub/a.frag"),
        "OpEntryPoint Fragment",
    );
}

#[test]
fn a_link_error_shows_both_files_and_writes_nothing() {
    let folder = program("layout(location = 0) in vec3 uv;\n");
    let call = "--link a.vert sub/a.frag -o out";
    folder.fails(
        call,
        1,
        "sub/uv.h:1:30: error: `uv` has the type `vec3` here",
    );
    folder.fails(call, 1, "a.vert:2:31");
    assert_eq!(folder.listing(), "a.vert sub");
}

#[test]
fn units_agree_on_a_specialisation_constant() {
    let constant = "#version 450\nlayout(constant_id = 7) const int size = SIZE;\n";
    let main = format!("{constant}void main() {{}}").replace("SIZE", "1");
    let folder = Folder::with(&[("a.comp", &main), ("b.comp", constant)]);
    let assembly = folder.assembly("--link -DSIZE=1 a.comp b.comp");
    assert_eq!(assembly.matches("SpecId 7").count(), 1);
    for size in ["2", "-1"] {
        let call = format!("--link -S -DSIZE={size} a.comp b.comp");
        folder.fails(&call, 1, "b.comp:2:35: error: `constant_id = 7`");
    }
}

#[test]
fn local_ray_queries_of_one_name_stay_apart() {
    let header = "#version 460\n#extension GL_EXT_ray_query : require\nrayQueryEXT common_query;";
    let body = "rayQueryEXT query; rayQueryProceedEXT(query); rayQueryProceedEXT(common_query);";
    let first = format!("{header} void other(); void main() {{ {body} other(); }}");
    let second = format!("{header} void other() {{ {body} }}");
    let folder = Folder::with(&[("a.comp", &first), ("b.comp", &second)]);
    let assembly = folder.assembly("--link --target-env=vulkan1.2 a.comp b.comp");
    assert_eq!(assembly.matches("OpVariable").count(), 3);
}

#[test]
fn rows_of_a_picture_that_is_turned_over_count_from_the_top() {
    let text = "#version 150\nlayout(origin_upper_left) in vec4 gl_FragCoord;
        out vec4 colour; void main() { colour = gl_FragCoord; }";
    let folder = Folder::with(&[("a.frag", text)]);
    assert_has(&folder.assembly("--relaxed a.frag"), "OpFSub");
    assert_lacks(&folder.assembly("--relaxed -finvert-y a.frag"), "OpFSub");
}

#[test]
fn flags_that_do_not_fit_a_program_are_refused() {
    let folder = program("");
    folder.fails("--link a.vert", 2, "needs `-o FOLDER`");
    folder.fails("--link -E a.vert", 2, "take single shaders");
    folder.fails("--separable a.vert", 2, "need `--link`");
    folder.write("vert.ir", VERTEX);
    let call = "--link -fshader-stage=vert vert.ir --emit=ir -o .";
    folder.fails(call, 2, "both an input and an output");
}

#[test]
fn captured_varyings_must_be_outputs() {
    let folder = program("");
    folder.output("--link -fsyntax-only --xfb-varyings=uv,gl_Position a.vert");
    folder.fails(
        "--link -fsyntax-only --xfb-varyings=UV a.vert",
        1,
        "did you mean `uv`?",
    );
}

#[test]
fn one_precision_makes_a_relaxed_program_webgl() {
    let vertex = "#ifndef GL_ES\n#error desktop\n#endif\nvoid main() { gl_Position = vec4(1.0); }";
    let fragment = "precision lowp float;\nvoid main() { gl_FragColor = vec4(1.0); }";
    let guarded = "#ifdef GL_ES\nprecision lowp float;\n#endif\nvoid main() {} // lowp";
    let folder = Folder::with(&[
        ("a.vert", vertex),
        ("a.frag", fragment),
        ("b.frag", guarded),
    ]);
    folder.output("--relaxed --link a.vert a.frag -o out");
    folder.fails("--relaxed --link a.vert b.frag -o out", 1, "desktop");
}

#[test]
fn a_captured_part_must_exist() {
    let shader = "#version 450
        struct Pair { float low; float high; };
        layout(location = 0) out Pair pairs[2];
        layout(location = 4) out Block { vec2 places[3]; } blocks[2];
        void main() {}";
    let folder = Folder::with(&[("a.vert", shader)]);
    let call = |names| format!("--link -fsyntax-only --xfb-varyings={names} a.vert");
    folder.output(&call("pairs[1].high,Block[1].places[2],Block[0].places"));
    for wrong in [
        "pairs[2].low",
        "pairs[0].mid",
        "Block[0].places[3]",
        "Block[0]",
        "pairs[x]",
    ] {
        folder.fails(&call(wrong), 1, "has no such part");
    }
}

#[test]
fn a_shader_test_is_for_opengl_and_keeps_its_other_sections() {
    let folder = Folder::with(&[]);
    let start = b"# caf\xe9\r\n[require]\r\nGLSL >= 1.30\r\n".as_slice();
    let shaders =
        b"[vertex shader passthrough]\n[fragment shader]\nvoid f();\nvoid main() { f(); }\n\
        [fragment shader]\nvoid f() { gl_FragColor = vec4(1u); }\n";
    let end = b"[test]\ndraw rect -1 -1 2 2".as_slice();
    folder.write("x.shader_test", [start, shaders, end].concat());
    let written = folder.output("--emit=glsl x.shader_test");
    assert!(written.starts_with(start) && written.ends_with(end));
    let text = String::from_utf8_lossy(&written);
    assert_has(&text, "[vertex shader]\n#version 130\n");
    assert_eq!(text.matches("[fragment shader]").count(), 1);
}
