//! Includes, macros from the command line, and `-E`.

use crate::{EMPTY, Folder, assert_has};

/// The lines of the preprocessed text that are neither empty nor directives.
fn code(folder: &Folder, arguments: &str) -> String {
    let text = folder.printed(&format!("-E {arguments}"));
    let lines = text
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.collect::<Vec<_>>().join(" ")
}

#[test]
fn includes_are_searched_beside_the_file_and_then_in_order() {
    let folder = Folder::with(&[
        ("src/x.vert", "#include \"a\"\n#include <a>\n#include \"b\""),
        ("src/a", "beside"),
        ("one/a", "first"),
        ("two/a", "second"),
        ("two/b", "#include \"a\""),
    ]);
    assert_eq!(
        code(&folder, "-Ione -I two src/x.vert"),
        "beside first second"
    );
}

#[test]
fn neither_the_current_directory_nor_an_outer_file_s_is_searched() {
    let folder = Folder::with(&[
        ("here", ""),
        ("src/near", ""),
        ("src/x.vert", "#include \"here\""),
        ("src/y.vert", "#include \"sub/inner\""),
        ("src/sub/inner", "#include \"near\""),
        ("src/z.vert", "#define NAME \"near\"\n#include NAME"),
    ]);
    folder.fails(
        "-E src/x.vert",
        1,
        "src/x.vert:1:10: error: cannot include `here`",
    );
    folder.fails(
        "-E src/y.vert",
        1,
        "src/sub/inner:1:10: error: cannot include `near`",
    );
    folder.fails(
        "-E src/z.vert",
        1,
        "src/z.vert:2:1: error: `#include` needs",
    );
}

#[test]
fn pragma_once_knows_a_file_by_any_path() {
    let main = "#include \"a/once\"\n#include \"a/../a/once\"\n#include <once>";
    let folder = Folder::with(&[("x.vert", main), ("a/once", "#pragma once\nbody")]);
    assert_eq!(code(&folder, "-I./a x.vert"), "body");
}

#[test]
fn macros_from_the_command_line() {
    let folder = Folder::with(&[("x.vert", "[X] F(2) Y"), ("if.vert", "#if X\n#endif")]);
    assert_eq!(
        code(&folder, "-DX -DF(x)=x+1 -DY=1 -DY=a=b x.vert"),
        "[] 2 +1 a=b"
    );
    folder.fails("-E -DX if.vert", 1, "expected an expression");
    folder.fails("-DGL_X x.vert", 2, "reserved");
    folder.fails("-D=1 x.vert", 2, "needs a macro's name");
}

#[test]
fn the_target_and_the_stage_define_macros() {
    let names =
        "#version 450\nVULKAN GL_SPIRV GL_VERTEX_SHADER GL_GOOGLE_include_directive __FILE__";
    let folder = Folder::with(&[("src/x.vert", names)]);
    assert_eq!(
        code(&folder, "src/x.vert"),
        "100 GL_SPIRV 1 1 \"src/x.vert\""
    );
    assert_eq!(
        code(
            &folder,
            "--target-env=opengl -fshader-stage=frag src/x.vert"
        ),
        "VULKAN 100 GL_VERTEX_SHADER 1 \"src/x.vert\""
    );
}

#[test]
fn std_overrides_the_version() {
    let folder = Folder::with(&[("x.vert", "#version 450\n__VERSION__"), ("y.vert", "GL_ES")]);
    let ran = folder.run("-E -std=460core x.vert");
    assert_eq!(ran.stdout, b"#version 460\n460\n");
    assert_has(&ran.stderr, "x.vert:1:1: warning: ");
    assert_eq!(code(&folder, "-std=310es y.vert"), "1");
}

#[test]
fn any_version_can_be_preprocessed() {
    let folder = Folder::with(&[("x.vert", "#version 100\n__VERSION__")]);
    assert_eq!(code(&folder, "x.vert"), "100");
    folder.fails("x.vert", 1, "Vulkan needs GLSL ES 3.10");
}

#[test]
fn preprocessed_text_compiles_to_the_same_module_and_messages() {
    let main = "#version 450\n#include \"value\"\nvoid main() { gl_Position = value; }";
    let folder = Folder::with(&[("x.vert", main), ("value", "\nvec4 value = vec4(V);")]);
    folder.output("-E -DV=2 x.vert -o good.vert");
    assert_eq!(
        folder.output("good.vert -o -"),
        folder.output("-DV=2 x.vert -o -")
    );
    folder.output("-E x.vert -o bad.vert");
    folder.fails("bad.vert", 1, "value:2:19: error: ");
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let folder = Folder::with(&[("clean.vert", EMPTY)]);
    let utf16 = "\u{feff}".encode_utf16().chain(EMPTY.encode_utf16());
    let forms = [
        format!("\u{feff}{EMPTY}").into_bytes(),
        utf16.flat_map(u16::to_le_bytes).collect(),
        EMPTY.replace('\n', "\r\n").into_bytes(),
        [b"/* \xa9 Gr\xf6\xdfe */\n// \xe9\n", EMPTY.as_bytes()].concat(),
    ];
    for form in forms {
        folder.write("saved.vert", form);
        assert_eq!(
            folder.output("saved.vert -o -"),
            folder.output("clean.vert -o -")
        );
    }
}
