//! The command, run as a build would run it.

mod debugging;
mod dependencies;
mod endings;
mod files;
mod flags;
mod glslang;
mod linking;
mod manual;
mod measuring;
mod messages;
mod page;
mod preprocessor;
mod reflecting;
mod running;
mod tracing;
mod warnings;
mod writing;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// A shader of any stage.
const EMPTY: &str = "#version 450\nvoid main() {}\n";
const BROKEN: &str = "#version 450\nvoid main() { missing; }\n";

/// An empty folder for one test to work in.
struct Folder(PathBuf);

struct Ran {
    status: i32,
    stdout: Vec<u8>,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let test = std::thread::current().name().unwrap().replace("::", "-");
        let folder = Folder(
            Path::new(env!("CARGO_TARGET_TMPDIR"))
                .join("command")
                .join(test),
        );
        let _ = fs::remove_dir_all(&folder.0);
        fs::create_dir_all(&folder.0).unwrap();
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    #[cfg(target_os = "linux")]
    fn fifo(&self, name: &str) -> PathBuf {
        let path = self.0.join(name);
        let made = Command::new("mkfifo").arg(&path).status().unwrap();
        assert!(made.success());
        path
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The names in the folder, in order and with spaces between.
    fn listing(&self) -> String {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        names.join(" ".as_ref()).into_string().unwrap()
    }

    /// Arguments are split at spaces, and `~` stands for a space within one.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tepui"));
        command.args(
            arguments
                .split_whitespace()
                .map(|word| word.replace('~', " ")),
        );
        command.current_dir(&self.0);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn run_with_input(&self, arguments: &str, input: &str) -> Ran {
        let mut child = self.command(arguments).spawn().unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        Ran {
            status: output.status.code().unwrap(),
            stdout: output.stdout,
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn run(&self, arguments: &str) -> Ran {
        self.run_with_input(arguments, "")
    }

    /// The output of a call that must succeed in silence.
    #[track_caller]
    fn output(&self, arguments: &str) -> Vec<u8> {
        let ran = self.run(arguments);
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{arguments}");
        ran.stdout
    }

    #[track_caller]
    fn printed(&self, arguments: &str) -> String {
        String::from_utf8(self.output(arguments)).unwrap()
    }

    /// The disassembly of a call, with single spaces.
    #[track_caller]
    fn assembly(&self, arguments: &str) -> String {
        let text = self.printed(&format!("-S -o - {arguments}"));
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn fails(&self, arguments: &str, status: i32, message: &str) {
        let ran = self.run(arguments);
        assert_eq!(ran.status, status, "{arguments}: {}", ran.stderr);
        assert_has(&ran.stderr, message);
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

#[track_caller]
fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "`{part}` in:\n{text}");
}
