//! Runs random nests of loops and branches before and after the passes that rename temporaries.
//!
//! Each branch follows a list of decisions, so that both runs take the same path. Whatever the
//! first run shows that does not come from an unwritten channel, the second must show too.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rustc_hash::FxHashMap;

use super::{branches, coalesce, merge_temps, usage, vectorise};
use crate::code::{Code, File, Opcode, Register};

const TEMPORARIES: usize = 10;
const ARRAY_LENGTH: usize = 2;

/// Reads a program off a list of random bytes.
struct Generator<'a> {
    choices: std::slice::Iter<'a, u8>,
    text: String,
}

impl Generator<'_> {
    fn below(&mut self, bound: usize) -> usize {
        self.choices
            .next()
            .map_or(0, |&choice| usize::from(choice) % bound)
    }

    /// A register, and the channels that it is used with.
    fn register(&mut self) -> (String, &'static str) {
        let number = self.below(TEMPORARIES + 3);
        let channels = ["x", "xy", "x", "xyzw", "yw", "xyz"][number % 6];
        let Some(array) = number.checked_sub(TEMPORARIES) else {
            return (format!("TEMP[{number}]"), channels);
        };
        let element = TEMPORARIES + array * ARRAY_LENGTH + self.below(ARRAY_LENGTH);
        (format!("TEMP[{element}]"), channels)
    }

    fn source(&mut self) -> String {
        let (register, channels) = self.register();
        let swizzle = [0; 4].map(|_| &channels[self.below(channels.len())..][..1]);
        format!("{register}.{}", swizzle.concat())
    }

    fn destination(&mut self) -> String {
        let (register, channels) = self.register();
        let first = self.below(2) * self.below(channels.len());
        format!("{register}.{}", &channels[first..])
    }

    fn statements(&mut self, depth: usize, is_in_loop: bool) {
        for _ in 0..self.below(7) {
            self.statement(depth, is_in_loop);
        }
    }

    fn statement(&mut self, depth: usize, is_in_loop: bool) {
        let (to, x, y) = (self.destination(), self.source(), self.source());
        let line = match self.below(if depth < 4 { 13 } else { 10 }) {
            0..3 => format!("MOV {to}, IN[0]"),
            3 | 4 => format!("MOV {to}, {x}"),
            5 | 6 => format!("UADD {to}, {x}, {y}"),
            7 if to.len() < "TEMP[10].x".len() => format!("TEX {to}, {x}, SAMP[0], 2D"),
            10 => return self.repeat(depth + 1),
            11 | 12 => return self.branch(depth + 1, is_in_loop),
            _ => format!("EMIT {x}"),
        };
        self.text += &format!("{line}\n");
    }

    fn branch(&mut self, depth: usize, is_in_loop: bool) {
        self.text += "UIF IN[0]\nEMIT IN[0]\n";
        self.statements(depth, is_in_loop);
        match self.below(3) {
            0 if is_in_loop => self.text += "BRK\n",
            1 => {
                self.text += "ELSE\n";
                self.statements(depth, is_in_loop);
            }
            _ => {}
        }
        self.text += "ENDIF\n";
    }

    fn repeat(&mut self, depth: usize) {
        self.text += "BGNLOOP\n";
        self.statements(depth, true);
        self.text += "UIF IN[0]\nBRK\nENDIF\n";
        self.statements(depth, true);
        if self.below(3) == 0 {
            self.text += "BRK\n";
        }
        self.text += "ENDLOOP\n";
    }
}

fn program(choices: &[u8]) -> Code {
    let mut text = format!("GEOM\nDCL TEMP[0..{}]\n", TEMPORARIES - 1);
    for (array, first) in (1..=3).zip((TEMPORARIES..).step_by(ARRAY_LENGTH)) {
        text += &format!(
            "DCL TEMP[{first}..{}], ARRAY({array})\n",
            first + ARRAY_LENGTH - 1
        );
    }
    let mut generator = Generator {
        choices: choices.iter(),
        text,
    };
    while generator.choices.len() > 0 {
        generator.statement(0, false);
    }
    crate::parse(&generator.text).unwrap().code
}

/// The place of the `ELSE` or `ENDIF` after a place, or with `is_exit` of the `ENDLOOP`.
fn skip(code: &Code, from: usize, is_exit: bool) -> usize {
    use Opcode::*;
    let (open, close) = if is_exit {
        (Bgnloop, Endloop)
    } else {
        (Uif, Endif)
    };
    let mut depth = 0;
    let is_end = |&at: &usize| {
        let opcode = code.instructions[at].opcode;
        depth += i32::from(opcode == open) - i32::from(opcode == close);
        depth < 0 || (depth == 0 && opcode == Else && !is_exit)
    };
    (from + 1..).find(is_end).unwrap()
}

/// What each `EMIT` shows. `None` stands for what comes from an unwritten channel.
fn run(code: &Code, decisions: &[bool]) -> Vec<Option<u32>> {
    let mut registers: FxHashMap<Register, [Option<u32>; 4]> = FxHashMap::default();
    let (mut decisions, mut shown, mut loops) = (decisions.iter(), Vec::new(), Vec::new());
    let mut position = 0;
    while let Some(instruction) = code.instructions.get(position) {
        let read = |source: usize, place: usize| {
            let source = instruction.sources[source];
            let channel = usize::from(source.swizzle[place]);
            match source.register.file {
                File::Input => Some((4 * shown.len() + channel) as u32),
                _ => registers.get(&source.register)?[channel],
            }
        };
        let result = |place: usize| match instruction.opcode {
            Opcode::Uadd => Some(read(0, place)?.wrapping_add(read(1, place)?)),
            Opcode::Tex => Some(read(0, 0)?.wrapping_mul(31).wrapping_add(place as u32)),
            _ => read(0, place),
        };
        match (instruction.opcode, instruction.destination) {
            (_, Some(to)) => {
                let results: Vec<_> = to.mask.iter().map(|place| (place, result(place))).collect();
                let register = registers.entry(to.register).or_default();
                results
                    .into_iter()
                    .for_each(|(place, value)| register[place] = value);
            }
            (Opcode::Emit, _) => shown.extend([0, 1, 2, 3].map(result)),
            (Opcode::Uif, _) if *decisions.next().unwrap_or(&true) => {}
            (Opcode::Uif | Opcode::Else, _) => position = skip(code, position, false),
            (Opcode::Bgnloop, _) => loops.push(position),
            (Opcode::Endloop, _) => position = *loops.last().unwrap(),
            (Opcode::Brk, _) => position = skip(code, loops.pop().unwrap(), true),
            _ => {}
        }
        position += 1;
    }
    shown
}

fn check(choices: &[u8], decisions: &[bool], passes: &[fn(&mut Code)]) {
    let before = program(choices);
    let mut after = before.clone();
    passes.iter().for_each(|pass| pass(&mut after));
    let [expected, actual] = [&before, &after].map(|code| run(code, decisions));
    let agrees =
        |(expected, actual): (&Option<u32>, &Option<u32>)| expected.is_none() || expected == actual;
    let is_same = expected.len() == actual.len() && expected.iter().zip(&actual).all(agrees);
    assert!(is_same, "{before}\nbecame\n{after}");
    assert!(after.declared_temporaries() <= before.declared_temporaries());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn merging_keeps_every_value(choices in prop::collection::vec(any::<u8>(), 0..1500), decisions: Vec<bool>) {
        check(&choices, &decisions, &[merge_temps::run]);
    }

    #[test]
    fn so_do_the_passes_before_it(choices in prop::collection::vec(any::<u8>(), 0..1500), decisions: Vec<bool>) {
        let passes = [usage::remove_dead_channels, coalesce::run, branches::run, vectorise::run, merge_temps::run];
        check(&choices, &decisions, &passes);
    }
}
