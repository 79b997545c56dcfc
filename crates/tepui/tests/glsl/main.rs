//! Each shader here becomes `NAME.glsl` and `NAME.min.glsl`, and both must compile again. One whose
//! name starts with `vulkan-` follows Vulkan's rules. `BLESS=1` rewrites the expectations.
//!
//! The ignored tests need `glslangValidator`, which must accept both. It lacks the extensions of
//! those whose names start with `mesa-`.

#[path = "../support/cases.rs"]
mod cases;
#[path = "../support/expectation.rs"]
mod expectation;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};
use tepui::{Compiler, Emit, Options, Source, Stage, TargetEnv};

struct Case {
    name: String,
    stage: Stage,
    path: PathBuf,
}

fn main() {
    let mut trials = Vec::new();
    for path in cases::in_folder("glsl", |_| true) {
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        let Some(stage) = name.rsplit('.').next().and_then(Stage::from_extension) else {
            continue;
        };
        let case = || Case {
            name: name.clone(),
            stage,
            path: path.clone(),
        };
        let (compared, judged) = (case(), case());
        trials.push(Trial::test(&name, move || compared.compare()));
        if !name.starts_with("mesa-") {
            let trial = Trial::test(format!("{name}, judged"), move || judged.judge());
            trials.push(trial.with_ignored_flag(true));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

impl Case {
    fn is_vulkan(&self) -> bool {
        self.name.starts_with("vulkan-")
    }

    fn expectation(&self, minify: bool) -> PathBuf {
        self.path
            .with_extension(if minify { "min.glsl" } else { "glsl" })
    }

    fn write(&self, path: &Path, minify: bool) -> Result<String, Failed> {
        let mut options = Options::default();
        options.emit = Emit::Glsl;
        options.minify = minify;
        if !self.is_vulkan() {
            options.target_env = TargetEnv::OpenGl;
        }
        let bytes = fs::read(path)?;
        let compilation = Compiler::new().compile(
            Source::new(&self.name, &bytes).with_stage(self.stage),
            &options,
        );
        let text = compilation
            .text()
            .ok_or_else(|| format!("{}: {:#?}", path.display(), compilation.diagnostics))?;
        Ok(text.to_owned())
    }

    fn compare(&self) -> Result<(), Failed> {
        for minify in [false, true] {
            let expectation = self.expectation(minify);
            expectation::check(&expectation, &self.write(&self.path, minify)?)?;
            self.write(&expectation, minify)?;
        }
        Ok(())
    }

    fn judge(&self) -> Result<(), Failed> {
        for minify in [false, true] {
            let mut glslang = Command::new("glslangValidator");
            if self.is_vulkan() {
                glslang
                    .args(["-V", "-o"])
                    .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join(&self.name));
            }
            let output = glslang
                .args(["-S", self.stage.extension()])
                .arg(self.expectation(minify))
                .output()?;
            if !output.status.success() {
                return Err(String::from_utf8_lossy(&output.stdout).into());
            }
        }
        Ok(())
    }
}
