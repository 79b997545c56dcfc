//! Packs a lookup's coordinate, reference and projector into the one vector that GLSL takes.
//!
//! A reference that has moved into the coordinate leaves a `void` operand behind.

use smallvec::SmallVec;
use tepui_ir::{Builder, Op, Operands, TextureKind, TextureOp, TextureOperands, Type, Value};

use super::operators::component_source;

/// Each component of a vector, as a component of another value.
type Components = SmallVec<[(Value, usize); 5]>;

pub fn pack_coordinate(
    b: &mut Builder,
    texture: TextureOp,
    ty: Type,
    operands: &[Value],
) -> Option<Value> {
    if texture.kind != TextureKind::Sample {
        return None;
    }
    let mut operands = Operands::from_slice(operands);
    let position = texture.position(TextureOperands::COORDINATE)?;
    let coordinate = operands[position];
    let width = b.ty(coordinate).width();
    let mut components: Components = (0..width)
        .map(|i| component_source(b, coordinate, i))
        .collect();

    if let Some(reference) = texture.position(TextureOperands::REFERENCE) {
        let projector = if texture.projective {
            components.pop()
        } else {
            None
        };
        let depth = component_source(b, operands[reference], 0);
        if components.len() == 1 {
            // The second component of a one-dimensional lookup is ignored.
            let ignored = match b.ty(depth.0).is_vector() {
                true => (depth.0, 1),
                false => (b.splat_number(b.ty(depth.0), 0.0), 0),
            };
            components.push(ignored);
        }
        components.push(depth);
        components.extend(projector);
        operands[position] = (components.len() <= 4).then(|| b.gather(&components))?;
        operands[reference] = b.undefined(Type::VOID);
    } else if texture.projective {
        operands[position] = whole_vec4(&components)?;
    } else {
        return None;
    }
    Some(b.push(Op::Texture(texture), ty, &operands))
}

/// `v`, for `v.xyw` or `v.xw`: a projective lookup skips the components between.
fn whole_vec4(components: &[(Value, usize)]) -> Option<Value> {
    let (&(source, last), others) = components.split_last()?;
    let is_prefix = others
        .iter()
        .enumerate()
        .all(|(index, &other)| other == (source, index));
    (is_prefix && last == 3).then_some(source)
}
