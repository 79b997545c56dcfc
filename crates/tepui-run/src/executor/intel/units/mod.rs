//! The shared functions that every stage has: the sampler and the data ports.

mod atomics;
mod data_port;
mod images;
mod memory;
mod sampler;

use tepui_eu::{Message, Word};
use tepui_ir::Stage;

use super::side_car::{Constant, State, Surface};
use super::{Outcome, require};
use crate::resources::{Resources, Uniforms};

// Addresses and numbers in r0. They are arbitrary, so that a header which does not copy them shows.
pub(super) const SAMPLER_STATES: u32 = 0x0007_4000;
pub(super) const SCRATCH_SPACE: u32 = 0x0031_0000;
pub(super) const SHARED_MEMORY_INDEX: u32 = 5;

const SAMPLER: u8 = 2;
pub(super) const RENDER_CACHE: u8 = 5;
const CONSTANT_CACHE: u8 = 9;
const DATA_CACHE_0: u8 = 10;
const DATA_CACHE_1: u8 = 12;

pub(super) struct Units<'a> {
    pub state: &'a State,
    uniforms: &'a Uniforms,
    resources: &'a mut Resources,
    pub workgroup_count: [u32; 3],
    pub framebuffer_height: usize,
    /// That of the thread which is running. Past its end, it is unwritten.
    pub scratch: Vec<Word>,
    /// The workgroup's, in the same way.
    shared: Vec<Word>,
}

impl<'a> Units<'a> {
    pub fn new(state: &'a State, uniforms: &'a Uniforms, resources: &'a mut Resources) -> Self {
        Units {
            state,
            uniforms,
            resources,
            workgroup_count: [0; 3],
            framebuffer_height: 0,
            scratch: Vec::new(),
            shared: Vec::new(),
        }
    }

    pub fn serve(&mut self, message: &mut Message) -> Outcome {
        require(
            !message.ends_thread,
            "this message cannot end a thread of this stage",
        )?;
        match message.function {
            SAMPLER => self.sampler(message),
            CONSTANT_CACHE => self.constant_cache(message),
            DATA_CACHE_0 => self.data_cache_0(message),
            DATA_CACHE_1 => self.data_cache_1(message),
            other => Err(format!(
                "this message to shared function {other} is not supported in this stage"
            )),
        }
    }

    pub fn constant(&self, constant: Constant) -> Word {
        let words = &self.uniforms.words;
        Word::new(match constant {
            Constant::Anything => return Word::UNDEFINED,
            Constant::Literal(bits) => bits,
            Constant::Number(word) => words[word] as u32,
            Constant::Bool(word) => (words[word] as u32).wrapping_neg(),
            Constant::Subroutine(word) => self
                .state
                .subroutines
                .get(words[word] as usize)
                .map_or(0, |&it| it),
            Constant::WorkgroupCount(axis) => self.workgroup_count[axis],
            Constant::FramebufferHeight => (self.framebuffer_height as f32).to_bits(),
        })
    }

    fn surface(&self, index: usize) -> Outcome<&'a Surface> {
        let surface = self.state.surfaces.get(index);
        surface.ok_or_else(|| format!("the binding table has no surface {index}"))
    }

    /// Without being told, the hardware may skip a fragment shader whose colour it does not need.
    fn check_side_effect(&self) -> Outcome {
        require(
            self.state.stage != Stage::Fragment || self.state.fragment.has_side_effects,
            "the kernel writes memory, but the side-car does not say `has_side_effects`",
        )
    }
}

fn check_lengths(message: &Message, length: usize, reply_length: usize) -> Outcome {
    match (message.length, message.reply_length) == (length, reply_length) {
        true => Ok(()),
        false => Err(format!(
            "this message must have {length} registers, and its reply {reply_length}"
        )),
    }
}

fn check_lanes(message: &Message, lanes: usize) -> Outcome {
    require(
        message.lanes <= lanes,
        "the instruction has more lanes than its message",
    )
}

fn header_word(message: &Message, dword: usize) -> Outcome<u32> {
    let bits = message.word(0, dword).defined();
    bits.ok_or_else(|| format!("dword {dword} of the header is undefined"))
}

/// The channels that a mask does not disable.
fn enabled_channels(mask: usize) -> impl Iterator<Item = usize> + Clone {
    (0..4).filter(move |channel| mask >> channel & 1 == 0)
}

/// The lanes that reach a surface. A header has a mask of pixels, from this lane on.
fn surface_lanes(
    message: &Message,
    first_lane: usize,
) -> Outcome<impl Iterator<Item = usize> + use<>> {
    let mask = match message.has_header() {
        true => message
            .word(0, 7)
            .part(0, 2)
            .defined()
            .ok_or("the header's pixel mask is undefined")?,
        false => u32::MAX,
    };
    Ok(message
        .enabled_lanes()
        .filter(move |lane| mask >> (first_lane + lane) & 1 != 0))
}

/// Nothing may be written to an undefined place, but a helper lane may try.
fn undefined_address(message: &Message, lane: usize) -> Outcome {
    match message.helpers >> lane & 1 {
        0 => Err(format!(
            "in lane {lane} the address of a write is undefined"
        )),
        _ => Ok(()),
    }
}
