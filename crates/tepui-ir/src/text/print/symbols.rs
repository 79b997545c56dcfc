//! Gives each thing of one kind a spelling of its own.

use rustc_hash::FxHashMap;

pub(super) struct Symbols {
    sigil: char,
    uses: FxHashMap<String, u32>,
}

impl Symbols {
    pub fn new(sigil: char) -> Symbols {
        Symbols {
            sigil,
            uses: FxHashMap::default(),
        }
    }

    /// `%uv`, then `%uv.1`. What has no name is `%0`, then `%1`.
    pub fn unique(&mut self, name: &str) -> String {
        let uses = self.uses.entry(name.into()).or_default();
        let (sigil, earlier) = (self.sigil, *uses);
        *uses += 1;
        match earlier {
            _ if name.is_empty() => format!("{sigil}{earlier}"),
            0 => format!("{sigil}{}", quoted(name)),
            _ => format!("{sigil}{}.{earlier}", quoted(name)),
        }
    }
}

/// An identifier as it is, and any other name in quotes.
pub(super) fn quoted(name: &str) -> String {
    let is_identifier = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match is_identifier {
        true => name.into(),
        false => format!("\"{}\"", name.replace('\\', r"\\").replace('"', "\\\"")),
    }
}
