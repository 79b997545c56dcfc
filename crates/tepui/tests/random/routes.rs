//! The ways from a `.shader_test` to its verdict.

use std::panic::catch_unwind;

use tepui::run::Verdict;
use tepui::{Compiler, Device, Diagnostic, Emit, Options, Severity, Source, TargetEnv};
use tepui_front::preprocess::NoIncludes;
use tepui_opt::Pass;

use crate::{llvmpipe, spirv};

/// What went wrong, in words that stay the same as the program shrinks.
pub type Symptom = String;

pub const WRONG_ANSWER: &str = "a wrong answer";

#[derive(Clone)]
pub enum Route {
    /// With the flags of `tepui run`.
    Run(Vec<String>),
    /// Writes GLSL with these flags, and runs that unoptimised.
    Glsl(Vec<String>),
    /// Writes SPIR-V with these flags, and runs what spirv-cross makes of it unoptimised.
    Spirv(Vec<String>),
    /// The source as it is, on Mesa.
    Llvmpipe,
    /// The GLSL that is written for it, on Mesa.
    GlslOnLlvmpipe,
}

impl Route {
    /// The optimised routes, and by the seed one that is unoptimised or has a pass off.
    pub fn all_for(seed: u64) -> Vec<Route> {
        let flags = |text: &str| text.split_whitespace().map(str::to_owned).collect();
        let pass = Pass::ALL[seed as usize / 5 % Pass::ALL.len()].name();
        vec![
            Route::Run(flags("--via=ir -O0")),
            Route::Run(flags("--via=ir move-to-vertex")),
            Route::Run(flags("--via=tgsi")),
            Route::Glsl(flags(["", "--minify"][seed as usize % 2])),
            Route::Run(flags("--via=intel")),
            Route::Run(flags("--via=intel --device=gen7.5")),
            match seed % 5 {
                0 => Route::Run(flags("--via=tgsi -O0")),
                1 => Route::Glsl(flags("-O0")),
                2 => Route::Run(flags("--via=intel -O0")),
                3 => Route::Run(flags(&format!("--via=intel --disable-pass={pass}"))),
                _ => Route::Run(flags(&format!("--via=tgsi --disable-pass={pass}"))),
            },
        ]
    }

    pub fn name(&self) -> String {
        match self {
            Route::Run(flags) => format!("run {}", flags.join(" ")),
            Route::Glsl(flags) => format!("--emit=glsl {}", flags.join(" ")),
            Route::Spirv(flags) => format!("--emit=spirv {}", flags.join(" ")),
            Route::Llvmpipe => "llvmpipe".into(),
            Route::GlslOnLlvmpipe => "--emit=glsl on llvmpipe".into(),
        }
    }

    pub fn check(&self, text: &str) -> Result<(), Symptom> {
        let outcome = catch_unwind(|| match self {
            Route::Run(flags) => run(text, &options(flags)),
            Route::Glsl(flags) => run_rewritten(&written(text, options(flags))?),
            Route::Spirv(flags) => run_rewritten(&spirv::round_trip(text, options(flags))?),
            Route::Llvmpipe => llvmpipe::check(text),
            Route::GlslOnLlvmpipe => llvmpipe::check(&written(text, Options::default())?),
        });
        outcome.unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map_or("", String::as_str);
            Err(format!("a panic: {}", without_numbers(message)))
        })
    }
}

fn options(flags: &[String]) -> Options {
    let mut options = Options::default();
    for flag in flags {
        match flag.split_once('=').unwrap_or((flag, "")) {
            ("-O0", _) => options.optimise = false,
            ("--minify", _) => options.minify = true,
            ("move-to-vertex", _) => options.may_move_uniforms = true,
            ("--via", "ir") => options.emit = Emit::Ir,
            ("--via", "tgsi") => options.emit = Emit::Tgsi,
            ("--via", "intel") => options.emit = Emit::Intel,
            ("--device", "gen7.5") => options.device = Device::Gen7_5,
            ("--disable-pass", pass) => options.disable_pass(pass).unwrap(),
            _ => unreachable!("no route has {flag}"),
        }
    }
    options
}

pub fn without_numbers(message: &str) -> String {
    let letters = message.chars().filter(|letter| !letter.is_ascii_digit());
    letters.take(120).collect()
}

pub fn first_error(diagnostics: &[Diagnostic]) -> Result<(), Symptom> {
    match diagnostics
        .iter()
        .find(|one| one.severity == Severity::Error)
    {
        Some(error) => Err(without_numbers(&error.message)),
        None => Ok(()),
    }
}

fn run(text: &str, options: &Options) -> Result<(), Symptom> {
    let test = Source::new("random.shader_test", text);
    let execution = Compiler::new().run(test, options, &mut NoIncludes, false);
    first_error(&execution.diagnostics)?;
    match (execution.report.verdict, execution.report.failures.first()) {
        (Verdict::Skip(reason), _) => Err(reason),
        (_, Some(failure)) if failure.message.contains("expected") => Err(WRONG_ANSWER.into()),
        (_, Some(failure)) => Err(without_numbers(&failure.message)),
        (_, None) => Ok(()),
    }
}

fn run_rewritten(text: &str) -> Result<(), Symptom> {
    run(text, &options(&["-O0".into()])).map_err(|symptom| format!("in the GLSL, {symptom}"))
}

/// The test, with the GLSL that is written for it in place of its shaders.
pub fn written(text: &str, mut options: Options) -> Result<String, Symptom> {
    (options.emit, options.target_env) = (Emit::Glsl, TargetEnv::OpenGl);
    let program = Compiler::new().link(&[Source::new("random.shader_test", text)], &options);
    first_error(&program.diagnostics)?;
    Ok(String::from_utf8(program.to_shader_test(text.as_bytes()).unwrap()).unwrap())
}
