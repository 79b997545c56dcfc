//! The flags that choose a target and shape the SPIR-V.

use crate::{EMPTY, Folder, assert_has, assert_lacks};

const INTERFACE: &str = "#version 450
    layout(constant_id = 7) const int unused_constant = 1;
    layout(location = 3) in vec4 unused_input;
    layout(binding = 5) uniform sampler2D unused_texture;
    layout(location = 0) out vec4 color;
    void main() { for (int i = 0; i < 4; i++) color[i] = 0.5; }";

#[test]
fn the_environment_gives_the_spirv_version() {
    let folder = Folder::with(&[("x.frag", EMPTY)]);
    let minor = |flags: &str| folder.output(&format!("x.frag -o - {flags}"))[5];
    assert_eq!(minor(""), 0);
    for (vulkan, spirv) in [0, 3, 5, 6, 6].into_iter().enumerate() {
        assert_eq!(minor(&format!("--target-env=vulkan1.{vulkan}")), spirv);
    }
    assert_eq!(minor("--target-spv=spv1.4 --target-env=vulkan1.1"), 4);
    assert_eq!(minor("--target-env=opengl"), 0);
    assert_has(&folder.assembly("x.frag"), "OriginUpperLeft");
    assert_has(
        &folder.assembly("--target-env=opengl x.frag"),
        "OriginLowerLeft",
    );
}

#[test]
fn the_last_optimisation_level_wins() {
    let folder = Folder::with(&[("x.frag", INTERFACE)]);
    let with = |flags: &str| folder.output(&format!("x.frag -o- {flags}"));
    assert_eq!(with("-O0 -O"), with(""));
    assert_eq!(with("-Os -O0"), with("-O0"));
    assert_ne!(with("-O0"), with("-O"));
}

#[test]
fn optimising_keeps_names_and_what_is_unused() {
    let folder = Folder::with(&[("x.frag", INTERFACE)]);
    let kept = folder.assembly("-O -fpreserve-bindings x.frag");
    let stripped = folder.assembly("--strip x.frag");
    assert_has(&kept, "SpecId 7");
    for part in ["\"color\"", "Location 3", "Binding 5"] {
        assert_has(&kept, part);
        assert_lacks(&stripped, part);
    }
    assert_has(&folder.assembly("-g x.frag"), "OpLine");
}

#[test]
fn locations_and_bindings_can_be_assigned() {
    let shader = "#version 450
        in vec2 first; in vec2 second; out vec4 color;
        layout(binding = 0) uniform sampler2D fixed_map;
        uniform texture2D free_map;
        layout(binding = 20) uniform sampler nearest;
        void main() { color = texture(fixed_map, first)
            + texture(sampler2D(free_map, nearest), second); }";
    let folder = Folder::with(&[("x.frag", shader)]);
    folder.fails("-fauto-bind-uniforms x.frag", 1, "location");
    folder.fails("-fauto-map-locations x.frag", 1, "binding");
    let both = "-fauto-map-locations -fauto-bind-uniforms x.frag";
    let assembly = folder.assembly(both);
    for part in [
        "first Location 0",
        "second Location 1",
        "color Location 0",
        "free_map Binding 1",
    ] {
        assert_has(&assembly, part);
    }
    let based = |stage| folder.assembly(&format!("-ftexture-binding-base {stage} 10 {both}"));
    assert_has(&based(""), "free_map Binding 10");
    assert_has(&based("frag"), "free_map Binding 10");
    assert_has(&based("vertex"), "free_map Binding 1 ");
}

#[test]
fn flags_that_change_the_code() {
    let shader = "#version 450
        layout(location = 0) in vec4 v;
        void main() { gl_Position = max(v * v + v, 0.0); }";
    let folder = Folder::with(&[("x.vert", shader)]);
    for (flag, part) in [
        ("-finvert-y", "OpFNegate"),
        ("-fnan-clamp", "NMax"),
        ("--exact", "NoContraction"),
        ("--entry-point=start", "\"start\""),
    ] {
        assert_lacks(&folder.assembly("x.vert"), part);
        assert_has(&folder.assembly(&format!("{flag} x.vert")), part);
    }
    let idle = "-x glsl -fentry-point=start -fuav-binding-base 1 x.vert";
    assert_eq!(folder.assembly(idle), folder.assembly("x.vert"));
}

#[test]
fn limits_reach_the_built_in_constants() {
    let shader = "#version 450\nfloat sized[gl_MaxDrawBuffers == 3 ? 1 : -1];\nvoid main() {}";
    let folder = Folder::with(&[("x.frag", shader), ("limits", "MaxDrawBuffers 3\r\n")]);
    folder.fails("x.frag", 1, "x.frag:2:");
    folder.output("-flimit=MaxLights~1~MaxDrawBuffers~3 x.frag");
    folder.output("-flimit-file limits x.frag");
    assert_has(&folder.printed("--show-limits"), "MaxDrawBuffers 8\n");
    folder.fails("-flimit=MaxNothing~1 x.frag", 2, "MaxNothing");
}

#[test]
fn arguments_can_come_from_a_file() {
    let arguments = "\u{feff}-E\r\n\"-DA=1 + 2\" -DB='\"'\r\n'my shader.vert'\r\n";
    let folder = Folder::with(&[("my shader.vert", "A"), ("arguments", arguments)]);
    assert_eq!(folder.printed("@arguments"), "1 + 2\n");
}

#[test]
fn a_wrong_call_exits_with_2() {
    let folder = Folder::with(&[("x.vert", EMPTY)]);
    folder.fails("", 2, "tepui: error: no input files");
    for flags in [
        "--frobnicate",
        "--target-env vulkan1.1",
        "--target-env=vulkan9",
        "--target-spv=spv1.7",
        "-std=451",
        "-fshader-stage=pixel",
        "--disable-pass=cse,nothing",
        "-fubo-binding-base x",
        "-j0",
        "-o",
    ] {
        folder.fails(&format!("x.vert {flags}"), 2, "tepui: error: ");
    }
    assert_eq!(folder.listing(), "x.vert");
    assert_has(&folder.printed("--help"), "Usage:");
}

#[test]
fn what_is_not_built_says_so() {
    let folder = Folder::with(&[
        ("x.vert", EMPTY),
        ("x.rgen", "#version 460\nvoid main() {}\n"),
    ]);
    for call in [
        "-x hlsl x.vert",
        "-V -H x.vert",
        "--relaxed --emit=glsl x.vert",
        "--reflect=x.json --emit=glsl x.vert",
        "--target-env=vulkan1.2 --link x.rgen -o out",
        "--emit=glsl --target-env=vulkan1.0 -finvert-y x.vert",
    ] {
        folder.fails(call, 1, "not supported");
    }
}
