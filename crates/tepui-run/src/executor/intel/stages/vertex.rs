//! Vertex threads: eight vertices each, from their attributes to their URB entries.

use tepui_eu::{Message, POISON, Word};

use super::{Dispatcher, FixedFunction, first_lanes, thread_header};
use crate::executor::Batch;
use crate::executor::intel::side_car::{Component, Slot};
use crate::executor::intel::{Outcome, require};

const WIDTH: usize = 8;
const URB: u8 = 6;
const SIMD8_WRITE: usize = 7;
/// The handle of the first vertex of a thread.
const FIRST_HANDLE: u32 = 0x340;

impl Dispatcher<'_> {
    pub(super) fn run_vertices(&mut self, batch: &mut Batch, pushed: &[Word]) -> Outcome {
        let (state, lanes) = (self.units.state, batch.lanes.len());
        let handles = (FIRST_HANDLE..).take(WIDTH).map(Word::new);
        let fixed: Vec<Word> = thread_header().into_iter().chain(handles).collect();
        for first in (0..lanes).step_by(WIDTH) {
            let count = WIDTH.min(lanes - first);
            let element = |component, lane| match component {
                Component::Word(word) if lane < count => {
                    Word::new(batch.inputs()[word * lanes + first + lane] as u32)
                }
                Component::Zero => Word::new(0),
                _ => Word::UNDEFINED,
            };
            let components = state.inputs.iter().flat_map(|slot| slot.components);
            let elements: Vec<Word> = components
                .flat_map(|it| (0..WIDTH).map(move |lane| element(it, lane)))
                .collect();
            let mut thread = self.thread([first_lanes(count), 0], &fixed, &[pushed, &elements])?;
            let mut urb = Urb {
                entries: vec![vec![POISON; 4 * state.outputs.len()]; count],
            };
            self.run_alone(&mut thread, &mut urb)?;
            urb.deliver(&state.outputs, batch, first);
        }
        Ok(())
    }
}

/// The outputs of a thread's vertices.
struct Urb {
    entries: Vec<Vec<u32>>,
}

impl FixedFunction for Urb {
    fn serve(&mut self, message: &mut Message) -> Option<Outcome> {
        (message.function == URB).then(|| self.write(message))
    }
}

impl Urb {
    /// After the handles may come an offset and a channel mask for each vertex.
    fn write(&mut self, message: &Message) -> Outcome {
        require(
            message.field(3, 0) == SIMD8_WRITE,
            "only the SIMD8 write of the URB is supported",
        )?;
        require(
            message.has_header() && message.lanes == WIDTH && message.reply_length == 0,
            "a URB write must have a header, 8 lanes and no reply",
        )?;
        let (has_offsets, has_masks) = (message.field(17, 17), message.field(15, 15));
        let first_data = 1 + has_offsets + has_masks;
        let count = message.length.saturating_sub(first_data);
        require(
            (1..=8).contains(&count),
            "a URB write must have 1 to 8 registers of data",
        )?;
        for lane in message.enabled_lanes() {
            let control = |register| {
                message
                    .word(register, lane)
                    .defined()
                    .ok_or("a URB write's header is undefined")
            };
            let entry = self
                .entries
                .get_mut(control(0)?.wrapping_sub(FIRST_HANDLE) as usize);
            let entry = entry.ok_or("a URB write has a handle that is not the thread's")?;
            let offset = message.field(14, 4)
                + if has_offsets != 0 {
                    control(1)? as usize
                } else {
                    0
                };
            let mask = if has_masks != 0 {
                control(first_data - 1)? >> 16
            } else {
                0xFF
            };
            for index in (0..count).filter(|index| mask >> index & 1 != 0) {
                let component = entry
                    .get_mut(4 * offset + index)
                    .ok_or("a URB write goes past the entry")?;
                *component = message.word(first_data + index, lane).conspicuous();
            }
        }
        Ok(())
    }

    fn deliver(&self, slots: &[Slot], batch: &mut Batch, first: usize) {
        for (lane, entry) in (first..).zip(&self.entries) {
            for (component, &bits) in slots.iter().flat_map(|slot| slot.components).zip(entry) {
                if let Component::Word(word) = component {
                    batch.set_output(word, lane, bits.into());
                }
            }
        }
    }
}
