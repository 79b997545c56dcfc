//! What a job leaves to be printed, which must wait for the jobs before it.

use tepui::{Diagnostic, Severity};

use crate::call::{Call, Input};
use crate::messages::MessageFormat;
use crate::{Status, eprint, print};

#[derive(Default)]
pub struct Outcome {
    pub status: Status,
    pub stdout: Vec<u8>,
    pub stderr: String,
    pub warnings: usize,
    pub errors: usize,
    messages: MessageFormat,
}

impl Outcome {
    pub fn new(call: &Call) -> Outcome {
        Outcome {
            messages: call.messages,
            ..Outcome::default()
        }
    }

    pub fn note(&mut self, text: &str) {
        self.stderr.push_str(&self.messages.note(text));
    }

    pub fn add_trace(&mut self, input: &Input, trace: &str) {
        if !trace.is_empty() {
            self.note(&format!("; {}\n{trace}", input.name()));
        }
    }

    /// Prints what the job said, and gives its status.
    pub fn print(&self) -> Status {
        eprint(&self.stderr);
        self.status.max(print(&self.stdout))
    }

    pub fn fail(&mut self, status: Status, message: String) {
        self.stderr.push_str(&self.messages.error(&message));
        self.status = self.status.max(status);
    }

    pub fn add_diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            self.stderr.push_str(&self.messages.diagnostic(diagnostic));
            if diagnostic.severity == Severity::Warning {
                self.warnings += 1;
            } else {
                self.errors += 1;
                self.status = self.status.max(Status::Failure);
            }
        }
    }
}
