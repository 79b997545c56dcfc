//! Named warnings, and messages as JSON.

use serde_json::{Value, json};

use crate::{Folder, assert_has};

const UNSET: &str = "#version 450\nvoid main() {\n    float size;\n    gl_PointSize = size;\n}\n";

fn objects(text: &str) -> Vec<Value> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn a_warning_tells_its_name_and_can_be_switched_off() {
    let folder = Folder::with(&[("a.vert", UNSET)]);
    let message = "a.vert:4:20: warning: `size` is read before it is written [-Wuninitialized]";
    folder.fails("a.vert", 0, message);
    folder.fails("-fsyntax-only -Wno-missing-return a.vert", 0, message);
    folder.fails("-Wno-uninitialized -Wuninitialized a.vert", 0, message);
    folder.fails("-Werror a.vert", 1, "a.vert:4:20: error:");
    folder.output("-Werror -Wno-uninitialized a.vert");
    folder.output("-V -Wno-uninitialized a.vert");
    folder.output("-w a.vert");
    folder.fails("-Wno-such a.vert", 2, "uninitialized, missing-return");
}

#[test]
fn json_gives_a_line_for_each_message_and_nothing_else() {
    let folder = Folder::with(&[("a\"b.vert", UNSET)]);
    let ran = folder.run("--message-format=json -c a\"b.vert absent.vert");
    assert_eq!(ran.status, 2);
    let [mut warning, error] = objects(&ran.stderr).try_into().unwrap();
    assert_has(warning["rendered"].take().as_str().unwrap(), "^~~~\n");
    let note =
        json!({"message": "it is declared here", "file": "a\"b.vert", "line": 3, "column": 11});
    let expected = json!({
        "severity": "warning", "name": "uninitialized",
        "message": "`size` is read before it is written",
        "file": "a\"b.vert", "line": 4, "column": 20, "end_line": 4, "end_column": 24,
        "notes": [note], "rendered": null,
    });
    assert_eq!(warning, expected);
    assert_eq!(
        (&error["severity"], &error["line"]),
        (&json!("error"), &Value::Null)
    );
    assert_has(error["message"].as_str().unwrap(), "absent.vert");
}
