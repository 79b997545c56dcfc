//! Random shuffles and control flow compute in SPIR-V what they compute in the IR.

#[path = "../common/mod.rs"]
mod common;
mod generate;
mod run_ir;
mod run_spirv;

use proptest::test_runner::{RngAlgorithm, TestRng};
use tepui_ir::{Module, text, verify};
use tepui_source::SourceMap;
use tepui_spirv::{Options, disassemble, write};

/// A scalar is a vector of one, and a boolean is 0 or 1.
type Numbers = Vec<u32>;

/// A run ends after this many stores, since a random loop need not.
const MAX_STORES: usize = 40;

fn random_modules(count: usize) -> impl Iterator<Item = (Module, Vec<u32>)> {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    (0..count).map(move |_| {
        let module = generate::module(&mut random);
        verify(&module).unwrap();
        let words = write(module.clone(), &Options::default(), &SourceMap::default()).unwrap();
        (module, words)
    })
}

#[test]
fn the_same_values_are_stored() {
    for (module, words) in random_modules(600) {
        for input in [[1, 2, 3, 4], [8, 21, 6, 77], [31, 4, 15, 92]] {
            assert_eq!(
                run_spirv::stores(&words, &input),
                run_ir::stores(&module, &input),
                "{}\n{}",
                text::print(&module),
                disassemble(&words)
            );
        }
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn the_modules_are_valid() {
    for (_, words) in random_modules(600) {
        if let Err(complaint) = common::validate(&words, "vulkan1.0") {
            panic!("{complaint}\n{}", disassemble(&words));
        }
    }
}
