//! The man page and the completions.

use std::process::Command;

use crate::{Folder, assert_has, assert_lacks};

#[test]
fn the_man_page_has_every_flag_of_the_help() {
    let folder = Folder::with(&[]);
    let page = folder.printed("--man").replace(r"\-", "-");
    assert_has(&page, ".TP\n\\fB-o FILE\\fR\nWrite here;");
    for line in folder.printed("--help").lines() {
        if let Some(rest) = line.strip_prefix("  -") {
            assert_has(
                &page,
                &format!("\\fB-{}", rest.split([' ', '\'']).next().unwrap()),
            );
        }
    }
}

#[test]
fn every_completion_is_a_flag() {
    let folder = Folder::with(&[]);
    let script = folder.printed("--completions=bash");
    let words = script.lines().map(str::trim).filter(|w| w.starts_with('-'));
    assert!(words.clone().count() > 80);
    for word in words.filter(|word| !word.ends_with('=')) {
        let knows = |command| {
            let said = folder.run(&format!("{command} {word}")).stderr;
            let complaints = ["unknown flag", "has no flag", " is not ", " none of "];
            !complaints.iter().any(|complaint| said.contains(complaint))
        };
        assert!(knows("run") || knows("report"), "{word}");
    }
    folder.fails("--completions=csh", 2, "none of the shells");
}

#[test]
#[ignore = "needs bash, zsh, fish and groff"]
fn the_shells_and_groff_take_them() {
    let folder = Folder::with(&[]);
    for shell in ["bash", "zsh", "fish"] {
        folder.write(shell, folder.output(&format!("--completions={shell}")));
    }
    folder.write("tepui.1", folder.output("--man"));
    let run = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        let output = command
            .args(arguments)
            .current_dir(&folder.0)
            .output()
            .unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        String::from_utf8(output.stdout).unwrap()
    };
    let script = ". ./bash; COMP_LINE='tepui --emit=g' COMP_POINT=14 _tepui; echo ${COMPREPLY[@]}";
    assert_eq!(run("bash", &["-c", script]), "glsl\n");
    let offered = run("fish", &["-c", "source fish; complete -C 'tepui -Wno-mi'"]);
    assert!(offered.starts_with("-Wno-missing-return\t"));
    assert_lacks(&offered, "uninitialized");
    assert_eq!(run("zsh", &["-n", "zsh"]), "");
    assert_has(
        &run("groff", &["-man", "-ww", "-Tascii", "tepui.1"]),
        "Only check",
    );
}
