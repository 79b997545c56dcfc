//! Compares a result with the file that holds what is expected. `BLESS=1` rewrites that file.

use std::fs;
use std::path::Path;

use libtest_mimic::Failed;

pub fn check(path: &Path, actual: &str) -> Result<(), Failed> {
    if std::env::var_os("BLESS").is_some() {
        fs::write(path, actual)?;
    }
    match fs::read_to_string(path)? == actual {
        true => Ok(()),
        false => Err(format!("{} has changed:\n{actual}", path.display()).into()),
    }
}
