//! The library, used as an application would use it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tepui::{Build, Compilation, Compiler, Emit, FileIncluder, Options, Severity, Source, Stage};

fn examples() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let is_shader = |path: &PathBuf| {
        let extension = path.extension().and_then(|text| text.to_str());
        extension.and_then(Stage::from_extension).is_some()
    };
    paths.filter(is_shader).collect()
}

fn compile(compiler: &mut Compiler, path: &Path, options: &Options) -> Compilation {
    let bytes = fs::read(path).unwrap();
    let source = Source::new(path.to_str().unwrap(), &bytes);
    let compilation = compiler.compile_with_includes(source, options, &mut FileIncluder::default());
    assert_eq!(compilation.diagnostics, []);
    compilation
}

#[test]
fn a_used_compiler_gives_what_a_fresh_one_does() {
    let mut options = Options::default();
    options.debug_info = true;
    let mut used = Compiler::new();
    for path in examples() {
        let fresh = compile(&mut Compiler::new(), &path, &options);
        assert!(fresh.spirv().is_some());
        assert_eq!(compile(&mut used, &path, &options).output, fresh.output);
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn the_examples_are_valid() {
    for path in examples() {
        for variant in 0..4 {
            let mut options = Options::default();
            options.optimise = variant & 1 == 0;
            if variant & 2 != 0 {
                options.define("SKINNED", "");
            }
            let compilation = compile(&mut Compiler::new(), &path, &options);
            let words = compilation.spirv().unwrap().iter();
            let bytes: Vec<u8> = words.flat_map(|word| word.to_le_bytes()).collect();
            let mut judge = Command::new("spirv-val");
            judge.args(["--target-env", "vulkan1.0", "-"]);
            let mut judge = judge.stdin(Stdio::piped()).spawn().unwrap();
            judge.stdin.take().unwrap().write_all(&bytes).unwrap();
            assert!(judge.wait().unwrap().success(), "{}", path.display());
        }
    }
}

#[test]
fn a_diagnostic_is_data_as_well_as_text() {
    let source = Source::new("inline", "#version 450\n  #include \"a\"").with_stage(Stage::Vertex);
    let compilation = Compiler::new().compile(source, &Options::default());
    let [diagnostic] = compilation.diagnostics.as_slice() else {
        panic!("{compilation:?}");
    };
    let place = diagnostic.place.as_ref().unwrap();
    assert_eq!(
        (place.file.as_str(), place.line, place.column),
        ("inline", 2, 12)
    );
    assert_eq!(diagnostic.severity, Severity::Error);
    assert!(
        diagnostic
            .to_string()
            .starts_with("inline:2:12: error: cannot include `a`")
    );
    assert_eq!(compilation.output, None);
}

#[test]
fn opengl_checks_a_shader_by_the_language_alone() {
    let text = "uniform vec4 tint; void main() { gl_FragColor = tint; }";
    let mut options = Options::default();
    options.target_env = tepui::TargetEnv::OpenGl;
    options.emit = Emit::Nothing;
    let compilation = Compiler::new().compile(Source::new("old.frag", text), &options);
    assert_eq!(compilation.diagnostics, []);
    assert_eq!(compilation.output, Some(tepui::Output::Nothing));
}

#[test]
fn a_precise_result_keeps_its_arithmetic() {
    let products = |qualifier: &str| {
        let text = format!(
            "#version 450
            layout(location = 0) in float a;
            layout(location = 0) out float c;
            {qualifier} float scale(float x) {{ return x * 3.0 * 5.0; }}
            void main() {{ c = scale(a); }}"
        );
        let mut options = Options::default();
        options.emit = tepui::Emit::SpirvAssembly;
        let compilation = Compiler::new().compile(Source::new("x.frag", &text), &options);
        let Some(tepui::Output::Text(assembly)) = compilation.output else {
            panic!("{:?}", compilation.diagnostics);
        };
        ["OpFMul", "NoContraction"].map(|word| assembly.matches(word).count())
    };
    assert_eq!(products("precise"), [2, 2]);
    assert_eq!(products(""), [1, 0]);
}

#[test]
fn everything_can_cross_threads() {
    fn check<T: Send + Sync + 'static>() {}
    check::<(Compiler, Options, Source, FileIncluder, Build)>();
    check::<(
        Compilation,
        tepui::Program,
        tepui::Error,
        tepui::OptionError,
    )>();
}

#[test]
fn a_failure_is_an_error_with_its_diagnostics() {
    let text = "#version 450\nfloat x;\nint x;\nvoid main() {}";
    let compilation = Compiler::new().compile(Source::new("a.vert", text), &Options::default());
    let error = compilation.into_spirv().unwrap_err();
    assert!(error.to_string().starts_with("a.vert:3:5: error:"));
    let note = &error.diagnostics[0].notes[0];
    assert_eq!(note.place.as_ref().unwrap().line, 2);
}

#[test]
fn a_build_writes_what_compiles_and_reports_the_rest() {
    let top = Path::new(env!("CARGO_TARGET_TMPDIR")).join("build-helper");
    let _ = fs::remove_dir_all(&top);
    let (shaders, out) = (top.join("shaders"), top.join("out"));
    let build = Build::new(&shaders).include(&top).out_dir(&out);
    assert!(build.compile().is_err());

    fs::create_dir_all(shaders.join("post")).unwrap();
    fs::write(top.join("main.glsl"), "void main() {}").unwrap();
    fs::write(
        shaders.join("post/a.frag"),
        "#version 450\n#include <main.glsl>",
    )
    .unwrap();
    build.compile().unwrap();
    let module = fs::read(out.join("post/a.frag.spv")).unwrap();
    assert_eq!(module[..4], [3, 2, 0x23, 7]);
    let words = fs::read_to_string(out.join("post/a.frag.rs")).unwrap();
    assert_eq!(words.split(',').count(), module.len() / 4);

    fs::write(top.join("main.glsl"), "void main() { one; }").unwrap();
    fs::write(shaders.join("b.vert"), "#version 450\nvoid main() { two; }").unwrap();
    assert_eq!(build.compile().unwrap_err().diagnostics.len(), 2);
    assert_eq!(fs::read(out.join("post/a.frag.spv")).unwrap(), module);
}
