//! The formats of textures. A texel is kept as a shader reads it, rounded when it is written.

use tepui_ir::{ImageFormat, Scalar};

/// The bits of four `f32`, `i32` or `u32` channels.
pub type Texel = [u32; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Encoding {
    Unorm,
    Snorm,
    Float,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    encoding: Encoding,
    /// The width of each channel. One that is absent has 0.
    bits: [u32; 4],
}

impl Format {
    pub const RGBA8: Format = Format {
        encoding: Encoding::Unorm,
        bits: [8; 4],
    };

    pub const DEPTH: Format = Format {
        encoding: Encoding::Unorm,
        bits: [24, 0, 0, 0],
    };

    /// A format such as `GL_RGBA8`.
    pub fn from_name(name: &str) -> Option<Format> {
        let name = name.strip_prefix("GL_")?.to_ascii_lowercase();
        // These leave the format to the implementation.
        if matches!(&*name, "rgba" | "compressed_rgba") {
            return Some(Format::RGBA8);
        }
        let format = ImageFormat::from_name(&name)?;
        let encoding = match format.texel() {
            Scalar::U32 => Encoding::Unsigned,
            Scalar::I32 => Encoding::Signed,
            _ if name.ends_with('f') => Encoding::Float,
            _ if name.ends_with("snorm") => Encoding::Snorm,
            _ => Encoding::Unorm,
        };
        let bits = match format {
            ImageFormat::R11fG11fB10f => [11, 11, 10, 0],
            ImageFormat::Rgb10A2 | ImageFormat::Rgb10A2ui => [10, 10, 10, 2],
            _ => {
                let channels = name.find(|c: char| c.is_ascii_digit())?;
                let width = name.trim_matches(|c: char| !c.is_ascii_digit());
                let width = width.parse().ok()?;
                std::array::from_fn(|channel| if channel < channels { width } else { 0 })
            }
        };
        Some(Format { encoding, bits })
    }

    /// The size of a texel in memory.
    pub fn bytes(self) -> usize {
        self.bits.iter().sum::<u32>() as usize / 8
    }

    /// A texel as it lies in memory, the first channel lowest.
    pub fn pack(self, texel: Texel) -> u128 {
        let channels = self.round(texel).into_iter().zip(self.bits);
        channels
            .rev()
            .filter(|it| it.1 > 0)
            .fold(0, |packed, (channel, bits)| {
                let (number, highest) = (f32::from_bits(channel), u32::MAX >> (32 - bits));
                let stored = match self.encoding {
                    Encoding::Unorm => libm::rintf(number * highest as f32) as u32,
                    Encoding::Snorm => libm::rintf(number * (highest / 2) as f32) as i32 as u32,
                    Encoding::Float if bits < 32 => {
                        Scalar::F16.encode(number.into()) as u32 >> 15u32.saturating_sub(bits)
                    }
                    _ => channel,
                };
                packed << bits | u128::from(stored & highest)
            })
    }

    pub fn unpack(self, mut packed: u128) -> Texel {
        let mut texel = [0, 0, 0, self.one()];
        for (channel, bits) in texel.iter_mut().zip(self.bits).filter(|it| it.1 > 0) {
            let highest = u32::MAX >> (32 - bits);
            let stored = packed as u32 & highest;
            let signed = (stored << (32 - bits)) as i32 >> (32 - bits);
            *channel = match self.encoding {
                Encoding::Unorm => (stored as f32 / highest as f32).to_bits(),
                Encoding::Snorm => (signed as f32 / (highest / 2) as f32).max(-1.0).to_bits(),
                Encoding::Float if bits < 32 => {
                    let half = stored << 15u32.saturating_sub(bits);
                    (Scalar::F16.decode(half.into()) as f32).to_bits()
                }
                Encoding::Signed => signed as u32,
                _ => stored,
            };
            packed >>= bits;
        }
        texel
    }

    /// Whether its channels are fractions, or differ in width.
    pub fn is_normalised_or_packed(self) -> bool {
        matches!(self.encoding, Encoding::Unorm | Encoding::Snorm)
            || !self.bits[0].is_multiple_of(8)
    }

    /// The type of a channel.
    pub fn scalar(self) -> Scalar {
        match self.encoding {
            Encoding::Signed => Scalar::I32,
            Encoding::Unsigned => Scalar::U32,
            _ => Scalar::F32,
        }
    }

    pub fn channel_count(self) -> usize {
        self.bits.iter().filter(|&&bits| bits > 0).count()
    }

    /// The bits of a channel that is 1.
    pub fn one(self) -> u32 {
        self.scalar().encode(1.0) as u32
    }

    /// What reading gives after `texel` has been written.
    pub fn round(self, texel: Texel) -> Texel {
        std::array::from_fn(|channel| match self.bits[channel] {
            0 if channel == 3 => self.one(),
            0 => 0,
            32 => texel[channel],
            bits => self.round_channel(texel[channel], bits),
        })
    }

    fn round_channel(self, channel: u32, bits: u32) -> u32 {
        let number = f32::from_bits(channel);
        let highest = (1u32 << bits) - 1;
        let normalised = |lowest: f32, scale: u32| {
            let clamped = number.clamp(lowest, 1.0);
            let steps = libm::rintf(clamped * scale as f32) as i32;
            (steps as f32 / scale as f32).to_bits()
        };
        let as_half = |mask: u64| {
            let half = Scalar::F16.encode(number.into()) & mask;
            (Scalar::F16.decode(half) as f32).to_bits()
        };
        match self.encoding {
            Encoding::Unorm => normalised(0.0, highest),
            Encoding::Snorm => normalised(-1.0, highest / 2),
            Encoding::Float if bits == 16 => as_half(u64::MAX),
            // The small floats are halves without a sign and without their last bits.
            Encoding::Float if number < 0.0 => 0,
            Encoding::Float => as_half(u64::from(highest) << (15 - bits)),
            Encoding::Unsigned => channel.min(highest),
            Encoding::Signed => {
                let highest = (highest / 2) as i32;
                (channel as i32).clamp(!highest, highest) as u32
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Format;

    #[test]
    fn texels_pack_with_the_first_channel_lowest() {
        let floats = |channels: [f32; 4]| channels.map(f32::to_bits);
        let cases = [
            ("GL_RGBA8", floats([1.0, 0.0, 0.2, 1.0]), 0xFF33_00FF),
            ("GL_RG8_SNORM", floats([-1.0, 1.0, 0.0, 1.0]), 0x7F81),
            ("GL_RG16F", floats([1.5, -2.0, 0.0, 1.0]), 0xC000_3E00),
            ("GL_RGB10_A2", floats([1.0, 0.0, 1.0, 0.0]), 0x3FF0_03FF),
            (
                "GL_R11F_G11F_B10F",
                floats([1.0, 2.0, 0.5, 1.0]),
                0x7020_03C0,
            ),
            ("GL_RG16I", [-2i32 as u32, 3, 0, 1], 0x0003_FFFE),
            ("GL_RGBA32UI", [1, 2, 3, 4], 4 << 96 | 3 << 64 | 2 << 32 | 1),
        ];
        for (name, texel, packed) in cases {
            let format = Format::from_name(name).unwrap();
            assert_eq!(format.pack(texel), packed, "{name}");
            assert_eq!(format.unpack(packed), texel, "{name}");
        }
    }
}
