//! Times each phase on the shaders in `examples/`: `cargo bench --bench phases`.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use tepui_front::preprocess::{self, IncludeRequest, Included, Includer, Preprocessed};
use tepui_ir::{Api, Module, Stage};
use tepui_source::{Diagnostics, Names, SourceMap};

macro_rules! example {
    ($name:literal) => {
        include_bytes!(concat!("../../../examples/", $name))
    };
}

const SHADERS: [(&str, Stage, &[u8]); 4] = [
    ("mesh.vert", Stage::Vertex, example!("mesh.vert")),
    ("mesh.frag", Stage::Fragment, example!("mesh.frag")),
    ("blur.frag", Stage::Fragment, example!("blur.frag")),
    ("histogram.comp", Stage::Compute, example!("histogram.comp")),
];

/// Keeps the file system out of the timings.
struct InMemory;

impl Includer for InMemory {
    fn include(&mut self, request: IncludeRequest<'_>) -> Result<Included, String> {
        let name = request.path.trim_start_matches("include/").to_owned();
        let bytes = match name.as_str() {
            "scene.glsl" => example!("include/scene.glsl").to_vec(),
            "lighting.glsl" => example!("include/lighting.glsl").to_vec(),
            _ => return Err("it is not among the examples".into()),
        };
        Ok(Included { name, bytes })
    }
}

fn tokens((name, stage, bytes): (&str, Stage, &[u8])) -> (Preprocessed, Names) {
    let mut names = Names::default();
    let preprocessed = preprocess::preprocess(
        preprocess::Source { name, bytes },
        &preprocess::Options::new(Api::Vulkan, Some(stage)),
        &mut InMemory,
        &mut names,
        &mut SourceMap::default(),
        &mut Diagnostics::default(),
    );
    (preprocessed, names)
}

fn checked((preprocessed, names): (Preprocessed, Names)) -> Module {
    let options = tepui_front::Options::new(Api::Vulkan);
    tepui_front::compile(&preprocessed, names, &options, &mut Diagnostics::default())
        .expect("the examples have no errors")
}

fn optimised(mut module: Module) -> Module {
    tepui_opt::optimise(&mut module, &tepui_opt::Options::default());
    module
}

fn written(module: Module) -> Vec<u32> {
    tepui_spirv::write(module, &Default::default(), &SourceMap::default())
        .expect("the examples can be written")
}

/// Times `phase` on all the shaders, and gives its results for the next.
fn time<I: Clone, O>(
    criterion: &mut Criterion,
    name: &str,
    inputs: [I; SHADERS.len()],
    phase: fn(I) -> O,
) -> [O; SHADERS.len()] {
    criterion.bench_function(name, |bencher| {
        let all = |inputs: [I; SHADERS.len()]| inputs.map(phase);
        bencher.iter_batched(|| inputs.clone(), all, BatchSize::SmallInput);
    });
    inputs.map(phase)
}

fn phases(criterion: &mut Criterion) {
    let preprocessed = time(criterion, "preprocess", SHADERS, tokens);
    let modules = time(criterion, "parse, check and lower", preprocessed, checked);
    let modules = time(criterion, "optimise", modules, optimised);
    black_box(time(criterion, "write SPIR-V", modules, written));

    let (mut compiler, options) = (tepui::Compiler::new(), tepui::Options::default());
    let sources = SHADERS.map(|(name, _, bytes)| tepui::Source::new(name, bytes));
    let mut compile = |source| compiler.compile_with_includes(source, &options, &mut InMemory);
    criterion.bench_function("all phases", |bencher| {
        bencher.iter(|| sources.map(&mut compile))
    });
}

criterion_group!(benches, phases);
criterion_main!(benches);
