//! Packs the immediates four to a line, and shares the words that several operands need.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::code::{Code, IDENTITY, Instruction, Operands, Shape};

/// How many lines are tried for an operand, of those that have its first word or have room.
const TRIED_LINES: usize = 8;

pub fn run(code: &mut Code) {
    let mut instructions = std::mem::take(&mut code.instructions);
    instructions.iter_mut().for_each(fill_idle_places);
    let mut lines = Vec::new();
    // Doubles have lines of their own, since virglrenderer heeds a line's type for them.
    for is_double in [false, true] {
        let mut pool = Pool::default();
        let users = instructions
            .iter_mut()
            .filter(|i| (i.opcode.operands() == Operands::Doubles) == is_double);
        for source in users.flat_map(|instruction| &mut instruction.sources) {
            if let Some(words) = code.words(source) {
                let (line, swizzle) = pool.place(words, is_double);
                (source.register.index.offset, source.swizzle) =
                    ((lines.len() + line) as i32, swizzle);
            }
        }
        let padded =
            |line: &Line| [0, 1, 2, 3].map(|channel| line.get(channel).copied().unwrap_or(0));
        lines.extend(pool.lines.iter().map(padded));
    }
    (code.instructions, code.immediates) = (instructions, lines);
}

/// Has each place that a write mask leaves out repeat one that counts. virglrenderer computes all
/// four, so they must name nothing that is missing, and no divisor that is zero.
fn fill_idle_places(instruction: &mut Instruction) {
    let places = instruction.places();
    if let (Shape::Lanewise, Some(first)) = (instruction.opcode.shape(), places.iter().next()) {
        let filled = IDENTITY.map(|place| {
            if places.contains(place.into()) {
                place
            } else {
                first as u8
            }
        });
        instruction
            .sources
            .iter_mut()
            .for_each(|source| *source = source.swizzled(filled));
    }
}

type Line = SmallVec<[u32; 4]>;

#[derive(Default)]
struct Pool {
    lines: Vec<Line>,
    lines_with: FxHashMap<u32, SmallVec<[usize; 2]>>,
    unfilled: Vec<usize>,
}

/// The line with the missing words added, and the swizzle that gives them, if they fit.
fn extend(line: &Line, words: [u32; 4], is_double: bool) -> Option<(Line, [u8; 4])> {
    let mut line = line.clone();
    let mut find = |run: &[u32]| {
        let known = line.chunks(run.len()).position(|chunk| chunk == run);
        run.len()
            * known.unwrap_or_else(|| {
                line.extend_from_slice(run);
                line.len() / run.len() - 1
            })
    };
    let swizzle = match is_double {
        true => [0, 1, 0, 1].map(|half| half + find(&words[..2]) as u8),
        false => words.map(|word| find(&[word]) as u8),
    };
    (line.len() <= 4).then_some((line, swizzle))
}

impl Pool {
    fn place(&mut self, words: [u32; 4], is_double: bool) -> (usize, [u8; 4]) {
        self.lines.push(Line::new());
        let sharing = self
            .lines_with
            .get(&words[0])
            .into_iter()
            .flatten()
            .rev()
            .take(TRIED_LINES);
        let with_room = self.unfilled.iter().rev().take(TRIED_LINES);
        let fresh = self.lines.len() - 1;
        let fits = sharing
            .chain(with_room)
            .chain([&fresh])
            .filter_map(|&number| {
                let (line, swizzle) = extend(&self.lines[number], words, is_double)?;
                Some((line.len() - self.lines[number].len(), number, line, swizzle))
            });
        let (added, number, line, swizzle) = fits.min_by_key(|fit| fit.0).unwrap_or_default();
        for &word in &line[line.len() - added..] {
            self.lines_with.entry(word).or_default().push(number);
        }
        if number == fresh {
            self.unfilled.push(number);
        } else {
            self.lines.pop();
        }
        self.lines[number] = line;
        while self
            .unfilled
            .pop_if(|last| self.lines[*last].len() == 4)
            .is_some()
        {}
        (number, swizzle)
    }
}
