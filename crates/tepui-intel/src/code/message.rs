//! Messages to the units outside the execution unit, and their descriptors.

use smallvec::SmallVec;

use super::Operand;

/// The surface of a workgroup's shared memory.
pub const SHARED_SURFACE: u8 = 254;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SamplerOp {
    Sample = 0,
    Bias = 1,
    Lod = 2,
    Compare = 3,
    Gradients = 4,
    BiasCompare = 5,
    LodCompare = 6,
    Load = 7,
    Gather = 8,
    QueryLod = 9,
    Size = 10,
    SampleCount = 11,
    GatherCompare = 16,
    GatherOffset = 17,
    GatherOffsetCompare = 18,
    GradientsCompare = 20,
    LodZero = 24,
    LodZeroCompare = 25,
    LoadLodZero = 26,
    LoadSampleWide = 28,
    LoadControl = 29,
    LoadSample = 30,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    And = 1,
    Or = 2,
    Xor = 3,
    Exchange = 4,
    Increment = 5,
    Add = 7,
    Subtract = 8,
    SignedMax = 10,
    SignedMin = 11,
    UnsignedMax = 12,
    UnsignedMin = 13,
    CompareExchange = 14,
    PreDecrement = 15,
}

/// Where the pixel interpolator evaluates the barycentrics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Point {
    /// Sixteenths of a pixel, in four bits for x and four for y.
    SharedOffset(u8),
    Sample(u8),
    OffsetOfEachLane,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Sampler {
        op: SamplerOp,
        sampler: u8,
    },
    RenderTarget {
        is_last: bool,
        is_dual: bool,
    },
    UrbWrite {
        slot: u8,
    },
    /// Two registers of a constant buffer, from the header's offset.
    ConstantBlock,
    /// One register, at this offset in registers.
    Fill(u16),
    /// The same. Only the enabled lanes are written.
    Spill(u16),
    ScatteredRead,
    ScatteredWrite,
    BufferRead,
    BufferWrite {
        channels: u8,
    },
    BufferAtomic(AtomicOp),
    ImageRead,
    ImageWrite,
    ImageAtomic(AtomicOp),
    Interpolate {
        at: Point,
        is_linear: bool,
    },
    Fence,
    Barrier,
    EndThread,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    pub function: Function,
    pub surface: u8,
    /// Whole registers, and then values with a word for each lane.
    pub payload: SmallVec<[Operand; 4]>,
    /// How many parts of the payload are whole registers.
    pub wholes: u8,
    pub has_header: bool,
    /// The part that starts the second range of a split send, or the number of parts.
    pub split: u8,
    /// How many virtual registers, from the destination on, take the reply.
    pub replies: u8,
    pub ends_thread: bool,
    /// The general registers in each range and in the reply, once they are allocated.
    pub lengths: [u8; 3],
}

impl Message {
    pub fn new(function: Function, surface: u8, parameters: &[Operand]) -> Message {
        Message {
            function,
            surface,
            payload: parameters.into(),
            wholes: 0,
            has_header: false,
            split: 0,
            replies: 0,
            ends_thread: false,
            lengths: [0; 3],
        }
    }

    pub fn with_header(mut self, header: &[Operand]) -> Message {
        self.payload.insert_from_slice(0, header);
        self.wholes += header.len() as u8;
        self.has_header |= !header.is_empty();
        self
    }

    pub fn with_replies(mut self, replies: usize) -> Message {
        self.replies = replies as u8;
        self
    }

    /// The first part of the second range, once the message has been split.
    pub fn second_range(&self) -> Option<Operand> {
        self.payload.get(usize::from(self.split)).copied()
    }

    /// A write to a render target waits for those of earlier threads to the same pixels.
    pub const fn waits_for_pixels(&self) -> bool {
        matches!(self.function, Function::RenderTarget { .. })
    }

    /// The number of the unit that takes it.
    pub const fn unit(&self) -> u8 {
        use Function::*;
        match self.function {
            Sampler { .. } => 2,
            Barrier => 3,
            RenderTarget { .. } => 5,
            UrbWrite { .. } => 6,
            EndThread => 7,
            ConstantBlock => 9,
            Fill(_) | Spill(_) | ScatteredRead | ScatteredWrite | Fence => 10,
            Interpolate { .. } => 11,
            BufferRead | BufferWrite { .. } | BufferAtomic(_) => 12,
            ImageRead | ImageWrite | ImageAtomic(_) => 12,
        }
    }

    /// The descriptor for a message of this many lanes, which may be the second half of sixteen.
    pub fn descriptor(&self, lanes: u8, is_second_half: bool) -> u32 {
        let [first, _, reply] = self.lengths.map(u32::from);
        first << 25
            | reply << 20
            | u32::from(self.has_header) << 19
            | self.control(u32::from(lanes == 16), u32::from(is_second_half))
            | u32::from(self.surface)
    }

    fn control(&self, is_wide: u32, half: u32) -> u32 {
        let port = |kind: u32, control: u32| kind << 14 | control << 8;
        let left_out = |channels: u8| 0xF & (0xF << channels);
        let returns = u32::from(self.replies > 0);
        let (buffer_lanes, image_lanes) = ((2 - is_wide) << 4, (1 + half) << 4);
        match self.function {
            Function::Sampler { op, sampler } => {
                (1 + is_wide) << 17 | (op as u32) << 12 | u32::from(sampler) << 8
            }
            Function::RenderTarget { is_last, is_dual } => {
                let kind = if is_dual { 2 + half } else { 4 - 4 * is_wide };
                port(12, u32::from(is_last) << 4 | kind)
            }
            Function::UrbWrite { slot } => u32::from(slot) << 4 | 7,
            Function::ConstantBlock => port(0, 3),
            Function::Fill(offset) => 1 << 18 | u32::from(offset),
            Function::Spill(offset) => 7 << 16 | u32::from(offset),
            Function::ScatteredRead => port(3, 2 | is_wide),
            Function::ScatteredWrite => port(11, 2 | is_wide),
            Function::BufferRead => port(1, buffer_lanes | left_out(self.replies)),
            Function::BufferWrite { channels } => port(9, buffer_lanes | left_out(channels)),
            Function::BufferAtomic(op) => port(2, returns << 5 | (1 - is_wide) << 4 | op as u32),
            Function::ImageRead => port(5, image_lanes | left_out(self.replies)),
            Function::ImageWrite => port(13, image_lanes),
            Function::ImageAtomic(op) => port(6, returns << 5 | half << 4 | op as u32),
            Function::Interpolate { at, is_linear } => {
                let point = match at {
                    Point::SharedOffset(offset) => u32::from(offset),
                    Point::Sample(sample) => 1 << 12 | u32::from(sample) << 4,
                    Point::OffsetOfEachLane => 3 << 12,
                };
                is_wide << 16 | u32::from(is_linear) << 14 | point
            }
            Function::Fence => port(7, returns << 5),
            Function::Barrier => 4,
            // The thread has no URB entry to give back.
            Function::EndThread => 1 << 4,
        }
    }
}
