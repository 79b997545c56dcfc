//! The outputs of one stage and the inputs of the next: which feeds which, and what must stay.

use tepui_ir::{AddressSpace, Api, Builtin, ComponentMask, Module, Qualifier, Stage};

use super::side::{Leaf, Side, Variable};
use super::writes::Writes;
use super::{Reason, reads};
use crate::declared::Declared;
use crate::interface::connect;

pub struct Boundary {
    pub outputs: Side,
    pub inputs: Side,
    pub writes: Writes,
    /// For each input leaf, the output leaf that feeds it. Legacy varyings are not listed.
    pub sources: Vec<Option<usize>>,
    /// For each output leaf, the components that must stay outputs whatever the inputs in
    /// `sources` need.
    pub held: Vec<ComponentMask>,
    /// Whether a rasteriser stands between the stages. Only it heeds interpolation qualifiers.
    pub is_interpolated: bool,
    /// Whether both stages can turn a float into its bits.
    pub can_cast_bits: bool,
}

impl Boundary {
    /// `captured` are the outputs of `producer` that the application names for transform feedback.
    pub fn new(
        producer: &Module,
        consumer: &Module,
        captured: &[String],
    ) -> Result<Boundary, Reason> {
        if producer.stage == Stage::TessControl && consumer.stage != Stage::TessEvaluation {
            return Err(Reason::Mismatch);
        }
        let mut outputs = Side::new(producer, AddressSpace::Output)?;
        let mut inputs = Side::new(consumer, AddressSpace::Input)?;
        pin_captured(producer, &mut outputs, captured);
        reads::mark(producer, &mut outputs);
        reads::mark(consumer, &mut inputs);
        let mut boundary = Boundary {
            writes: Writes::new(producer, &outputs),
            sources: vec![None; inputs.leaves.len()],
            held: vec![ComponentMask::EMPTY; outputs.leaves.len()],
            is_interpolated: consumer.stage == Stage::Fragment,
            can_cast_bits: can_cast_bits(producer) && can_cast_bits(consumer),
            outputs,
            inputs,
        };
        boundary.link(producer, consumer)?;
        boundary.hold_observed();
        boundary.pin_indirect_stores();
        boundary.share_pins();
        // Other invocations can read what a tessellation control shader writes.
        let is_shared = producer.stage == Stage::TessControl;
        for (leaf, held) in boundary.outputs.leaves.iter().zip(&mut boundary.held) {
            if is_shared || leaf.pin.is_some() {
                *held = *held | leaf.read;
            }
        }
        Ok(boundary)
    }

    /// Each output leaf that feeds an input leaf, and that one.
    pub fn links(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let sources = self.sources.iter().enumerate();
        sources.filter_map(|(input, &output)| Some((output?, input)))
    }

    /// For `gl_FogFragCoord`, the output leaf that feeds it. No fixed-function state changes it.
    pub fn fog_source(&self, input: usize) -> Option<usize> {
        let is_fog = |leaf: &Leaf| leaf.legacy == Some(Builtin::FogFragCoord);
        is_fog(&self.inputs.leaves[input]).then(|| self.outputs.leaves.iter().position(is_fog))?
    }

    /// For each output leaf, the components that are held or that the next stage reads.
    pub fn wanted(&self) -> Vec<ComponentMask> {
        let mut wanted = self.held.clone();
        for (output, input) in self.links() {
            wanted[output] = wanted[output] | self.inputs.leaves[input].read;
        }
        wanted
    }

    /// The qualifiers that decide what the next stage sees of an input leaf.
    pub fn interpolation(&self, input: &Leaf) -> Qualifier {
        const INTERPOLATION: Qualifier = Qualifier::FLAT
            .union(Qualifier::NOPERSPECTIVE)
            .union(Qualifier::CENTROID)
            .union(Qualifier::SAMPLE);
        match self.is_interpolated {
            true => input.flags & INTERPOLATION,
            false => input.flags & Qualifier::PATCH,
        }
    }

    fn link(&mut self, producer: &Module, consumer: &Module) -> Result<(), Reason> {
        for connection in connect(producer, consumer) {
            let inputs = self.inputs.leaves_of_port(connection.input);
            let Some(output) = connection.output else {
                // A location may lie inside an output that starts at another.
                let is_placed_and_read =
                    |leaf: &Leaf| leaf.location.is_some() && !leaf.read.is_empty();
                if self.inputs.leaves[inputs].iter().any(is_placed_and_read) {
                    return Err(Reason::Mismatch);
                }
                continue;
            };
            let outputs = self.outputs.leaves_of_port(output);
            if inputs.len() != outputs.len() {
                return Err(Reason::Mismatch);
            }
            for (input, output) in inputs.zip(outputs) {
                let (from, to) = (self.outputs.leaves[output].ty, self.inputs.leaves[input].ty);
                if from.component() != to.component() || from.width() < to.width() {
                    return Err(Reason::Mismatch);
                }
                self.sources[input] = Some(output);
            }
        }
        Ok(())
    }

    /// Holds what transform feedback captures, and what is read of the legacy varyings.
    fn hold_observed(&mut self) {
        for (output, held) in self.outputs.leaves.iter().zip(&mut self.held) {
            if output.pin == Some(Reason::Captured)
                || (output.legacy.is_some() && !self.is_interpolated)
            {
                *held = output.components();
            } else if let Some(builtin) = output.legacy.map(as_fragment_input) {
                let mut inputs = self.inputs.leaves.iter();
                let input =
                    inputs.find(|input| input.legacy == Some(builtin) && input.path == output.path);
                *held = input.map_or(ComponentMask::EMPTY, |input| input.read);
            }
        }
    }

    /// A store with a variable index either goes altogether, or keeps all that it may write.
    fn pin_indirect_stores(&mut self) {
        let wanted = self.wanted();
        for range in &self.writes.indirect {
            let is_used = |leaf: usize| !(wanted[leaf] | self.outputs.leaves[leaf].read).is_empty();
            if range.clone().any(is_used) {
                for index in range.clone() {
                    let leaf = &mut self.outputs.leaves[index];
                    leaf.pin = leaf.pin.or(Some(Reason::Indirect));
                    self.held[index] = leaf.components();
                }
            }
        }
    }

    fn share_pins(&mut self) {
        for (input, source) in self.inputs.leaves.iter_mut().zip(&self.sources) {
            if let Some(output) = source.map(|output| &mut self.outputs.leaves[output]) {
                output.pin = output.pin.or(input.pin);
                input.pin = output.pin;
            }
        }
    }
}

fn as_fragment_input(output: Builtin) -> Builtin {
    match output {
        Builtin::FrontColor | Builtin::BackColor => Builtin::Color,
        Builtin::FrontSecondaryColor | Builtin::BackSecondaryColor => Builtin::SecondaryColor,
        other => other,
    }
}

fn can_cast_bits(module: &Module) -> bool {
    let mut extensions = module
        .extensions
        .iter()
        .map(|&name| module.names.text(name));
    module.api == Api::Vulkan
        || module.version.at_least(330, 300)
        || extensions
            .any(|name| matches!(name, "GL_ARB_shader_bit_encoding" | "GL_ARB_gpu_shader5"))
}

/// Naming an element or a field pins its whole variable, or its whole member of a block.
fn pin_captured(module: &Module, outputs: &mut Side, captured: &[String]) {
    for name in captured {
        let path: Vec<&str> = name
            .split('.')
            .filter_map(|part| part.split('[').next())
            .collect();
        for leaf in &mut outputs.leaves {
            if path.starts_with(&feedback_name(
                module,
                &outputs.variables[leaf.variable],
                leaf,
            )) {
                leaf.pin = Some(Reason::Captured);
            }
        }
    }
}

/// `variable`, `Block.member`, or for a block without an instance name `member`.
fn feedback_name<'a>(module: &'a Module, variable: &Variable, leaf: &Leaf) -> Vec<&'a str> {
    let whole = Declared::new(module, module.global(variable.global));
    let index = variable.member_position.map(|position| leaf.path[position]);
    let member = index.and_then(|index| whole.members().nth(index as usize));
    match member {
        Some(member) if whole.global.name.is_none() => vec![member.name],
        Some(member) => vec![whole.name, member.name],
        None => vec![whole.name],
    }
}
