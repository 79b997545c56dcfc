//! What a driver must program for a kernel. Selection asks for each thing when it first needs it.

mod names;
mod payload;
mod ports;
mod side_car;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tepui_ir::{GlobalId, ImageFormat};

use crate::code::{Class, Code, Reg};

pub use payload::{Delivered, Interpolation, Position};
pub use ports::{Port, Slot, distance_counts};

/// The binding table's last entries have fixed meanings.
const MAX_SURFACES: usize = 240;

/// One word of a loose uniform, or one handle in it, counted in the tight layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UniformWord {
    pub global: GlobalId,
    pub word: u32,
}

/// What a pushed word holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pushed {
    Uniform(UniformWord),
    WorkGroups(u32),
    FramebufferHeight,
    /// One less than the samples in a pixel.
    LastSample,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Surface {
    RenderTarget {
        location: u32,
        is_for_all: bool,
    },
    NullTarget,
    Texture(UniformWord),
    /// With the format to view it as, if that is not its own.
    Image(UniformWord, Option<ImageFormat>),
    Uniforms,
    Constants,
    Block {
        global: GlobalId,
        element: u32,
    },
    Counters {
        binding: u32,
    },
}

/// Registers of a uniform block that the hardware loads before the kernel starts.
#[derive(Clone, Debug)]
pub struct PushedRange {
    pub surface: u8,
    /// In registers.
    pub start: u32,
    pub regs: Vec<Reg>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Input {
    /// The values of a vertex element, or the plane equations of a varying.
    pub components: [Option<Reg>; 4],
    pub is_flat: bool,
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub surfaces: Vec<Surface>,
    pub samplers: Vec<UniformWord>,
    /// The pushed words, in the order of the payload.
    pub words: Vec<(Pushed, Reg)>,
    word_regs: FxHashMap<Pushed, Reg>,
    pub ranges: Vec<PushedRange>,
    /// The first byte of each loose uniform that is read from [`Surface::Uniforms`].
    pub pulled: BTreeMap<GlobalId, u32>,
    pub pulled_bytes: u32,
    /// The words of [`Surface::Constants`].
    pub constants: Vec<u32>,
    pub delivered: BTreeMap<Delivered, Reg>,
    pub inputs: BTreeMap<Slot, Input>,
    pub outputs: Vec<Slot>,
    /// The keys of the stage's section that are true.
    pub switches: Vec<&'static str>,
    pub shared_bytes: u32,
    pub first_push_register: u32,
}

/// Finds a run of entries in a table, or appends it.
fn find_or_append<T: PartialEq + Copy>(table: &mut Vec<T>, run: &[T]) -> usize {
    let found = table.windows(run.len()).position(|window| window == run);
    found.unwrap_or_else(|| {
        table.extend(run);
        table.len() - run.len()
    })
}

impl State {
    /// The first of these surfaces, which follow one another. `None` if the table is full.
    pub fn surfaces(&mut self, run: &[Surface]) -> Option<u8> {
        let first = find_or_append(&mut self.surfaces, run);
        (self.surfaces.len() <= MAX_SURFACES).then_some(first as u8)
    }

    /// The same for samplers, of which there are no more than surfaces.
    pub fn samplers(&mut self, run: &[UniformWord]) -> u32 {
        find_or_append(&mut self.samplers, run) as u32
    }

    pub fn is_pushed(&self, word: Pushed) -> bool {
        self.word_regs.contains_key(&word)
    }

    pub fn pushed(&mut self, code: &mut Code, word: Pushed) -> Reg {
        *self.word_regs.entry(word).or_insert_with(|| {
            let reg = code.new_payload(Class::Scalar);
            self.words.push((word, reg));
            reg
        })
    }

    pub fn switch_on(&mut self, key: &'static str) {
        if !self.switches.contains(&key) {
            self.switches.push(key);
        }
    }
}
