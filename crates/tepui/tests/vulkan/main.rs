//! Vulkan's extensions, from GLSL to optimised SPIR-V. Each shader states what it expects:
//!
//! - `// 2: TEXT`: exactly two lines of the assembly hold `TEXT`.
//! - `// error: TEXT`: it is refused with a message that holds `TEXT`.
//! - `// target: vulkan1.0`, where that is not `vulkan1.3`.
//! - `// also: CAPABILITY`, for one that we declare and glslang does not.
//!
//! The ignored tests need the Khronos tools. They validate each shader, optimised and not, compare
//! its capabilities with glslang's, and compile what `--emit=glsl` makes of it.

#[path = "../support/cases.rs"]
mod cases;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};
use tepui::{Compilation, Compiler, Emit, Options, Source, Stage, TargetEnv};

#[derive(Clone)]
struct Shader {
    name: String,
    text: String,
}

fn main() {
    let mut trials = vec![Trial::test("a raised version", raises_the_version)];
    for path in cases::in_folder("vulkan", |extension| {
        Stage::from_extension(extension).is_some()
    }) {
        let shader = Shader {
            name: path.file_name().unwrap().to_string_lossy().into_owned(),
            text: fs::read_to_string(&path).unwrap(),
        };
        if shader.stated("error").next().is_some() {
            trials.push(Trial::test(shader.name.clone(), move || {
                shader.is_refused()
            }));
            continue;
        }
        let judged = shader.clone();
        trials.push(
            Trial::test(format!("{}, judged", shader.name), move || judged.judge())
                .with_ignored_flag(true),
        );
        trials.push(Trial::test(shader.name.clone(), move || shader.check()));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn raises_the_version() -> Result<(), Failed> {
    let version_with = |value: &str| {
        let text = format!(
            "#version 450\n#extension GL_KHR_shader_subgroup_basic : require\n\
             layout(binding = 0) buffer Out {{ uint size; }};\nvoid main() {{ size = {value}; }}"
        );
        let source = Source::new("size.comp", &text);
        let words = Compiler::new().compile(source, &Options::default());
        words.into_spirv().map(|words| words[1])
    };
    assert_eq!(version_with("1u")?, 0x1_0000);
    assert_eq!(version_with("gl_SubgroupSize")?, 0x1_0300);
    Ok(())
}

impl Shader {
    fn expectations(&self) -> impl Iterator<Item = (&str, &str)> {
        (self.text.lines()).filter_map(|line| line.split_once("// ")?.1.split_once(": "))
    }

    fn stated(&self, key: &str) -> impl Iterator<Item = &str> {
        self.expectations()
            .filter(move |line| line.0 == key)
            .map(|line| line.1)
    }

    fn target(&self) -> &str {
        self.stated("target").next().unwrap_or("vulkan1.3")
    }

    fn compile(&self, emit: Emit, optimise: bool) -> Compilation {
        let mut options = Options::default();
        options.target_env = match self.target() {
            "vulkan1.0" => TargetEnv::Vulkan1_0,
            "vulkan1.1" => TargetEnv::Vulkan1_1,
            "vulkan1.2" => TargetEnv::Vulkan1_2,
            _ => TargetEnv::Vulkan1_3,
        };
        (options.emit, options.optimise) = (emit, optimise);
        Compiler::new().compile(Source::new(&self.name, &self.text), &options)
    }

    fn is_refused(&self) -> Result<(), Failed> {
        let compilation = self.compile(Emit::Spirv, true);
        let messages: Vec<&str> = compilation
            .diagnostics
            .iter()
            .map(|one| one.message.as_str())
            .collect();
        assert!(compilation.output.is_none());
        for wanted in self.stated("error") {
            assert!(
                messages.iter().any(|message| message.contains(wanted)),
                "no `{wanted}` in {messages:#?}"
            );
        }
        Ok(())
    }

    fn check(&self) -> Result<(), Failed> {
        self.compile(Emit::Spirv, false).into_spirv()?;
        let assembly = tepui_spirv::disassemble(&self.compile(Emit::Spirv, true).into_spirv()?);
        let counts: Vec<(usize, &str)> = (self.expectations())
            .filter_map(|(key, text)| Some((key.parse().ok()?, text)))
            .collect();
        let found = |text: &str| {
            assembly
                .lines()
                .filter(|line| format!("{line} ").contains(&format!("{text} ")))
                .count()
        };
        let wrong = counts.iter().filter(|&&(count, text)| found(text) != count);
        let wrong: Vec<String> = wrong
            .map(|(count, text)| format!("{} of `{text}`, not {count}", found(text)))
            .collect();
        assert!(
            !counts.is_empty() && wrong.is_empty(),
            "{wrong:#?}\n{assembly}"
        );

        let ir = self.compile(Emit::Ir, true);
        if !self.text.contains("GL_EXT_spirv_intrinsics") {
            tepui_ir::verify(&tepui_ir::text::parse(ir.text().unwrap())?)?;
        }
        for emit in [Emit::Glsl, Emit::Tgsi] {
            let other = self.compile(emit, true);
            let is_refused = other
                .diagnostics
                .iter()
                .any(|one| one.message.contains("not supported"));
            assert!(
                other.output.is_some() || is_refused,
                "{:#?}",
                other.diagnostics
            );
        }
        Ok(())
    }

    fn judge(&self) -> Result<(), Failed> {
        let scratch =
            |prefix: &str| format!("{}/{prefix}-{}", env!("CARGO_TARGET_TMPDIR"), self.name);
        let (source, module, listing) = (scratch("source"), scratch("spirv"), scratch("assembly"));
        let target = ["--target-env", self.target()];
        let glslang = |text: &str| {
            fs::write(&source, text)?;
            run(
                "glslangValidator",
                &[&target[..], &["-V", &source, "-o", &module]].concat(),
            )
        };
        glslang(&self.text)?;
        let theirs = capabilities(&run("spirv-dis", &[&module])?);
        for optimise in [false, true] {
            let words = self.compile(Emit::Spirv, optimise).into_spirv()?;
            fs::write(
                &module,
                words
                    .iter()
                    .flat_map(|word| word.to_le_bytes())
                    .collect::<Vec<u8>>(),
            )?;
            run(
                "spirv-val",
                &[&target[..], &["--scalar-block-layout", &module]].concat(),
            )?;
            let ours = capabilities(&run("spirv-dis", &[&module])?);
            let allowed: BTreeSet<String> = theirs
                .iter()
                .cloned()
                .chain(self.stated("also").map(String::from))
                .collect();
            assert_eq!(
                &ours - &allowed,
                BTreeSet::new(),
                "glslang needs none of these"
            );
            if let Some(assembly) = self.compile(Emit::SpirvAssembly, optimise).text() {
                fs::write(&listing, assembly)?;
                run(
                    "spirv-as",
                    &[&target[..], &[&listing, "-o", &module]].concat(),
                )?;
                assert_eq!(fs::read(&module)?.len(), 4 * words.len());
            }
        }
        self.compile(Emit::Glsl, true)
            .text()
            .map(glslang)
            .transpose()
            .map(drop)
    }
}

fn capabilities(assembly: &str) -> BTreeSet<String> {
    let names = assembly
        .lines()
        .filter_map(|line| line.trim().strip_prefix("OpCapability "));
    names
        .filter(|&name| name != "Shader")
        .map(String::from)
        .collect()
}

fn run(tool: &str, arguments: &[&str]) -> Result<String, Failed> {
    let output = Command::new(tool).args(arguments).output()?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    match output.status.success() {
        true => Ok(text),
        false => Err(format!("{tool}: {text}").into()),
    }
}
