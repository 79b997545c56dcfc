//! Names, source text and line numbers.

use rustc_hash::FxHashMap;
use spirv::{Op as Spv, SourceLanguage};
use tepui_ir::Module;
use tepui_source::{Location, Name};

use super::section::MAX_WORDS;
use super::{Id, Writer};

/// The most text that fits an `OpSource` beside its other operands.
const MAX_TEXT_BYTES: usize = 4 * (MAX_WORDS - 5);

#[derive(Default)]
pub(super) struct Lines<'a> {
    /// The `OpString` of each file name.
    files: FxHashMap<&'a str, Id>,
    /// The file and line in force, which last until the end of the block.
    pub current: Option<(Id, u32)>,
}

impl<'a> Writer<'a> {
    pub(super) fn name(&mut self, id: Id, name: Name) {
        if self.collects_names && !name.is_none() {
            let text = self.module.names.text(name);
            self.names.push_with_text(Spv::Name, &[id], text, &[]);
        }
    }

    pub(super) fn name_member(&mut self, id: Id, index: u32, name: Name) {
        if self.collects_names {
            let text = self.module.names.text(name);
            self.names
                .push_with_text(Spv::MemberName, &[id, index], text, &[]);
        }
    }

    /// Writes the language and its version, and for debugging the text of each file.
    pub(super) fn describe_source(&mut self) {
        let language = [
            language(self.module) as u32,
            self.module.version.number.into(),
        ];
        if self.options.debug && !self.options.source_level {
            for (_, file) in self.sources.files() {
                if !self.lines.files.contains_key(&*file.name) {
                    let name = self.file_name(&file.name);
                    self.embed_text([language[0], language[1], name], &file.text);
                }
            }
        } else if !self.options.strip {
            self.source_text.push(Spv::Source, &language);
        }
    }

    fn embed_text(&mut self, operands: [u32; 3], text: &str) {
        for (index, piece) in pieces_of_text(text).enumerate() {
            let (op, operands) = match index {
                0 => (Spv::Source, &operands[..]),
                _ => (Spv::SourceContinued, &[][..]),
            };
            self.source_text.push_with_text(op, operands, &piece, &[]);
        }
    }

    /// Says where the next instruction comes from, unless that has been said.
    pub(super) fn mark_line(&mut self, location: Location) {
        let Some(position) = self.sources.position(location) else {
            return;
        };
        let file = self.file_name(position.name);
        if self.lines.current.replace((file, position.line)) != Some((file, position.line)) {
            self.code
                .push(Spv::Line, &[file, position.line, position.column]);
        }
    }

    fn file_name(&mut self, name: &'a str) -> Id {
        if let Some(&known) = self.lines.files.get(name) {
            return known;
        }
        let id = self.fresh_id();
        self.source_text
            .push_with_text(Spv::String, &[id], name, &[]);
        self.lines.files.insert(name, id);
        id
    }
}

pub(super) fn language(module: &Module) -> SourceLanguage {
    match module.version.is_es() {
        true => SourceLanguage::ESSL,
        false => SourceLanguage::GLSL,
    }
}

/// A file's text in one or more pieces, each of which fits an instruction.
pub(super) fn pieces_of_text(text: &str) -> impl Iterator<Item = String> {
    let pieces = std::iter::successors(Some(split_text(text)), |&(_, rest)| {
        (!rest.is_empty()).then(|| split_text(rest))
    });
    // A NUL would end the string. It can only stand in a comment.
    pieces.map(|(piece, _)| piece.replace('\0', " "))
}

/// As many whole characters as one instruction holds, and the rest.
fn split_text(text: &str) -> (&str, &str) {
    (0..=MAX_TEXT_BYTES.min(text.len()))
        .rev()
        .find_map(|end| text.split_at_checked(end))
        .unwrap_or((text, ""))
}
