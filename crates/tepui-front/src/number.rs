//! The value of a number token.
//!
//! Which suffixes a version allows, and what an overflow means there, is the parser's to say.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(Integer),
    Float(Float),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    /// The low `bits` bits of the value.
    pub value: u64,
    /// 32; or 64 with the suffix `l`, 16 with `s`.
    pub bits: u8,
    /// It has the suffix `u`.
    pub unsigned: bool,
    /// It is written neither in octal nor in hexadecimal.
    pub decimal: bool,
    /// The value needs more than `bits` bits.
    pub overflows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Float {
    /// Rounded once, to 32 bits or, with the suffixes `lf` and `hf`, to 64. Infinite on overflow.
    pub value: f64,
    /// Rounded to 64 bits, whatever the suffix.
    pub wide: f64,
    pub suffix: FloatSuffix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    /// `f`
    Single,
    /// `lf`
    Double,
    /// `hf`
    Half,
}

/// Why a token is no number. It displays as the whole message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    NoDigits,
    NotOctal,
    NoExponent,
    FloatSuffixOnInteger,
    UnknownSuffix,
}

impl fmt::Display for NumberError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            NumberError::NoDigits => "this number has no digits",
            NumberError::NotOctal => "a number that starts with 0 is octal, and has no 8 or 9",
            NumberError::NoExponent => "this number's exponent has no digits",
            NumberError::FloatSuffixOnInteger => "a float needs a decimal point or an exponent",
            NumberError::UnknownSuffix => "this number has an unknown suffix",
        })
    }
}

impl Number {
    /// Reads the text of a [`TokenKind::Number`](crate::token::TokenKind::Number).
    pub fn parse(text: &str) -> Result<Number, NumberError> {
        let bytes = text.as_bytes();
        if let [b'0', b'x' | b'X', ..] = bytes {
            let end = 2 + bytes[2..]
                .iter()
                .take_while(|b| b.is_ascii_hexdigit())
                .count();
            return integer(&text[2..end], 16, &text[end..]);
        }
        let end = skip_digits(bytes, 0);
        if matches!(bytes.get(end), Some(b'.' | b'e' | b'E')) {
            return float(text, end);
        }
        let radix = if end > 1 && bytes[0] == b'0' { 8 } else { 10 };
        integer(&text[..end], radix, &text[end..])
    }
}

fn skip_digits(bytes: &[u8], start: usize) -> usize {
    start
        + bytes[start..]
            .iter()
            .take_while(|b| b.is_ascii_digit())
            .count()
}

fn integer(digits: &str, radix: u32, suffix: &str) -> Result<Number, NumberError> {
    let (unsigned, bits) = match suffix {
        "" => (false, 32),
        "u" | "U" => (true, 32),
        "l" | "L" => (false, 64),
        "ul" | "UL" | "uL" | "Ul" => (true, 64),
        "s" | "S" => (false, 16),
        "us" | "US" | "uS" | "Us" => (true, 16),
        _ if float_suffix(suffix).is_ok() => return Err(NumberError::FloatSuffixOnInteger),
        _ => return Err(NumberError::UnknownSuffix),
    };
    if digits.is_empty() {
        return Err(NumberError::NoDigits);
    }
    let mask = u64::MAX >> (64 - bits);
    let mut value = 0;
    let mut overflows = false;
    for digit in digits.chars() {
        let digit = digit.to_digit(radix).ok_or(NumberError::NotOctal)?;
        let exact = u128::from(value) * u128::from(radix) + u128::from(digit);
        overflows |= exact > u128::from(mask);
        value = exact as u64 & mask;
    }
    Ok(Number::Integer(Integer {
        value,
        bits,
        unsigned,
        decimal: radix == 10,
        overflows,
    }))
}

/// Reads a float whose whole part ends at `end`.
fn float(text: &str, mut end: usize) -> Result<Number, NumberError> {
    let bytes = text.as_bytes();
    if bytes[end] == b'.' {
        end = skip_digits(bytes, end + 1);
    }
    if matches!(bytes.get(end), Some(b'e' | b'E')) {
        let exponent = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        end = skip_digits(bytes, exponent);
        if end == exponent {
            return Err(NumberError::NoExponent);
        }
    }
    let (digits, suffix) = text.split_at(end);
    let suffix = float_suffix(suffix)?;
    let wide: f64 = digits.parse().map_err(|_| NumberError::NoDigits)?;
    let value = match suffix {
        FloatSuffix::Double | FloatSuffix::Half => wide,
        FloatSuffix::None | FloatSuffix::Single => narrow(wide, digits).into(),
    };
    Ok(Number::Float(Float {
        value,
        wide,
        suffix,
    }))
}

/// Rounding twice errs only where the first result is exactly between two `f32`s, and then the
/// bits below the halfway bit are all zero.
fn narrow(wide: f64, digits: &str) -> f32 {
    const BELOW_HALFWAY: u64 = (1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS - 1)) - 1;
    let rounded = wide as f32;
    if wide.to_bits() & BELOW_HALFWAY != 0 || f64::from(rounded) == wide {
        return rounded;
    }
    digits.parse().unwrap_or(rounded)
}

fn float_suffix(suffix: &str) -> Result<FloatSuffix, NumberError> {
    match suffix {
        "" => Ok(FloatSuffix::None),
        "f" | "F" => Ok(FloatSuffix::Single),
        "lf" | "LF" | "Lf" | "lF" => Ok(FloatSuffix::Double),
        "hf" | "HF" | "Hf" | "hF" => Ok(FloatSuffix::Half),
        _ => Err(NumberError::UnknownSuffix),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn int(text: &str) -> (u64, bool, bool) {
        match Number::parse(text) {
            Ok(Number::Integer(n)) => (n.value, n.unsigned, n.overflows),
            other => panic!("{text}: {other:?}"),
        }
    }

    fn real(text: &str) -> f64 {
        match Number::parse(text) {
            Ok(Number::Float(n)) => n.value,
            other => panic!("{text}: {other:?}"),
        }
    }

    #[test]
    fn integers_in_each_radix() {
        assert_eq!(int("0"), (0, false, false));
        assert_eq!(int("017u"), (15, true, false));
        assert_eq!(int("0xFFFFffff"), (0xffff_ffff, false, false));
        assert_eq!(int("4294967297"), (1, false, true));
        assert_eq!(int("4294967297ul"), (4_294_967_297, true, false));
    }

    #[test]
    fn floats_are_rounded_once() {
        assert_eq!(real(".1"), f64::from(0.1f32));
        assert_eq!(real("0.1lf"), 0.1);
        assert_eq!(real("09.e1F"), 90.0);
        assert_eq!(real("1e39"), f64::INFINITY);
        assert_eq!(real("16777217.0000000000001"), 16_777_218.0);
    }

    #[test]
    fn faults_are_named() {
        for (text, error) in [
            ("0x", NumberError::NoDigits),
            ("08", NumberError::NotOctal),
            ("1e+", NumberError::NoExponent),
            ("1f", NumberError::FloatSuffixOnInteger),
            ("1.0u", NumberError::UnknownSuffix),
        ] {
            assert_eq!(Number::parse(text), Err(error));
        }
    }
}
