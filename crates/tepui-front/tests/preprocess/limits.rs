//! Absurd inputs are refused with their cause, once, and within a small stack.

use libtest_mimic::Trial;

/// The lines that `line` makes of 0 and 1, of 1 and 2, and so on.
fn chain(count: usize, line: fn(usize, usize) -> String) -> String {
    (0..count).map(|n| line(n, n + 1) + "\n").collect()
}

pub fn trials() -> Vec<Trial> {
    let nested = |open: &str| format!("{}1{}", open.repeat(1000), ")".repeat(1000));
    let cases = [
        (
            "macros expand to more than",
            chain(40, |old, new| format!("#define A{new} A{old} A{old}")) + "#define A0\nA40",
        ),
        (
            "macros are nested more than",
            chain(2000, |old, new| format!("#define A{new} A{old}")) + "A2000",
        ),
        (
            "macro arguments are nested more than",
            format!("#define F(x) x\n{}", nested("F(")),
        ),
        (
            "`##` makes a token of more than",
            format!(
                "#define P(x) x##x\n#define F(x) P(x)\n{}a{}",
                "F(".repeat(40),
                ")".repeat(40)
            ),
        ),
        (
            "expression is nested more than",
            format!("#if {}\n#endif", nested("(")),
        ),
        (
            "includes are nested more than",
            "#include \"itself.glsl\"".into(),
        ),
        ("too long to be continued", "a\\\n".repeat(5000)),
        ("a NUL byte", "\0".repeat(1000)),
    ];
    let trial = |(cause, body): (&'static str, String)| {
        Trial::test(format!("limit: {cause}"), move || {
            let text = format!("#version 450\n{body}\n");
            let thread = std::thread::Builder::new().stack_size(1 << 20);
            let messages = thread.spawn(move || crate::run("a.frag", text.as_bytes()).messages)?;
            let messages = messages.join().unwrap();
            assert!(messages.contains(cause), "{messages}");
            assert_eq!(messages.matches(": error: ").count(), 1, "{messages}");
            assert!(messages.len() < 4000, "{messages}");
            Ok(())
        })
    };
    let mut trials: Vec<_> = cases.into_iter().map(trial).collect();
    trials.push(Trial::test("limit: errors", || {
        for fault in [
            "P(+, -) ",
            "P(1) ",
            "$ ",
            "\n#if $\n#endif",
            "\n#if 0\n#else x\n#endif",
        ] {
            let text = format!(
                "#version 450\n#define P(a, b) a ## b a\n{}",
                fault.repeat(500)
            );
            let messages = crate::run("a.frag", text.as_bytes()).messages;
            assert!(
                messages.ends_with("stopping after 100 errors\n"),
                "{messages}"
            );
        }
        Ok(())
    }));
    trials
}
