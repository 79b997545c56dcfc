//! The render target write. Its payload is a header, the first target's alpha, the sample mask, one
//! or two colours and the depth, of which all but a colour are optional.

use tepui_eu::Message;

use super::fragment::Pixels;
use crate::executor::intel::side_car::Surface;
use crate::executor::intel::units::RENDER_CACHE;
use crate::executor::intel::{Outcome, require};

const WRITE: usize = 12;
const HAS_FIRST_ALPHA: u32 = 1 << 11;

pub(super) fn is_write(message: &Message) -> bool {
    message.function == RENDER_CACHE && message.field(17, 14) == WRITE
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Colours {
    Single,
    /// One for all lanes, in the first four dwords of a register.
    Replicated,
    Dual,
}

/// Where the parts of a write lie, in registers.
struct Payload {
    colours: Colours,
    first_colour: usize,
    depth: usize,
    /// The pixels that the header keeps.
    pixel_mask: u32,
}

impl Pixels<'_, '_> {
    pub(super) fn write_render_target(&mut self, message: &Message) -> Outcome {
        let Some(Surface::RenderTarget(channels)) = self.state.surfaces.get(message.field(7, 0))
        else {
            return Err("the surface is not a render target".into());
        };
        let (payload, enabled) = (self.payload_of_write(message)?, &self.state.fragment);
        let kept = self.covered & payload.pixel_mask & message.enabled << message.first_lane;
        self.written |= kept;
        let step = message.lanes / 8;
        for lane in (0..message.lanes).filter(|lane| kept >> (message.first_lane + lane) & 1 != 0) {
            let in_batch = self.lanes.start + message.first_lane + lane;
            for (channel, word) in channels.iter().enumerate() {
                let value = match payload.colours {
                    Colours::Replicated => message.word(payload.first_colour, channel),
                    _ => message.word(payload.first_colour + channel * step, lane),
                };
                if let &Some(word) = word {
                    self.batch
                        .set_output(word, in_batch, value.conspicuous().into());
                }
            }
            if let Some(word) = enabled.depth {
                let bits = match enabled.computed_depth {
                    true => message.word(payload.depth, lane).conspicuous(),
                    false => self.setup.point(in_batch, [0.0; 2]).depth.to_bits(),
                };
                self.batch.set_output(word, in_batch, bits.into());
            }
        }
        Ok(())
    }

    fn payload_of_write(&self, message: &Message) -> Outcome<Payload> {
        let (colours, enabled) = (self.check_write(message)?, &self.state.fragment);
        let step = message.lanes / 8;
        let (mut first_colour, mut pixel_mask) = (0, u32::MAX);
        if message.has_header() {
            let undefined = "the header is undefined";
            let controls = message.word(0, 0).defined().ok_or(undefined)?;
            pixel_mask = message.word(1, 7).part(0, 2).defined().ok_or(undefined)?;
            first_colour = 2 + usize::from(controls & HAS_FIRST_ALPHA != 0) * step;
        }
        first_colour += usize::from(enabled.writes_sample_mask);
        let colour_registers = match colours {
            Colours::Single => 4 * step,
            Colours::Replicated => 1,
            Colours::Dual => 8,
        };
        let depth = first_colour + colour_registers;
        let length = depth + usize::from(enabled.computed_depth) * step;
        if message.length != length {
            return Err(format!(
                "by the side-car, this render target write has {length} registers"
            ));
        }
        Ok(Payload {
            colours,
            first_colour,
            depth,
            pixel_mask,
        })
    }

    fn check_write(&self, message: &Message) -> Outcome<Colours> {
        let (colours, lanes, first_lane) = match message.field(11, 8) {
            0 => (Colours::Single, 16, 0),
            1 => (Colours::Replicated, 16, 0),
            2 => (Colours::Dual, 8, 0),
            3 => (Colours::Dual, 8, 8),
            4 => (Colours::Single, 8, 0),
            _ => return Err("this kind of render target write is not supported".into()),
        };
        require(
            (message.lanes, message.first_lane) == (lanes, first_lane)
                && (colours == Colours::Dual || lanes == self.state.width),
            "the kind of render target write does not fit the lanes",
        )?;
        require(
            (colours == Colours::Dual) == self.state.fragment.dual_source,
            "a render target write must have two colours just where the side-car says `dual_source`",
        )?;
        require(
            message.is_ordered && message.reply_length == 0,
            "a render target write must be a `sendc` or `sendsc` without a reply",
        )?;
        require(
            !message.ends_thread || message.field(12, 12) != 0,
            "the write that ends a thread must be marked as the last render target",
        )?;
        Ok(colours)
    }
}
