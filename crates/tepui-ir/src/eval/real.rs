//! What the float types share, so that each op is written once.

use std::ops::{Add, Div, Mul, Neg, Sub};

use half::f16;

pub(super) trait Real:
    Copy
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    fn decode(bits: u64) -> Self;
    /// Every NaN gets the same bits, since hosts differ in those that they make.
    fn encode(self) -> u64;
    /// The nearest value.
    fn of(number: f64) -> Self;
    fn widen(self) -> f64;
    /// Calls the version of a library function that has this type's width, or the next above.
    fn call<const N: usize>(
        arguments: [Self; N],
        single: impl Fn([f32; N]) -> f32,
        double: impl Fn([f64; N]) -> f64,
    ) -> Self;

    #[inline]
    fn call1(self, single: impl Fn(f32) -> f32, double: impl Fn(f64) -> f64) -> Self {
        Self::call([self], |[x]| single(x), |[x]| double(x))
    }

    #[inline]
    fn abs(self) -> Self {
        self.call1(f32::abs, f64::abs)
    }

    #[inline]
    fn floor(self) -> Self {
        self.call1(libm::floorf, libm::floor)
    }

    #[inline]
    fn sqrt(self) -> Self {
        self.call1(libm::sqrtf, libm::sqrt)
    }
}

impl Real for f32 {
    #[inline]
    fn decode(bits: u64) -> f32 {
        f32::from_bits(bits as u32)
    }

    #[inline]
    fn encode(self) -> u64 {
        match self.is_nan() {
            true => 0x7FC0_0000,
            false => self.to_bits().into(),
        }
    }

    #[inline]
    fn of(number: f64) -> f32 {
        number as f32
    }

    #[inline]
    fn widen(self) -> f64 {
        self.into()
    }

    #[inline]
    fn call<const N: usize>(
        arguments: [f32; N],
        single: impl Fn([f32; N]) -> f32,
        _: impl Fn([f64; N]) -> f64,
    ) -> f32 {
        single(arguments)
    }
}

impl Real for f64 {
    fn decode(bits: u64) -> f64 {
        f64::from_bits(bits)
    }

    fn encode(self) -> u64 {
        match self.is_nan() {
            true => 0x7FF8_0000_0000_0000,
            false => self.to_bits(),
        }
    }

    fn of(number: f64) -> f64 {
        number
    }

    fn widen(self) -> f64 {
        self
    }

    fn call<const N: usize>(
        arguments: [f64; N],
        _: impl Fn([f32; N]) -> f32,
        double: impl Fn([f64; N]) -> f64,
    ) -> f64 {
        double(arguments)
    }
}

impl Real for f16 {
    fn decode(bits: u64) -> f16 {
        f16::from_bits(bits as u16)
    }

    fn encode(self) -> u64 {
        match self.is_nan() {
            true => 0x7E00,
            false => self.to_bits().into(),
        }
    }

    fn of(number: f64) -> f16 {
        // Unlike `from_f64`, this never takes a host's shortcut through `f32`.
        f16::from_f64_const(number)
    }

    fn widen(self) -> f64 {
        self.to_f64()
    }

    fn call<const N: usize>(
        arguments: [f16; N],
        _: impl Fn([f32; N]) -> f32,
        double: impl Fn([f64; N]) -> f64,
    ) -> f16 {
        f16::of(double(arguments.map(f16::to_f64)))
    }
}
