//! `-gV` and `-gVS`.

use std::collections::HashMap;
use std::process::Command;

use crate::{Folder, assert_has, assert_lacks};

const MAIN: &str = r#"#version 450
#include "fade.h"
struct Light { mat2 turn; float weights[3]; };
layout(binding = 0) uniform Scene { Light light; int count; };
layout(binding = 1) uniform sampler2D map;
layout(location = 0) out vec4 colour;
void main() {
    float total = 0.5;
    for (int i = 0; i < count; i++) {
        vec2 place = light.turn[i];
        total += FADE(texture(map, place).x);
    }
#line 100
    colour = vec4(total);
}
"#;

const FADE: &str = "#define FADE(x) fade(x, 2.0)
float fade(float level, float power) {
    return pow(level, power);
}
";

fn folder() -> Folder {
    Folder::with(&[("x.frag", MAIN), ("fade.h", FADE)])
}

/// The operands of each debug instruction of one kind, with strings and numbers spelled out.
fn described(assembly: &str, kind: &str) -> Vec<Vec<String>> {
    let definitions = assembly
        .lines()
        .filter_map(|line| line.trim().split_once(" = "));
    let definitions: Vec<(&str, Vec<&str>)> = definitions
        .map(|(id, rest)| (id, rest.split(' ').collect()))
        .collect();
    let by_id: HashMap<_, _> = definitions.iter().cloned().collect();
    let spell = |id: &&str| {
        let mut words = &by_id[id];
        // What has a name or a text goes by that.
        while words[0] == "OpExtInst" && words[3] != "DebugLexicalBlock" && words.len() > 4 {
            words = &by_id[words[4]];
        }
        match words[..] {
            ["OpExtInst", _, _, kind, ..] => kind.to_owned(),
            _ => words.last().unwrap().replace('"', ""),
        }
    };
    let instructions = definitions.iter().filter(|one| one.1.get(3) == Some(&kind));
    instructions
        .map(|one| one.1[4..].iter().map(spell).collect())
        .collect()
}

fn lines(assembly: &str) -> Vec<String> {
    let lines = described(assembly, "DebugLine").into_iter();
    lines.map(|line| line[..2].join(":")).collect()
}

#[test]
fn each_variable_has_its_type_place_and_scope() {
    let assembly = folder().printed("-gVS -S -o - x.frag");
    let variables: Vec<String> = described(&assembly, "DebugLocalVariable")
        .iter()
        .map(|operands| operands.join(" "))
        .collect();
    let expected = [
        "total float x.frag 8 0 main 4",
        "i int x.frag 9 0 main 4",
        "place float x.frag 10 0 DebugLexicalBlock 4",
        "level float fade.h 2 0 fade 4 1",
        "power float fade.h 2 0 fade 4 2",
    ];
    assert_eq!(variables, expected);
    assert_eq!(described(&assembly, "DebugDeclare").len(), expected.len());
    let globals = described(&assembly, "DebugGlobalVariable");
    let types: Vec<&str> = globals.iter().map(|global| &*global[1]).collect();
    assert_eq!(types, ["Scene", "sampler2D", "float"]);
}

#[test]
fn lines_count_in_the_text_where_that_is_embedded() {
    let folder = folder();
    let with_text = folder.printed("-gVS -S -o - x.frag");
    assert_has(&with_text, "return pow(level, power);");
    for line in ["x.frag:11", "x.frag:14", "fade.h:3"] {
        assert!(lines(&with_text).contains(&line.to_owned()), "{line}");
    }
    let without = folder.printed("-gV -S -o - x.frag");
    assert_lacks(&without, "return pow");
    assert!(lines(&without).contains(&"x.frag:100".to_owned()));
}

#[test]
fn an_optimised_variable_is_told_its_values() {
    let assembly = folder().printed("-O -gVS -S -o - x.frag");
    let values = described(&assembly, "DebugValue");
    for name in ["total", "i", "place"] {
        assert!(values.iter().any(|value| value[0] == name), "{name}");
    }
}

#[test]
#[ignore = "needs spirv-val and spirv-as"]
fn the_validator_and_the_assembler_take_it() {
    let folder = folder();
    folder.write("fade.h", format!("{FADE}// {}\n", "long ".repeat(60_000)));
    for flags in ["-gVS", "-gV", "-gVS -O", "-gVS --strip"] {
        for environment in ["vulkan1.0", "vulkan1.3"] {
            let call = format!("{flags} --target-env={environment} x.frag");
            folder.output(&format!("{call} -o x.spv"));
            folder.output(&format!("{call} -S -o x.spvasm"));
            for (judge, file) in [("spirv-val", "x.spv"), ("spirv-as", "x.spvasm")] {
                let mut command = Command::new(judge);
                command.args(["--target-env", environment, file]);
                let status = command.current_dir(&folder.0).status().unwrap();
                assert!(status.success(), "{judge} refuses {call}");
            }
        }
    }
}
