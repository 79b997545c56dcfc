//! Spells numbers, in the fewest digits that read back to the same bits.

use tepui_ir::Scalar;

/// The largest float, in digits that do not exceed it: some compilers take more as infinity.
const LARGEST_FLOAT: &str = "3.402823466e38";

/// A number that is neither negative nor infinite.
pub fn literal(scalar: Scalar, bits: u64, minify: bool) -> String {
    let suffix = match scalar {
        Scalar::Bool => return (bits != 0).to_string(),
        Scalar::I8 => return format!("int8_t({bits})"),
        Scalar::U8 => return format!("uint8_t({bits})"),
        Scalar::F16 => return float(scalar, bits, minify) + "hf",
        Scalar::F32 => return float(scalar, bits, minify),
        Scalar::F64 => return float(scalar, bits, minify) + "lf",
        Scalar::I16 => "s",
        Scalar::U16 => "us",
        Scalar::I32 => "",
        Scalar::U32 => "u",
        Scalar::I64 => "l",
        Scalar::U64 => "ul",
    };
    // Masks and bit patterns: one run of ones, or a number that only an unsigned type holds.
    let is_one_run =
        bits != 0 && ((bits >> bits.trailing_zeros()).wrapping_add(1)).is_power_of_two();
    let is_pattern = bits >= 0xFFFF
        && bits != scalar.mask() >> 1
        && (is_one_run || bits >> (scalar.bits() - 1) != 0);
    match is_pattern && !minify {
        true => format!("{bits:#X}{suffix}"),
        false => format!("{bits}{suffix}"),
    }
}

/// The same number as an `int`, where a constructor converts that to it and it is shorter.
pub fn as_short_int(scalar: Scalar, bits: u64) -> Option<String> {
    let number = scalar.decode(bits);
    (number.fract() == 0.0 && number < 1000.0).then(|| format!("{number}"))
}

fn float(scalar: Scalar, bits: u64, minify: bool) -> String {
    let scientific = scientific(scalar, bits);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let digits = mantissa.replace('.', "");
    let exponent: isize = exponent.parse().unwrap_or(0);

    let zeros = |count: isize| "0".repeat(count.max(0) as usize);
    let point = exponent + 1;
    let (whole, fraction) = digits.split_at(point.clamp(0, digits.len() as isize) as usize);
    let whole = format!("{whole}{}", zeros(point - digits.len() as isize));
    let fraction = format!("{}{fraction}", zeros(-point));
    if minify {
        let plain = format!("{whole}.{fraction}");
        let scaled = format!("{digits}e{}", point - digits.len() as isize);
        return if scaled.len() < plain.len() {
            scaled
        } else {
            plain
        };
    }
    if !(-5..9).contains(&exponent) {
        return scientific;
    }
    let or_zero = |part: String| {
        if part.is_empty() {
            "0".to_owned()
        } else {
            part
        }
    };
    format!("{}.{}", or_zero(whole), or_zero(fraction))
}

fn scientific(scalar: Scalar, bits: u64) -> String {
    let number = scalar.decode(bits);
    if scalar == Scalar::F64 {
        return format!("{number:e}");
    }
    if number == f64::from(f32::MAX) {
        return LARGEST_FLOAT.to_owned();
    }
    // Many compilers read a double and round that, which a few shortest forms do not survive.
    let shortest = format!("{:e}", number as f32);
    match shortest
        .parse::<f64>()
        .is_ok_and(|read| read as f32 == number as f32)
    {
        true => shortest,
        false => format!("{number:.8e}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_read_back_to_the_same_bits() {
        let spread = (0..0x7F80_0000u32).step_by(100_003);
        // 0x15AE43FD is 7.038531e-26, which rounds differently by way of a double.
        for bits in spread.chain([1, 0x15AE_43FD, 0x7F7F_FFFF]) {
            for minify in [false, true] {
                let text = literal(Scalar::F32, bits.into(), minify);
                assert!(text.contains(['.', 'e']), "{text}");
                assert_eq!(text.parse::<f32>().unwrap().to_bits(), bits, "{text}");
                assert_eq!(
                    (text.parse::<f64>().unwrap() as f32).to_bits(),
                    bits,
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn floats_are_short() {
        let cases = [
            (0.0, "0.0", "0."),
            (0.5, "0.5", ".5"),
            (1000.0, "1000.0", "1e3"),
            (1.5e-7, "1.5e-7", "15e-8"),
        ];
        for (number, readable, minified) in cases {
            let bits = Scalar::F32.encode(number);
            assert_eq!(literal(Scalar::F32, bits, false), readable);
            assert_eq!(literal(Scalar::F32, bits, true), minified);
        }
    }
}
