//! Runs seeded random programs, whose answers the generator knows, unoptimised and optimised,
//! on the IR and on TGSI.

mod expressions;
mod program;
mod statements;

use tepui::run::Verdict;
use tepui::{Compiler, Emit, Options, Source, TargetEnv};
use tepui_front::preprocess::NoIncludes;

const PROGRAMS: u64 = 150;

fn verdict(text: &str, optimise: bool, via: Emit) -> Verdict {
    let mut options = Options::default();
    (options.optimise, options.emit) = (optimise, via);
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
        for (optimise, via) in [Emit::Ir, Emit::Tgsi]
            .into_iter()
            .flat_map(|via| [(false, via), (true, via)])
        {
            assert_eq!(
                verdict(&text, optimise, via),
                Verdict::Pass,
                "seed {seed}, optimised: {optimise}, via {via:?}\n{text}"
            );
        }
    }
}

#[test]
fn a_wrong_answer_is_noticed() {
    let text = program::shader_test(0).replace("int hash = 0;", "int hash = 1;");
    assert_eq!(verdict(&text, true, Emit::Ir), Verdict::Fail);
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
            verdict(&written, false, Emit::Ir),
            Verdict::Pass,
            "seed {seed}\n{text}\n{written}"
        );
    }
}
