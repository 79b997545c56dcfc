//! TGSI as data: what selection makes, the passes change, and the text stands for.
//!
//! Until the last passes it is freer than the text. Each temporary array is numbered from 0, an
//! indirect index may lie in any plain register, and each use of an immediate has a line to itself.

mod declaration;
mod instruction;
mod opcode;
mod operand;

use tepui_ir::Stage;

pub use declaration::{Declaration, File, Outer, Semantic, Target, format_name};
pub use instruction::Instruction;
pub use opcode::{Opcode, Operands, Shape};
pub use operand::{ALL_CHANNELS, Address, Destination, IDENTITY, Index, Register, Source};

/// The most registers of one file: an index in a TGSI token has 16 bits and a sign.
pub const MAX_REGISTERS: u32 = 1 << 15;

/// The double whose low and high words these are.
pub fn double([low, high]: [u32; 2]) -> f64 {
    f64::from_bits(u64::from(high) << 32 | u64::from(low))
}

/// One stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Shader {
    pub stage: Stage,
    pub properties: Vec<(String, String)>,
    /// Of all but the temporaries, which `code` counts.
    pub declarations: Vec<Declaration>,
    pub code: Code,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    pub immediates: Vec<[u32; 4]>,
    /// How many temporaries there are outside arrays.
    pub temporaries: u32,
    /// The length of each array. In the text they follow the other temporaries.
    pub arrays: Vec<u32>,
}

impl Code {
    pub fn new_temporary(&mut self) -> Register {
        self.temporaries += 1;
        Register::new(File::Temporary, self.temporaries - 1)
    }

    /// The first register of a new array.
    pub fn new_array(&mut self, length: u32) -> Register {
        self.arrays.push(length);
        Register {
            array: self.arrays.len() as u32,
            ..Register::new(File::Temporary, 0)
        }
    }

    /// A source whose swizzle gives these words.
    pub fn immediate(&mut self, words: [u32; 4]) -> Source {
        self.immediates.push(words);
        Register::new(File::Immediate, self.immediates.len() as u32 - 1).into()
    }

    /// What an immediate source gives, after its swizzle.
    pub fn words(&self, source: &Source) -> Option<[u32; 4]> {
        let is_immediate = source.register.file == File::Immediate;
        let line = is_immediate.then(|| self.immediates[source.register.index.offset as usize])?;
        Some(source.swizzle.map(|channel| line[usize::from(channel)]))
    }

    /// How many temporaries the text declares.
    pub fn declared_temporaries(&self) -> u64 {
        let lengths = self.arrays.iter().map(|&length| u64::from(length));
        u64::from(self.temporaries) + lengths.sum::<u64>()
    }
}
