//! Fuses an instruction into the one that uses its result: `MAD`, `LRP`, `DP`, `SLT` and `_SAT`.
//!
//! It runs right after selection, when nothing that an instruction reads changes before its
//! result is used. So the operands of the first instruction can be read at the second.

use smallvec::SmallVec;
use tepui_ir::ComponentMask;

use super::usage::{Usage, read_counts};
use crate::code::{Code, File, Instruction, Opcode, Operands, Shape, Source};

const ONE: u32 = 1f32.to_bits();

pub fn run(code: &mut Code) {
    let sums = code
        .instructions
        .iter()
        .filter(|i| product_opcode(i).is_some());
    let mut fuser = Fuser {
        usage: Usage::new(code),
        reads_by_sums: read_counts(code.temporaries, sums),
        original_reads: read_counts(code.temporaries, code.instructions.iter()),
        block_start: 0,
        code,
    };
    for position in 0..fuser.code.instructions.len() {
        match fuser.code.instructions[position].opcode {
            Opcode::Bgnloop | Opcode::Endloop => fuser.block_start = position,
            Opcode::Mov => fuser.saturate(position),
            Opcode::And => fuser.rewrite(position, Fuser::comparison_as_number),
            Opcode::Add | Opcode::Uadd => {
                fuser.rewrite(position, Fuser::multiply_add);
                fuser.rewrite(position, Fuser::interpolation);
                fuser.rewrite(position, Fuser::dot_product);
            }
            _ => {}
        }
    }
}

/// For a sum that may be fused, the opcode of a product, and that of the two together.
fn product_opcode(sum: &Instruction) -> Option<(Opcode, Opcode)> {
    match sum.opcode {
        Opcode::Add if !sum.precise => Some((Opcode::Mul, Opcode::Mad)),
        Opcode::Uadd => Some((Opcode::Umul, Opcode::Umad)),
        _ => None,
    }
}

/// `_SAT` means nothing on an integer, even one whose bits are then read as a float.
fn can_saturate(instruction: &Instruction) -> bool {
    use Opcode::*;
    let opcode = instruction.opcode;
    opcode.operands() == Operands::Floats
        && opcode.shape() != Shape::Rigid
        && !matches!(opcode, Ucmp | F2i | F2u | Fseq | Fsne | Fslt | Fsge)
}

fn negated_if(source: Source, negate: bool) -> Source {
    Source {
        negate: source.negate != negate,
        ..source
    }
}

type Fused = Option<(Opcode, SmallVec<[Source; 3]>)>;

struct Fuser<'a> {
    code: &'a mut Code,
    usage: Usage,
    reads_by_sums: Vec<[u32; 4]>,
    original_reads: Vec<[u32; 4]>,
    /// Where the last loop began or ended. No work moves across that.
    block_start: usize,
}

/// Pairs of channels of two registers, whose products are summed.
struct Products {
    sources: [Source; 2],
    count: usize,
}

impl Fuser<'_> {
    fn rewrite(&mut self, position: usize, rule: fn(&mut Self, &Instruction) -> Fused) {
        let mut instruction = self.code.instructions[position].clone();
        if let Some((opcode, sources)) = rule(self, &instruction) {
            self.usage.remove(&instruction);
            (instruction.opcode, instruction.sources) = (opcode, sources);
            self.usage.add(&instruction);
            self.code.instructions[position] = instruction;
        }
    }

    /// The instruction that gives an operand, if it may be computed otherwise.
    fn definition(&self, source: &Source, places: ComponentMask) -> Option<&Instruction> {
        let position = self.usage.definition(source, places)?;
        let definition = &self.code.instructions[position];
        let is_open = !definition.saturate && !definition.precise && !source.absolute;
        (is_open && position >= self.block_start).then_some(definition)
    }

    /// The same, if nothing else reads that instruction's result.
    fn private_definition(&self, source: &Source, places: ComponentMask) -> Option<&Instruction> {
        let definition = self.definition(source, places)?;
        let (temporary, mask) = definition.written()?;
        let own = |channel| u32::from(source.channels(places).contains(channel));
        let is_private = mask
            .iter()
            .all(|c| self.original_reads[temporary][c] == own(c));
        is_private.then_some(definition)
    }

    fn saturate(&mut self, position: usize) {
        let copy = &self.code.instructions[position];
        let (source, places) = (copy.sources[0], copy.places());
        let Some(writer) = self.usage.definition(&source, places) else {
            return;
        };
        let definition = &self.code.instructions[writer];
        if copy.saturate
            && can_saturate(definition)
            && !source.has_modifier()
            && self.usage.is_only_reader(&source, places, definition)
        {
            self.code.instructions[writer].saturate = true;
            self.code.instructions[position].saturate = false;
        }
    }

    /// `AND` of a comparison with 1.0.
    fn comparison_as_number(&mut self, and: &Instruction) -> Fused {
        let (flag, places) = (and.sources[0], and.places());
        let comparison = self.private_definition(&flag, places)?;
        let opcode = match comparison.opcode {
            Opcode::Fseq => Opcode::Seq,
            Opcode::Fsne => Opcode::Sne,
            Opcode::Fslt => Opcode::Slt,
            Opcode::Fsge => Opcode::Sge,
            _ => return None,
        };
        let sources = comparison
            .sources
            .iter()
            .map(|side| side.swizzled(flag.swizzle));
        (self.code.words(&and.sources[1])? == [ONE; 4]).then(|| (opcode, sources.collect()))
    }

    /// A product goes into its sums if nothing else reads it. One with a single sum comes first.
    fn multiply_add(&mut self, sum: &Instruction) -> Fused {
        let (multiply, fused) = product_opcode(sum)?;
        let candidates = [1, 0].into_iter().filter_map(|side| {
            let product = self.definition(&sum.sources[side], sum.places())?;
            let (temporary, mask) = product.written().filter(|_| product.opcode == multiply)?;
            let (all, by_sums) = (
                self.original_reads[temporary],
                self.reads_by_sums[temporary],
            );
            let most_reads = mask.iter().map(|channel| all[channel]).max();
            mask.iter()
                .all(|c| all[c] == by_sums[c])
                .then_some((most_reads, side, product))
        });
        let (_, side, product) = candidates.min_by_key(|candidate| candidate.0)?;
        let term = sum.sources[side];
        let [x, y] = [0, 1].map(|factor| product.sources[factor].swizzled(term.swizzle));
        Some((
            fused,
            [negated_if(x, term.negate), y, sum.sources[1 - side]].into(),
        ))
    }

    /// `t * (b - a) + a`
    fn interpolation(&mut self, mad: &Instruction) -> Fused {
        let (Opcode::Mad, &[x, y, start]) = (mad.opcode, &mad.sources[..]) else {
            return None;
        };
        let places = mad.places();
        [(x, y), (y, x)].into_iter().find_map(|(span, weight)| {
            let difference = self.private_definition(&span, places)?;
            let (Opcode::Add, &[first, second]) = (difference.opcode, &difference.sources[..])
            else {
                return None;
            };
            let [first, second] =
                [first, second].map(|s| negated_if(s.swizzled(span.swizzle), span.negate));
            let undoes_start = |term: &Source| {
                negated_if(*term, true).is_like(&start)
                    && places
                        .iter()
                        .all(|place| term.swizzle[place] == start.swizzle[place])
            };
            let (end, _) = [(first, second), (second, first)]
                .into_iter()
                .find(|pair| undoes_start(&pair.1))?;
            Some((Opcode::Lrp, [weight, end, start].into()))
        })
    }

    /// A scalar sum of products that all take their factors from the same two registers.
    fn dot_product(&mut self, sum: &Instruction) -> Fused {
        let places = sum.places();
        let place = places
            .iter()
            .next()
            .filter(|_| places.count() == 1 && !sum.precise)?;
        let at = |source: &Source| source.swizzled([place as u8; 4]);
        let options: SmallVec<[_; 2]> = match (sum.opcode, &sum.sources[..]) {
            (Opcode::Mad, [x, y, rest]) => {
                [([at(x), at(y)], at(rest)), ([at(y), at(x)], at(rest))].into()
            }
            (Opcode::Add, [x, y]) => {
                let one = self.code.immediate([ONE; 4]);
                [([at(x), one], at(y)), ([at(y), one], at(x))].into()
            }
            _ => return None,
        };
        options.into_iter().find_map(|(factors, rest)| {
            let earlier = self.products(&rest)?;
            let sources = [0, 1]
                .map(|side| self.extended(earlier.sources[side], earlier.count, factors[side]));
            let opcode = *[Opcode::Dp2, Opcode::Dp3, Opcode::Dp4].get(earlier.count - 1)?;
            Some((opcode, sources.into_iter().collect::<Option<_>>()?))
        })
    }

    /// What a scalar operand is the sum of, if nothing else reads that.
    fn products(&mut self, scalar: &Source) -> Option<Products> {
        let definition = self.private_definition(scalar, ComponentMask::only(0))?;
        let (opcode, &[x, y]) = (definition.opcode, &definition.sources[..]) else {
            return None;
        };
        let at = |source: Source| source.swizzled(scalar.swizzle);
        let ([x, y], count) = match opcode {
            Opcode::Mul => ([at(x), at(y)], 1),
            Opcode::Add => (
                [
                    self.extended(at(x), 1, at(y))?,
                    self.code.immediate([ONE; 4]),
                ],
                2,
            ),
            Opcode::Dp2 => ([x, y], 2),
            Opcode::Dp3 => ([x, y], 3),
            _ => return None,
        };
        Some(Products {
            sources: [negated_if(x, scalar.negate), y],
            count,
        })
    }

    /// The first `count` places of `list`, and then what `next` repeats.
    fn extended(&mut self, mut list: Source, count: usize, next: Source) -> Option<Source> {
        if [list, next]
            .iter()
            .all(|source| source.register.file == File::Immediate)
        {
            let signed = |source: &Source| {
                let sign = u32::from(source.negate) << 31;
                self.code
                    .words(source)
                    .map(|words| words.map(|word| word ^ sign))
            };
            let (mut words, last) = (signed(&list)?, signed(&next)?[0]);
            words[count..].fill(last);
            return Some(self.code.immediate(words));
        }
        list.swizzle[count..].fill(next.swizzle[0]);
        list.is_like(&next).then_some(list)
    }
}
