//! Runs seeded random programs, whose answers the generator knows, unoptimised and optimised.

mod expressions;
mod program;
mod statements;

use tepui::run::Verdict;
use tepui::{Compiler, Emit, Options, Source, TargetEnv};
use tepui_front::preprocess::NoIncludes;

const PROGRAMS: u64 = 150;

fn verdict(text: &str, optimise: bool) -> Verdict {
    let mut options = Options::default();
    options.optimise = optimise;
    let test = Source::new("random.shader_test", text);
    Compiler::new()
        .run(test, &options, &mut NoIncludes, false)
        .report
        .verdict
}

#[test]
fn random_programs_compute_their_answers() {
    for seed in 0..PROGRAMS {
        let text = program::shader_test(seed);
        for optimise in [false, true] {
            assert_eq!(
                verdict(&text, optimise),
                Verdict::Pass,
                "seed {seed}, optimised: {optimise}\n{text}"
            );
        }
    }
}

#[test]
fn a_wrong_answer_is_noticed() {
    let text = program::shader_test(0).replace("int hash = 0;", "int hash = 1;");
    assert_eq!(verdict(&text, true), Verdict::Fail);
}

#[test]
fn the_glsl_written_for_them_does_too() {
    for seed in 0..PROGRAMS {
        let text = program::shader_test(seed);
        let mut options = Options::default();
        (options.emit, options.target_env) = (Emit::Glsl, TargetEnv::OpenGl);
        (options.optimise, options.minify) = (seed % 4 != 0, seed % 3 == 0);
        let program = Compiler::new().link(&[Source::new("random.shader_test", &text)], &options);
        let written = String::from_utf8(program.to_shader_test(text.as_bytes()).unwrap()).unwrap();
        assert_eq!(
            verdict(&written, false),
            Verdict::Pass,
            "seed {seed}\n{text}\n{written}"
        );
    }
}
