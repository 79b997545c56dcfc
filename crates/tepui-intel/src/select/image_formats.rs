//! The data port converts only some formats when it reads. An image of any other is viewed as
//! unsigned integers, and the kernel unpacks them.

use tepui_ir::{ImageFormat, Scalar};

use super::Words;
use super::alu::{extract_field, unpack_half};
use crate::Device;
use crate::build::Builder;
use crate::code::DataType::{D, F, Ud};
use crate::code::{Opcode, Operand};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Float,
    Unorm,
    Snorm,
    Signed,
    Unsigned,
}

pub struct View {
    pub format: ImageFormat,
    /// Of the image's own format.
    kind: Kind,
    widths: &'static [u32],
}

fn widths(format: ImageFormat) -> &'static [u32] {
    use ImageFormat::*;
    match format {
        Rgba32f | Rgba32i | Rgba32ui => &[32; 4],
        Rg32f | Rg32i | Rg32ui => &[32; 2],
        Rgba16f | Rgba16 | Rgba16Snorm | Rgba16i | Rgba16ui => &[16; 4],
        Rg16f | Rg16 | Rg16Snorm | Rg16i | Rg16ui => &[16; 2],
        R16f | R16 | R16Snorm | R16i | R16ui => &[16],
        Rgba8 | Rgba8Snorm | Rgba8i | Rgba8ui => &[8; 4],
        Rg8 | Rg8Snorm | Rg8i | Rg8ui => &[8; 2],
        R8 | R8Snorm | R8i | R8ui => &[8],
        Rgb10A2 | Rgb10A2ui => &[10, 10, 10, 2],
        R11fG11fB10f => &[11, 11, 10],
        _ => &[32],
    }
}

fn kind(format: ImageFormat) -> Kind {
    match (format.texel(), format.name()) {
        (Scalar::I32, _) => Kind::Signed,
        (Scalar::U32, _) => Kind::Unsigned,
        (_, name) if name.ends_with("snorm") => Kind::Snorm,
        (_, name) if name.ends_with('f') => Kind::Float,
        _ => Kind::Unorm,
    }
}

impl View {
    /// `None` where the device reads the format itself.
    pub fn of(own: ImageFormat, device: &Device) -> Option<View> {
        let (kind, widths) = (kind(own), widths(own));
        let is_converted = device.has_full_images && !matches!(kind, Kind::Unorm | Kind::Snorm);
        let format = match widths {
            [32] => own,
            [10 | 11, ..] => ImageFormat::R32ui,
            _ if is_converted => own,
            [32, ..] | [16, _, _, _] => ImageFormat::Rgba16ui,
            [16, _] => ImageFormat::Rg16ui,
            [16] => ImageFormat::R16ui,
            [_, _, _, _] => ImageFormat::Rgba8ui,
            [_, _] => ImageFormat::Rg8ui,
            _ => ImageFormat::R8ui,
        };
        (format != own).then_some(View {
            format,
            kind,
            widths,
        })
    }

    /// How many texels of the view make one of the image.
    pub fn pieces(&self) -> u32 {
        self.widths.iter().sum::<u32>() / widths(self.format).iter().sum::<u32>()
    }

    /// The texel that these channels of the view stand for.
    pub fn unpack(&self, b: &mut Builder, channels: &[Operand]) -> Words {
        let is_integer = matches!(self.kind, Kind::Signed | Kind::Unsigned);
        let alpha = if is_integer {
            Operand::int(1)
        } else {
            Operand::float(1.0)
        };
        let mut texel = [Operand::int(0), Operand::int(0), Operand::int(0), alpha];
        let mut position = 0;
        for (index, &width) in self.widths.iter().enumerate() {
            let [at, bits] = [position, width].map(Operand::uint);
            let field = match (self.format, width) {
                (ImageFormat::R32ui, _) => extract_field(b, Ud, channels[0], at, bits),
                (_, 32) => {
                    let high = b.int_op(Opcode::Shl, channels[2 * index + 1], Operand::int(16));
                    b.int_op(Opcode::Or, channels[2 * index], high)
                }
                _ => channels[index],
            };
            texel[index] = self.convert(b, field, width);
            position += width;
        }
        texel
    }

    fn convert(&self, b: &mut Builder, mut field: Operand, width: u32) -> Operand {
        let is_signed = matches!(self.kind, Kind::Signed | Kind::Snorm);
        if is_signed {
            field = extract_field(b, D, field, Operand::int(0), Operand::uint(width));
        }
        match self.kind {
            Kind::Float if width < 32 => {
                // The small floats are halves without a sign or the last bits.
                let half = b.int_op(
                    Opcode::Shl,
                    field,
                    Operand::uint(15u32.saturating_sub(width)),
                );
                unpack_half(b, half, 0)
            }
            Kind::Unorm | Kind::Snorm => {
                let steps = ((1u32 << (width - u32::from(is_signed))) - 1) as f32;
                let whole = b.convert(field.with_type(D), F);
                let scaled = b.float_op(Opcode::Mul, &[whole, Operand::float(1.0 / steps)]);
                match is_signed {
                    true => b.float_op(Opcode::Max, &[scaled, Operand::float(-1.0)]),
                    false => scaled,
                }
            }
            _ => field,
        }
    }
}
