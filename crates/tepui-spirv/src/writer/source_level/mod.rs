//! `NonSemantic.Shader.DebugInfo.100`: what a debugger needs to step through the source and show
//! its variables. `types` describes types, and `code` functions, scopes, lines and locals.
//!
//! Every operand of these instructions is an id, so each number is a constant.

mod code;
mod types;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op as Spv};
use tepui_ir::Type;
use tepui_source::{FileId, Location, Span};

use super::debug::{language, pieces_of_text};
use super::{Id, NO_ID, Writer};

const SET_NAME: &str = "NonSemantic.Shader.DebugInfo.100";
const FORMAT_VERSION: u32 = 1;
const DWARF_VERSION: u32 = 4;

// `DebugInfoFlags`
const IS_PUBLIC: u32 = 3;
const IS_LOCAL: u32 = 4;
const IS_DEFINITION: u32 = 8;

#[derive(Default)]
pub(super) struct SourceLevel {
    /// The compilation unit, and its `DebugSource`.
    unit: Id,
    main_file: Id,
    strings: FxHashMap<String, Id>,
    /// The `DebugSource` of each name and text.
    sources: FxHashMap<(String, Option<Arc<str>>), Id>,
    sources_by_file: FxHashMap<FileId, Id>,
    types: FxHashMap<Type, Id>,
    /// Declarations without operands.
    singletons: FxHashMap<Debug, Id>,
    function: code::FunctionState,
}

/// A `DebugSource`, and a line of it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Line {
    source: Id,
    number: u32,
}

impl Writer<'_> {
    /// Comes before all else that is described. `main` is where that function stands.
    pub(super) fn describe_unit(&mut self, main: Location) {
        let source = match self.line_of(main) {
            Some(line) => line.source,
            None => self.source("", None),
        };
        let numbers = [FORMAT_VERSION, DWARF_VERSION, language(self.module) as u32];
        let [format, dwarf, language] = numbers.map(|number| self.u32_constant(number));
        self.source_level.main_file = source;
        self.source_level.unit = self.describe(
            Debug::DebugCompilationUnit,
            &[format, dwarf, source, language],
        );
    }

    /// Comes after all code, which decides what is declared.
    pub(super) fn describe_globals(&mut self) {
        for (global, variable) in self.declared_globals() {
            let name = self.string(self.module.names.text(global.name));
            let ty = self.describe_type(global.ty);
            let [source, line, column] = self.place(global.span.start);
            let (unit, flags) = (self.source_level.unit, self.u32_constant(IS_DEFINITION));
            let operands = [name, ty, source, line, column, unit, name, variable, flags];
            self.describe(Debug::DebugGlobalVariable, &operands);
        }
    }

    fn header(&mut self, op: Debug) -> [u32; 4] {
        let (void, set) = (self.type_id(Type::VOID), self.import(SET_NAME));
        [void, self.fresh_id(), set, op as u32]
    }

    /// Adds an instruction to the declarations.
    fn describe(&mut self, op: Debug, operands: &[Id]) -> Id {
        let header = self.header(op);
        self.declarations
            .push_parts(Spv::ExtInst, &header, operands);
        header[1]
    }

    fn singleton(&mut self, op: Debug) -> Id {
        if let Some(&known) = self.source_level.singletons.get(&op) {
            return known;
        }
        let id = self.describe(op, &[]);
        self.source_level.singletons.insert(op, id);
        id
    }

    fn string(&mut self, text: &str) -> Id {
        if let Some(&known) = self.source_level.strings.get(text) {
            return known;
        }
        let id = self.fresh_id();
        self.source_text
            .push_with_text(Spv::String, &[id], text, &[]);
        self.source_level.strings.insert(text.to_owned(), id);
        id
    }

    /// The operands that tell a source, a line and a column. No column is given, as 0 says.
    fn place(&mut self, location: Location) -> [Id; 3] {
        let line = self.line_of(location).unwrap_or(Line {
            source: self.source_level.main_file,
            number: 0,
        });
        [
            line.source,
            self.u32_constant(line.number),
            self.u32_constant(0),
        ]
    }

    /// Where the text is embedded its own lines count, and else those that `#line` gives.
    fn line_of(&mut self, location: Location) -> Option<Line> {
        let sources = self.sources;
        if !self.options.debug {
            let position = sources.position(location)?;
            return Some(Line {
                source: self.source(position.name, None),
                number: position.line,
            });
        }
        let (id, offset) = sources.locate(sources.in_file(Span::new(location, location)).start)?;
        let file = sources.file(id);
        let mut source = *self.source_level.sources_by_file.get(&id).unwrap_or(&NO_ID);
        if source == NO_ID {
            source = self.source(&file.name, Some(file.text.clone()));
            self.source_level.sources_by_file.insert(id, source);
        }
        Some(Line {
            source,
            number: file.line_index(offset) as u32 + 1,
        })
    }

    fn source(&mut self, name: &str, text: Option<Arc<str>>) -> Id {
        let key = (name.to_owned(), text);
        if let Some(&known) = self.source_level.sources.get(&key) {
            return known;
        }
        let pieces = key.1.iter().flat_map(|text| pieces_of_text(text));
        let mut strings = vec![self.string(name)];
        strings.extend(pieces.map(|piece| self.string(&piece)));
        let (first, others) = strings.split_at(strings.len().min(2));
        let id = self.describe(Debug::DebugSource, first);
        for &piece in others {
            self.describe(Debug::DebugSourceContinued, &[piece]);
        }
        self.source_level.sources.insert(key, id);
        id
    }
}
