//! `-Wunwritten-input`: an input has an output, but no code that can run writes that.

use rustc_hash::FxHashSet;
use tepui_ir::{AddressSpace, GlobalId, Module, Op};
use tepui_source::{Diagnostic, Lint};

use super::Linker;
use crate::declared::{Declared, the_shader};
use crate::interface::{Connection, Port, connect};
use crate::usage::walk;

impl Linker<'_> {
    pub(super) fn warn_of_unwritten_inputs(&mut self, producer: &Module, consumer: &Module) {
        let written = Touched::new(producer, AddressSpace::Output);
        let read = Touched::new(consumer, AddressSpace::Input);
        for Connection { input, output } in connect(producer, consumer) {
            let Some(output) = output else {
                continue;
            };
            for (input, output) in members(input, consumer).zip(members(output, producer)) {
                if read.contains(input) && !written.contains(output) {
                    let (here, there) = (input.declared(consumer), output.declared(producer));
                    let message = format!(
                        "{here} is read, but {} never writes it",
                        the_shader(producer)
                    );
                    let warning = Diagnostic::lint(Lint::UnwrittenInput, here.span, message);
                    let label = format!("{there} is declared here");
                    self.diagnostics
                        .report(warning.with_label(there.span, label));
                }
            }
        }
    }
}

/// Each member of a whole block, or else the port itself.
fn members(port: Port, module: &Module) -> impl Iterator<Item = Port> {
    let count = port.declared(module).members().count();
    (0..count.max(1)).map(move |member| match count {
        0 => port,
        _ => Port {
            member: Some(member),
            ..port
        },
    })
}

/// The inputs that a stage reads or the outputs that it writes. No member stands for all.
struct Touched(FxHashSet<(GlobalId, Option<usize>)>);

impl Touched {
    fn new(module: &Module, space: AddressSpace) -> Touched {
        let mut touched = FxHashSet::default();
        for function in module.function_ids() {
            walk(module, function, |body, inst, operands| {
                if inst.op == Op::Access || (inst.op, space) == (Op::Load, AddressSpace::Output) {
                    return;
                }
                for (root, indices) in operands.iter().map(|&operand| body.path(operand)) {
                    if let Some(id) = root
                        .as_global()
                        .filter(|&id| module.global(id).space == space)
                    {
                        let index = member_position(module, id).and_then(|at| indices.get(at));
                        let member = index.and_then(|&index| module.as_integer(index));
                        touched.insert((id, member.map(|member| member as usize)));
                    }
                }
            });
        }
        Touched(touched)
    }

    fn contains(&self, port: Port) -> bool {
        self.0.contains(&(port.global, None)) || self.0.contains(&(port.global, port.member))
    }
}

/// Which index into a block, or into arrays of one, chooses the member.
fn member_position(module: &Module, id: GlobalId) -> Option<usize> {
    let declared = Declared::new(module, module.global(id));
    declared.block().map(|_| declared.dimensions())
}
