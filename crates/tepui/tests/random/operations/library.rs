//! Packing, texture lookups, and the declarations that some patterns need.

use super::{Operation, whole};
use crate::program::Value;

/// A name, its declaration, and the commands that set it up.
pub const HELPERS: &[(&str, &str, &str)] = &[
    (
        "grid",
        "layout(binding = 1) uniform isampler2D grid;",
        "texture integer 1 (4, 4) (5, 9) GL_RGBA32I\n",
    ),
    (
        "quadrants",
        "layout(binding = 2) uniform sampler2D quadrants;",
        "texture rgbw 2 (4, 4)\n",
    ),
    (
        "levels",
        "layout(binding = 3) uniform sampler2D levels;",
        "texture miptree 3\n",
    ),
    (
        "signed_high",
        "int signed_high(int a, int b) { int high, low; imulExtended(a, b, high, low); return high; }",
        "",
    ),
    (
        "unsigned_high",
        "uint unsigned_high(uint a, uint b) { uint high, low; umulExtended(a, b, high, low); return high; }",
        "",
    ),
    (
        "carries",
        "uint carries(uint a, uint b) { uint c, d; uaddCarry(a, b, c); usubBorrow(a, b, d); return c + 2u * d; }",
        "",
    ),
    (
        "swap_parts",
        "float swap_parts(float a) { float whole; float rest = modf(a, whole); return rest * 4.0 + whole / 4.0; }",
        "",
    ),
];

pub const PACKING: &[Operation] = &[
    whole("U: U4", "packUnorm4x8(vec4($0 & 255u) / 255.0)", |x, _| {
        vec![x[0].iter().rfold(0.0, |rest, a| rest * 256.0 + a % 256.0)]
    }),
    whole(
        "U4: U",
        "uvec4(unpackUnorm4x8($0) * 255.0 + 0.5)",
        |x, _| (x[0][0] as u32).to_le_bytes().map(f64::from).into(),
    ),
    whole(
        "T2: T2",
        "unpackHalf2x16(packHalf2x16(fract($0))).yx",
        |x, _| x[0].iter().rev().map(|a| a - a.floor()).collect(),
    ),
];

pub const LOOKUPS: &[Operation] = &[
    whole("I4: I2", "texelFetch(grid, $0 & 3, 0)", |x, _| {
        grid(&x[0], 4, 0)
    }),
    whole(
        "I4: I2",
        "texelFetchOffset(grid, $0 & 1, 0, ivec2(2))",
        |x, _| grid(&x[0], 2, 2),
    ),
    whole("I2: I", "textureSize(levels, $0 & 3)", |x, _| {
        vec![f64::from(8 >> low(x[0][0], 4)); 2]
    }),
    whole(
        "T4: I2",
        "texture(quadrants, vec2($0 & 1) * 0.5 + 0.25)",
        |x, _| quadrant(&x[0]),
    ),
    whole(
        "T4: I2",
        "textureProj(quadrants, vec3(vec2($0 & 1) + 0.5, 2.0))",
        |x, _| quadrant(&x[0]),
    ),
    whole(
        "T4: I2",
        "textureOffset(quadrants, vec2($0 & 1) * 0.25 + 0.125, ivec2(1))",
        |x, _| quadrant(&x[0]),
    ),
    whole(
        "T4: I2",
        "textureGather(quadrants, vec2($0 & 1) * 0.5 + 0.25, 1)",
        |x, _| vec![quadrant(&x[0])[1]; 4],
    ),
    whole(
        "T4: I",
        "textureLod(levels, vec2(0.3), float($0 & 3))",
        |x, _| colour(low(x[0][0], 4)),
    ),
    whole(
        "T4: I",
        "textureGrad(levels, vec2(0.3), vec2(float(1 << ($0 & 3)) / 8.0, 0.0), vec2(0.0))",
        |x, _| colour(low(x[0][0], 4)),
    ),
];

/// The low bits of an integer, as a number below a power of two.
fn low(number: f64, bound: usize) -> usize {
    number.rem_euclid(bound as f64) as usize
}

fn grid(at: &[f64], bound: usize, offset: usize) -> Value {
    let [x, y] = [at[0], at[1]].map(|one| (low(one, bound) + offset) as f64);
    vec![x, y, 5.0, 9.0]
}

fn quadrant(at: &[f64]) -> Value {
    colour(low(at[0], 2) + 2 * low(at[1], 2))
}

/// Red, green, blue or white.
fn colour(index: usize) -> Value {
    let is_lit = |channel| channel == index || channel == 3 || index == 3;
    (0..4).map(|channel| is_lit(channel).into()).collect()
}
