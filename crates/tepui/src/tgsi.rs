//! TGSI as a kind of output.

use tepui_ir::Module;
use tepui_source::Span;
use tepui_tgsi::code::Opcode;
use tepui_tgsi::{Compiled, Interface};

use crate::Output;
use crate::pipeline::Pipeline;

/// One stage as TGSI. [`Program::side_car`](crate::Program::side_car) and
/// [`Compilation::side_car`](crate::Compilation::side_car) tell what its registers stand for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tgsi {
    text: String,
    interface: Interface,
}

impl Tgsi {
    /// What virglrenderer takes.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn new(compiled: Compiled) -> Tgsi {
        Tgsi {
            text: compiled.shader.to_string(),
            interface: compiled.interface,
        }
    }
}

impl Pipeline<'_> {
    pub fn tgsi(&mut self, mut module: Module) -> Option<Compiled> {
        // Linking has placed the varyings of a program. Those of a lone stage go in their order.
        tepui_link::assign_locations(std::slice::from_mut(&mut module));
        let compiled = tepui_tgsi::compile(module, &self.optimiser);
        let compiled = compiled
            .map_err(|error| self.diagnostics.report(error))
            .ok()?;
        let mut opcodes = compiled
            .shader
            .code
            .instructions
            .iter()
            .map(|one| one.opcode);
        if opcodes
            .any(|opcode| matches!(opcode, Opcode::VoteAny | Opcode::VoteAll | Opcode::VoteEq))
        {
            let message = "the shader votes, and virglrenderer lacks TGSI's `VOTE` instructions";
            self.diagnostics.warning(Span::NONE, message);
        }
        Some(compiled)
    }
}

pub(crate) fn side_car<'a>(outputs: impl IntoIterator<Item = &'a Output>) -> Option<String> {
    let interface = |output: &'a Output| match output {
        Output::Tgsi(tgsi) => Some(&tgsi.interface),
        _ => None,
    };
    let interfaces: Vec<_> = outputs.into_iter().filter_map(interface).collect();
    (!interfaces.is_empty()).then(|| Interface::to_json(interfaces))
}
