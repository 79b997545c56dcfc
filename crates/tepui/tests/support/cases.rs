//! Finds the files that are a test's cases.

use std::fs;
use std::path::{Path, PathBuf};

/// The paths in a folder of `tests`, sorted, whose extension passes the test.
pub fn in_folder(folder: &str, is_case: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let entries = fs::read_dir(tests.join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| is_case(path.extension().unwrap_or_default().to_str().unwrap()));
    paths.sort();
    paths
}
