//! The forms in which SPIR-V's words are written: `-mfmt` and `--vn`.

use std::fmt::Write;

use tepui::OptionError;

const WORDS_PER_LINE: usize = 4;

#[derive(Clone, Copy, Default)]
pub enum Format {
    #[default]
    Binary,
    /// A list of hexadecimal words.
    Numbers,
    /// That list in braces.
    C,
}

impl std::str::FromStr for Format {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<Format, OptionError> {
        match name {
            "bin" => Ok(Format::Binary),
            "num" => Ok(Format::Numbers),
            "c" => Ok(Format::C),
            _ => {
                let message = format!("`{name}` is not a format: use `bin`, `c` or `num`");
                Err(OptionError::Invalid(message))
            }
        }
    }
}

impl Format {
    pub fn bytes(self, words: &[u32]) -> Vec<u8> {
        match self {
            Format::Binary => words.iter().flat_map(|word| word.to_le_bytes()).collect(),
            Format::Numbers => format!("{}\n", list(words)).into_bytes(),
            Format::C => format!("{{{}}}\n", list(words)).into_bytes(),
        }
    }
}

/// A C header that defines an array of this name.
pub fn header(name: &str, words: &[u32]) -> Vec<u8> {
    let words = list(words);
    format!("#pragma once\nconst uint32_t {name}[] = {{\n{words}\n}};\n").into_bytes()
}

fn list(words: &[u32]) -> String {
    let mut text = String::new();
    for (index, word) in words.iter().enumerate() {
        let separator = match index {
            0 => "",
            _ if index % WORDS_PER_LINE == 0 => ",\n",
            _ => ",",
        };
        let _ = write!(text, "{separator}{word:#010x}");
    }
    text
}
