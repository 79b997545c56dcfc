//! What `#include` finds in a `.shader_test`: the named strings of `ARB_shading_language_include`.

use std::collections::BTreeMap;

use tepui_source::shader_test::ShaderTest;

use crate::{IncludeRequest, Included, Includer};

/// Looks among the strings first, and then asks another includer.
pub(crate) struct NamedStrings<'a> {
    /// By tidied path. The last of a path wins.
    strings: BTreeMap<String, &'a str>,
    search_paths: Vec<&'a str>,
    files: &'a mut dyn Includer,
}

impl<'a> NamedStrings<'a> {
    pub fn new(tests: impl Iterator<Item = &'a str>, files: &'a mut dyn Includer) -> Self {
        let mut named = NamedStrings {
            strings: BTreeMap::new(),
            search_paths: Vec::new(),
            files,
        };
        for test in tests.map(ShaderTest::parse) {
            named
                .search_paths
                .extend(test.lines("shader include paths"));
            for section in test
                .sections
                .iter()
                .filter(|one| one.name == "shader include")
            {
                let body = section.body.trim_start();
                let (path, text) = body.split_once('\n').unwrap_or((body, ""));
                named.strings.insert(tidy(path.trim_end()), text);
            }
        }
        named
    }

    pub fn contains(&self, name: &str) -> bool {
        self.strings.contains_key(name)
    }

    fn find(&self, request: IncludeRequest<'_>) -> Option<Included> {
        let beside = format!("{}/..", request.from);
        let mut folders = match request.path.starts_with('/') {
            true => vec![""],
            false => self.search_paths.clone(),
        };
        if !request.angled && !request.path.starts_with('/') && self.contains(request.from) {
            folders.insert(0, &beside);
        }
        folders.into_iter().find_map(|folder| {
            let name = tidy(&format!("{folder}/{}", request.path));
            let bytes = self.strings.get(&name)?.as_bytes().to_vec();
            Some(Included { name, bytes })
        })
    }
}

impl Includer for NamedStrings<'_> {
    fn include(&mut self, request: IncludeRequest<'_>) -> Result<Included, String> {
        self.find(request)
            .map_or_else(|| self.files.include(request), Ok)
    }

    fn identity(&mut self, name: &str) -> String {
        match self.contains(name) {
            true => name.to_owned(),
            false => self.files.identity(name),
        }
    }
}

/// An absolute path without `.`, `..` or empty parts.
fn tidy(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("/{}", parts.join("/"))
}
