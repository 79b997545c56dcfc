//! Turns a lowered module into words.
//!
//! The walk over the code drives everything: a type, constant, private variable, capability or
//! function is written when something first needs it, into the section where it belongs.

mod capabilities;
mod code;
mod debug;
mod declare;
mod entry_point;
mod reflection;
mod section;
mod source_level;

use spirv::{AddressingModel, Capability, MemoryModel, Op as Spv};
use tepui_ir::{Body, Module, Scalar};
use tepui_source::{Diagnostic, SourceMap, Span};

use crate::Options;
use crate::reflect::Reflection;
pub(crate) use declare::spirv_format;
use section::{MAX_WORDS, Section};

/// A SPIR-V result id.
type Id = u32;

/// In a side table: not written yet.
const NO_ID: Id = 0;

/// A universal limit of SPIR-V.
const MAX_ID_BOUND: u32 = 0x3F_FFFF;

/// The generator word of a tool that has no number in Khronos's registry.
const UNREGISTERED_GENERATOR: u32 = 0;

struct Writer<'a> {
    module: &'a Module,
    options: &'a Options,
    sources: &'a SourceMap,
    next_id: Id,
    /// The first fault. Writing goes on after it, and the words are thrown away.
    error: Option<Diagnostic>,

    capabilities: Vec<Capability>,
    /// Those that no capability brings.
    extensions: Vec<&'a str>,
    /// The extended instruction sets, but for `GLSL.std.450`.
    imports: Vec<(&'a str, Id)>,
    /// What is decorated `NonUniform`. `None` where the shader cannot say that.
    nonuniform: Option<rustc_hash::FxHashSet<Id>>,
    /// The narrow types with which the code does not compute.
    only_stored: &'a [Scalar],
    /// The import of `GLSL.std.450`.
    glsl_set: Id,
    /// The entry point and its execution modes.
    entry_point: Section,
    /// The formats of `debugPrintfEXT`.
    strings: Section,
    source_text: Section,
    names: Section,
    /// Whether `names` is filled: for the module, or only for its reflection.
    collects_names: bool,
    decorations: Section,
    /// Types, constants and global variables.
    declarations: Section,
    code: Section,

    types: declare::TypeIds,
    constants: declare::ConstantIds,
    globals: declare::GlobalIds,
    functions: code::FunctionIds,
    lines: debug::Lines<'a>,
    source_level: source_level::SourceLevel,
    current: code::Current<'a>,
}

pub(crate) fn write(
    module: &Module,
    options: &Options,
    sources: &SourceMap,
    reflection: Option<&mut Reflection>,
    only_stored: &[Scalar],
) -> Result<Vec<u32>, Diagnostic> {
    let Some(main) = module.entry else {
        return Err(Diagnostic::error(Span::NONE, "there is no `main`"));
    };
    let no_code = Body::default();
    let mut writer = Writer::new(module, options, sources, &no_code);
    writer.collects_names |= reflection.is_some();
    writer.only_stored = only_stored;
    if options.source_level {
        writer.describe_unit(module.function(main).span.start);
    }
    let main = writer.function_id(main);
    writer.describe_source();
    writer.declare_specialisation_constants();
    writer.declare_interface();
    writer.write_functions();
    writer.write_entry_point(main);
    if options.source_level {
        writer.describe_globals();
    }
    if let Some(reflection) = reflection {
        *reflection = writer.reflect();
    }
    if options.strip {
        writer.names = Section::default();
    }
    writer.require_for_narrow_types();
    writer.finish()
}

impl<'a> Writer<'a> {
    fn new(
        module: &'a Module,
        options: &'a Options,
        sources: &'a SourceMap,
        no_code: &'a Body,
    ) -> Writer<'a> {
        Writer {
            module,
            options,
            sources,
            next_id: 1,
            error: None,
            capabilities: vec![capabilities::of_stage(module.stage)],
            only_stored: &[],
            extensions: Vec::new(),
            imports: Vec::new(),
            nonuniform: tepui_opt::analysis::may_have_nonuniform(module).then(Default::default),
            glsl_set: NO_ID,
            entry_point: Section::with_capacity(64),
            strings: Section::default(),
            source_text: Section::default(),
            names: Section::with_capacity(if options.strip { 0 } else { 256 }),
            collects_names: !options.strip,
            decorations: Section::with_capacity(256),
            declarations: Section::with_capacity(512),
            code: Section::default(),
            types: declare::TypeIds::new(module),
            constants: declare::ConstantIds::new(module),
            globals: declare::GlobalIds::new(module),
            functions: code::FunctionIds::new(module),
            lines: debug::Lines::default(),
            source_level: source_level::SourceLevel::default(),
            current: code::Current::new(no_code),
        }
    }

    fn fresh_id(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    /// Refuses the module. `Span::NONE` stands for the instruction being written.
    #[cold]
    fn fail(&mut self, span: Span, message: String) -> Id {
        let here = Span::new(self.current.location, self.current.location);
        let span = if span.is_none() { here } else { span };
        self.error.get_or_insert(Diagnostic::error(span, message));
        self.fresh_id()
    }

    #[cold]
    fn unsupported(&mut self, span: Span, what: &str) -> Id {
        self.fail(span, format!("{what} is not supported in SPIR-V"))
    }

    /// Refuses the module if it has more of something than SPIR-V allows.
    fn limit(&mut self, span: Span, count: usize, most: usize, what: &str) {
        if count > most {
            let message = format!("{count} {what} are over SPIR-V's limit of {most}");
            self.fail(span, message);
        }
    }

    fn finish(mut self) -> Result<Vec<u32>, Diagnostic> {
        let mut module = self.preamble();
        let sections = [
            &self.entry_point,
            &self.strings,
            &self.source_text,
            &self.names,
            &self.decorations,
            &self.declarations,
            &self.code,
        ];
        let too_large = |what: String| Err(Diagnostic::error(Span::NONE, what));
        if let Some(error) = self.error.take() {
            return Err(error);
        } else if self.next_id > MAX_ID_BOUND {
            return too_large(format!(
                "the shader needs more ids than SPIR-V's limit of {MAX_ID_BOUND}"
            ));
        } else if sections.iter().any(|section| section.has_overflowed) {
            return too_large(format!(
                "an instruction needs more words than SPIR-V's limit of {MAX_WORDS}"
            ));
        }
        module.reserve(sections.iter().map(|section| section.words.len()).sum());
        for section in sections {
            module.extend_from_slice(&section.words);
        }
        Ok(module)
    }

    /// The header, and all that comes before the entry point.
    fn preamble(&self) -> Vec<u32> {
        let mut section = Section::with_capacity(64);
        section.words.extend([
            spirv::MAGIC_NUMBER,
            1 << 16 | self.stated_version().minor() << 8,
            UNREGISTERED_GENERATOR,
            self.next_id,
            0,
        ]);
        self.write_capabilities(&mut section);
        if self.glsl_set != NO_ID {
            section.push_with_text(Spv::ExtInstImport, &[self.glsl_set], "GLSL.std.450", &[]);
        }
        for &(name, id) in &self.imports {
            section.push_with_text(Spv::ExtInstImport, &[id], name, &[]);
        }
        let physical = Capability::PhysicalStorageBufferAddresses;
        let has_addresses = self.capabilities.contains(&physical)
            || self.module.raw.capabilities.contains(&(physical as u32));
        let addressing = match has_addresses {
            true => AddressingModel::PhysicalStorageBuffer64,
            false => AddressingModel::Logical,
        };
        let memory = if self.has_memory_model() {
            MemoryModel::Vulkan
        } else {
            MemoryModel::GLSL450
        };
        section.push(Spv::MemoryModel, &[addressing as u32, memory as u32]);
        section.words
    }
}
