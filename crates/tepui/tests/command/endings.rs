//! A full disk, a closed pipe, an unreadable include and an interrupt each end the command cleanly.
//!
//! An interrupt in the middle of a write is tested beside `output/interrupts.rs`.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Command};

use crate::{Folder, assert_has};

const SIGINT: i32 = 2;
const SIGTERM: i32 = 15;

const VERTEX: &str = "#version 450\nvoid main() { gl_Position = vec4(1); }\n";
const TEST: &str = "[vertex shader passthrough]
[fragment shader]
void main() { gl_FragColor = fract(sin(gl_FragCoord.xyxy * gl_FragCoord.yyxx) * 999.0); }
[test]
draw rect -1 -1 2 2
";
const COUNTS: &str = "shader,stage,variant,instructions\na,frag,,7\n";

/// Each kind of call that writes files, and the file that is too large for a nearly full disk.
/// Most write smaller ones before it.
const WRITERS: &[(&str, &str)] = &[
    ("-E big.frag -o out", "out"),
    ("big.frag -o out -MD --reflect=out.json", "out"),
    ("--emit=tgsi big.frag -o out -MD", "out"),
    ("--emit=intel big.frag -o out", "out"),
    ("--link a.vert big.frag -o new/out -MD", "new/out/frag.spv"),
    ("--link --emit=tgsi a.vert big.frag -o out", "out/frag.tgsi"),
    ("report a.csv a.csv --html out", "out"),
    ("run a.shader_test --png out", "out"),
];

const PRINTERS: &[&str] = &[
    "-E a.vert",
    "-M a.vert",
    "a.vert -o -",
    "--link -S a.vert big.frag",
    "stats a.vert big.frag",
    "report a.csv a.csv",
    "run a.shader_test",
    "--help",
];

fn folder() -> Folder {
    let steps: String = (0..200).map(|n| format!("c = sin(c + {n}.5);\n")).collect();
    let big = format!(
        "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() {{ c = gl_FragCoord; {steps} }}"
    );
    Folder::with(&[
        ("a.vert", VERTEX),
        ("big.frag", &big),
        ("a.shader_test", TEST),
        ("a.csv", COUNTS),
    ])
}

/// All that is under the folder, with the bytes of each file.
fn contents(folder: &Folder) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = walkdir::WalkDir::new(&folder.0).into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths
        .map(|path| (path.clone(), fs::read(path).ok()))
        .collect()
}

/// No file may grow past 2 KiB.
fn fails_on_a_full_disk(folder: &Folder, arguments: &str, file: &str) {
    let before = contents(folder);
    let script = format!("ulimit -f 4; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_tepui")]);
    let output = shell.current_dir(&folder.0).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{arguments}");
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_has(&stderr, &format!("cannot write `{file}`"));
    assert!(contents(folder) == before, "{arguments}");
}

#[test]
fn a_full_disk_leaves_nothing_new_and_all_that_is_old() {
    for (arguments, file) in WRITERS {
        let folder = folder();
        fails_on_a_full_disk(&folder, arguments, file);
        let inputs = contents(&folder);
        folder.output(arguments);
        for (path, bytes) in contents(&folder) {
            if bytes.is_some() && !inputs.contains_key(&path) {
                fs::write(path, "old").unwrap();
            }
        }
        fails_on_a_full_disk(&folder, arguments, file);
    }
}

#[test]
fn an_output_is_not_written_without_the_files_that_go_with_it() {
    let folder = folder();
    fs::create_dir(folder.0.join("out.json")).unwrap();
    let before = contents(&folder);
    folder.fails("--emit=tgsi a.vert -o out", 1, "cannot write `out.json`");
    folder.fails("a.vert -o out -MD -MF no/d", 1, "cannot write `no/d`");
    folder.fails("a.vert -o out --reflect=no/r", 1, "cannot write `no/r`");
    folder.fails("--link a.vert -o a.csv/out", 1, "cannot make the folder");
    assert!(contents(&folder) == before);
}

#[test]
fn a_full_device_is_reported_once() {
    let folder = folder();
    folder.fails("-E a.vert -o /dev/full", 1, "cannot write `/dev/full`");
    for arguments in PRINTERS {
        let full = File::create("/dev/full").unwrap();
        let output = folder.command(arguments).stdout(full).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        let reports = stderr.matches("cannot write the output").count();
        assert_eq!((output.status.code(), reports), (Some(1), 1), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = folder();
    for arguments in PRINTERS {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(arguments).stdout(writer).output().unwrap();
        let ending = (output.status.code(), output.stderr);
        assert_eq!(ending, (Some(0), Vec::new()), "{arguments}");
    }
}

#[test]
fn an_unreadable_include_is_an_error_with_its_place() {
    let folder = Folder::with(&[
        ("a.vert", "#version 450\n#include \"a.h\"\n"),
        ("later/a.h", "void main() {}\n"),
        ("out", "old"),
    ]);
    // Permissions would not stop root.
    symlink("a.h", folder.0.join("a.h")).unwrap();
    let before = contents(&folder);
    for flags in ["-o out", "-E -o out", "--link -o new", "--emit=tgsi -c"] {
        let message = "a.vert:2:10: error: cannot include `a.h`: cannot read `a.h`";
        folder.fails(&format!("-Ilater a.vert {flags}"), 1, message);
    }
    assert!(contents(&folder) == before);
}

fn interrupt(mut child: Child, signal: i32) {
    let script = format!("kill -{signal} {}", child.id());
    let sent = Command::new("sh").args(["-c", &script]).status().unwrap();
    assert!(sent.success());
    assert_eq!(child.wait().unwrap().signal(), Some(signal));
}

#[test]
fn an_interrupt_between_files_ends_the_command_at_once() {
    for signal in [SIGINT, SIGTERM] {
        // So much text is compiled and written before any more is read.
        let large = format!("{VERTEX}{}", " ".repeat(1 << 20));
        let folder = Folder::with(&[("a.vert", &large)]);
        let fifo = folder.fifo("b.vert");
        let child = folder.command("-c -j1 a.vert b.vert").spawn().unwrap();
        // This returns when the command has come to its second input, for which it then waits.
        let _writer = File::create(fifo).unwrap();
        interrupt(child, signal);
        assert_eq!(folder.listing(), "a.vert a.vert.spv b.vert");
        assert_eq!(folder.bytes("a.vert.spv"), folder.output("a.vert -o -"));
    }
}

#[test]
fn an_interrupt_does_not_wait_for_the_reader_of_a_fifo() {
    let more_than_a_pipe_holds = format!("{}\n", "word".repeat(100)).repeat(5_000);
    let folder = Folder::with(&[("a.vert", &more_than_a_pipe_holds)]);
    let fifo = folder.fifo("out");
    let child = folder.command("-E a.vert -o out").spawn().unwrap();
    let _reader = File::open(fifo).unwrap();
    interrupt(child, SIGTERM);
}
