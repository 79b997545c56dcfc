//! Runs kernels that Mesa has compiled on the Intel simulator. An encoder and a simulator from one
//! project can share a mistake, but these kernels owe nothing to ours.
//!
//! Each `NAME.shader_test` must pass its probes, and draw the picture that its IR draws.
//!
//! - `DEVICE/NAME.STAGE.simdN.bin` is what Mesa 25.0.7 made of it: iris for PCI id 0x1912, and crocus
//!   for 0x0412. To remake one, link the program with `INTEL_DEBUG=vs,fs,cs` and
//!   `INTEL_SHADER_BIN_DUMP_PATH` set, and drop a last compacted `nop`, which is padding. `intel mesa-asm`
//!   of the reference tools does that without a GPU.
//! - `NAME.json` has each stage's side-car, written from Mesa's listing, without the keys that the
//!   kernel's file name gives. Under `gen7.5` are the keys that differ there. Other stages run on the IR.

#[path = "../support/cases.rs"]
mod cases;

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::{Value, json};
use tepui::{Compiler, Emit, Options, Output, Source, TargetEnv};
use tepui_ir::{Module, Stage};
use tepui_run::Verdict;
use tepui_run::executor::{IntelBackend, IntelKernel, IrBackend};
use tepui_source::shader_test::ShaderTest;

/// Side-cars that are wrong in one key, and what must be said of each: the test, its device, the key's
/// path, its value and the message.
const MISTAKES: &[[&str; 5]] = &[
    [
        "discard",
        "gen9",
        "/fragment/kills",
        "false",
        "does not say `kills`",
    ],
    [
        "math",
        "gen9",
        "/fragment",
        r#"{"computed_depth": true}"#,
        "this render target write has 5 registers",
    ],
    [
        "math",
        "gen7.5",
        "/fragment",
        r#"{"dual_source": true}"#,
        "must have two colours",
    ],
    [
        "loops",
        "gen9",
        "/inputs",
        "[]",
        "the jump depends on an undefined value",
    ],
    [
        "interpolation",
        "gen7.5",
        "/inputs/2/flat",
        "false",
        "expected (",
    ],
    [
        "interpolation",
        "gen7.5",
        "/fragment/barycentrics/1",
        r#""perspective_sample""#,
        "expected (",
    ],
    [
        "transform",
        "gen9",
        "/outputs",
        "[]",
        "a URB write goes past the entry",
    ],
    [
        "sampling",
        "gen9",
        "/samplers/1/uniform",
        r#""image""#,
        "not that of the surface's texture unit",
    ],
    [
        "sampling",
        "gen9",
        "/surfaces",
        "[]",
        "the binding table has no surface",
    ],
    [
        "indexing",
        "gen9",
        "/scratch_bytes",
        "0",
        "gives no scratch space",
    ],
    [
        "derivatives",
        "gen9",
        "/push",
        r#"{"first_register": 3}"#,
        "start inside the fixed payload",
    ],
    [
        "push-constants",
        "gen9",
        "/push/words/1/scalar",
        "4",
        "`tint` has no scalar 4",
    ],
    [
        "barrier",
        "gen9",
        "/compute/uses_barrier",
        "false",
        "does not say `uses_barrier`",
    ],
    [
        "barrier",
        "gen7.5",
        "/compute/shared_bytes",
        "0",
        "gives no shared memory",
    ],
    ["barrier", "gen9", "/push/per_thread", "[]", "undefined"],
    [
        "buffers",
        "gen9",
        "/compute/threads",
        "2",
        "does not fit the workgroup",
    ],
    [
        "images",
        "gen9",
        "/surfaces/0/format",
        r#""rgba8""#,
        "cannot read the view's format",
    ],
    [
        "images",
        "gen7.5",
        "/surfaces/0/format",
        r#""rgba8i""#,
        "cannot read the view's format",
    ],
    [
        "images",
        "gen9",
        "/surfaces/0/format",
        r#""r8ui""#,
        "nor half of it",
    ],
];

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mesa_kernels")
}

fn main() {
    let paths = cases::in_folder("mesa_kernels", |extension| extension == "shader_test");
    let mut trials = Vec::new();
    for path in paths {
        for device in ["gen9", "gen7.5"] {
            let name = path.file_stem().unwrap().to_string_lossy().into_owned();
            trials.push(Trial::test(format!("{device}/{name}"), move || {
                check(device, &name)
            }));
        }
    }
    for mistake @ [name, device, path, ..] in MISTAKES {
        let name = format!("{device}/{name} with a wrong {path}");
        trials.push(Trial::test(name, || check_mistake(*mistake)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// Unoptimised, so that the varyings keep their places.
fn link(text: &str) -> Result<Vec<Module>, Failed> {
    let mut options = Options::default();
    (options.target_env, options.emit, options.optimise) = (TargetEnv::OpenGl, Emit::Ir, false);
    options.auto_map_locations = true;
    let program = Compiler::new().link(&[Source::new("t.shader_test", text)], &options);
    let stages = program
        .stages
        .as_ref()
        .ok_or(format!("{:#?}", program.diagnostics))?;
    let parse = |(_, output): &(_, Output)| match output {
        Output::Text(ir) => Ok(tepui_ir::text::parse(ir)?),
        _ => Err("the IR is not text".into()),
    };
    stages.iter().map(parse).collect()
}

fn kernels(device: &str, name: &str, stage: Stage) -> Vec<IntelKernel> {
    let written = fs::read_to_string(folder().join(format!("{name}.json"))).unwrap();
    let (written, stage) = (written.parse::<Value>().unwrap(), stage.short_name());
    let kernel = |width: u32| {
        let code =
            fs::read(folder().join(format!("{device}/{name}.{stage}.simd{width}.bin"))).ok()?;
        let mut side_car = json!({"format": 1, "device": device, "stage": stage, "width": width});
        for keys in [&written[stage], &written[device]] {
            let keys = keys.as_object().cloned().unwrap_or_default();
            side_car.as_object_mut().unwrap().extend(keys);
        }
        Some((code, side_car.to_string()))
    };
    let kernels: Vec<_> = [8, 16].into_iter().filter_map(kernel).collect();
    assert!(stage == "vert" || !kernels.is_empty());
    kernels
}

fn check(device: &str, name: &str) -> Result<(), Failed> {
    let text = fs::read_to_string(folder().join(format!("{name}.shader_test")))?;
    let (test, stages) = (ShaderTest::parse(&text), link(&text)?);
    let expected = tepui_run::run(&test, Some(&stages), &IrBackend::default(), true);
    // A run gives only the picture of its last width, so the first also runs alone.
    for widths in [1, 2] {
        let compile = |module: &Module| {
            Ok(kernels(device, name, module.stage)
                .into_iter()
                .take(widths)
                .collect())
        };
        let report = IntelBackend::new(&compile).run(&test, Some(&stages), true);
        if report.verdict != Verdict::Pass {
            return Err(format!("{:?}: {:#?}", report.verdict, report.failures).into());
        }
        let [ours, theirs] = [&expected, &report].map(|it| &it.picture.as_ref().unwrap().rgba);
        if let Some(at) = ours
            .iter()
            .zip(theirs)
            .position(|(a, b)| a.abs_diff(*b) > 1)
        {
            let (ours, theirs) = (&ours[at & !3..][..4], &theirs[at & !3..][..4]);
            return Err(format!("pixel {} is {theirs:?}, and on the IR {ours:?}", at / 4).into());
        }
    }
    Ok(())
}

fn check_mistake([name, device, path, value, message]: [&str; 5]) -> Result<(), Failed> {
    let text = fs::read_to_string(folder().join(format!("{name}.shader_test")))?;
    let spoil = |(code, side_car): IntelKernel| {
        let mut side_car: Value = side_car.parse().unwrap();
        if let Some(key) = side_car.pointer_mut(path) {
            *key = value.parse().unwrap();
        }
        (code, side_car.to_string())
    };
    let compile = |module: &Module| {
        Ok(kernels(device, name, module.stage)
            .into_iter()
            .map(spoil)
            .collect())
    };
    let report =
        IntelBackend::new(&compile).run(&ShaderTest::parse(&text), Some(&link(&text)?), false);
    match report.failures.first() {
        Some(failure) if failure.message.contains(message) => Ok(()),
        other => Err(format!("{other:?}").into()),
    }
}
