//! The register files, and reading and writing operands.

use std::ops::Range;

use tepui_ir::Scalar;
use tepui_tgsi::Shader;
use tepui_tgsi::code::{File, Index, Instruction, Register, Source};

use super::{Machine, POISON};
use crate::Stop;
use crate::resources::read_scalar;

/// The most registers that all lanes may have together.
const MAX_REGISTERS: usize = 1 << 24;
const SIGN: u32 = 1 << 31;
/// The files of which each lane has its own, but for the temporaries.
const PER_LANE: [File; 4] = [File::Input, File::SystemValue, File::Output, File::Address];

pub type Vector = [u32; 4];

pub struct Registers {
    /// All lanes of the first register, then all of the second, and so on.
    vectors: Vec<Vector>,
    lanes: usize,
    /// The registers of each of the files in `PER_LANE`, the temporaries, and each array.
    ranges: Vec<Range<usize>>,
    constants: Vec<Vector>,
}

impl Registers {
    pub fn new(shader: &Shader, lanes: usize, constants: Vec<Vector>) -> Result<Registers, Stop> {
        let declared = |file| {
            let own = shader.declarations.iter().filter(|d| d.file == file);
            own.map(|d| d.first + d.count).max().unwrap_or(0)
        };
        let temporaries = [&[shader.code.temporaries], &shader.code.arrays[..]].concat();
        let (mut ranges, mut end) = (Vec::new(), 0);
        for count in PER_LANE.map(declared).into_iter().chain(temporaries) {
            ranges.push(end..end + count as usize);
            end += count as usize;
        }
        if end * lanes > MAX_REGISTERS {
            let what = format!("a batch of invocations with more than {MAX_REGISTERS} registers");
            return Err(Stop::Unsupported(what));
        }
        let mut vectors = vec![[0; 4]; ranges[PER_LANE.len()].start * lanes];
        vectors.resize(end * lanes, [POISON; 4]);
        Ok(Registers {
            vectors,
            lanes,
            ranges,
            constants,
        })
    }

    /// Where a lane's register lies, unless it is undeclared or outside its array.
    #[inline]
    fn position(&self, file: File, array: u32, index: usize, lane: usize) -> Option<usize> {
        let own = PER_LANE.iter().position(|&other| other == file);
        let range = self
            .ranges
            .get(own.unwrap_or(PER_LANE.len() + array as usize))?;
        (index < range.len()).then(|| (range.start + index) * self.lanes + lane)
    }

    pub fn get(&self, file: File, index: usize, lane: usize) -> Option<&Vector> {
        self.vectors.get(self.position(file, 0, index, lane)?)
    }

    pub fn get_mut(&mut self, file: File, index: usize, lane: usize) -> Option<&mut Vector> {
        let position = self.position(file, 0, index, lane)?;
        self.vectors.get_mut(position)
    }

    /// The value of what stands in brackets. A negative one is past every end.
    #[inline]
    pub fn index(&self, index: Index, lane: usize) -> usize {
        let address = index.address.map_or(0, |address| {
            let held = self.get(address.file, address.index as usize, lane);
            held.map_or(POISON, |vector| vector[usize::from(address.channel)])
        });
        address.wrapping_add_signed(index.offset) as usize
    }

    #[inline]
    fn locate(&self, register: &Register, lane: usize) -> Option<usize> {
        self.position(
            register.file,
            register.array,
            self.index(register.index, lane),
            lane,
        )
    }
}

impl Machine<'_, '_> {
    /// A source after its swizzle and modifiers. What is out of range reads as zero.
    #[inline]
    pub(super) fn read(&self, source: &Source, lane: usize) -> Vector {
        let (registers, register) = (&self.registers, &source.register);
        let index = || registers.index(register.index, lane);
        let vector = match (register.file, register.outer) {
            (File::Immediate, _) => self.program.shader.code.immediates.get(index()).copied(),
            (File::Constant, None) => registers.constants.get(index()).copied(),
            (File::Constant, Some(block)) => {
                self.block_constant(registers.index(block, lane), index())
            }
            _ => registers
                .locate(register, lane)
                .map(|position| registers.vectors[position]),
        };
        let vector = vector.unwrap_or_default();
        let (cleared, flipped) = (
            u32::from(source.absolute) * SIGN,
            u32::from(source.negate) * SIGN,
        );
        source
            .swizzle
            .map(|channel| (vector[usize::from(channel)] & !cleared) ^ flipped)
    }

    fn block_constant(&self, block: usize, index: usize) -> Option<Vector> {
        let bytes = self
            .uniforms
            .buffer(*self.program.bindings.uniform_blocks.get(&block)?);
        let word = |channel: u64| read_scalar(bytes, 16 * index as u64 + 4 * channel, Scalar::U32);
        Some([0, 1, 2, 3].map(|channel| word(channel).unwrap_or(0) as u32))
    }

    /// Writes a result for each active lane, under the instruction's mask and `_SAT`.
    pub(super) fn write(&mut self, instruction: &Instruction, results: &[Vector]) {
        let Some(destination) = instruction.destination else {
            return;
        };
        for (&lane, result) in self.active.iter().zip(results) {
            let Some(position) = self.registers.locate(&destination.register, lane) else {
                continue;
            };
            for channel in destination.mask.iter() {
                self.registers.vectors[position][channel] = match f32::from_bits(result[channel]) {
                    number if instruction.saturate && number > 0.0 => number.min(1.0).to_bits(),
                    _ if instruction.saturate => 0,
                    _ => result[channel],
                };
            }
        }
    }

    /// Writes what `result` gives in each active lane. All lanes read before any is written.
    pub(super) fn compute(
        &mut self,
        instruction: &Instruction,
        mut result: impl FnMut(&mut Self, usize) -> Vector,
    ) {
        let results: Vec<Vector> = (0..self.active.len())
            .map(|at| result(self, self.active[at]))
            .collect();
        self.write(instruction, &results);
    }
}
