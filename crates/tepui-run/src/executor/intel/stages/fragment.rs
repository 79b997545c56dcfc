//! Fragment threads: two or four quads each, with their barycentrics and plane equations.

use std::ops::Range;

use tepui_eu::{Message, Word};

use super::{Dispatcher, FixedFunction, first_lanes, float, pad, thread_header};
use crate::executor::intel::side_car::{Component, Slot, State};
use crate::executor::intel::{Outcome, require};
use crate::executor::{Barycentric, Batch, Setup};

const PIXEL_INTERPOLATOR: u8 = 11;
const BACK_FACING: u32 = 1 << 15;
/// Kernels that negate r0.0's low word to flip its top bit rely on a topology beneath it.
const TRIANGLE_LIST: u32 = 4;
/// Each lane has two bytes, in sixteenths of a pixel.
const CENTRES: u32 = 0x0808_0808;

/// The pixels of one thread.
pub(super) struct Pixels<'a, 'b> {
    pub state: &'a State,
    pub setup: &'a dyn Setup,
    pub batch: &'a mut Batch<'b>,
    /// Which of the batch's lanes it has.
    pub lanes: Range<usize>,
    pub covered: u32,
    /// The lanes that a render target write has kept.
    pub written: u32,
}

impl Dispatcher<'_> {
    pub(super) fn run_fragments(&mut self, batch: &mut Batch, pushed: &[Word]) -> Outcome {
        let (state, count) = (self.units.state, batch.lanes.len());
        let setup = batch.setup.ok_or("the fragments have no primitive")?;
        let planes: Vec<Word> = state
            .inputs
            .iter()
            .flat_map(|slot| planes(slot, setup))
            .flatten()
            .collect();
        for first in (0..count).step_by(state.width) {
            let lanes = first..count.min(first + state.width);
            let invocations = batch.lanes[lanes.clone()].iter();
            let covered = invocations.rfold(0, |mask, it| mask << 1 | u32::from(!it.is_helper));
            let dispatched = first_lanes(lanes.len());
            let mut pixels = Pixels {
                state,
                setup,
                batch,
                lanes,
                covered,
                written: 0,
            };
            let masks = [dispatched, dispatched & !covered as u16];
            let mut thread = self.thread(masks, &pixels.payload(), &[pushed, &planes])?;
            self.run_alone(&mut thread, &mut pixels)?;
            pixels.finish()?;
        }
        Ok(())
    }
}

/// For each component, its change towards the second and the third corner, and last its value at the first.
fn planes(slot: &Slot, setup: &dyn Setup) -> [[Word; 4]; 4] {
    let constant = |bits| [Word::new(0), Word::new(0), Word::UNDEFINED, Word::new(bits)];
    slot.components.map(|component| {
        let corners = match component {
            Component::Unused => return [Word::UNDEFINED; 4],
            Component::Zero => return constant(0),
            Component::Word(word) => setup.corners(word),
        };
        if slot.is_flat || slot.follows_shade_model && corners.is_flat {
            return constant(corners.provoking as u32);
        }
        let [first, second, third] = corners.words.map(|word| word as u32);
        let change = |to| {
            float(if to == first {
                0.0
            } else {
                f32::from_bits(to) - f32::from_bits(first)
            })
        };
        [
            change(second),
            change(third),
            Word::UNDEFINED,
            Word::new(first),
        ]
    })
}

/// Where a lane's two weights lie: each eight lanes have a register of one, and then one of the other.
fn weight_positions(lane: usize) -> [usize; 2] {
    [0, 8].map(|axis| lane / 8 * 16 + axis + lane % 8)
}

fn weights(point: &Barycentric, is_linear: bool) -> [Word; 2] {
    if is_linear {
        point.linear
    } else {
        point.perspective
    }
    .map(float)
}

impl Pixels<'_, '_> {
    /// The registers before the push constants. With one sample, every mode is at the pixel's centre.
    fn payload(&self) -> Vec<Word> {
        let (enabled, width) = (&self.state.fragment, self.state.width);
        let mut words = Vec::from(thread_header());
        words[0] = Word::new(
            TRIANGLE_LIST
                | if self.setup.is_front() {
                    0
                } else {
                    BACK_FACING
                },
        );
        words.extend([Word::new(0); 2]);
        for lane in self.lanes.clone().step_by(4) {
            let [x, y] = self.setup.pixel(lane);
            words.push(Word::new((y << 16 | x) as u32));
        }
        pad(&mut words);
        words[15] = Word::new(self.covered << 16 | self.covered);

        let points: Vec<Barycentric> = self
            .lanes
            .clone()
            .map(|lane| self.setup.point(lane, [0.0; 2]))
            .collect();
        for &is_linear in &enabled.barycentrics {
            let start = words.len();
            words.resize(start + 2 * width, Word::UNDEFINED);
            for (lane, point) in points.iter().enumerate() {
                for (position, weight) in weight_positions(lane)
                    .into_iter()
                    .zip(weights(point, is_linear))
                {
                    words[start + position] = weight;
                }
            }
        }
        let each = |word: fn(&Barycentric) -> f32| {
            let points = &points;
            (0..width).map(move |lane| {
                points
                    .get(lane)
                    .map_or(Word::UNDEFINED, |it| float(word(it)))
            })
        };
        if enabled.source_depth {
            words.extend(each(|point| point.depth));
        }
        if enabled.source_w {
            words.extend(each(|point| point.w));
        }
        if enabled.position_offset {
            words.extend([Word::new(CENTRES); 8]);
        }
        if enabled.coverage_mask {
            words.extend((0..width).map(|lane| Word::new(self.covered >> lane & 1)));
        }
        words
    }

    fn finish(&mut self) -> Outcome {
        require(
            self.state.fragment.kills || self.written == self.covered,
            "a pixel is left unwritten, but the side-car does not say `kills`",
        )?;
        for (lane, invocation) in self.batch.lanes[self.lanes.clone()].iter_mut().enumerate() {
            invocation.is_discarded = self.written >> lane & 1 == 0;
        }
        Ok(())
    }

    /// Replies with barycentrics at an offset, which counts sixteenths of a pixel in four signed bits.
    fn interpolate(&self, message: &mut Message) -> Outcome {
        let lanes = 8 << message.field(16, 16);
        let (is_linear, location) = (message.field(14, 14) != 0, message.field(13, 12));
        require(
            message.lanes == lanes && message.first_lane == 0 && message.field(11, 11) == 0,
            "a message to the pixel interpolator must have the thread's first lanes",
        )?;
        require(
            message.length == if location == 3 { lanes / 4 } else { 1 }
                && message.reply_length == lanes / 4,
            "the message to the pixel interpolator or its reply has the wrong length",
        )?;
        for lane in message
            .enabled_lanes()
            .filter(|&lane| lane < self.lanes.len())
        {
            let offset = match location {
                0 => [0, 4].map(|low| Word::new(message.descriptor >> low)),
                3 => [0, lanes / 8].map(|register| message.word(register, lane)),
                _ => [Word::new(0); 2],
            };
            let sixteenths = offset.map(|it| ((it.bits << 28) as i32 >> 28) as f32 / 16.0);
            let point = self.setup.point(self.lanes.start + lane, sixteenths);
            let is_defined = offset.iter().all(|it| it.poison & 15 == 0);
            for (position, weight) in weight_positions(lane)
                .into_iter()
                .zip(weights(&point, is_linear))
            {
                message.reply(
                    0,
                    position,
                    if is_defined { weight } else { Word::UNDEFINED },
                );
            }
        }
        Ok(())
    }
}

impl FixedFunction for Pixels<'_, '_> {
    fn serve(&mut self, message: &mut Message) -> Option<Outcome> {
        if super::render_target::is_write(message) {
            return Some(self.write_render_target(message));
        }
        (message.function == PIXEL_INTERPOLATOR && !message.ends_thread)
            .then(|| self.interpolate(message))
    }
}
