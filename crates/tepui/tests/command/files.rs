//! The names of outputs, and how a shader's stage is found.

use crate::{BROKEN, EMPTY, Folder, assert_has};

#[test]
fn one_input_goes_to_a_spv() {
    let folder = Folder::with(&[("x.vert", EMPTY), ("y.vert", EMPTY)]);
    folder.fails("x.vert y.vert", 2, "need `-c`");
    folder.fails("-c x.vert y.vert -o z", 2, "`-o`");
    folder.output("x.vert");
    assert_eq!(folder.listing(), "a.spv x.vert y.vert");
    assert_eq!(folder.bytes("a.spv")[..4], [0x03, 0x02, 0x23, 0x07]);
    assert_eq!(folder.output("x.vert -o -"), folder.bytes("a.spv"));
}

#[test]
fn outputs_are_named_after_inputs_in_the_current_directory() {
    let names = [
        "src/a.vert",
        "src/b.frag",
        "src/c.glsl",
        "src/d.vert.glsl",
        "src/e.rgen",
    ];
    let folder = Folder::with(&names.map(|name| (name, EMPTY)));
    folder.output(&format!("-c -fshader-stage=vert {}", names.join(" ")));
    folder.output("-S src/a.vert");
    folder.output("-c --emit=ir src/a.vert");
    folder.output("-fsyntax-only src/a.vert src/b.frag");
    assert_eq!(
        folder.listing(),
        "a.vert.ir a.vert.spv a.vert.spvasm b.frag.spv c.spv d.vert.spv e.spv src"
    );
}

#[test]
fn no_file_is_both_an_output_and_something_else() {
    let folder = Folder::with(&[("a/x.vert", EMPTY), ("b/x.vert", EMPTY)]);
    folder.fails("-c a/x.vert b/x.vert", 2, "`x.vert.spv` would be both");
    folder.fails("a/x.vert -o a/x.vert", 2, "an input");
    folder.fails("a/x.vert -o b/../a/x.vert", 2, "an input");
    folder.fails("a/x.vert -MD -MF ./a/x.vert", 2, "an input");
    folder.fails("a/x.vert -o x -MD -MF x", 2, "Make rule");
    assert_eq!(folder.listing(), "a b");
}

#[test]
fn a_file_that_would_not_be_written_is_refused() {
    let folder = Folder::with(&[("x.vert", EMPTY)]);
    folder.fails("x.vert --emit=ir --reflect=r", 2, "`--reflect`");
    for flag in ["--reflect=r", "--vn=words", "-MF d"] {
        folder.fails(&format!("stats {flag} x.vert"), 2, "writes no files");
    }
}

#[test]
fn the_flag_beats_the_pragma_which_beats_the_extension() {
    let pragma = "#version 450\n#ifdef P\n#pragma shader_stage(fragment)\n#endif\nvoid main() {}";
    let folder = Folder::with(&[("x.vert", pragma), ("y.vert", pragma), ("z.glsl", pragma)]);
    assert_has(&folder.assembly("x.vert"), "OpEntryPoint Vertex");
    assert_has(&folder.assembly("-DP x.vert"), "OpEntryPoint Fragment");
    folder.output("-S -DP x.vert -fshader-stage=compute y.vert");
    assert_has(&folder.text("x.vert.spvasm"), "OpEntryPoint Fragment");
    assert_has(&folder.text("y.vert.spvasm"), "OpEntryPoint GLCompute");
    folder.fails("z.glsl", 1, "z.glsl: error: the shader's stage is unknown");

    let piped = folder.run_with_input("-DP -S - -o -", pragma);
    assert_has(
        &String::from_utf8(piped.stdout).unwrap(),
        "OpEntryPoint Fragment",
    );
}

#[test]
fn the_others_compile_after_one_fails() {
    let folder = Folder::with(&[("a.vert", BROKEN), ("b.vert", EMPTY), ("a.vert.spv", "old")]);
    folder.fails("-c a.vert b.vert", 1, "a.vert:2:");
    assert_eq!(folder.text("a.vert.spv"), "old");
    assert_eq!(folder.listing(), "a.vert a.vert.spv b.vert b.vert.spv");
    folder.fails(
        "-c absent.vert b.vert",
        2,
        "tepui: error: cannot read `absent.vert`",
    );
}

#[test]
fn words_can_be_written_as_text() {
    let folder = Folder::with(&[("x.vert", EMPTY)]);
    let bytes = folder.output("x.vert -mfmt=bin -o -");
    let word = |bytes: &[u8]| format!("0x{:08x}", u32::from_le_bytes(bytes.try_into().unwrap()));
    let line = |bytes: &[u8]| bytes.chunks(4).map(word).collect::<Vec<_>>().join(",");
    let list = bytes.chunks(16).map(line).collect::<Vec<_>>().join(",\n");
    assert_eq!(folder.printed("x.vert -mfmt=num -o -"), format!("{list}\n"));
    folder.output("-c -mfmt=c x.vert");
    assert_eq!(folder.text("x.vert.spv"), format!("{{{list}}}\n"));
    folder.fails("-S -mfmt=c x.vert", 2, "`-mfmt`");
    folder.fails("-E -mfmt=num x.vert", 2, "`-mfmt`");
}

#[test]
fn threads_change_neither_output_nor_messages() {
    let folder = Folder::with(&[]);
    let mut inputs = String::new();
    for n in 0..40 {
        let body = format!("shader{n} ").repeat(if n % 3 == 0 { 2000 } else { 1 });
        folder.write(
            &format!("{n}.vert"),
            format!("#extension X{n} : warn\n{body}"),
        );
        inputs += &format!(" {n}.vert");
    }
    let [one, many] = ["-j1", "-j 8"].map(|flag| folder.run(&format!("-E {flag} {inputs}")));
    assert!(one.stderr.ends_with("40 warnings generated.\n"));
    assert_eq!((one.stdout, one.stderr), (many.stdout, many.stderr));
}
