//! The text form: each file in `modules/` verifies, and prints exactly as it is written.

use tepui_ir::text::{parse, print};
use tepui_ir::{MAX_REGION_DEPTH, verify};

const MODULES: [&str; 3] = [
    include_str!("modules/compute.ir"),
    include_str!("modules/fragment.ir"),
    include_str!("modules/geometry.ir"),
];

#[test]
fn modules_print_as_written() {
    for text in MODULES {
        let module = parse(text).unwrap();
        verify(&module).unwrap();
        assert_eq!(print(&module), text);
    }
}

#[test]
fn comments_line_ends_and_the_header_are_free() {
    let text = "\u{feff}; a comment\r\nfn @main() { return } ; another\r\n";
    let printed = "shader frag 450 core vulkan\n\nfn @main() {\n  return\n}\n";
    assert_eq!(print(&parse(text).unwrap()), printed);
}

#[test]
fn floats_keep_their_bits() {
    for bits in (0..=u32::MAX).step_by(4_294_967) {
        let wide = u64::from(bits) << 32 | u64::from(bits);
        let text = format!(
            "private @a: f16 = f16({:#x})\nprivate @b: f32 = f32({bits:#x})\n\
             private @c: f64 = f64({wide:#x})",
            bits as u16
        );
        let module = parse(&print(&parse(&text).unwrap())).unwrap();
        let read = module.globals.iter().map(|global| {
            let initialiser = global.initialiser.unwrap();
            module.constants.bits(initialiser).unwrap()[0]
        });
        assert!(read.eq([wide & 0xFFFF, bits.into(), wide]), "{text}");
    }
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, message) in [
        ("\nfn @f() {\n return %x\n}", "line 3: `%x` is not defined"),
        ("fn @f()\nfn @f()", "line 2: `@f` is defined twice"),
        ("input @a: f32x5", "line 1: expected a type, found `f32x5`"),
        (
            "private @a: u8 = u8(256)",
            "line 1: expected a number of this type, found `256`",
        ),
        (
            "fn @f() {\n}",
            "line 2: expected an instruction or the region's terminator, found `}`",
        ),
    ] {
        assert_eq!(parse(text).unwrap_err().to_string(), message);
    }
}

#[test]
fn nesting_is_limited() {
    let branches = |depth: usize| {
        let (open, close) = ("if true {\n".repeat(depth), "yield\n}\n".repeat(depth));
        format!("fn @main() {{\n{open}{close}return\n}}")
    };
    let deepest = parse(&branches(MAX_REGION_DEPTH)).unwrap();
    verify(&deepest).unwrap();
    assert_eq!(print(&deepest).matches("if true").count(), MAX_REGION_DEPTH);
    for text in [
        branches(MAX_REGION_DEPTH + 1),
        format!("private @a: {}f32", "[1]".repeat(100_000)),
        format!("const ^a = {}", "[1]f32{".repeat(100_000)),
    ] {
        assert!(parse(&text).unwrap_err().message.contains("may nest"));
    }
}

#[test]
fn a_long_chain_of_specialised_expressions_prints() {
    let chain: String = (1..20_000)
        .map(|n| format!("const ^{n}: i32 = add ^{0}, ^{0}\n", n - 1))
        .collect();
    let text = format!("spec ^0 id=0 = 1\n{chain}private @a: i32 = ^19999");
    assert!(print(&parse(&text).unwrap()).contains(&chain));
}

/// Whatever still parses with a word removed or replaced also verifies or fails, and prints.
#[test]
fn damaged_text_never_panics() {
    for text in MODULES {
        let words: Vec<&str> = text.split(' ').collect();
        for position in 0..words.len() {
            for replacement in ["", words[(position * 7 + 3) % words.len()]] {
                let mut damaged = words.clone();
                damaged[position] = replacement;
                let Ok(module) = parse(&damaged.join(" ")) else {
                    continue;
                };
                let printed = print(&module);
                if verify(&module).is_ok() {
                    assert_eq!(print(&parse(&printed).unwrap()), printed);
                }
            }
        }
    }
}

#[test]
fn the_manuals_example_prints_as_written() {
    let manual = include_str!("../../../docs/ir.md");
    let example = manual.split("```").nth(1).unwrap();
    let example = example.strip_prefix("text\n").unwrap();
    let module = parse(example).unwrap();
    verify(&module).unwrap();
    assert_eq!(print(&module), example);
}

#[test]
fn each_opaque_type_is_interned_once() {
    let source = "fn @A()\nfn @B()
        uniform @a: subroutine<@A>\nuniform @b: subroutine<@B>\nuniform @c: subroutine<@A>
        uniform @d: sampler\nuniform @e: sampler";
    let module = tepui_ir::text::parse(source).unwrap();
    let [a, b, c, d, e] = std::array::from_fn(|index| module.globals[index].ty);
    assert_eq!((a, d), (c, e));
    assert_ne!(a, b);
}
