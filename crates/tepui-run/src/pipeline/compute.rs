//! Dispatches a compute shader, a workgroup at a time.

use std::array;

use tepui_ir::Builtin;

use super::shader::Shader;
use crate::Stop;
use crate::executor::{Batch, Workgroup, grid_position};
use crate::resources::Resources;

const MAX_WORKGROUP: u32 = 1 << 12;
const MAX_INVOCATIONS: u32 = 1 << 26;

pub(super) fn dispatch(
    shader: &mut Shader,
    groups: [u32; 3],
    resources: &mut Resources,
) -> Result<(), Stop> {
    let constants = &shader.module.constants;
    let size = shader.module.modes.workgroup_size.map_or([1; 3], |size| {
        size.map(|length| constants.as_integer(length).unwrap_or(0) as u32)
    });
    let product = |lengths: [u32; 3]| lengths.into_iter().fold(1, u32::saturating_mul);
    let lanes = product(size);
    if !(1..=MAX_WORKGROUP).contains(&lanes) {
        let what = format!("a workgroup without a fixed size of at most {MAX_WORKGROUP}");
        return Err(Stop::Unsupported(what));
    }
    if product(groups).saturating_mul(lanes) > MAX_INVOCATIONS {
        let what = format!("a dispatch of more than {MAX_INVOCATIONS} invocations");
        return Err(Stop::Unsupported(what));
    }

    let mut batch = Batch::new(&shader.interface, lanes as usize);
    for group in (0..product(groups)).map(|index| grid_position(index, groups)) {
        batch.workgroup = Workgroup {
            id: group,
            count: groups,
        };
        for leaf in &shader.interface.inputs.leaves {
            for lane in 0..lanes {
                let local = grid_position(lane, size);
                let value = match leaf.builtin {
                    Some(Builtin::NumWorkGroups) => groups,
                    Some(Builtin::WorkGroupId) => group,
                    Some(Builtin::LocalInvocationId) => local,
                    Some(Builtin::LocalInvocationIndex) => [lane; 3],
                    Some(Builtin::GlobalInvocationId) => {
                        array::from_fn(|axis| group[axis] * size[axis] + local[axis])
                    }
                    _ => return Err(Stop::Unsupported(format!("the input `{}`", leaf.name))),
                };
                for (word, bits) in leaf.words().zip(value) {
                    batch.set_input(word, lane as usize, bits.into());
                }
            }
        }
        shader.execute(&mut batch, resources)?;
    }
    Ok(())
}
