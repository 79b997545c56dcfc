//! Compares the decoder with Intel's disassembler, iga64.
//!
//! `KERNELS=DIR` names a folder with `gen9` and `gen7.5` in it, under which every `*.simd*.bin` is
//! a kernel of Mesa's. Without it, the kernels are those that the simulator's tests run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tepui_eu::isa::{Instruction, Opcode};
use tepui_eu::{Device, Kernel, decode};

const DEVICES: [(Device, &str, &str); 2] = [
    (Device::Gen9, "gen9", "-p=9"),
    (Device::Gen75, "gen7.5", "-p=7p5"),
];

fn kernels_under(folder: &Path, found: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy();
        if path.is_dir() {
            kernels_under(&path, found);
        } else if name.contains(".simd") && name.ends_with(".bin") {
            found.push(path);
        }
    }
}

/// One line for each instruction, without comments. `None` if iga64 refuses the code.
fn disassemble(platform: &str, path: &Path) -> Option<Vec<String>> {
    let output = Command::new("iga64")
        .args([platform, "-d"])
        .arg(path)
        .output()
        .expect("iga64 should be on the PATH");
    output.status.success().then_some(())?;
    let listing = String::from_utf8(output.stdout).unwrap();
    let lines = listing
        .lines()
        .map(|line| line.split("//").next().unwrap().trim());
    Some(
        lines
            .filter(|line| !line.is_empty() && !line.ends_with(':'))
            .map(String::from)
            .collect(),
    )
}

/// The words of a line, with what the two may spell differently spelled one way.
fn words(line: &str, instruction: &Instruction) -> Vec<String> {
    let (operands, options) = line.split_once('{').unwrap_or((line, ""));
    let mut words: Vec<String> = operands
        .split_whitespace()
        .map(|word| operand(word, instruction))
        .collect();
    // The hints that spare a check of dependencies change no result.
    let options = options.split([',', '}']).map(str::trim);
    words.extend(
        options
            .filter(|it| !it.is_empty() && !it.starts_with("NoDD"))
            .map(String::from),
    );
    if instruction.opcode == Opcode::Nop {
        words.truncate(1);
    }
    words
}

fn operand(word: &str, instruction: &Instruction) -> String {
    // A message has no type, and iga64 shows only some.
    if instruction.opcode.is_send() {
        return word.split(':').next().unwrap().into();
    }

    if let Some((sign, payload)) = word
        .strip_suffix("):f")
        .and_then(|it| it.split_once("qnan(0x"))
    {
        let bits =
            u32::from(sign == "-") << 31 | 0x7FC0_0000 | u32::from_str_radix(payload, 16).unwrap();
        return format!("0x{bits:X}:f");
    }
    if let Some(number) = word
        .strip_suffix(":f")
        .and_then(|it| it.parse::<f32>().ok())
    {
        return format!("0x{:X}:f", number.to_bits());
    }
    let [name, region, ty] = word.split(['<', ':']).collect::<Vec<_>>()[..] else {
        return word.into();
    };
    match instruction.write_mask {
        // iga64 turns align16 into the regions of later devices.
        Some(_) if instruction.sources.len() == 3 => {
            let is_scalar = region.starts_with('0');
            let is_plain = matches!(region, "1>" | "2;1>" | "4>.xyzw");
            format!(
                "{name}<{}>:{ty}",
                if is_scalar {
                    "scalar"
                } else if is_plain {
                    "plain"
                } else {
                    region
                }
            )
        }
        // It drops the swizzles of a derivative.
        Some(_) => format!("{name}:{ty}"),
        None => word.into(),
    }
}

/// The lines on which the two disagree.
fn differences(device: Device, instructions: &[Instruction], theirs: &[String]) -> Vec<String> {
    assert_eq!(instructions.len(), theirs.len());
    let pairs = instructions.iter().zip(theirs);
    let differing = pairs.filter(|&(ours, theirs)| {
        let mut shown = ours.clone();
        // iga64 drops the source modifiers of Haswell's `math`, which Mesa's own listings have.
        if (device, ours.opcode) == (Device::Gen75, Opcode::Math) {
            for source in &mut shown.sources {
                (source.negate, source.absolute) = (false, false);
            }
        }
        words(&shown.to_string(), ours) != words(theirs, ours)
    });
    differing
        .map(|(ours, theirs)| format!("{ours}\n{theirs}"))
        .collect()
}

#[test]
#[ignore = "needs iga64"]
fn mesas_kernels_decode_as_in_iga_and_break_no_rule() {
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tepui/tests/mesa_kernels");
    let root = env::var_os("KERNELS").map_or(own, PathBuf::from);
    let mut failures = Vec::new();
    for (device, name, platform) in DEVICES {
        let (mut paths, mut count) = (Vec::new(), 0);
        kernels_under(&root.join(name), &mut paths);
        assert!(!paths.is_empty());
        for path in &paths {
            let found = match Kernel::new(device, &fs::read(path).unwrap()) {
                Ok(kernel) => {
                    count += kernel.instructions().len();
                    differences(
                        device,
                        kernel.instructions(),
                        &disassemble(platform, path).unwrap(),
                    )
                }
                Err(fault) => vec![fault.to_string()],
            };
            failures.extend(found.first().map(|it| format!("{}:\n{it}", path.display())));
        }
        println!("{name}: {} kernels, {count} instructions", paths.len());
    }
    assert!(
        failures.is_empty(),
        "{}\n{} kernels differ",
        failures.join("\n"),
        failures.len()
    );
}

/// Real kernels use only some rows of the tables, so this tries each row in a few instructions.
#[test]
#[ignore = "needs iga64"]
fn every_row_of_the_compaction_tables_is_as_in_iga() {
    // Number 32 is both r32 and acc0. The immediate is small and positive, if there is one.
    let compacted = |opcode: u64, rows: [u64; 5]| {
        let indices = rows.into_iter().zip([8, 13, 18, 30, 35]);
        let bits = indices.fold(opcode | 1 << 29 | 0x20_2020 << 40, |bits, (row, low)| {
            bits | row << low
        });
        bits.to_le_bytes()
    };
    let (add, mov) = (0x40, 0x01);
    let usual = [
        (add, [11, 18, 0, 28, 0]),
        (mov, [11, 18, 0, 28, 0]),
        // In align16, with every channel and no swizzle.
        (add, [12, 18, 20, 25, 25]),
    ];
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compacted.bin");
    for (device, name, platform) in DEVICES {
        for (table, row) in (0..5).flat_map(|table| (0..32).map(move |row| (table, row))) {
            let compared = usual.into_iter().find_map(|(opcode, mut rows)| {
                rows[table] = row;
                let code = compacted(opcode, rows);
                fs::write(&path, code).unwrap();
                let ours = decode(device, &code).ok()?;
                Some(differences(device, &ours, &disassemble(platform, &path)?))
            });
            assert_eq!(compared, Some(vec![]), "{name}: row {row} of table {table}");
        }
    }
}
