//! Intel kernels as a kind of output.

use std::str::FromStr;

use tepui_intel::Compiled;
use tepui_ir::Module;
use tepui_source::{Location, SourceMap};

use crate::pipeline::Pipeline;
use crate::{Emit, OptionError};

/// The most characters of a source line that a listing shows.
const MAX_QUOTED_LINE: usize = 100;

/// A generation of Intel GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// Skylake: vertex, fragment and compute kernels.
    #[default]
    Gen9,
    /// Haswell: fragment and compute kernels.
    Gen7_5,
}

impl Device {
    pub(crate) fn facts(self) -> &'static tepui_intel::Device {
        match self {
            Device::Gen9 => &tepui_intel::Device::GEN9,
            Device::Gen7_5 => &tepui_intel::Device::GEN7_5,
        }
    }

    /// Whether a program may have this stage, though there is no kernel for it.
    pub(crate) fn passes_over(self, stage: tepui_ir::Stage) -> bool {
        !self.facts().has_vertex_kernels && !self.facts().has_kernels(stage)
    }
}

/// Reads the value of `--device`.
impl FromStr for Device {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<Device, OptionError> {
        let mut all = [Device::Gen9, Device::Gen7_5].into_iter();
        all.find(|device| device.facts().name == name)
            .ok_or_else(|| {
                OptionError::Invalid(format!("`{name}` is not a device: use `gen9` or `gen7.5`"))
            })
    }
}

/// One stage at one width, as Intel machine code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    /// The number of lanes: 8 or 16.
    pub width: u32,
    /// The machine code, or for [`Emit::IntelAssembly`] its listing in UTF-8.
    pub bytes: Vec<u8>,
    /// The JSON of the state that a driver must program.
    pub side_car: String,
}

impl Pipeline<'_> {
    /// Gives `Some(None)` for a stage of a program that the device has no kernel for.
    pub fn intel(&mut self, mut module: Module) -> Option<Option<Compiled>> {
        let device = self.options.device;
        if self.front_end.is_unit && device.passes_over(module.stage) {
            return Some(None);
        }
        // Linking has placed the varyings of a program. Those of a lone stage go in their order.
        tepui_link::assign_locations(std::slice::from_mut(&mut module));
        let compiled = tepui_intel::compile(module, &self.optimiser, device.facts());
        compiled
            .map(Some)
            .map_err(|error| self.diagnostics.report(error))
            .ok()
    }

    pub fn kernels(&mut self, module: Module) -> Option<Vec<Kernel>> {
        let Some(compiled) = self.intel(module)? else {
            return Some(Vec::new());
        };
        let line_of = |location| source_line(self.sources, location);
        let kernels = compiled.kernels.iter().map(|kernel| Kernel {
            width: kernel.width().into(),
            bytes: match self.options.emit {
                Emit::IntelAssembly => compiled.listing(kernel, &line_of).into_bytes(),
                _ => kernel.bytes.clone(),
            },
            side_car: compiled.side_car(kernel),
        });
        Some(kernels.collect())
    }
}

fn source_line(sources: &SourceMap, location: Location) -> Option<String> {
    let (file, offset) = sources.locate(location)?;
    let file = sources.file(file);
    let text = file.text[file.line_range(offset)].trim();
    let printable = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let text: String = printable.take(MAX_QUOTED_LINE).collect();
    Some(format!("{}: {text}", sources.position(location)?.line))
}
