//! What the verifier refuses. `refused.ir` holds the declarations that all cases share, and then
//! the cases, each a paragraph that starts with the rule that it breaks.

use tepui_ir::text::parse;
use tepui_ir::{Body, Value, verify, verify_body};

#[test]
fn each_fault_is_named() {
    let mut paragraphs = include_str!("refused.ir").split("\n\n");
    let shared = paragraphs.next().unwrap();
    verify(&parse(shared).unwrap()).unwrap();
    for case in paragraphs {
        let rule = case.lines().next().unwrap().strip_prefix("; ").unwrap();
        let module = parse(&format!("{shared}\n{case}")).unwrap_or_else(|e| panic!("{case}\n{e}"));
        let error = verify(&module).expect_err(case).to_string();
        assert!(error.contains(rule), "{case}\n{error}");
    }
}

#[test]
fn the_message_shows_the_function_and_the_instruction() {
    let module = parse("fn @f(%x: f32) {\n%sum: f32 = add %x, 1\nreturn\n}").unwrap();
    assert_eq!(
        verify(&module).unwrap_err().to_string(),
        "in @f: an operand has the wrong type\n  %sum: f32 = add %x, 1  ; operands: (f32, i32)"
    );
}

#[test]
fn a_body_is_checked_outside_its_module() {
    let mut module = parse("fn @g(%x: f32)\nfn @f() {\ncall @g(1.0)\nreturn\n}").unwrap();
    let mut body: Body = module.functions[1].body.take().unwrap();
    verify_body(&module, &module.functions[1], &body).unwrap();
    body.map_operands(|_| Value::local(99));
    let error = verify_body(&module, &module.functions[1], &body).unwrap_err();
    assert!(error.to_string().contains("not in scope"), "{error}");
}
