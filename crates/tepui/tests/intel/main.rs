//! Compiles each shader in this folder to Intel kernels. `NAME.expected` has the listing of the
//! narrowest and its side-car, or the error; `BLESS=1` rewrites it. A first line of `// flags:` may
//! name `gen7.5`, `simd16` and passes to switch off.
//!
//! Every kernel, for both devices, must also keep the simulator's rules, and those of iga64.

#[path = "../support/cases.rs"]
mod cases;
#[path = "../support/expectation.rs"]
mod expectation;

use std::fs;
use std::path::Path;
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};
use tepui::{Compiler, Device, Emit, Kernel, Options, Output, Source, Stage, TargetEnv};

fn main() {
    let mut trials = Vec::new();
    for path in cases::in_folder("intel", |extension| {
        Stage::from_extension(extension).is_some()
    }) {
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        let twin = path.clone();
        trials.push(Trial::test(&name, move || check(&path)));
        let judged = Trial::test(format!("{name} (needs iga64)"), move || reassemble(&twin));
        trials.push(judged.with_ignored_flag(true));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn compile(path: &Path, mut options: Options) -> Result<Vec<Kernel>, String> {
    options.target_env = TargetEnv::OpenGl;
    let (name, source) = (
        path.file_name().unwrap().to_string_lossy(),
        fs::read(path).unwrap(),
    );
    let compilation = Compiler::new().compile(Source::new(&name, &source), &options);
    match compilation.output {
        Some(Output::Intel(kernels)) => Ok(kernels),
        _ => Err(compilation.diagnostics[0].to_string()),
    }
}

fn all_kernels(path: &Path) -> impl Iterator<Item = (Device, Kernel)> {
    [Device::Gen9, Device::Gen7_5]
        .into_iter()
        .flat_map(|device| {
            let mut options = Options::default();
            (options.emit, options.device) = (Emit::Intel, device);
            compile(path, options)
                .into_iter()
                .flatten()
                .map(move |kernel| (device, kernel))
        })
}

fn check(path: &Path) -> Result<(), Failed> {
    let (mut options, mut position) = (Options::default(), 0);
    options.emit = Emit::IntelAssembly;
    let source = fs::read_to_string(path)?;
    let flags = source
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("// flags:"));
    for flag in flags.unwrap_or_default().split_whitespace() {
        match flag {
            "gen7.5" => options.device = Device::Gen7_5,
            "simd16" => position = 1,
            pass => options.disable_pass(pass)?,
        }
    }
    let actual = compile(path, options).map_or_else(
        |error| error,
        |kernels| {
            let Kernel {
                bytes, side_car, ..
            } = &kernels[position];
            let side_car: String = side_car.split_whitespace().collect();
            format!("{}\n{side_car}\n", String::from_utf8_lossy(bytes))
        },
    );
    for (device, kernel) in all_kernels(path) {
        let device = match device {
            Device::Gen9 => tepui_eu::Device::Gen9,
            _ => tepui_eu::Device::Gen75,
        };
        tepui_eu::Kernel::new(device, &kernel.bytes)?;
    }
    expectation::check(&path.with_extension("expected"), &actual)
}

/// iga64 checks regions and types only when it assembles, so it is given its own listing back.
fn reassemble(path: &Path) -> Result<(), Failed> {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(path.file_name().unwrap());
    for (device, kernel) in all_kernels(path) {
        let platform = if device == Device::Gen9 {
            "-p=9"
        } else {
            "-p=7p5"
        };
        fs::write(file.with_extension("bin"), &kernel.bytes)?;
        for (mode, from, to) in [("-d", "bin", "asm"), ("-a", "asm", "again")] {
            let mut iga = Command::new("iga64");
            iga.args([platform, "-Wall", "--color=never", mode])
                .arg(file.with_extension(from));
            let output = iga.arg("-o").arg(file.with_extension(to)).output()?;
            let text = String::from_utf8_lossy(&output.stderr);
            // It says this of every `send` on Haswell, Mesa's too.
            let mut complaints = text
                .lines()
                .filter(|line| line.contains("warning") && !line.contains("binary normal form"));
            if !output.status.success() || complaints.next().is_some() {
                return Err(format!("{device:?}, SIMD{}: {text}", kernel.width).into());
            }
        }
    }
    Ok(())
}
