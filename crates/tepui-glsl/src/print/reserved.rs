//! The names that no variable, function or struct may take, in any version.

use tepui_ir::Intrinsic;

const KEYWORDS: &str = "active asm atomic_uint attribute bool break buffer case cast centroid \
    class coherent common const continue default defined demote discard do double else enum \
    extern external false filter fixed flat float for goto half highp if in inline inout input \
    int interface invariant layout long lowp main mediump namespace noinline nonuniformEXT \
    noperspective out output packed partition patch precise precision public readonly resource \
    restrict return row_major sample sampler samplerShadow shared short sizeof smooth static \
    struct subroutine superp switch template this true typedef uint uniform union unsigned using \
    varying void volatile while writeonly VULKAN";

const FUNCTIONS: &str = "abs acos acosh all any asin asinh atan atanh bitCount bitfieldExtract \
    bitfieldInsert bitfieldReverse ceil clamp cos cosh cross degrees determinant distance dot \
    equal exp exp2 faceforward findLSB findMSB floor fma fract frexp greaterThan \
    greaterThanEqual imageLoad imageSamples imageSize imageStore imulExtended inverse \
    inversesqrt isinf isnan ldexp length lessThan lessThanEqual log log2 matrixCompMult max min \
    mix mod modf noise1 noise2 noise3 noise4 normalize not notEqual outerProduct pow radians \
    reflect refract round roundEven sign sin sinh smoothstep sqrt step subpassLoad tan tanh \
    texelFetch texelFetchOffset texture texture4 transpose trunc truncate min3 max3 mid3 \
    uaddCarry umulExtended usubBorrow \
    anyInvocationARB allInvocationsARB allInvocationsEqualARB";

/// The families of types and functions: a stem, and how the rest of the name may begin.
const FAMILIES: &[(&[&str], &[&str])] = &[
    (
        &["sampler", "texture", "image", "shadow", "texelFetch"],
        &["1D", "2D", "3D", "Cube", "Buffer", "External"],
    ),
    (
        &["texture"],
        &[
            "Size", "Proj", "Lod", "Grad", "Offset", "Gather", "Query", "Samples",
        ],
    ),
    (
        &["atomic", "imageAtomic"],
        &[
            "Add", "And", "CompSwap", "Counter", "Exchange", "Max", "Min", "Or", "Xor",
        ],
    ),
    (
        &["pack", "unpack"],
        &[
            "Snorm", "Unorm", "Half2", "Double2", "Float2", "Int2", "Uint2",
        ],
    ),
    (&["float", "int", "double"], &["BitsTo"]),
    (&["float", "int"], &["8_t", "16_t", "32_t", "64_t"]),
    (&["subpass"], &["Input"]),
];

const VECTOR_PREFIXES: &[&str] = &[
    "", "b", "i", "u", "d", "f", "h", "f16", "f32", "f64", "i8", "u8", "i16", "u16", "i32", "u32",
    "i64", "u64",
];

/// The reserved names that belong to no family.
pub fn words() -> impl Iterator<Item = &'static str> {
    let intrinsics = Intrinsic::ALL.iter().map(|intrinsic| intrinsic.name());
    KEYWORDS
        .split(' ')
        .chain(FUNCTIONS.split(' '))
        .chain(intrinsics)
}

/// Whether a name is a vector, matrix or image type, or one of a family of functions.
pub fn is_in_family(name: &str) -> bool {
    let unsigned = name.strip_prefix(['i', 'u']).unwrap_or(name);
    let is_member = |name: &str| {
        FAMILIES.iter().any(|(stems, endings)| {
            let mut rests = stems.iter().filter_map(|stem| name.strip_prefix(stem));
            rests.any(|rest| endings.iter().any(|ending| rest.starts_with(ending)))
        })
    };
    is_member(name) || is_member(unsigned) || is_numeric_type(name)
}

fn is_numeric_type(name: &str) -> bool {
    let parts = name.split_once("vec").or_else(|| name.split_once("mat"));
    parts.is_some_and(|(prefix, size)| {
        VECTOR_PREFIXES.contains(&prefix)
            && matches!(
                size.as_bytes(),
                [b'2'..=b'4'] | [b'2'..=b'4', b'x', b'2'..=b'4']
            )
    })
}

/// A name without the prefixes and double underscores that implementations keep for themselves.
pub fn cleaned(name: &str) -> String {
    let words: Vec<&str> = name.split('_').filter(|word| !word.is_empty()).collect();
    let lead = if name.starts_with('_') { "_" } else { "" };
    match words[..] {
        [] => "t".to_owned(),
        [first @ ("gl" | "GL" | "webgl"), ref rest @ ..] => {
            format!("{lead}{first}{}", rest.join("_"))
        }
        _ => format!("{lead}{}", words.join("_")),
    }
}
