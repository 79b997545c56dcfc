//! Lookups and queries.
//!
//! A lookup's first operand holds the coordinate, then the layer, then the depth reference, which
//! is never before `z`. The level, bias or projector is in `w`. What has no room goes in a second.

use tepui_ir::{
    ComponentMask, Image, Inst, Opaque, TextureKind, TextureOp, TextureOperands as Has, Value,
};
use tepui_opt::lower::lowered::constant_parts;

use super::alu::ZERO;
use super::lanes::{Lane, Lanes};
use super::{Selected, Selector};
use crate::code::{File, Opcode, Operands, Register, Source, Target};
use crate::unsupported;

/// A sampler or image.
#[derive(Clone, Copy)]
pub struct Handle {
    pub register: Register,
    pub image: Image,
}

/// The operands of a lookup, but for the sampler.
struct Lookup {
    opcode: Opcode,
    operands: Vec<Lanes>,
}

/// Puts a lane in a place of a list, which grows if it must.
pub fn set_place(lanes: &mut Lanes, place: usize, lane: Lane) {
    lanes.resize(lanes.len().max(place + 1), Lane::Undefined);
    lanes[place] = lane;
}

impl Selector<'_, '_> {
    pub(super) fn handle(&mut self, pointer: Value, file: File) -> Selected<Handle> {
        let (root, indices) = self.body.path(pointer);
        let opaque = self.module.types.as_opaque(self.ty(pointer).pointee());
        let (Some(id), Some(image)) = (root.as_global(), opaque.and_then(Opaque::image)) else {
            return Err(unsupported(self.span, "a handle that is not a uniform"));
        };
        let (element, members, _) = self.element(self.ty(root).pointee(), indices, true);
        let first = self.layout.handles(id, members)?;
        Ok(Handle {
            register: Register::new(file, self.index(&element.plus(first))),
            image,
        })
    }

    pub(super) fn texture(&mut self, op: TextureOp, inst: &Inst) -> Selected<Lanes> {
        let values = self.body.operands(inst);
        let handle = self.handle(values[0], File::Sampler)?;
        let operand = |role| op.operand(values, role).map(|value| self.lanes(value));
        let (level, offset) = (operand(Has::LOD), operand(Has::OFFSET));
        let simple = |opcode, lanes| Lookup {
            opcode,
            operands: vec![lanes],
        };
        let lookup = match op.kind {
            TextureKind::Size => simple(Opcode::Txq, level.unwrap_or(ZERO.times(1))),
            TextureKind::Levels => simple(Opcode::Txq, ZERO.times(1)),
            TextureKind::Samples => Lookup {
                opcode: Opcode::Txqs,
                operands: Vec::new(),
            },
            TextureKind::QueryLod => simple(Opcode::Lodq, self.lanes(values[1])),
            TextureKind::Fetch => {
                let mut coordinate = self.lanes(values[1]);
                if let Some(last) = level.or(operand(Has::SAMPLE)) {
                    set_place(&mut coordinate, 3, last[0]);
                }
                simple(Opcode::Txf, coordinate)
            }
            TextureKind::Sample | TextureKind::Gather => self.filtered(op, values),
        };
        if op.kind == TextureKind::Levels {
            return Ok(self.look_up(&lookup, handle, None, ComponentMask::only(3)));
        }
        let Some(offsets) = op.operand(values, Has::OFFSETS) else {
            return Ok(self.look_up(&lookup, handle, offset, ComponentMask::all(inst.ty.width())));
        };
        // Each of the four texels is the last of a gather of its own.
        let offsets = constant_parts(self.module, offsets)
            .ok_or_else(|| unsupported(self.span, "an offset that is not constant"))?;
        let texel = |&offset: &tepui_ir::Const| {
            self.look_up(
                &lookup,
                handle,
                Some(self.lanes(offset.into())),
                ComponentMask::only(3),
            )[0]
        };
        Ok(offsets.iter().map(texel).collect())
    }

    fn filtered(&mut self, op: TextureOp, values: &[Value]) -> Lookup {
        let [coordinate, reference, bias, level, x, y, component] = [
            Has::COORDINATE,
            Has::REFERENCE,
            Has::BIAS,
            Has::LOD,
            Has::GRADIENT_X,
            Has::GRADIENT_Y,
            Has::COMPONENT,
        ]
        .map(|role| op.operand(values, role).map(|value| self.lanes(value)));
        let mut first = coordinate.unwrap_or_default();
        let mut projector = op.projective.then(|| first.pop()).flatten();
        let axes = first.len();
        first.extend(reference.iter().map(|reference| reference[0]));
        if let Some(divisor) = projector.take_if(|_| bias.is_some() || !op.has_implicit_level()) {
            first = self.lanewise(Opcode::Div, &[&first, &divisor.times(first.len())]);
        }
        if reference.is_some() && axes == 1 {
            first.insert(1, Lane::Undefined);
        }
        let mut second: Lanes = first.drain(first.len().min(4)..).collect();
        match projector.or(bias.as_ref().or(level.as_ref()).map(|lanes| lanes[0])) {
            Some(last) if first.len() < 4 => set_place(&mut first, 3, last),
            last => second.extend(last),
        }
        let is_wide = !second.is_empty();
        let (opcode, others) = match (x, y) {
            _ if op.kind == TextureKind::Gather && is_wide => (Opcode::Tg4, vec![second]),
            _ if op.kind == TextureKind::Gather => {
                (Opcode::Tg4, vec![component.unwrap_or(ZERO.times(1))])
            }
            (Some(x), Some(y)) => (Opcode::Txd, vec![x, y]),
            _ if projector.is_some() => (Opcode::Txp, Vec::new()),
            _ => {
                let opcodes = match (bias, level) {
                    (Some(_), _) => [Opcode::Txb, Opcode::Txb2],
                    (_, Some(_)) => [Opcode::Txl, Opcode::Txl2],
                    _ => [Opcode::Tex, Opcode::Tex2],
                };
                (
                    opcodes[usize::from(is_wide)],
                    is_wide.then_some(second).into_iter().collect(),
                )
            }
        };
        Lookup {
            opcode,
            operands: [first].into_iter().chain(others).collect(),
        }
    }

    fn look_up(
        &mut self,
        lookup: &Lookup,
        handle: Handle,
        offset: Option<Lanes>,
        mask: ComponentMask,
    ) -> Lanes {
        let kind = lookup.opcode.operands();
        let mut sources: Vec<Source> = lookup
            .operands
            .iter()
            .map(|lanes| self.operand(lanes, kind))
            .collect();
        sources.push(handle.register.into());
        if let Some(offset) = offset {
            // An offset may only be an immediate or a temporary.
            let source = match offset.iter().all(|lane| !matches!(lane, Lane::Read(_))) {
                true => self.operand(&offset, Operands::Words),
                false => self.gather(&offset),
            };
            sources.push(source);
        }
        let result = self.temporary(4);
        self.push(lookup.opcode, Some(result.masked(mask)), &sources)
            .target = Target::of(handle.image);
        mask.iter()
            .map(|channel| Lane::of(result, channel))
            .collect()
    }
}
