//! Times the `tepui` command beside `glslc -O`: `cargo bench --bench glslc -- [FOLDER...]`.
//!
//! Each compiles every stage file in the folders, or else in `examples/`, in one process and one
//! thread. The runs alternate, and the best of each counts. `glslc` must be on the `PATH`.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const ROUNDS: usize = 5;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Contender {
    name: &'static str,
    command: [&'static str; 2],
    /// The time of each round.
    times: Vec<Duration>,
    /// The time of each round on one empty shader.
    start_up_times: Vec<Duration>,
}

fn find_shaders(folder: &Path, shaders: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let extension = path.extension().and_then(|text| text.to_str());
        if path.is_dir() {
            find_shaders(&path, shaders)?;
        } else if extension.and_then(tepui::Stage::from_extension).is_some() {
            shaders.push(path);
        }
    }
    Ok(())
}

/// Compiles the shaders into an empty folder.
fn time([program, flag]: [&str; 2], shaders: &[PathBuf], scratch: &Path) -> Result<Duration> {
    let outputs = scratch.join("outputs");
    if outputs.exists() {
        fs::remove_dir_all(&outputs)?;
    }
    fs::create_dir(&outputs)?;
    let mut command = Command::new(program);
    command.args([flag, "-w", "-c"]).args(shaders);
    command.current_dir(outputs).stdin(Stdio::null());
    let start = Instant::now();
    let status = command.status();
    let elapsed = start.elapsed();
    match status.map_err(|error| format!("cannot run {program}: {error}"))? {
        status if status.success() => Ok(elapsed),
        _ => Err(format!("{program} did not compile every shader").into()),
    }
}

fn best_milliseconds(times: &[Duration]) -> f64 {
    times.iter().min().map_or(0.0, Duration::as_secs_f64) * 1000.0
}

/// The shaders in the folders of the command line, where cargo adds flags of its own.
fn shaders_to_time() -> Result<Vec<PathBuf>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let arguments = std::env::args().skip(1);
    let mut folders: Vec<String> = arguments.filter(|word| !word.starts_with('-')).collect();
    if folders.is_empty() {
        folders.push("examples".into());
    }
    let mut shaders = Vec::new();
    for folder in folders {
        find_shaders(&root.join(&folder), &mut shaders)
            .map_err(|error| format!("cannot read {folder}: {error}"))?;
    }
    shaders.sort();
    Ok(shaders)
}

fn main() -> Result<()> {
    let shaders = shaders_to_time()?;
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("glslc");
    let empty = [scratch.join("empty.frag")];
    fs::create_dir_all(&scratch)?;
    fs::write(&empty[0], "#version 450\nvoid main() {}\n")?;

    let commands = [
        ("glslc -O", ["glslc", "-O"]),
        ("tepui -j1", [env!("CARGO_BIN_EXE_tepui"), "-j1"]),
    ];
    let mut contenders = commands.map(|(name, command)| Contender {
        name,
        command,
        times: Vec::new(),
        start_up_times: Vec::new(),
    });
    for _ in 0..ROUNDS {
        for one in &mut contenders {
            one.times.push(time(one.command, &shaders, &scratch)?);
            one.start_up_times
                .push(time(one.command, &empty, &scratch)?);
        }
    }

    println!("{} shaders, wall time, best of {ROUNDS}", shaders.len());
    let [theirs, ours] = contenders.map(|one| {
        let [all, start_up] =
            [&one.times, &one.start_up_times].map(|times| best_milliseconds(times));
        println!(
            "{:10}{all:10.1} ms; an empty shader takes {start_up:.1} ms",
            one.name
        );
        (all, start_up)
    });
    println!(
        "tepui is {:.1} times as fast, or {:.1} times without glslc's start-up",
        theirs.0 / ours.0,
        (theirs.0 - theirs.1) / ours.0
    );
    Ok(())
}
