//! What holds for any text.

use libtest_mimic::{Failed, Trial};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::run;

const HEAD: &str = "#version 450\n#define A B +\n#define B A\n#define E\n\
    #define F(x) x F -x\n#define G(x, y) x ## y\n";

/// Pieces that seldom make an error.
const CODE: &str = "A|B|E|F|F(A)|F(F(-))|F()|G(a,1)|G(,A)|G(<,<)|a|1|1.e|0x|.|+|-|<|=|/|;| | |\n|\
    /*\n#*/|//#\n|\n#if 0\n/*\n#endif*/ #endif\n#else\n1\n#endif\n";

const HAZARDS: &str = "(|)|,|F(|G(|##|#|\"|\\|\r|é|/*|*/|defined|__LINE__|__FILE__|\n#if |\n#elif |\
    \n#else|\n#endif|\n#define |\n#define H(|\n#undef |\n#line |\n#pragma |\n#extension |\
    \n#include |\n#error |\n#version |STDGL |shader_stage|:";

fn text(pieces: &[&'static str]) -> impl Strategy<Value = String> + use<> {
    let pieces: Vec<_> = pieces.iter().flat_map(|list| list.split('|')).collect();
    prop::collection::vec(select(pieces), 0..24)
        .prop_map(|pieces| HEAD.to_owned() + &pieces.concat())
}

fn holds<S: Strategy>(inputs: S, test: impl Fn(S::Value)) -> Result<(), Failed> {
    let mut runner = TestRunner::new(Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    });
    let result = runner.run(&inputs, |input| {
        test(input);
        Ok(())
    });
    result.map_err(Failed::from)
}

pub fn trials() -> Vec<Trial> {
    vec![
        Trial::test(
            "any text gives an error, or prints as the same tokens",
            || {
                let reads_back = |text: String| {
                    let first = run("a.frag", text.as_bytes());
                    if !first.has_errors {
                        assert_eq!(run("a.frag", first.text.as_bytes()).tokens, first.tokens);
                    }
                };
                holds(text(&[CODE]), reads_back)?;
                holds(text(&[CODE, HAZARDS]), reads_back)
            },
        ),
        Trial::test("a line may be continued anywhere", || {
            holds((text(&[CODE]), any::<Index>()), |(text, index)| {
                let (before, after) = text.split_at(index.index(text.len()));
                let continued = format!("{before}\\\r\n{after}");
                let tokens = |text: &str| run("a.frag", text.as_bytes()).tokens;
                assert_eq!(tokens(&continued), tokens(&text));
            })
        }),
    ]
}
