//! Checks and runs the small kernels in this folder's `.txt` files.
//!
//! A case is a paragraph: `DEVICE: TITLE`, its instructions, and what is expected of them. An
//! instruction is one 128-bit number, from iga64 or with a field changed where that would not assemble
//! it. `BLESS=1` rewrites the assembly after it. The last message of the thread is added here.
//!
//! - `= accepted` or `= refused: TEXT`: the verdict of the decoder and the restrictions.
//! - `= fails: TEXT`: it is accepted, and fails as it runs.
//! - `= rN: DWORDS`: what a register holds at the end.

use std::path::Path;
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use tepui_eu::{Device, Kernel, Message, SharedFunctions, Thread, Word, decode};

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|it| it == "txt"))
        .collect();
    paths.sort();
    let mut trials = Vec::new();
    for path in paths {
        let text = fs::read_to_string(&path).unwrap();
        let (header, cases) = text.split_once("\n\n").unwrap();
        let cases: Vec<String> = cases.split("\n\n").map(|case| case.trim().into()).collect();
        let listed: Vec<String> = cases.iter().map(|case| with_assembly(case)).collect();
        if env::var_os("BLESS").is_some() {
            fs::write(&path, format!("{header}\n\n{}\n", listed.join("\n\n"))).unwrap();
        }
        for (case, listed) in cases.into_iter().zip(listed) {
            let name = format!(
                "{}/{}",
                path.file_stem().unwrap().display(),
                case.lines().next().unwrap()
            );
            trials.push(Trial::test(name, move || {
                match case == listed || env::var_os("BLESS").is_some() {
                    true => check(&case),
                    false => Err(format!("it decodes as:\n{listed}").into()),
                }
            }));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn device(case: &str) -> Device {
    Device::from_name(case.split(':').next().unwrap()).unwrap()
}

fn bits(line: &str) -> Option<u128> {
    u128::from_str_radix(line.get(..32)?, 16).ok()
}

fn with_assembly(case: &str) -> String {
    let code: Vec<u8> = case
        .lines()
        .filter_map(bits)
        .flat_map(u128::to_le_bytes)
        .collect();
    let mut instructions = decode(device(case), &code).into_iter().flatten();
    let line = |line: &str| match bits(line).and_then(|bits| Some((bits, instructions.next()?))) {
        Some((bits, instruction)) => format!("{bits:032x}  {instruction}"),
        None => line.into(),
    };
    case.lines().map(line).collect::<Vec<_>>().join("\n")
}

struct NoReplies;

impl SharedFunctions for NoReplies {
    fn serve(&mut self, _: &mut Message) -> Result<(), String> {
        Ok(())
    }
}

fn dword(text: &str) -> Option<u32> {
    match text {
        "?" => None,
        _ if text.contains('.') => Some(text.parse::<f32>().unwrap().to_bits()),
        _ => Some(text.parse::<i32>().unwrap() as u32),
    }
}

fn check(case: &str) -> Result<(), Failed> {
    let expected: Vec<&str> = case
        .lines()
        .filter_map(|line| line.strip_prefix("= "))
        .collect();
    let (kind, text) = expected[0].split_once(": ").unwrap_or((expected[0], ""));
    let is_run = !matches!(kind, "accepted" | "refused");
    let end_of_thread = match device(case) {
        Device::Gen9 => 0x8200_0010_0600_0FE0_2000_0244_0760_0031,
        Device::Gen75 => 0x8200_0010_0000_0FE0_2000_0C28_0760_0231,
    };
    let instructions = case
        .lines()
        .filter_map(bits)
        .chain(is_run.then_some(end_of_thread));
    let code: Vec<u8> = instructions.flat_map(u128::to_le_bytes).collect();
    let kernel = match (Kernel::new(device(case), &code), kind) {
        (Err(fault), "refused") if fault.reason.contains(text) => return Ok(()),
        (Ok(_), "refused") => return Err("it is accepted".into()),
        (Ok(_), "accepted") => return Ok(()),
        (kernel, _) => kernel?,
    };
    let mut thread = Thread::new(kernel.device(), 0xFF, 0);
    thread.load(1, (0..8).map(Word::new));
    match (thread.run(&kernel, &mut NoReplies, &mut 1000), kind) {
        (Err(fault), "fails") if fault.reason.contains(text) => return Ok(()),
        (Ok(_), "fails") => return Err("it ends".into()),
        (status, _) => status?,
    };
    for (register, dwords) in expected
        .iter()
        .map(|line| line[1..].split_once(": ").unwrap())
    {
        let found = thread.register(register.parse()?).map(Word::defined);
        if !dwords.split(' ').map(dword).eq(found) {
            return Err(format!("r{register} is {found:X?}").into());
        }
    }
    Ok(())
}
