//! Vertex attributes and interpolated varyings.

use tepui_ir::{Builtin, Qualifier, Stage, Type, Value};
use tepui_opt::lower::lowered::constant_path;

use super::{Selected, Selector, Words, data_type, each};
use crate::code::DataType::{F, Ud};
use crate::code::{Class, Inst, Opcode, Operand};
use crate::state::{Delivered, Interpolation, Port, Position};

/// The word of a plane equation that a flat input is read from.
const CONSTANT_TERM: u8 = 3;

impl Selector<'_> {
    pub(super) fn delivered(&mut self, part: Delivered) -> Operand {
        Operand::of(self.state.delivered(&mut self.b.code, part), Ud)
    }

    pub(super) fn port(&self, pointer: Value) -> Selected<Port> {
        let path = constant_path(self.module, self.body.path(pointer).1);
        let port = Port::find(self.module, self.global_of(pointer)?, &path);
        port.ok_or_else(|| self.refusal("an input or output without a location"))
    }

    pub(super) fn load_input(&mut self, pointer: Value, ty: Type) -> Selected<Words> {
        let port = self.port(pointer)?;
        if let Some(builtin) = port.builtin.filter(|&builtin| !is_in_slot(builtin)) {
            let words = self.system_value(builtin)?;
            return Ok(each(ty, |index| {
                words[(port.component as usize + index) % 4]
            }));
        }
        if self.module.stage == Stage::Vertex {
            return Ok(each(ty, |index| {
                self.input(&port, index, Class::Varying)
                    .with_type(data_type(ty))
            }));
        }
        let position = match port.flags {
            flags if flags.contains(Qualifier::SAMPLE) => Position::Sample,
            flags if flags.contains(Qualifier::CENTROID) => Position::Centroid,
            _ => Position::Centre,
        };
        Ok(self.interpolated(&port, ty, |selector| selector.barycentrics(&port, position)))
    }

    pub(super) fn barycentrics(&mut self, port: &Port, position: Position) -> Operand {
        if position == Position::Sample {
            self.state.switch_on("per_sample");
        }
        let is_linear = port.flags.contains(Qualifier::NOPERSPECTIVE);
        self.delivered(Delivered::Barycentrics(Interpolation {
            is_linear,
            position,
        }))
    }

    /// `weights` is asked for the barycentrics, unless the input is flat.
    pub(super) fn interpolated(
        &mut self,
        port: &Port,
        ty: Type,
        weights: impl FnOnce(&mut Self) -> Operand,
    ) -> Words {
        let planes = each(ty, |index| self.input(port, index, Class::Scalar));
        if port.flags.contains(Qualifier::FLAT) || !ty.is_float() {
            self.state
                .inputs
                .entry(port.slot.clone())
                .or_default()
                .is_flat = true;
            return each(ty, |index| {
                planes[index].element(data_type(ty), CONSTANT_TERM)
            });
        }
        let weights = weights(self).with_type(F);
        let was_exact = std::mem::take(&mut self.b.is_exact);
        let words = each(ty, |index| {
            let sources = [planes[index].element(F, 0), weights];
            self.b.emit(Inst::new(Opcode::Pln, F, &sources))
        });
        self.b.is_exact = was_exact;
        words
    }

    fn input(&mut self, port: &Port, index: usize, class: Class) -> Operand {
        let input = self.state.inputs.entry(port.slot.clone()).or_default();
        let component = &mut input.components[(port.component as usize + index) % 4];
        Operand::of(
            *component.get_or_insert_with(|| self.b.code.new_payload(class)),
            Ud,
        )
    }
}

/// Whether a built-in input comes as a vertex element, or with a fragment's setup data.
pub fn is_in_slot(builtin: Builtin) -> bool {
    use Builtin::*;
    matches!(
        builtin,
        FixedAttribute | Color | SecondaryColor | TexCoord | FogFragCoord | PointCoord
    ) || matches!(
        builtin,
        VertexId | InstanceId | VertexIndex | InstanceIndex | BaseVertex | BaseInstance | DrawId
    ) || matches!(
        builtin,
        ClipDistance | CullDistance | PrimitiveId | Layer | ViewportIndex
    )
}
