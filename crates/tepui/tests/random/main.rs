//! Seeded random programs, on every route that can execute them. docs/random-programs.md says how
//! to run more.
//!
//! `generate` makes a `program`, the `oracle` works out its answer, and `print` writes both as a
//! `.shader_test`. That must pass on each of the `routes`; where it does not, `shrink` cuts it down.

mod generate;
mod llvmpipe;
mod operations;
mod oracle;
mod print;
mod program;
mod routes;
mod shrink;
mod spirv;

use std::ops::Range;
use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Failed, Trial};
use tepui::Options;

use crate::routes::{Route, WRONG_ANSWER};

const SEEDS: Range<u64> = 0..200;
const JUDGED_SEEDS: Range<u64> = 0..12;
const SEEDS_IN_TRIAL: u64 = 20;

fn main() {
    let chosen = std::env::var("SEEDS")
        .ok()
        .map(|text| parse_range(&text).expect("SEEDS is FIRST..END"));
    let mut all = vec![Trial::test(
        "a wrong answer is found, and shrinks",
        wrong_answer_shrinks,
    )];
    let own = |seeds: Range<u64>| check(seeds, Route::all_for);
    all.extend(trials("seeds", chosen.clone().unwrap_or(SEEDS), own));
    let decompiled = trials("spirv", chosen.clone().unwrap_or(JUDGED_SEEDS), check_spirv);
    all.extend(decompiled.map(|trial| trial.with_ignored_flag(true)));
    let judged = trials(
        "llvmpipe",
        chosen.unwrap_or(JUDGED_SEEDS),
        check_on_llvmpipe,
    );
    all.extend(judged.map(|trial| trial.with_ignored_flag(true)));
    libtest_mimic::run(&Arguments::from_args(), all).exit();
}

fn parse_range(text: &str) -> Option<Range<u64>> {
    let (first, end) = text.split_once("..")?;
    Some(first.parse().ok()?..end.parse().ok()?)
}

fn trials(
    name: &str,
    seeds: Range<u64>,
    check: fn(Range<u64>) -> Result<(), Failed>,
) -> impl Iterator<Item = Trial> {
    let firsts = seeds.clone().step_by(SEEDS_IN_TRIAL as usize);
    firsts.map(move |first| {
        let own = first..seeds.end.min(first + SEEDS_IN_TRIAL);
        Trial::test(format!("{name} {own:?}"), move || check(own))
    })
}

/// Where failing programs are left.
fn folder() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("random");
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

fn check_spirv(seeds: Range<u64>) -> Result<(), Failed> {
    check(seeds, |_| {
        vec![Route::Spirv(Vec::new()), Route::Spirv(vec!["-O0".into()])]
    })
}

/// Starting Mesa costs more than a test does, so only the seeds that fail in company run alone.
fn check_on_llvmpipe(seeds: Range<u64>) -> Result<(), Failed> {
    let mut texts = Vec::new();
    for (program, answer) in seeds.clone().map(generate::program) {
        let source = print::shader_test(&program, &answer);
        let written = routes::written(&source, Options::default())?;
        texts.extend([source, written]);
    }
    let passes = llvmpipe::pass_together(&Vec::from_iter(texts.iter().map(String::as_str)))?;
    let verdicts = seeds.zip(passes.chunks(2));
    let suspects = verdicts.filter_map(|(seed, passes)| passes.contains(&false).then_some(seed));
    check(suspects, |_| vec![Route::Llvmpipe, Route::GlslOnLlvmpipe])
}

/// Shrinking takes a while, so only the first failure of a trial is shrunk.
fn check(seeds: impl Iterator<Item = u64>, routes: fn(u64) -> Vec<Route>) -> Result<(), Failed> {
    let only = std::env::var("ROUTE").unwrap_or_default();
    let may_shrink = std::env::var_os("NO_SHRINK").is_none();
    let mut report = String::new();
    for seed in seeds {
        let (program, answer) = generate::program(seed);
        let mut text = print::shader_test(&program, &answer);
        let mut routes = routes(seed)
            .into_iter()
            .filter(|route| route.name().contains(&only));
        let Some((symptom, route)) =
            routes.find_map(|route| Some((route.check(&text).err()?, route)))
        else {
            continue;
        };
        if may_shrink && report.is_empty() {
            text = shrink::shrink(program, text, |text| {
                route.check(text).as_ref() == Err(&symptom)
            });
        }
        let file = folder().join(format!("{seed}.shader_test"));
        std::fs::write(
            &file,
            format!("# {}: {}\n{text}", route.name(), symptom.replace('\n', " ")),
        )?;
        report += &format!(
            "seed {seed}, {}: {symptom}\n  {}\n",
            route.name(),
            file.display()
        );
    }
    match report.is_empty() {
        true => Ok(()),
        false => Err(report.into()),
    }
}

/// Stands in for a compiler that takes `min` for `max`.
fn wrong_answer_shrinks() -> Result<(), Failed> {
    let route = &Route::all_for(0)[0];
    let fails = |text: &str| route.check(&text.replace("min(", "max(")) == Err(WRONG_ANSWER.into());
    for (program, answer) in (0..100).map(generate::program) {
        let text = print::shader_test(&program, &answer);
        if text.len() < 6000 && fails(&text) {
            let small = shrink::shrink(program, text, fails);
            assert!(small.len() < 1500 && small.contains("min("), "{small}");
            return Ok(route.check(&small)?);
        }
    }
    Err("no program shows the fault".into())
}
