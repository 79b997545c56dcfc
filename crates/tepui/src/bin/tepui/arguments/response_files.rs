//! `@FILE`: arguments that are read from a file.

use std::ffi::OsString;
use std::path::Path;

use super::Result;
use crate::input::read_text;

/// Replaces each `@FILE` by the arguments in that file.
pub fn expand(arguments: impl Iterator<Item = OsString>) -> Result<Vec<OsString>> {
    let mut expanded = Vec::new();
    for argument in arguments {
        match argument.to_str().and_then(|text| text.strip_prefix('@')) {
            Some(path) => split_words(&read_text(Path::new(path))?, &mut expanded),
            None => expanded.push(argument),
        }
    }
    Ok(expanded)
}

/// Splits at white space outside quotes. A backslash is itself, as in a Windows path.
fn split_words(text: &str, words: &mut Vec<OsString>) {
    let mut word: Option<String> = None;
    let mut quote = None;
    for character in text.chars() {
        match (character, quote) {
            _ if quote == Some(character) => quote = None,
            ('"' | '\'', None) => {
                quote = Some(character);
                word.get_or_insert_default();
            }
            (_, None) if character.is_whitespace() => words.extend(word.take().map(Into::into)),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word.map(Into::into));
}
