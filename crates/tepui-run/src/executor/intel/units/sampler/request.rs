//! Reads a sampler message: what it asks for, and where each parameter lies.

use tepui_eu::{Device, Message, Word};

use crate::executor::intel::units::{SAMPLER_STATES, enabled_channels, header_word};
use crate::executor::intel::{Outcome, require};

const MAX_LENGTH: usize = 11;
const SAMPLER_STATE_BYTES: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operation {
    /// At the level that the quad's derivatives choose.
    SampleImplicit,
    /// At the message's level, or without one at zero.
    SampleLevel,
    SampleGradients,
    Gather,
    QueryLevel,
    Fetch,
    /// The compression data of a multisampled surface.
    FetchControl,
    Size,
    SampleCount,
}

/// Those with a number have an axis.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Parameter {
    Coordinate(usize),
    AlongX(usize),
    AlongY(usize),
    Offset(usize),
    Reference,
    Bias,
    Level,
    /// The array index of a cube, a sample's number or its compression data: no texture here has any.
    Other,
}

/// The operation and the parameters of a message type.
fn layout(device: Device, kind: usize) -> Option<(Operation, &'static [Parameter])> {
    use Operation::*;
    use Parameter::*;
    const U: Parameter = Coordinate(0);
    const V: Parameter = Coordinate(1);
    const R: Parameter = Coordinate(2);
    const COMPARED_GRADIENTS: &[Parameter] = &[
        Reference,
        U,
        AlongX(0),
        AlongY(0),
        V,
        AlongX(1),
        AlongY(1),
        R,
        AlongX(2),
        AlongY(2),
        Other,
    ];
    Some(match (kind, device) {
        (0, _) => (SampleImplicit, &[U, V, R, Other]),
        (1, _) => (SampleImplicit, &[Bias, U, V, R, Other]),
        (2, _) => (SampleLevel, &[Level, U, V, R, Other]),
        (3, _) => (SampleImplicit, &[Reference, U, V, R, Other]),
        (4, _) => (SampleGradients, &COMPARED_GRADIENTS[1..]),
        (5, _) => (SampleImplicit, &[Reference, Bias, U, V, R, Other]),
        (6, _) => (SampleLevel, &[Reference, Level, U, V, R, Other]),
        (7, Device::Gen75) => (Fetch, &[U, Level, V, R]),
        (7, Device::Gen9) => (Fetch, &[U, V, Level, R]),
        (8, _) => (Gather, &[U, V, R, Other]),
        (9, _) => (QueryLevel, &[U, V, R, Other]),
        (10, _) => (Size, &[Level]),
        (11, _) => (SampleCount, &[Other]),
        (16, _) => (Gather, &[Reference, U, V, R, Other]),
        (17, _) => (Gather, &[U, V, Offset(0), Offset(1), R]),
        (18, _) => (Gather, &[Reference, U, V, Offset(0), Offset(1), R]),
        (20, _) => (SampleGradients, COMPARED_GRADIENTS),
        (24, Device::Gen9) => (SampleLevel, &[U, V, R, Other]),
        (25, Device::Gen9) => (SampleLevel, &[Reference, U, V, R, Other]),
        (26, Device::Gen9) => (Fetch, &[U, V, R]),
        (28, Device::Gen9) => (Fetch, &[Other, Other, Other, U, V, R]),
        (29, _) => (FetchControl, &[U, V, R]),
        (30, _) => (Fetch, &[Other, Other, U, V, R]),
        _ => return None,
    })
}

pub(super) struct Request {
    pub operation: Operation,
    parameters: &'static [Parameter],
    /// How many of them the message has.
    count: usize,
    first_register: usize,
    /// How many registers a parameter or a channel takes.
    pub step: usize,
    /// How many channels the reply has.
    pub channels: usize,
    /// These two are from the header.
    pub offset: [i32; 3],
    pub gather_channel: usize,
}

impl Request {
    pub fn new(device: Device, message: &Message) -> Outcome<Request> {
        let (kind, step) = (message.field(16, 12), message.field(18, 17));
        let unknown = || format!("sampler message {kind} is not supported on this device");
        let (operation, parameters) = layout(device, kind).ok_or_else(unknown)?;
        require(
            matches!(step, 1 | 2),
            "only SIMD8 and SIMD16 are supported in a sampler message",
        )?;
        require(
            message.lanes <= 8 * step,
            "the instruction has more lanes than its message",
        )?;
        require(
            message.length <= MAX_LENGTH,
            "a sampler message must have at most 11 registers",
        )?;
        require(
            operation != Operation::SampleGradients || step == 1,
            "a sampler message with gradients must be SIMD8",
        )?;
        let first_register = usize::from(message.has_header());
        let count = (message.length - first_register) / step;
        require(
            first_register + count * step == message.length && count <= parameters.len(),
            "the sampler message's length does not fit its parameters",
        )?;
        let controls = if message.has_header() {
            header_word(message, 2)?
        } else {
            0
        };
        Ok(Request {
            operation,
            parameters,
            count,
            first_register,
            step,
            channels: reply_channels(device, message, controls as usize >> 12 & 15)?,
            offset: [20, 24, 28].map(|shift| (controls << shift) as i32 >> 28),
            gather_channel: controls as usize >> 16 & 3,
        })
    }

    pub fn has(&self, parameter: Parameter) -> bool {
        self.parameters.contains(&parameter)
    }

    /// One that the message leaves out is zero.
    pub fn read(&self, message: &Message, parameter: Parameter, lane: usize) -> Word {
        let index = self.parameters[..self.count]
            .iter()
            .position(|&it| it == parameter);
        index.map_or(Word::new(0), |index| {
            message.word(self.first_register + index * self.step, lane)
        })
    }
}

/// The descriptor has room for 16 samplers. For more, the header points further into their table.
pub(super) fn sampler_index(message: &Message) -> Outcome<usize> {
    let pointer = if message.has_header() {
        header_word(message, 3)?
    } else {
        SAMPLER_STATES
    };
    let skipped = (pointer & !31).checked_sub(SAMPLER_STATES);
    let skipped =
        skipped.ok_or("the header must have the pointer to the sampler states from r0.3")?;
    Ok((skipped / SAMPLER_STATE_BYTES) as usize + message.field(11, 8))
}

fn reply_channels(device: Device, message: &Message, mask: usize) -> Outcome<usize> {
    require(
        matches!(mask, 0 | 8 | 12 | 14),
        "a channel mask that disables any but the last channels is not supported",
    )?;
    let (step, enabled) = (message.field(18, 17), enabled_channels(mask).count());
    let channels = message.reply_length / step;
    let fits = match device {
        Device::Gen9 if !message.has_header() => (1..=4).contains(&channels),
        // Disabled channels keep their registers.
        Device::Gen75 if step == 1 => channels == 4,
        _ => channels == enabled,
    };
    require(
        fits && channels * step == message.reply_length,
        "the length of the sampler's reply does not fit its channels",
    )?;
    Ok(channels.min(enabled))
}
