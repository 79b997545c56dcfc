//! Keeps the tables in `docs/language.md` true. Each cell is what a target makes of the extension's
//! shader in `probes.txt`. `BLESS=1` rewrites the tables.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use tepui::{Compilation, Compiler, Emit, Options, Source, TargetEnv};
use tepui_front::language::Extension;
use tepui_ir::{Api, Profile, Version};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/language.md");

const DESKTOP: &[u16] = &[
    110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460,
];
const ES: &[u16] = &[100, 300, 310, 320];

/// A column of the tables.
struct Target {
    title: &'static str,
    emit: Emit,
    /// The rules to try in turn, until some take the shader's language.
    environments: &'static [TargetEnv],
    relaxed: bool,
}

const fn target(title: &'static str, emit: Emit, environments: &'static [TargetEnv]) -> Target {
    Target {
        title,
        emit,
        environments,
        relaxed: false,
    }
}

const OPENGL: &[TargetEnv] = &[TargetEnv::OpenGl];
const VULKAN: &[TargetEnv] = &[TargetEnv::Vulkan1_3];
const EITHER: &[TargetEnv] = &[TargetEnv::OpenGl, TargetEnv::Vulkan1_3];

const TARGETS: &[Target] = &[
    target("Vulkan SPIR-V", Emit::Spirv, VULKAN),
    Target {
        relaxed: true,
        ..target("`--relaxed`", Emit::Spirv, VULKAN)
    },
    target("OpenGL SPIR-V", Emit::Spirv, OPENGL),
    target("GLSL", Emit::Glsl, EITHER),
    target("TGSI", Emit::Tgsi, OPENGL),
    target("Intel Gen9", Emit::Intel, OPENGL),
];

#[derive(Clone, Copy, Default)]
struct Probe<'a> {
    version: &'a str,
    stage: &'a str,
    other_extensions: &'a str,
    declarations: &'a str,
    statements: &'a str,
}

impl<'a> Probe<'a> {
    fn find(name: &str) -> Probe<'a> {
        let rows = include_str!("probes.txt").lines();
        let mut rows = rows.map(|row| row.splitn(4, '|').map(str::trim).collect::<Vec<_>>());
        let row = rows.find(|row| row[0].split(' ').any(|one| one == name));
        let row = row.unwrap_or_else(|| panic!("`probes.txt` has no shader for {name}"));
        let mut words = row[1].splitn(3, ' ');
        Probe {
            version: words.next().unwrap(),
            stage: words.next().unwrap(),
            other_extensions: words.next().unwrap_or_default(),
            declarations: row[2],
            statements: row[3],
        }
    }

    fn text(&self, extension: Option<&str>) -> String {
        let mut text = format!("#version {}\n", self.version.replace("es", " es"));
        for name in self.other_extensions.split_whitespace().chain(extension) {
            writeln!(text, "#extension GL_{name} : require").unwrap();
        }
        if self.version == "100" || self.version.ends_with("es") {
            text.push_str("precision mediump float;\n");
        }
        format!(
            "{text}{}\nvoid main() {{ {} }}\n",
            self.declarations, self.statements
        )
    }

    /// The cell for each target.
    fn cells(&self, extension: Option<&str>) -> Vec<&'static str> {
        let text = self.text(extension);
        let cell = |target: &Target| {
            let mut environments = target.environments.iter();
            environments.find_map(|&environment| self.outcome(&text, target, environment))
        };
        TARGETS
            .iter()
            .map(|target| cell(target).unwrap_or(""))
            .collect()
    }

    fn compile(&self, text: &str, target: &Target, environment: TargetEnv) -> Compilation {
        let mut options = Options::default();
        (options.emit, options.target_env) = (target.emit, environment);
        (options.relaxed, options.optimise) = (target.relaxed, false);
        (options.auto_map_locations, options.auto_bind_uniforms) = (true, true);
        let name = format!("probe.{}", self.stage);
        Compiler::new().compile(Source::new(&name, text), &options)
    }

    /// `None` if the shader is not in the language that these rules take.
    fn outcome(&self, text: &str, target: &Target, environment: TargetEnv) -> Option<&'static str> {
        let compilation = self.compile(text, target, environment);
        let is_refusal = |one: &tepui::Diagnostic| {
            one.message.contains("not supported") && !one.message.starts_with("extension not")
        };
        match compilation.output {
            Some(_) => Some("yes"),
            None => compilation
                .diagnostics
                .iter()
                .any(is_refusal)
                .then_some("no"),
        }
    }
}

fn row<'a>(cells: impl IntoIterator<Item = &'a str>) -> String {
    format!("| {} |\n", Vec::from_iter(cells).join(" | "))
}

fn heading(first: &[&'static str]) -> String {
    let titles = first
        .iter()
        .copied()
        .chain(TARGETS.iter().map(|one| one.title));
    row(titles.clone()) + &row(titles.map(|_| "---"))
}

/// Neighbouring versions with the same cells share a row.
fn versions() -> String {
    let mut table = heading(&["`#version`"]);
    for (numbers, suffix) in [(DESKTOP, ""), (ES, "es")] {
        let outcome = |&number: &u16| {
            let version = format!("{number}{}", if number > 100 { suffix } else { "" });
            let probe = Probe {
                version: &version,
                stage: "vert",
                statements: "gl_Position = vec4(1.0);",
                ..Probe::default()
            };
            (version.replace("es", " es"), probe.cells(None))
        };
        let outcomes: Vec<_> = numbers.iter().map(outcome).collect();
        for alike in outcomes.chunk_by(|a, b| a.1 == b.1) {
            let names: Vec<&str> = alike.iter().map(|one| &*one.0).collect();
            table += &row([&*names.join(", ")]
                .into_iter()
                .chain(alike[0].1.iter().copied()));
        }
    }
    table
}

/// The first version of each family in which an extension may be enabled.
fn offered_from(extension: Extension) -> String {
    let first = |numbers: &[u16], profile| {
        numbers.iter().copied().find(|&number| {
            let is_offered = |api| {
                extension
                    .offered()
                    .is_met_by(Version { number, profile }, api)
            };
            is_offered(Api::OpenGl) || is_offered(Api::Vulkan)
        })
    };
    let desktop = first(DESKTOP, Profile::Core).map(|number| number.to_string());
    let es = first(ES, Profile::Es).map(|number| format!("{number} es"));
    Vec::from_iter(desktop.into_iter().chain(es)).join(", ")
}

fn extensions() -> String {
    let mut table = heading(&["extension", "from"]);
    let mut faults = Vec::new();
    let mut all = Extension::ALL.to_vec();
    all.sort_by_key(|extension| extension.name());
    for extension in all {
        let name = extension.name().trim_start_matches("GL_");
        let probe = Probe::find(name);
        let cells = probe.cells(Some(name));
        let is_empty = probe.declarations.is_empty() && probe.statements.is_empty();
        if !cells.contains(&"yes") {
            faults.push(format!("no target takes this:\n{}", probe.text(Some(name))));
        } else if !is_empty && probe.cells(None) == cells {
            faults.push(format!("the probe of {name} does not need it"));
        }
        let head = [format!("`{name}`"), offered_from(extension)];
        table += &row(head.iter().map(String::as_str).chain(cells));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    table
}

#[test]
fn the_tables_are_true() {
    let old = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let mut new = old.clone();
    for (start, table) in [
        ("| `#version` |", versions()),
        ("| extension |", extensions()),
    ] {
        let start = new.find(start).unwrap();
        let length = new[start..]
            .find("\n\n")
            .map_or(new.len() - start, |at| at + 1);
        new.replace_range(start..start + length, &table);
    }
    if env::var_os("BLESS").is_some() {
        return fs::write(PAGE, new).unwrap();
    }
    let changed = new.lines().filter(|line| !old.contains(line));
    assert!(
        new == old,
        "BLESS=1 would write:\n{}",
        Vec::from_iter(changed).join("\n")
    );
}

#[test]
#[ignore = "needs spirv-val"]
fn each_module_for_vulkan_is_valid() {
    let module = Path::new(env!("CARGO_TARGET_TMPDIR")).join("probe.spv");
    let mut faults = String::new();
    for extension in Extension::ALL {
        let name = extension.name().trim_start_matches("GL_");
        let probe = Probe::find(name);
        for target in TARGETS
            .iter()
            .filter(|target| target.environments == VULKAN)
        {
            let compilation = probe.compile(&probe.text(Some(name)), target, VULKAN[0]);
            let Some(words) = compilation.spirv() else {
                continue;
            };
            fs::write(
                &module,
                Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())),
            )
            .unwrap();
            let mut validator = Command::new("spirv-val");
            validator.args(["--scalar-block-layout", "--target-env", "vulkan1.3"]);
            let output = validator.arg(&module).output().unwrap();
            if !output.status.success() {
                let message = String::from_utf8_lossy(&output.stderr);
                writeln!(faults, "{name}, {}: {message}", target.title).unwrap();
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}
