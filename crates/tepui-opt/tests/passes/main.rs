//! Each `NAME.ir` here starts with `; run: STEP...`, and `NAME.expected` has the functions that result.
//! A step is `all`, a pass, `no-PASS`, or a lowering. `BLESS=1` rewrites the expectations.

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use tepui_ir::layout::Packing;
use tepui_ir::{Module, text, verify};
use tepui_opt::lower::{self, ExitRules};
use tepui_opt::{Options, Pass, PassSet, optimise};

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes");
    let mut paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "ir"));
    paths.sort();
    let trials = paths.into_iter().map(|path| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        Trial::test(name, move || check(&path))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn check(path: &Path) -> Result<(), Failed> {
    let source = fs::read_to_string(path)?;
    let steps = source
        .lines()
        .find_map(|line| line.strip_prefix("; run:"))
        .ok_or("no `; run:`")?;
    let mut module = text::parse(&source)?;
    verify(&module)?;
    let options = run(&mut module, steps);
    verify(&module)?;

    let actual = functions(&module);
    let expectation = path.with_extension("expected");
    if std::env::var_os("BLESS").is_some() {
        fs::write(&expectation, &actual)?;
    }
    if fs::read_to_string(&expectation)? != actual {
        return Err(format!("the result is not as expected:\n{actual}").into());
    }
    if options.passes == PassSet::ALL {
        optimise(&mut module, &options);
        if functions(&module) != actual {
            return Err(format!("optimising again changes it:\n{}", functions(&module)).into());
        }
    }
    Ok(())
}

fn run(module: &mut Module, steps: &str) -> Options {
    let mut options = Options {
        passes: PassSet::NONE,
        ..Options::default()
    };
    let mut lowerings = Vec::new();
    for step in steps.split_whitespace() {
        match (step, Pass::from_name(step.trim_start_matches("no-"))) {
            ("all", _) => options.passes = PassSet::ALL,
            (_, Some(pass)) if step.starts_with("no-") => {
                options.passes = options.passes.without(pass)
            }
            (_, Some(pass)) => options.passes = options.passes.with(pass),
            (_, None) => lowerings.push(step),
        }
    }
    optimise(module, &options);
    for lowering in lowerings {
        let rules = ExitRules {
            continue_crosses_switch: true,
            continue_crosses_block: false,
        };
        match lowering {
            "lower-exits" => lower::single_level_exits(module, rules),
            "lower-aggregates" => {
                lower::split_aggregate_accesses(module, |_, ty| {
                    ty.layout().packing != Packing::None
                });
            }
            "lower-calls" => {
                lower::inline_calls(module, |_, function| function.params.len() == 1).unwrap()
            }
            "lower-composites" => drop(lower::expand_composites(module, PassSet::ALL).unwrap()),
            "lower-switches" => lower::switches_to_ifs(module, PassSet::ALL),
            "lower-continues" => drop(lower::continue_only_at_end(module)),
            "lower-demote" => lower::discard_as_demote(module),
            "lower-entry" => lower::single_entry_and_exit(module, |_| true),
            "lower-indices" => drop(lower::expand_indices(
                module,
                PassSet::ALL,
                &|_, _, _, _| true,
            )),
            "lower-subroutines" => drop(lower::subroutines_to_switches(module)),
            _ => panic!("unknown step `{lowering}`"),
        }
    }
    options
}

fn functions(module: &Module) -> String {
    let text = text::print(module);
    text[text.find("\nfn ").map_or(0, |start| start + 1)..].to_owned()
}
