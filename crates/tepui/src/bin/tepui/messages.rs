//! The forms in which errors and warnings are printed: `--message-format`.

use serde_json::{Value, json};
use tepui::{Diagnostic, OptionError, Place, Severity};

use crate::command_error;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum MessageFormat {
    #[default]
    Human,
    /// An object on each line.
    Json,
}

impl std::str::FromStr for MessageFormat {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<MessageFormat, OptionError> {
        match name {
            "human" => Ok(MessageFormat::Human),
            "json" => Ok(MessageFormat::Json),
            _ => {
                let message = format!("`{name}` is not a message format: use `human` or `json`");
                Err(OptionError::Invalid(message))
            }
        }
    }
}

impl MessageFormat {
    pub fn diagnostic(self, diagnostic: &Diagnostic) -> String {
        if self == MessageFormat::Human {
            return diagnostic.to_string();
        }
        let severity = match diagnostic.severity {
            Severity::Warning => "warning",
            _ => "error",
        };
        let mut object = object(severity, &diagnostic.message, &diagnostic.to_string());
        set_place(&mut object, diagnostic.place.as_ref());
        object["end_line"] = json!(diagnostic.end.as_ref().map(|end| end.line));
        object["end_column"] = json!(diagnostic.end.as_ref().map(|end| end.column));
        object["name"] = json!(diagnostic.lint.map(|lint| lint.name()));
        let notes = diagnostic.notes.iter().map(|note| {
            let mut object = json!({"message": note.message});
            set_place(&mut object, note.place.as_ref());
            object
        });
        object["notes"] = notes.collect();
        format!("{object}\n")
    }

    /// An error that is about no place in a shader, such as a file that cannot be read.
    pub fn error(self, message: &str) -> String {
        match self {
            MessageFormat::Human => command_error(message),
            MessageFormat::Json => {
                format!("{}\n", object("error", message, &command_error(message)))
            }
        }
    }

    /// What a flag such as `--verbose` has asked for.
    pub fn note(self, text: &str) -> String {
        match self {
            MessageFormat::Json if !text.is_empty() => format!("{}\n", object("note", text, text)),
            _ => text.to_owned(),
        }
    }
}

/// Every key is always there.
fn object(severity: &str, message: &str, rendered: &str) -> Value {
    json!({
        "severity": severity, "message": message, "name": null, "notes": [], "rendered": rendered,
        "file": null, "line": null, "column": null, "end_line": null, "end_column": null,
    })
}

fn set_place(object: &mut Value, place: Option<&Place>) {
    object["file"] = json!(place.map(|place| &place.file));
    object["line"] = json!(place.map(|place| place.line));
    object["column"] = json!(place.map(|place| place.column));
}
