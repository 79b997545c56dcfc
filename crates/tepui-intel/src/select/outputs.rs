//! Collects the outputs, and ends the thread by writing them to the URB or the render targets.

use std::collections::BTreeMap;

use tepui_ir::{Builtin, Stage, Value};

use super::{NO_WORDS, Selected, Selector, Words};
use crate::code::DataType::{Ud, Uw};
use crate::code::{Class, DEAD_FLAG, Effect, Function, Inst, Lanes, Message, Opcode, Operand};
use crate::state::{Delivered, Slot, Surface, distance_counts};
use crate::too_many;

/// The header, the position, two of distances and 32 varyings.
const MAX_URB_SLOTS: usize = 36;

pub type Outputs = BTreeMap<Slot, Words>;

impl Selector<'_> {
    pub(super) fn store_output(&mut self, pointer: Value, words: Words) -> Selected {
        let (root, port) = (self.body.path(pointer).0, self.port(pointer)?);
        if let Some(builtin) = port.builtin.filter(|&builtin| !can_be_written(builtin)) {
            return Err(self.refusal(&format!("`{}`", builtin.name())));
        }
        let mut cells = self.outputs.get(&port.slot).copied().unwrap_or(NO_WORDS);
        for (cell, word) in cells.iter_mut().skip(port.component as usize).zip(words) {
            if !word.is_undefined() {
                *cell = self.written_cell(root, Some(*cell), word);
            }
        }
        self.outputs.insert(port.slot, cells);
        Ok(())
    }

    /// The render targets come first in the binding table, each at its location.
    pub(super) fn reserve_targets(&mut self) -> Selected {
        if self.module.stage != Stage::Fragment {
            return Ok(());
        }
        let mut targets = vec![Surface::NullTarget];
        for &pointer in &self.survey.output_stores {
            let port = self.port(pointer)?;
            let is_for_all = port.builtin == Some(Builtin::FragColor);
            let location = match port.slot {
                Slot::Location(location @ 0..8) => location,
                Slot::Location(_) => return Err(too_many(self.span(), "render targets")),
                Slot::SecondColour => 0,
                _ if is_for_all => 0,
                _ => continue,
            };
            targets.resize(
                targets.len().max(location as usize + 1),
                Surface::NullTarget,
            );
            targets[location as usize] = Surface::RenderTarget {
                location,
                is_for_all,
            };
        }
        self.state.surfaces = targets;
        Ok(())
    }

    pub(super) fn finish(&mut self) -> Selected {
        self.settle_traffic();
        match self.module.stage {
            Stage::Vertex => self.write_vertex()?,
            Stage::Fragment => self.write_targets(),
            _ => {
                let mut message = Message::new(Function::EndThread, 0, &[self.b.header()]);
                message.wholes = 1;
                let inst = Inst::send(message, Effect::Writes);
                self.b.push(inst.with_lanes(Lanes::Unmasked(8)));
            }
        }
        let last = self.b.code.insts.last_mut();
        if let Some(message) = last.and_then(|inst| inst.message.as_mut()) {
            message.ends_thread = true;
        }
        Ok(())
    }

    fn write_vertex(&mut self) -> Selected {
        let mut outputs = std::mem::take(&mut self.outputs);
        outputs.entry(Slot::Position).or_insert(NO_WORDS);
        for first in (0..distance_counts(self.module).iter().sum()).step_by(4) {
            outputs.entry(Slot::Distances(first)).or_insert(NO_WORDS);
        }
        let skips_header = !outputs.contains_key(&Slot::Header);
        let header = outputs.entry(Slot::Header).or_insert(NO_WORDS);
        let keys = ["", "writes_layer", "writes_viewport", "writes_point_size"];
        for (word, key) in header.iter_mut().zip(keys) {
            match word.is_undefined() {
                true => *word = Operand::uint(0),
                false => self.state.switch_on(key),
            }
        }
        if outputs.len() > MAX_URB_SLOTS {
            return Err(too_many(self.span(), "outputs"));
        }
        let (slots, values): (Vec<Slot>, Vec<Words>) = outputs.into_iter().unzip();
        self.state.outputs = slots;
        let (handles, first) = (
            self.delivered(Delivered::Dispatch),
            usize::from(skips_header),
        );
        for (pair, slot) in values[first..].chunks(2).zip((first as u8..).step_by(2)) {
            let message = Message::new(Function::UrbWrite { slot }, 0, pair.as_flattened());
            self.b
                .push(Inst::send(message.with_header(&[handles]), Effect::Writes));
        }
        Ok(())
    }

    fn write_targets(&mut self) {
        if self.flow.has_halted {
            self.jump(Opcode::Resume, None);
        }
        let mut take = |slot: Slot, key: &'static str| {
            let words = self.outputs.remove(&slot)?;
            self.state.switch_on(key);
            Some(words)
        };
        let second = take(Slot::SecondColour, "dual_source");
        let depth = take(Slot::of(Builtin::FragDepth), "computed_depth");
        let mask = take(Slot::of(Builtin::SampleMask), "writes_sample_mask");
        let mask = mask.map(|mask| self.packed_sample_mask(mask[0]));
        let colours = self.outputs.iter().filter_map(|(slot, &words)| match slot {
            Slot::Location(location) => Some((*location as u8, words)),
            slot => (*slot == Slot::of(Builtin::FragColor)).then_some((0, words)),
        });
        let mut colours: Vec<(u8, Words)> = colours.collect();
        if colours.is_empty() {
            colours.push((0, NO_WORDS));
        }
        let mut header = [self.b.header(), Operand::NULL];
        for (position, &(target, colour)) in colours.iter().enumerate() {
            let function = Function::RenderTarget {
                is_last: position + 1 == colours.len(),
                is_dual: second.is_some(),
            };
            let mut message = Message::new(function, target, mask.as_slice());
            message.wholes = u8::from(mask.is_some());
            message
                .payload
                .extend(colour.into_iter().chain(second.into_iter().flatten()));
            message.payload.extend(depth.map(|depth| depth[0]));
            // Without a header, the blend state is that of the first target.
            if target > 0 || second.is_some() {
                header = self.target_header(header[0], target);
                message = message.with_header(&header);
            }
            self.send(message, Operand::NULL, Effect::Writes);
        }
    }

    fn target_header(&mut self, earlier: Operand, target: u8) -> [Operand; 2] {
        let base = if self.b.device.has_split_send {
            earlier
        } else {
            self.b.header()
        };
        let first = self
            .b
            .patch(base, 2, Opcode::Mov, &[Operand::uint(target.into())]);
        let mut second = self.delivered(Delivered::Dispatch);
        if self.survey.discards {
            let target = Operand::NULL.element(Uw, 14);
            let mut live = Inst::writing(Opcode::Not, target, &[Operand::flag(DEAD_FLAG)]);
            live.base = second;
            let live = live
                .with_lanes(Lanes::Unmasked(1))
                .with_effect(Effect::Reads);
            second = self.b.define(live, Class::Block(1)).with_type(Ud);
        }
        [first, second]
    }

    /// Sixteen bits for each lane.
    fn packed_sample_mask(&mut self, mask: Operand) -> Operand {
        let mask = if mask.plain_reg().is_some() {
            mask
        } else {
            self.b.moved(mask)
        };
        let inst = Inst::new(Opcode::Mov, Uw, &[mask.half_word(Uw, 0)]);
        let inst = inst.with_lanes(Lanes::All).with_effect(Effect::Reads);
        self.b.define(inst, Class::Block(1)).with_type(Ud)
    }
}

fn can_be_written(builtin: Builtin) -> bool {
    use Builtin::*;
    matches!(
        builtin,
        Position | PointSize | ClipDistance | CullDistance | Layer | ViewportIndex
    ) || matches!(builtin, ClipVertex | TexCoord | FogFragCoord)
        || matches!(
            builtin,
            FrontColor | BackColor | FrontSecondaryColor | BackSecondaryColor
        )
        || matches!(builtin, FragColor | FragData | FragDepth | SampleMask)
}
