//! `--completions`. A shell is given whole words, such as `--emit=glsl`, each with its text.

use tepui::{Lint, OptionError};
use tepui_ir::Stage;
use tepui_opt::Pass;

use super::{HELP, entries};
use crate::arguments::parse_emit;

const COMMANDS: &str = "run stats report";

pub fn completions(shell: &str) -> Result<String, OptionError> {
    let (template, line): (&str, fn(&str, &str) -> String) = match shell {
        "bash" => (include_str!("completions.bash"), |word, _| word.to_owned()),
        "zsh" => (include_str!("completions.zsh"), |word, text| {
            format!("'{word}:{}'", text.replace('\'', r"'\''"))
        }),
        "fish" => (include_str!("completions.fish"), |word, text| {
            format!("{word} '{}' \\", text.replace('\'', r"\'"))
        }),
        _ => {
            let message = format!("`{shell}` is none of the shells bash, zsh and fish");
            return Err(OptionError::Invalid(message));
        }
    };
    let mut lines = String::new();
    for entry in entries(HELP.lines()) {
        let flags = entry.flags.split(", ").filter(|flag| !flag.is_empty());
        for word in flags.flat_map(|flag| words(flag, &entry.text)) {
            lines += &format!("        {}\n", line(&word, &entry.text));
        }
    }
    let script = template.replace("@COMMANDS@", COMMANDS);
    Ok(script.replace("@WORDS@\n", &lines))
}

/// The words that a flag of the help stands for, such as `-o` for `-o FILE`.
fn words(flag: &str, text: &str) -> Vec<String> {
    let flag = flag.split([' ', '[']).next().unwrap_or(flag);
    let (name, value) = flag.split_at(flag.find('=').map_or(flag.len(), |at| at + 1));
    let passes = Pass::ALL.iter().map(|pass| pass.name());
    let (pattern, choices): (&str, Vec<&str>) = match name {
        "-DNAME" => ("-D", vec![""]),
        "-Wno-NAME" => ("-Wno-", Lint::ALL.iter().map(|lint| lint.name()).collect()),
        "-fKIND-binding-base" => {
            let kinds = ["ubo", "ssbo", "texture", "sampler", "image"];
            return kinds.map(|kind| name.replace("KIND", kind)).into();
        }
        "--emit=" => {
            let kinds = text
                .split([' ', ','])
                .filter(|word| parse_emit(word).is_ok());
            (name, kinds.collect())
        }
        "--target-env=" => return numbered("--target-env=vulkan1.", 4, ["--target-env=opengl"]),
        "--target-spv=" => return numbered("--target-spv=spv1.", 6, []),
        "-fshader-stage=" => (name, Stage::ALL.iter().map(|s| s.short_name()).collect()),
        "--disable-pass=" => (name, passes.collect()),
        "--print-after=" => (name, passes.chain(["all"]).collect()),
        _ if value.contains('|') => (name, value.split('|').collect()),
        _ => (name, vec![""]),
    };
    let word = |choice| format!("{pattern}{choice}");
    choices.into_iter().map(word).collect()
}

fn numbered<const N: usize>(start: &str, last: u32, others: [&str; N]) -> Vec<String> {
    let numbered = (0..=last).map(|number| format!("{start}{number}"));
    numbered.chain(others.map(str::to_owned)).collect()
}
