//! What the hardware lacks, as the shared lowerings ask for it.

use tepui_ir::layout::{Layout, Packing};
use tepui_ir::{AddressSpace, Module, Qualifier, Type};
use tepui_opt::lower::{self, RegisterTarget, Subroutines, Variable};
use tepui_source::Diagnostic;

/// The layout of what the application never sees: a word for each scalar and handle.
pub const TIGHT: Layout = Layout::new(Packing::Scalar);

/// A variable of more bytes than this goes to scratch, if it is indexed by a variable.
const MAX_SELECTED_VARIABLE: u64 = 256;
/// A constant table of more bytes than this is read from a surface.
const MAX_SELECTED_TABLE: u64 = 16;

pub fn lower(module: &mut Module, options: &tepui_opt::Options) -> Result<Subroutines, Diagnostic> {
    let target = RegisterTarget {
        expands_alu: &|alu, _| lower::is_compound(alu),
        expands_index: &lacks_index,
        shadows_output: &|_, usage| usage.is_read || usage.has_variable_index,
        has_continue: true,
    };
    lower::for_registers(module, options, &target)
}

/// Memory has addresses. Registers do not, so a small variable is picked from by comparisons.
fn lacks_index(module: &Module, variable: Variable, _: usize, indexed: Type) -> bool {
    match variable.pointer_type.space() {
        Some(AddressSpace::Input | AddressSpace::Output) => true,
        Some(AddressSpace::Function | AddressSpace::Private) => {
            let global = variable.root.as_global().map(|id| module.global(id));
            let is_table = global.is_some_and(|g| g.qualifiers.flags.contains(Qualifier::READONLY));
            let limit = match is_table {
                true => MAX_SELECTED_TABLE,
                false => MAX_SELECTED_VARIABLE,
            };
            let whole = variable.pointer_type.pointee();
            indexed.is_vector() || TIGHT.extent(&module.types, whole).size <= limit
        }
        _ => false,
    }
}
