//! Shaders at each limit of nesting compile for every target on a thread with a 2 MB stack.
//!
//! An overflow ends the whole process, and its message names the thread: the case and the target.

use tepui::{Compiler, Device, Emit, IncludeRequest, Included, Includer, Options, Source};

const STACK_BYTES: usize = 2 << 20;

/// Just within the 400 levels of statements and expressions.
const DEPTH: usize = 395;

const VERTEX: &str = "#version 450
    layout(location = 0) in vec4 p;
    layout(location = 0) out vec4 v;
    layout(location = 1) flat out int n;
    void main() { v = p; n = int(p.x); gl_Position = p; }";

/// A function with an effect, so that no call of it can be folded away.
const CALLEE: &str = "vec4 sum; vec4 f(vec4 a) { sum += a; return sum; }";

/// A target that has no calls, or no `switch`, adds levels, and may refuse what then nests too deep.
const TOO_DEEP: &str = "too deep";

struct Target {
    name: &'static str,
    is_linked: bool,
    set: fn(&mut Options),
}

const TARGETS: &[Target] = &[
    Target {
        name: "SPIR-V",
        is_linked: true,
        set: |_| {},
    },
    Target {
        name: "SPIR-V for a debugger",
        is_linked: false,
        set: |options| {
            (options.optimise, options.source_level_debug) = (false, true);
            (options.emit, options.reflect) = (Emit::SpirvAssembly, true);
        },
    },
    Target {
        name: "relaxed",
        is_linked: false,
        set: |options| options.relaxed = true,
    },
    Target {
        name: "IR",
        is_linked: false,
        set: |options| options.emit = Emit::Ir,
    },
    Target {
        name: "GLSL",
        is_linked: false,
        set: |options| options.emit = Emit::Glsl,
    },
    Target {
        name: "TGSI",
        is_linked: false,
        set: |options| options.emit = Emit::Tgsi,
    },
    Target {
        name: "Gen9",
        is_linked: true,
        set: |options| options.emit = Emit::Intel,
    },
    Target {
        name: "Gen7.5",
        is_linked: false,
        set: |options| (options.emit, options.device) = (Emit::Intel, Device::Gen7_5),
    },
];

/// The file `N` includes the file `N - 1`.
struct Countdown;

impl Includer for Countdown {
    fn include(&mut self, request: IncludeRequest) -> Result<Included, String> {
        let text = match request.path.parse::<u32>().unwrap() {
            0 => String::new(),
            left => format!("#include \"{}\"\n", left - 1),
        };
        let (name, bytes) = (request.path.into(), text.into());
        Ok(Included { name, bytes })
    }
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn wrapped(depth: usize, open: &str, inside: &str, close: &str) -> String {
    [&open.repeat(depth), inside, &close.repeat(depth)].concat()
}

/// The errors of one target, on a small stack.
fn errors(text: &str, target: &Target) -> Vec<String> {
    let compile = || {
        let mut options = Options::default();
        options.warnings = tepui::Warnings::Ignore;
        (target.set)(&mut options);
        let sources = [Source::new("a.vert", VERTEX), Source::new("a.frag", text)];
        let (mut compiler, includer) = (Compiler::new(), &mut Countdown);
        match target.is_linked {
            true => (compiler.link_with_includes(&sources, &options, includer)).diagnostics,
            false => (compiler.compile_with_includes(sources[1], &options, includer)).diagnostics,
        }
    };
    let name = format!(
        "{}, {}",
        std::thread::current().name().unwrap(),
        target.name
    );
    let thread = std::thread::Builder::new()
        .name(name)
        .stack_size(STACK_BYTES);
    let found = std::thread::scope(|scope| thread.spawn_scoped(scope, compile).unwrap().join());
    found.unwrap().into_iter().map(|one| one.message).collect()
}

fn check(before: &str, body: &str, may_be_too_deep: bool) {
    let text = format!(
        "#version 450
        layout(location = 0) in vec4 v;
        layout(location = 1) flat in int n;
        layout(location = 0) out vec4 o;
        {before}
        void main() {{ vec4 x = v; {body} o = x; }}"
    );
    for target in TARGETS {
        let mut options = Options::default();
        (target.set)(&mut options);
        let may_refuse = may_be_too_deep && matches!(options.emit, Emit::Tgsi | Emit::Intel);
        let errors = errors(&text, target);
        let is_allowed = |message: &String| may_refuse && message.contains(TOO_DEEP);
        assert!(errors.iter().all(is_allowed), "{}: {errors:?}", target.name);
    }
}

fn compiles(before: &str, body: &str) {
    check(before, body, false);
}

#[test]
fn nested_calls() {
    compiles(CALLEE, &format!("x = {};", wrapped(DEPTH, "f(", "v", ")")));
}

#[test]
fn nested_conditionals() {
    let choices = lines(DEPTH, |i| format!("v.x > {i}.5 ? f(v) :"));
    compiles(CALLEE, &format!("x = {choices} v;"));
}

#[test]
fn nested_indices() {
    let index = wrapped(DEPTH / 2, "table[", "n", "]");
    let table = "layout(binding = 0) uniform U { int table[9]; };";
    compiles(table, &format!("x.x = {index};"));
}

#[test]
fn nested_branches() {
    let tests = lines(DEPTH, |i| format!("if (x.x > {i}.5) {{ x.x = sin(x.x);"));
    compiles("", &format!("{tests} discard; {}", "}".repeat(DEPTH)));
}

#[test]
fn nested_loops() {
    compiles(
        "",
        &wrapped(DEPTH / 2, "do {", "x.x = sin(x.x);", "} while (x.x > 0.5);"),
    );
}

#[test]
fn nested_switches() {
    let cases = lines(DEPTH, |i| {
        format!("switch (n + {i}) {{ case 0: x.x = sin(x.x);")
    });
    check("", &format!("{cases} return; {}", "}".repeat(DEPTH)), true);
}

/// Inlining nests deeper than the source may, up to the IR's own limit.
#[test]
fn branches_nested_through_calls() {
    let functions = |count| {
        let step = |i| {
            format!(
                "float f{}(float a) {{ if (a > {i}.5) a = f{i}(sin(a)); return a; }}",
                i + 1
            )
        };
        format!("float f0(float a) {{ return a; }}\n{}", lines(count, step))
    };
    compiles(&functions(490), "x.x = f490(x.x);");
    check(&functions(600), "x.x = f600(x.x);", true);
}

#[test]
fn nested_types() {
    let structs = lines(62, |i| format!("struct S{} {{ S{i} a; }};", i + 1));
    let dimensions = "[1]".repeat(63);
    let before = format!(
        "struct S0 {{ vec4 a; }}; {structs}
        layout(binding = 0) buffer B {{ S62 s, t; vec4 a{dimensions}, b{dimensions}; }};"
    );
    let (member, element) = (".a".repeat(63), "[n]".repeat(63));
    let body = format!("S62 c = s; if (c == t) x = c{member}; t = c; b = a; x += b{element};");
    compiles(&before, &body);
}

#[test]
fn nested_macros_and_includes() {
    let chain = lines(1020, |i| format!("#define M{} M{i}", i + 1));
    let condition = wrapped(250, "(", "1", ")");
    let before = format!(
        "#define M0 v\n{chain}#define SAME(a) a\n#if {condition}\n#include \"198\"\n#endif"
    );
    let body = format!("x = M1020 + {};", wrapped(250, "SAME(", "v", ")"));
    compiles(&before, &body);
}

#[test]
fn long_chains_of_operands() {
    let tests = lines(2000, |i| format!("b = any(bvec2(b, v.x == {i}.5));"));
    let clamps = lines(2000, |i| {
        format!("y = min(max(y, -{0}.0), {0}.0);", 2001 - i)
    });
    let body = format!(
        "bool b = false; {tests} if (b) discard; float y = v.x; {clamps} x.x = clamp(y, 0.0, 1.0);"
    );
    compiles("", &body);
}
