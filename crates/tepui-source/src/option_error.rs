//! The fault of a setting, which has no place in any source.

use std::fmt;

/// Why the text of an option was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionError {
    /// It means nothing. Holds the whole message.
    Invalid(String),
    /// It asks for something that this compiler cannot do. Holds the name of that.
    Unsupported(String),
}

impl fmt::Display for OptionError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            OptionError::Invalid(message) => formatter.write_str(message),
            OptionError::Unsupported(what) => write!(formatter, "{what} is not supported"),
        }
    }
}

impl std::error::Error for OptionError {}
