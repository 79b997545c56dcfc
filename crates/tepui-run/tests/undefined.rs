//! What the IR executor makes of IR that no correct compilation gives.

use tepui_ir::text::parse;
use tepui_run::executor::IrBackend;
use tepui_run::{Report, Verdict, run};
use tepui_source::shader_test::ShaderTest;

/// Draws with a fragment shader that has `%x`, and `%is_left` for the left lanes of each quad.
fn draw(code: &str, probe: &str) -> Report {
    let text = format!(
        "shader frag 450 core opengl
        uniform @levels: combined<f32 2D> binding=0
        uniform @plain: combined<f32 2D> binding=1
        input @gl_FragCoord: f32x4 builtin=gl_FragCoord
        output @colour: f32x4 location=0
        fn @main() {{
          %position: f32x4 = load @gl_FragCoord
          %x: f32x2 = shuffle.xx %position
          %first: f32 = extract.0 %position
          %is_left: bool = less %first, 1.0
          {code}
          return
        }}"
    );
    let module = parse(&text).unwrap();
    tepui_ir::verify(&module).unwrap();
    let script = format!(
        "[require]\nSIZE 2 2\n[test]\ntexture miptree 0\ntexture rgbw 1 (2, 2)
        draw rect -1 -1 2 2\nprobe rgba 0 0 {probe}"
    );
    let backend = IrBackend {
        instruction_limit: 10_000,
    };
    run(
        &ShaderTest::parse(&script),
        Some(&[module]),
        &backend,
        false,
    )
}

/// The verdicts with `compute` before a branch that uses its result, and inside it.
fn before_and_inside(compute: &str, probe: &str) -> [Verdict; 2] {
    let store = "store @colour, %result\nyield";
    [
        format!("{compute}\nif %is_left {{\n{store}\n}}"),
        format!("if %is_left {{\n{compute}\n{store}\n}}"),
    ]
    .map(|code| draw(&code, probe).verdict)
}

#[test]
fn a_derivative_moved_into_a_branch_fails() {
    let compute = "%scaled: f32x4 = mul %position, f32x4(0.5)\n%result: f32x4 = dFdx %scaled";
    let verdicts = before_and_inside(compute, "0.5 0 0 0");
    assert_eq!(verdicts, [Verdict::Pass, Verdict::Fail]);
}

#[test]
fn a_sample_moved_into_a_branch_fails_where_its_level_matters() {
    let sample = |texture| format!("%result: f32x4 = texture.sample {texture}, coordinate=%x");
    let verdicts = before_and_inside(&sample("@levels"), "1 1 1 1");
    assert_eq!(verdicts, [Verdict::Pass, Verdict::Fail]);
    let verdicts = before_and_inside(&sample("@plain"), "1 1 1 1");
    assert_eq!(verdicts, [Verdict::Pass, Verdict::Pass]);
}

#[test]
fn a_variable_that_was_never_written_is_not_zero() {
    let code = "%v: *function f32x4 = variable\n%old: f32x4 = load %v\nstore @colour, %old";
    assert_eq!(draw(code, "0 0 0 0").verdict, Verdict::Fail);
}

#[test]
fn a_store_out_of_range_changes_nothing() {
    let code = "%a: *function [1]f32x4 = variable
        %b: *function f32x4 = variable
        store %b, f32x4(0.5)
        %past: *function f32x4 = access %a, 1
        store %past, f32x4(1.0)
        %kept: f32x4 = load %b
        store @colour, %kept";
    assert_eq!(draw(code, "0.5 0.5 0.5 0.5").verdict, Verdict::Pass);
}

#[test]
fn an_endless_shader_is_stopped() {
    let report = draw("loop 'again { continue 'again }", "0 0 0 0");
    assert_eq!(report.verdict, Verdict::Fail);
    let message = "the fragment shader does not seem to end, and was stopped";
    assert_eq!(report.failures[0].message, message);
    assert_eq!(report.failures[0].line, Some(6));
}

#[test]
fn a_large_array_counts_as_many_instructions() {
    let copy = |length: u32| {
        let code = format!(
            "%a: *function [{length}]f32 = variable
            %b: *function [{length}]f32 = variable
            copy %a, %b
            if %is_left {{\nyield\n}}"
        );
        draw(&code, "0 0 0 0").verdict
    };
    assert_eq!([copy(10), copy(50_000)], [Verdict::Pass, Verdict::Fail]);
}
