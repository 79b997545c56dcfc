//! Lays out the registers that the hardware fills, leaving out what the final code never reads.

use tepui_ir::Stage;

use super::State;
use crate::code::{Class, Code, GRF_BYTES, Reg};

/// Where in a pixel an input is interpolated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Position {
    Centre,
    Centroid,
    Sample,
}

/// A way to interpolate, in the order of the payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Interpolation {
    pub is_linear: bool,
    pub position: Position,
}

/// A part of the payload that is neither a constant nor an input, in the hardware's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Delivered {
    /// r1: the URB handles of vertices, or the subspans and pixel mask of fragments.
    Dispatch,
    Barycentrics(Interpolation),
    Depth,
    W,
    SampleOffsets,
    Coverage,
    /// A compute thread's constants for x, y and z, and with 3 for the index.
    LocalId(u8),
}

impl Delivered {
    fn class(self, width: u8) -> Class {
        match self {
            Delivered::Dispatch | Delivered::SampleOffsets => Class::Block(1),
            Delivered::Barycentrics(_) => Class::Block(width / 4),
            Delivered::Depth | Delivered::W => Class::Varying,
            // These may start at an odd register.
            Delivered::Coverage | Delivered::LocalId(_) => Class::Block(width / 8),
        }
    }
}

impl State {
    pub fn delivered(&mut self, code: &mut Code, part: Delivered) -> Reg {
        let entry = self.delivered.entry(part);
        *entry.or_insert_with(|| code.new_payload(part.class(code.width)))
    }

    /// Fixes the place of each payload register, and gives how many registers the payload takes.
    pub fn lay_out_payload(&mut self, code: &mut Code, stage: Stage) -> u32 {
        let uses = code.use_counts();
        let is_used = |reg: &Reg| uses[reg.index()] > 0;
        self.delivered.retain(|_, reg| is_used(reg));
        self.words.retain(|(_, reg)| is_used(reg));
        self.ranges.retain(|range| range.regs.iter().any(is_used));
        self.inputs
            .retain(|_, input| input.components.iter().flatten().any(is_used));

        // The code may have been selected for another width.
        for (part, reg) in &self.delivered {
            code.regs[reg.index()].class = part.class(code.width);
        }

        let mut next = GRF_BYTES * if stage == Stage::Compute { 1 } else { 2 };
        let mut take = |code: &mut Code, reg: Option<Reg>, bytes: u32| {
            if let Some(reg) = reg {
                code.regs[reg.index()].fixed = Some(next as u16);
            }
            next += bytes;
            next
        };
        let is_per_thread = |part: &Delivered| matches!(part, Delivered::LocalId(_));
        for (part, &reg) in self.delivered.iter().filter(|e| !is_per_thread(e.0)) {
            match part {
                Delivered::Dispatch => code.regs[reg.index()].fixed = Some(GRF_BYTES as u16),
                _ => _ = take(code, Some(reg), GRF_BYTES * code.size(reg)),
            }
        }
        self.first_push_register = take(code, None, 0) / GRF_BYTES;
        for position in 0..self.words.len().next_multiple_of(8) {
            take(code, self.words.get(position).map(|word| word.1), 4);
        }
        for &reg in self.ranges.iter().flat_map(|range| &range.regs) {
            take(code, Some(reg), GRF_BYTES);
        }
        for (_, &reg) in self.delivered.iter().filter(|e| is_per_thread(e.0)) {
            take(code, Some(reg), GRF_BYTES * code.size(reg));
        }
        let component_bytes = if stage == Stage::Vertex {
            GRF_BYTES
        } else {
            16
        };
        for component in self.inputs.values().flat_map(|input| input.components) {
            take(code, component, component_bytes);
        }
        take(code, None, 0) / GRF_BYTES
    }
}
