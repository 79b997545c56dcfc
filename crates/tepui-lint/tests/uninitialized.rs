//! `-Wuninitialized` on shapes of loop that are easier to state as IR.

use tepui_ir::{text, verify};
use tepui_source::Diagnostics;

/// The warnings for a loop that starts with another, in which `%x` is read and then written.
fn warnings(before_loops: &str, in_inner_loop: &str) -> Vec<String> {
    let source = format!(
        "fn @f(%again: bool) {{
           {before_loops}
           loop 'outer {{
             loop 'inner {{
               {in_inner_loop}
               %old: f32 = load %x
               store %x, 1.0
               if %again {{ continue 'inner }}
               break 'inner
             }}
             if %again {{ continue 'outer }}
             break 'outer
           }}
           return
         }}"
    );
    let module = text::parse(&source).unwrap();
    verify(&module).unwrap();
    let mut diagnostics = Diagnostics::default();
    tepui_lint::check(&module, false, &mut diagnostics);
    diagnostics.iter().map(|one| one.message.clone()).collect()
}

#[test]
fn only_a_variable_from_outside_a_loop_outlasts_a_trip() {
    let declaration = "%x: *function f32 = variable";
    assert_eq!(
        warnings("", declaration),
        ["`x` is read before it is written"]
    );
    assert!(warnings(declaration, "").is_empty());
}
