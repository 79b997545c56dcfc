//! What the verifier refuses. `refused.ir` holds the declarations that all cases share, and then
//! the cases, each a paragraph that starts with the rule that it breaks.

use tepui_ir::text::parse;
use tepui_ir::{Body, Builder, Op, Type, Value, verify, verify_body};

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

#[test]
fn a_change_in_place_must_keep_the_inventory_true() {
    let mut module = parse("fn @f() {\n%x: *function f32 = variable\nreturn\n}").unwrap();
    verify(&module).unwrap();
    let body = module.functions[0].body.as_mut().unwrap();
    body.mode_mut(Value::local(0)).exact = true;
    let error = verify(&module).unwrap_err();
    assert!(error.to_string().contains("inventory"), "{error}");
}

#[test]
fn a_change_in_place_must_keep_the_nesting_true() {
    let mut module = parse("fn @f() {\nblock 'b {\nbreak 'b\n}\nreturn\n}").unwrap();
    verify(&module).unwrap();
    let body = module.functions[0].body.as_mut().unwrap();
    body.for_each_inst_mut(|inst| {
        if let Op::Break(_) = inst.op {
            inst.op = Op::Return;
        }
    });
    let error = verify(&module).unwrap_err();
    assert!(error.to_string().contains("nesting"), "{error}");
}

#[test]
fn regions_must_be_built_in_order() {
    let mut module = parse("fn @f()").unwrap();
    let mut b = Builder::new(&mut module);
    let (branch, condition) = (b.control(2), b.bool(true));
    for arm in [1, 0] {
        b.open(branch, arm);
        b.terminate(Op::Yield, &[]);
        b.close();
    }
    b.push(Op::If(branch), Type::VOID, &[condition]);
    let body = b.finish();
    let error = verify_body(&module, &module.functions[0], &body).unwrap_err();
    assert!(error.to_string().contains("in order"), "{error}");
}
