//! Merges what `layout(...) in;` and `layout(...) out;` declare, and asks for what a stage needs.

use std::fmt::Display;

use rustc_hash::FxHashMap;
use tepui_ir::{
    AddressSpace, Api, DepthLayout, LayoutId, Module, Primitive, Spacing, Stage, Winding,
};
use tepui_source::{Diagnostics, Span};

use super::import::Import;
use crate::declared::the_shader;

/// Collects the conflicts between two units' modes.
struct Conflicts(Vec<String>);

impl Conflicts {
    fn merge<T: Copy + PartialEq, D: Display>(
        &mut self,
        known: &mut Option<T>,
        new: Option<T>,
        spell: impl Fn(T) -> D,
    ) {
        match (*known, new) {
            (Some(first), Some(second)) if first != second => {
                self.0.push(format!(
                    "`{}` in one unit, but `{}` in another",
                    spell(first),
                    spell(second)
                ));
            }
            _ => *known = known.or(new),
        }
    }

    fn merge_strides(&mut self, known: &mut Vec<(u32, u32)>, new: &[(u32, u32)]) {
        for &(buffer, stride) in new {
            match known.iter().find(|one| one.0 == buffer) {
                Some(&(_, first)) => self.merge(&mut Some(first), Some(stride), |stride| {
                    format!("xfb_buffer = {buffer}, xfb_stride = {stride}")
                }),
                None => known.push((buffer, stride)),
            }
        }
    }
}

impl Import<'_> {
    pub(super) fn add_modes(&mut self) {
        let new = &self.unit.modes;
        let size = new
            .workgroup_size
            .map(|size| size.map(|side| self.constant(side)));
        let Module {
            modes: known,
            constants,
            stage,
            ..
        } = &mut self.merged.module;
        let mut conflicts = Conflicts(Vec::new());
        conflicts.merge(&mut known.workgroup_size, size, |size| {
            let side = |side| {
                constants
                    .as_integer(side)
                    .map_or("?".to_owned(), |side| side.to_string())
            };
            format!("local_size = {}", size.map(side).join(" x "))
        });
        conflicts.merge(
            &mut known.input_primitive,
            new.input_primitive,
            Primitive::name,
        );
        conflicts.merge(
            &mut known.output_primitive,
            new.output_primitive,
            Primitive::name,
        );
        conflicts.merge(
            &mut known.output_vertices,
            new.output_vertices,
            |count| match stage {
                Stage::Geometry => format!("max_vertices = {count}"),
                _ => format!("vertices = {count}"),
            },
        );
        conflicts.merge(&mut known.invocations, new.invocations, |count| {
            format!("invocations = {count}")
        });
        conflicts.merge(&mut known.spacing, new.spacing, Spacing::name);
        conflicts.merge(&mut known.winding, new.winding, Winding::name);
        conflicts.merge(&mut known.depth_layout, new.depth_layout, DepthLayout::name);
        conflicts.merge_strides(&mut known.xfb_strides, &new.xfb_strides);
        known.point_mode |= new.point_mode;
        known.flags |= new.flags;
        known.early_fragment_tests |= new.early_fragment_tests;
        known.origin_upper_left |= new.origin_upper_left;
        known.pixel_center_integer |= new.pixel_center_integer;
        known.transform_feedback |= new.transform_feedback;
        known.all_invariant |= new.all_invariant;
        for conflict in conflicts.0 {
            let message = format!("{} declares {conflict}", the_shader(self.unit));
            self.diagnostics.error(Span::NONE, message);
        }
    }
}

/// Each unit has given its captured outputs the stride that its own need. The greatest serves all.
pub(super) fn unite_strides(module: &mut Module) {
    use LayoutId::{XfbBuffer, XfbStride};
    let Module {
        globals,
        types,
        modes,
        ..
    } = module;
    let captured = globals
        .iter_mut()
        .filter(|global| global.space == AddressSpace::Output);
    let captured: Vec<_> = captured
        .filter_map(|global| {
            Some((
                global.qualifiers.get(XfbBuffer)?,
                global.qualifiers.get(XfbStride)?,
                global,
            ))
        })
        .collect();
    let mut strides: FxHashMap<u32, u32> = FxHashMap::default();
    for &(buffer, stride, _) in &captured {
        let known = strides.entry(buffer).or_default();
        *known = stride.max(*known);
    }
    strides.extend(modes.xfb_strides.iter().copied());
    for (buffer, _, global) in captured {
        global.qualifiers.resolve(XfbStride, strides[&buffer]);
        let block = types.innermost(global.ty);
        for index in 0..types.as_struct(block).map_or(0, |one| one.members.len()) {
            let member = types.member_qualifiers_mut(block, index);
            if let Some(member) = member.filter(|member| member.get(XfbStride).is_some()) {
                member.resolve(XfbStride, strides[&buffer]);
            }
        }
    }
}

/// Whether some unit has declared each mode that the stage cannot do without.
pub(super) fn is_complete(module: &Module, diagnostics: &mut Diagnostics) -> bool {
    let modes = &module.modes;
    let has_input = modes.input_primitive.is_some();
    let has_count = modes.output_vertices.is_some();
    let needs: &[(bool, &str, &str)] = match module.stage {
        Stage::TessControl => &[(has_count, "its patch size", "layout(vertices = 3) out;")],
        Stage::TessEvaluation => &[(has_input, "its primitive", "layout(triangles) in;")],
        Stage::Geometry => &[
            (has_input, "its input primitive", "layout(triangles) in;"),
            (
                modes.output_primitive.is_some(),
                "its output primitive",
                "layout(points) out;",
            ),
            (
                has_count,
                "its most vertices",
                "layout(max_vertices = 3) out;",
            ),
        ],
        Stage::Compute => &[(
            modes.workgroup_size.is_some() || module.api == Api::Vulkan,
            "its workgroup size",
            "layout(local_size_x = 64) in;",
        )],
        _ => &[],
    };
    for (_, what, example) in needs.iter().filter(|need| !need.0) {
        let message = format!(
            "{} must declare {what}, as in `{example}`",
            the_shader(module)
        );
        diagnostics.error(Span::NONE, message);
    }
    needs.iter().all(|need| need.0)
}
