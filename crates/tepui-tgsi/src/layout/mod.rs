//! Gives each global variable its registers when the code first uses it, and declares them.

mod builtins;
mod ports;
mod properties;
mod resources;
mod uniforms;

use rustc_hash::FxHashMap;
use tepui_ir::{GlobalId, Module};
use tepui_opt::lower::Subroutines;

use crate::code::{Code, Declaration, File, Register, Shader};
use crate::{Compiled, Interface};
pub use ports::Port;
pub use resources::SHARED_LAYOUT;
pub use uniforms::register_count;

pub struct Layout<'m> {
    module: &'m Module,
    subroutines: &'m Subroutines,
    interface: Interface,
    declarations: Vec<Declaration>,
    /// The inputs, outputs and system values that have semantics, in the order of first use.
    ports: ports::Ports,
    /// The first register, block or byte of each global that has one.
    homes: Vec<Option<u32>>,
    /// The first register of the handles that these members of a uniform lead to.
    handles: FxHashMap<(GlobalId, Vec<u32>), u32>,
    used: Used,
}

/// How much of each kind has been given out.
#[derive(Default)]
struct Used {
    attributes: u32,
    constants: u32,
    tables: u32,
    samplers: u32,
    images: u32,
    uniform_blocks: u32,
    storage_blocks: u32,
    shared_bytes: u32,
}

/// Takes the next `count` numbers, if they stay below `limit`, and gives the first.
fn take(used: &mut u32, count: u64, limit: u32) -> Option<u32> {
    let end = u32::try_from(count).ok()?.checked_add(*used)?;
    (end <= limit).then(|| std::mem::replace(used, end))
}

impl<'m> Layout<'m> {
    pub fn new(module: &'m Module, subroutines: &'m Subroutines) -> Layout<'m> {
        Layout {
            module,
            subroutines,
            interface: Interface::new(module.stage),
            declarations: Vec::new(),
            ports: ports::Ports::default(),
            homes: vec![None; module.globals.len()],
            handles: FxHashMap::default(),
            used: Used::default(),
        }
    }

    pub fn finish(mut self, mut code: Code) -> Compiled {
        let properties = self.properties();
        self.number_ports(&mut code);
        let registers = code.instructions.iter().flat_map(|i| i.registers());
        let addresses = registers.flat_map(Register::addresses).map(|a| a.index + 1);
        let address_count = addresses.max().unwrap_or(0);
        if self.used.constants > 0 {
            let constants = Declaration::new(File::Constant, 0, self.used.constants);
            self.declarations.push(constants);
        }
        let addresses = (0..address_count).map(|index| Declaration::new(File::Address, index, 1));
        self.declarations.extend(addresses);
        if self.used.shared_bytes > 0 {
            let mut memory = Declaration::new(File::Memory, 0, 1);
            memory.words.push("SHARED".into());
            self.declarations.push(memory);
            self.interface
                .set("shared_size", self.used.shared_bytes.into());
        }
        for &(name, number) in &self.subroutines.functions {
            self.interface
                .add("subroutines", self.module.names.text(name), number.into());
        }
        self.declarations
            .sort_by_key(|declaration| declaration.file);
        Compiled {
            shader: Shader {
                stage: self.module.stage,
                properties,
                declarations: self.declarations,
                code,
            },
            interface: self.interface,
        }
    }
}
