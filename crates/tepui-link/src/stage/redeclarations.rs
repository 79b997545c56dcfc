//! A built-in that one unit declares again must be declared alike by each unit that uses it.

use tepui_ir::{AddressSpace, Builtin, Module, Qualifier};
use tepui_source::Diagnostics;

use crate::compare::Pair;
use crate::declared::Declared;
use crate::per_vertex::PerVertex;

pub(super) fn check(units: &[Module], diagnostics: &mut Diagnostics) {
    for space in [AddressSpace::Input, AddressSpace::Output] {
        let blocks: Vec<PerVertex> = units
            .iter()
            .filter_map(|unit| PerVertex::of(unit, space))
            .collect();
        for pair in blocks.windows(2) {
            if let Err(error) = pair[1].agrees_with(&pair[0]) {
                diagnostics.report(error);
            }
        }
    }
    check_variable(units, Builtin::FragCoord, diagnostics, |one| {
        let modes = &one.module.modes;
        let words = [
            (modes.origin_upper_left, "origin_upper_left"),
            (modes.pixel_center_integer, "pixel_center_integer"),
        ];
        let words: Vec<&str> = words
            .iter()
            .filter(|word| word.0)
            .map(|word| word.1)
            .collect();
        words.join(", ")
    });
    check_variable(units, Builtin::FragDepth, diagnostics, |one| {
        one.module
            .modes
            .depth_layout
            .map_or("", |layout| layout.name())
            .to_owned()
    });
}

/// `layout` spells the layout qualifiers of a redeclaration.
fn check_variable(
    units: &[Module],
    builtin: Builtin,
    diagnostics: &mut Diagnostics,
    layout: impl Fn(Declared) -> String,
) {
    let declarations = units
        .iter()
        .filter_map(|unit| Declared::builtin(unit, builtin));
    let declarations: Vec<Declared> = declarations
        .filter(|one| one.global.is_mentioned || one.has(Qualifier::REDECLARED))
        .collect();
    for pair in declarations.windows(2) {
        let pair = Pair {
            here: pair[1],
            there: pair[0],
        };
        let redeclared = |one: Declared| one.has(Qualifier::REDECLARED).then(|| layout(one));
        let agreement = pair.same(redeclared, |layout| match layout {
            None => "is used without being redeclared".to_owned(),
            Some(layout) if layout.is_empty() => "is redeclared without a layout".to_owned(),
            Some(layout) => format!("is redeclared with `layout({layout})`"),
        });
        if let Err(error) = agreement {
            diagnostics.report(error);
        }
    }
}
