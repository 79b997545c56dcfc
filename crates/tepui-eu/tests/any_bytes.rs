//! No bytes make the decoder, the restrictions or the machine panic.

use tepui_eu::{Device, Kernel, Message, SharedFunctions, Thread, Word, decode};

struct Echo;

impl SharedFunctions for Echo {
    fn serve(&mut self, message: &mut Message) -> Result<(), String> {
        for register in 0..32 {
            message.reply(register, 7, message.word(register, 7));
        }
        Ok(())
    }
}

/// Xorshift.
fn next(state: &mut u64) -> u64 {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    *state
}

/// Random bytes are nearly always refused, so this changes a few bits of real instructions.
#[test]
fn changed_instructions_are_refused_or_run() {
    let files = [
        include_str!("cases/running.txt"),
        include_str!("cases/opcodes.txt"),
        include_str!("cases/regions.txt"),
    ];
    let lines = files.into_iter().flat_map(str::lines);
    let seeds: Vec<u128> = lines
        .filter_map(|line| u128::from_str_radix(line.get(..32)?, 16).ok())
        .collect();
    let mut state = 1;
    let extremes = [
        0,
        1,
        31,
        32,
        0x7F80_0000,
        0x7FFF_FFFF,
        0x8000_0000,
        u32::MAX,
    ];
    let payload: Vec<Word> = (0..1024)
        .map(|_| Word::new(extremes[next(&mut state) as usize % 8]))
        .collect();
    let mut accepted = 0;
    for _ in 0..100_000 {
        let mut bits = seeds[next(&mut state) as usize % seeds.len()];
        for _ in 0..next(&mut state) % 6 {
            bits ^= 1 << (next(&mut state) % 128);
        }
        let code = &bits.to_le_bytes()[..if bits >> 29 & 1 == 0 { 16 } else { 8 }];
        for device in [Device::Gen9, Device::Gen75] {
            assert!(decode(device, &code[..code.len() - 1]).is_err());
            if let Ok(kernel) = Kernel::new(device, code) {
                let mut thread = Thread::new(device, 0xFFFF, 0);
                thread.load(0, payload.iter().copied());
                let _ = thread.run(&kernel, &mut Echo, &mut 4);
                accepted += 1;
            }
        }
    }
    assert!(accepted > 20_000, "only {accepted} were run");
}
