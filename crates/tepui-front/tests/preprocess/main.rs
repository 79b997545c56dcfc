//! Each `cases/NAME.frag` is preprocessed, and `NAME.expected` holds its messages or else its text.
//!
//! A case whose name starts with `gl-` follows OpenGL's rules. `BLESS=1` rewrites the expectations.

mod limits;
mod properties;

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Failed, Trial};
use tepui_front::preprocess::{
    IncludeRequest, Included, Includer, Options, Source, preprocess, preprocess_to_text,
};
use tepui_front::token::TokenKind;
use tepui_ir::{Api, Stage};
use tepui_source::{Diagnostics, Names, SourceMap, render};

fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/preprocess/cases")
}

struct Folder;

impl Includer for Folder {
    fn include(&mut self, request: IncludeRequest<'_>) -> Result<Included, String> {
        let bytes = fs::read(cases().join("include").join(request.path));
        Ok(Included {
            name: request.path.to_owned(),
            bytes: bytes.map_err(|_| "there is no such file")?,
        })
    }
}

struct Run {
    /// Each token's kind and spelling.
    tokens: Vec<(TokenKind, String)>,
    text: String,
    messages: String,
    has_errors: bool,
}

fn run(name: &str, bytes: &[u8]) -> Run {
    let api = if name.starts_with("gl-") {
        Api::OpenGl
    } else {
        Api::Vulkan
    };
    let options = Options::new(api, Some(Stage::Fragment));
    let source = Source { name, bytes };
    let (mut names, mut sources, mut found) = <(Names, SourceMap, Diagnostics)>::default();
    let result = preprocess(
        source,
        &options,
        &mut Folder,
        &mut names,
        &mut sources,
        &mut found,
    );
    let tokens = result
        .tokens
        .iter()
        .filter(|token| token.kind != TokenKind::Directive);
    let mut run = Run {
        tokens: Vec::new(),
        text: String::new(),
        messages: found
            .iter()
            .map(|one| render(one, name, &sources))
            .collect(),
        has_errors: found.has_errors(),
    };
    if !run.has_errors {
        run.tokens = tokens
            .map(|token| (token.kind, token.text(&names).into()))
            .collect();
        sources.clear();
        run.text = preprocess_to_text(
            source,
            &options,
            &mut Folder,
            &mut names,
            &mut sources,
            &mut found,
        )
        .text;
    }
    run
}

fn check(name: &str, path: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(path)?;
    let result = run(name, text.as_bytes());
    let actual = format!("{}{}", result.messages, result.text);
    let expectation = path.with_extension("expected");
    if std::env::var_os("BLESS").is_some() {
        fs::write(&expectation, &actual)?;
    }
    assert_eq!(actual, fs::read_to_string(expectation)?);
    for line_end in ["\r\n", "\r"] {
        let other = run(name, text.replace('\n', line_end).as_bytes());
        assert_eq!(format!("{}{}", other.messages, other.text), actual);
    }
    if !result.has_errors {
        assert_eq!(run(name, result.text.as_bytes()).tokens, result.tokens);
    }
    Ok(())
}

fn main() -> std::io::Result<()> {
    let mut trials = limits::trials();
    trials.extend(properties::trials());
    for entry in fs::read_dir(cases())? {
        let path = entry?.path();
        if path
            .extension()
            .is_some_and(|extension| extension == "frag")
        {
            let name = path.file_name().unwrap().to_string_lossy().into_owned();
            trials.push(Trial::test(name.clone(), move || check(&name, &path)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
