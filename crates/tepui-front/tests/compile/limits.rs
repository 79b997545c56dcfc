//! Long shaders compile, and absurd ones are refused with their cause.

use libtest_mimic::Trial;

use crate::run;

const STACK_BYTES: usize = 2 << 20;

fn shader(before: &str, body: &str) -> String {
    format!(
        "#version 450\nlayout(location = 0) in vec4 v;\nlayout(location = 1) flat in int n;\n\
         layout(location = 0) out vec4 o;\n{before}\nvoid main() {{\nvec4 x = v;\n{body}\no = x;\n}}\n"
    )
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn wrapped(depth: usize, open: &str, inside: &str, close: &str) -> String {
    [&open.repeat(depth), inside, &close.repeat(depth)].concat()
}

fn enabled(extension: &str) -> String {
    format!("#extension GL_{extension} : require\n")
}

fn assigned(value: String) -> String {
    shader("vec4 f(vec4 a) { return a; }", &format!("x = {value};"))
}

/// A name, a shader of some size, a size that compiles, and what ten times that size is refused for.
type Case = (
    &'static str,
    fn(usize) -> String,
    usize,
    Option<&'static str>,
);

/// What is repeated before and after the innermost part, and how often that compiles.
const NESTINGS: &[(&str, &str, &str, usize)] = &[
    ("(", "v", ")", 390),
    ("f(", "v", ")", 390),
    ("sin(", "v", ")", 390),
    ("vec4(", "v", ")", 390),
    ("- ", "v", "", 390),
    ("n > 0 ? f(v) : ", "v", "", 390),
    ("", "v", "[n].xxxx", 190),
    ("{", ";", "}", 390),
    ("if (n > 0) { x += v; } else ", ";", "", 390),
    ("while (n > 0) {", ";", "}", 190),
    ("switch (n) { case 0: ", ";", "}", 390),
];

const CASES: &[Case] = &[
    (
        "sum",
        |n| assigned(wrapped(n, "", "v", " + v")),
        20_000,
        None,
    ),
    (
        "swizzles",
        |n| assigned(wrapped(n, "", "v", ".wzyx")),
        20_000,
        None,
    ),
    (
        "short circuits",
        |n| assigned(wrapped(n, "", "n > 0", " && n > f(v).x") + " ? v : x"),
        5_000,
        None,
    ),
    (
        "chain of calls",
        |n| {
            let functions = lines(n, |i| format!("void f{}() {{ f{i}(); }}", i + 1));
            shader(&format!("void f0() {{}}\n{functions}"), &format!("f{n}();"))
        },
        10_000,
        None,
    ),
    (
        "members",
        |n| {
            let members = lines(n, |i| format!("vec4 m{i};"));
            shader(
                &format!("layout(binding = 0) uniform U {{ {members} }} u;"),
                &lines(n, |i| format!("x += u.m{i};")),
            )
        },
        7_000,
        Some("more than 65536 members"),
    ),
    (
        "doubling structs",
        |n| {
            let structs = lines(n, |i| format!("struct S{} {{ S{i} a, b; }};", i + 1));
            shader(
                &format!("struct S0 {{ vec4 a; }};\n{structs}"),
                &format!("S{n} s; S{n} t = s;"),
            )
        },
        16,
        Some("more than 65536 members"),
    ),
    (
        "dimensions",
        |n| shader("", &format!("float a{};", "[1]".repeat(n))),
        64,
        Some("nest more than 64 deep"),
    ),
    (
        "large arrays",
        |n| {
            shader(
                "",
                &format!("vec4 a[{n}], b[{n}]; b = a; if (a == b) x = b[n];"),
            )
        },
        10_000_000,
        Some("holds more than 16777216"),
    ),
    (
        "overloads",
        |n| shader(&lines(n, |i| format!("void f(float a[{}]);", i + 1)), ""),
        1024,
        Some("at most 1024 functions"),
    ),
    (
        "layout qualifiers",
        |n| {
            let items = vec!["location = 2"; n].join(", ");
            shader(&format!("layout({items}) in float a;"), "")
        },
        256,
        Some("at most 256 layout qualifiers"),
    ),
    (
        "raw types",
        |n| {
            let variables = lines(n, |i| format!("spirv_type(id = 21, {i}, 0) a{i};"));
            shader(&(enabled("EXT_spirv_intrinsics") + &variables), "")
        },
        1024,
        Some("at most 1024 different"),
    ),
    (
        "qualified references",
        |n| {
            let members = lines(n, |i| format!("int m{i};"));
            let block = format!("layout(buffer_reference) buffer B {{ {members} }};");
            let variables = lines(n, |i| format!("coherent B b{i};"));
            shader(&(enabled("EXT_buffer_reference") + &block), &variables)
        },
        20_000,
        None,
    ),
    (
        "a long literal as a double",
        |n| {
            let definition = format!("#define N 1.{}", "0".repeat(10 * n));
            shader(&definition, &wrapped(n, "", "double d;", "d = N;"))
        },
        10_000,
        None,
    ),
    (
        "a long number in conditions",
        |n| {
            let definition = format!("#define N {}\n", "0".repeat(100_000));
            shader(&wrapped(n, "", &definition, "#if N\n#endif\n"), "")
        },
        20,
        Some("macros expand to more than"),
    ),
    (
        "escaped quotes",
        |n| shader(&format!("#define Q {} x", "\"\\".repeat(n)), ""),
        200_000,
        None,
    ),
];

fn check(source: impl Fn(usize) -> String, size: usize, refusal: Option<&str>) {
    let result = run("limit.frag", &source(size));
    assert!(result.module.is_some(), "{}", result.messages);
    if let Some(refusal) = refusal {
        let messages = run("limit.frag", &source(10 * size)).messages;
        assert!(
            messages.lines().next().unwrap().contains(refusal),
            "{messages}"
        );
    }
}

fn on_small_stack(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(format!("limits/{name}"), move || {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        Ok(thread.spawn(test)?.join().map_err(|_| "it panicked")?)
    })
}

fn nested_matrix_types() {
    let body = format!("x = {}", "coopmat<float, ".repeat(10_000));
    let source = shader(&enabled("KHR_cooperative_matrix"), &body);
    let messages = run("limit.frag", &source).messages;
    assert!(messages.contains("nest more than 400 deep"), "{messages}");
}

pub fn trials() -> Vec<Trial> {
    let sizes = CASES.iter().map(|&(name, source, size, refusal)| {
        on_small_stack(name, move || check(source, size, refusal))
    });
    let nestings = NESTINGS.iter().map(|&(open, inside, close, depth)| {
        let source = move |depth| match inside {
            ";" => shader("", &wrapped(depth, open, inside, close)),
            _ => assigned(wrapped(depth, open, inside, close)),
        };
        on_small_stack(&wrapped(1, open, inside, close), move || {
            check(source, depth, Some("nest more than 400 deep"))
        })
    });
    sizes
        .chain(nestings)
        .chain([on_small_stack("matrix types", nested_matrix_types)])
        .collect()
}
