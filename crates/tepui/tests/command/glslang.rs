//! glslangValidator's flags.

use crate::{EMPTY, Folder, assert_has};

const TINTED: &str = "#version 450
#include <tint.h>
out vec4 colour;
uniform Block { vec4 base; };
void main() { colour = base * TINT; }
";

#[test]
fn outputs_are_named_after_their_stages() {
    let folder = Folder::with(&[("x.vert.glsl", EMPTY), ("x.frag", EMPTY), ("y.glsl", EMPTY)]);
    folder.output("-V x.vert.glsl x.frag");
    folder.output("y.glsl -V -S comp");
    assert_eq!(
        folder.listing(),
        "comp.spv frag.spv vert.spv x.frag x.vert.glsl y.glsl"
    );
    assert_eq!(
        folder.bytes("comp.spv"),
        folder.output("-fshader-stage=comp y.glsl -o -")
    );
    folder.fails("-V y.glsl", 2, "add `-S STAGE`");
    folder.fails("-V x.frag x.vert.glsl -o x.spv", 2, "one stage");
}

#[test]
fn each_flag_means_what_its_twin_does() {
    let folder = Folder::with(&[("x.frag", TINTED), ("inc/tint.h", "#define TINT K\n")]);
    let pairs = [
        ("-V --quiet", ""),
        ("-G", "--target-env=opengl"),
        ("--client opengl100", "--target-env=opengl"),
        ("-V --target-env vulkan1.3", "--target-env=vulkan1.3"),
        ("-V --target-env spirv1.4", "--target-spv=spv1.4"),
        ("-V -x", "-mfmt=num"),
        ("-V -Od -g", "-O0 -g"),
        ("-V -g0", "--strip"),
        (
            "-V -e shade --source-entrypoint main",
            "--entry-point=shade",
        ),
        ("-V --shift-ubo-bindings frag 4", "-fubo-binding-base 4"),
        ("-V -UK --define-macro K=3.0", "-DK=3.0"),
    ];
    for (theirs, ours) in pairs {
        let ours = format!("-DK=2.0 -Iinc -fauto-map-locations -fauto-bind-uniforms {ours}");
        assert_eq!(
            folder.output(&format!("-DK=2.0 -Iinc --aml --amb {theirs} x.frag -o -")),
            folder.output(&format!("{ours} x.frag -o -")),
            "{theirs}"
        );
    }
    folder.fails("-V -DK=2.0 -UK -Iinc --aml --amb x.frag", 1, "`K`");
    folder.fails("-V --sub 4 1 x.frag", 1, "for one set is not supported");
}

#[test]
fn a_header_and_its_depfile_are_written() {
    let folder = Folder::with(&[("x.frag", TINTED), ("tint.h", "#define TINT 2.0\n")]);
    folder.output("-V --aml --amb -I. --vn x_frag --depfile x.d x.frag -o x.h");
    let words = folder.printed("-V --aml --amb -I. -x x.frag -o -");
    assert_eq!(
        folder.text("x.h"),
        format!("#pragma once\nconst uint32_t x_frag[] = {{\n{words}}};\n")
    );
    assert_eq!(folder.text("x.d"), "x.h: x.frag ./tint.h\n");
    folder.fails("-V --vn x[1];int x.frag", 2, "C identifier");
}

#[test]
fn units_of_one_stage_are_linked() {
    let main = "#version 450\nvec4 place();\nvoid main() { gl_Position = place(); }\n";
    let place = "#version 450\nvec4 place() { return vec4(7.0); }\n";
    let folder = Folder::with(&[("a.vert", main), ("b.vert", place), ("c.frag", EMPTY)]);
    assert_has(&folder.printed("-V -x a.vert b.vert -o -"), "0x40e00000");
    folder.output("-V a.vert b.vert -o both.spv");
    folder.output("-V -l a.vert b.vert c.frag");
    assert_eq!(folder.bytes("both.spv"), folder.bytes("vert.spv"));
    assert!(!folder.bytes("frag.spv").is_empty());
}
