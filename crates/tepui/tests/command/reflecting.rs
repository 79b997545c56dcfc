//! `--reflect`. What the JSON holds is tested in `tests/reflect`.

use crate::{BROKEN, Folder, assert_has, assert_lacks};

const LIT: &str = "#version 450
layout(binding = 3) uniform sampler2D albedo;
layout(location = 0) out vec4 colour;
void main() { colour = texture(albedo, vec2(0.5)); }
";

#[test]
fn a_stripped_module_is_reflected_with_its_names() {
    let folder = Folder::with(&[("x.frag", LIT)]);
    let assembly = folder.assembly("--strip --reflect=x.json x.frag");
    assert_eq!(assembly, folder.assembly("--strip x.frag"));
    assert_lacks(&assembly, "albedo");
    assert_has(&folder.text("x.json"), "\"name\": \"albedo\"");
}

#[test]
fn nothing_is_lost_to_a_failure_or_a_wrong_call() {
    let folder = Folder::with(&[("x.frag", LIT), ("y.frag", BROKEN), ("y.json", "old")]);
    folder.fails("--reflect=y.json y.frag", 1, "missing");
    folder.fails("--reflect=y.json -c x.frag y.frag", 2, "several");
    folder.fails("--reflect=y.json -fsyntax-only x.frag", 2, "SPIR-V");
    folder.fails("--reflect=x.frag x.frag", 2, "both an input and");
    assert_eq!(folder.text("y.json"), "old");
}
