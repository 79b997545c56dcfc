//! Numbers and strings among the operands.

use tepui_ir::{Scalar, ScalarKind};

/// The string at the start of `words`, and how many words it takes.
pub(crate) fn text(words: &[u32]) -> (String, usize) {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes());
    let bytes: Vec<u8> = bytes.take_while(|&byte| byte != 0).collect();
    let text = String::from_utf8_lossy(&bytes).into_owned();
    (text, bytes.len() / 4 + 1)
}

/// The number at the start of `words` as text that gives the same bits, and how many words it takes.
pub(super) fn number(scalar: Scalar, words: &[u32]) -> (String, usize) {
    let length = scalar.bits().div_ceil(32) as usize;
    let high_first = words.iter().take(length).rev();
    let bits = high_first.fold(0, |bits: u64, &word| bits << 32 | u64::from(word)) & scalar.mask();
    let text = match scalar {
        _ if scalar.kind() != ScalarKind::Float => scalar.integer(bits).to_string(),
        Scalar::F32 if is_ordinary(f32::from_bits(bits as u32).classify()) => {
            format!("{:?}", f32::from_bits(bits as u32))
        }
        Scalar::F64 if is_ordinary(f64::from_bits(bits).classify()) => {
            format!("{:?}", f64::from_bits(bits))
        }
        _ => hexadecimal_float(scalar, bits),
    };
    (text.trim_end_matches(".0").to_owned(), length)
}

fn is_ordinary(category: std::num::FpCategory) -> bool {
    use std::num::FpCategory::{Normal, Zero};
    matches!(category, Normal | Zero)
}

/// The one form that the assembler has for infinities and NaNs: one past the largest exponent.
fn hexadecimal_float(scalar: Scalar, bits: u64) -> String {
    let fraction_bits = match scalar {
        Scalar::F16 => 10,
        Scalar::F32 => 23,
        _ => 52,
    };
    let exponent_bits = scalar.bits() - 1 - fraction_bits;
    let sign = if bits >> (scalar.bits() - 1) != 0 {
        "-"
    } else {
        ""
    };
    let biased = (bits >> fraction_bits) as i32 & ((1 << exponent_bits) - 1);
    let mut exponent = biased - ((1 << (exponent_bits - 1)) - 1);
    let mut fraction = bits << (64 - fraction_bits);
    if biased == 0 && fraction == 0 {
        return format!("{sign}0x0p+0");
    } else if biased == 0 {
        exponent -= fraction.leading_zeros() as i32;
        fraction <<= fraction.leading_zeros() + 1;
    }
    let digits = format!(".{fraction:016x}");
    let digits = digits.trim_end_matches('0').trim_end_matches('.');
    format!("{sign}0x1{digits}p{exponent:+}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_spelled_as_the_assembler_reads_them() {
        let spell = |scalar, words: &[u32]| number(scalar, words).0;
        assert_eq!(spell(Scalar::I32, &[u32::MAX]), "-1");
        assert_eq!(spell(Scalar::F32, &[0x8000_0000]), "-0");
        assert_eq!(spell(Scalar::F32, &[100f32.to_bits()]), "100");
        assert_eq!(spell(Scalar::F32, &[0xFF80_0000]), "-0x1p+128");
        assert_eq!(spell(Scalar::F32, &[0x7FC0_0000]), "0x1.8p+128");
        assert_eq!(spell(Scalar::F32, &[3]), "0x1.8p-148");
        assert_eq!(spell(Scalar::F64, &[0, 0x3FF8_0000]), "1.5");
    }
}
