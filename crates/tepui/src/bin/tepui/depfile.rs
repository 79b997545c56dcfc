//! The Make rule that tells a build which files a shader reads.

use std::io;
use std::path::Path;

/// `TARGET: SOURCE INCLUDE...`, and with `phony_rules` an empty rule for each include, which lets
/// Make go on after one is deleted.
pub fn rule(
    target: &Path,
    source: Option<&Path>,
    includes: &[&Path],
    phony_rules: bool,
) -> io::Result<Vec<u8>> {
    let includes = || {
        includes
            .iter()
            .copied()
            .filter(|&path| Some(path) != source)
    };
    let mut text = Vec::new();
    push_path(&mut text, target)?;
    text.push(b':');
    for path in source.into_iter().chain(includes()) {
        text.push(b' ');
        push_path(&mut text, path)?;
    }
    text.push(b'\n');
    for path in includes().filter(|_| phony_rules) {
        push_path(&mut text, path)?;
        text.extend(b":\n");
    }
    Ok(text)
}

/// Escapes a path so that Make and Ninja both read it as one name.
fn push_path(text: &mut Vec<u8>, path: &Path) -> io::Result<()> {
    let mut backslashes = 0;
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b'\n' | b'\r' => return Err(io::Error::other("a path in it has a line break")),
            // On Windows it follows a drive's letter, and both expect it bare.
            b':' if cfg!(windows) => {}
            b' ' | b'\t' | b'#' | b':' => text.extend(std::iter::repeat_n(b'\\', backslashes + 1)),
            b'$' => text.push(b'$'),
            _ => {}
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
        text.push(byte);
    }
    Ok(())
}
