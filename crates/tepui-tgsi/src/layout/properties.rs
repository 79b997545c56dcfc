//! The `PROPERTY` lines, which hold the execution modes.

use tepui_ir::{AddressSpace, Builtin, DepthLayout, Primitive, Spacing, Stage, Winding};
use tepui_opt::analysis::interface::distance_count;
use tepui_opt::lower::lowered::workgroup_size;

use super::Layout;
use crate::code::{File, Semantic};

#[derive(Default)]
struct Properties(Vec<(String, String)>);

impl Properties {
    fn set(&mut self, name: &str, value: impl ToString) {
        self.0.push((name.into(), value.to_string()));
    }

    fn set_if(&mut self, condition: bool, name: &str, value: impl ToString) {
        if condition {
            self.set(name, value);
        }
    }
}

impl Layout<'_> {
    pub(super) fn properties(&self) -> Vec<(String, String)> {
        let (mut out, modes) = (Properties::default(), &self.module.modes);
        let vertices = modes.output_vertices.unwrap_or(1);
        match self.module.stage {
            Stage::TessControl => out.set("TCS_VERTICES_OUT", vertices),
            Stage::TessEvaluation => self.tessellation(&mut out),
            Stage::Geometry => {
                let name = |primitive: Option<Primitive>| {
                    primitive.unwrap_or(Primitive::Points).name().to_uppercase()
                };
                out.set("GS_INPUT_PRIMITIVE", name(modes.input_primitive));
                out.set("GS_OUTPUT_PRIMITIVE", name(modes.output_primitive));
                out.set("GS_MAX_OUTPUT_VERTICES", vertices);
                out.set("GS_INVOCATIONS", modes.invocations.unwrap_or(1));
            }
            Stage::Fragment => self.fragment(&mut out),
            Stage::Compute => {
                for (axis, size) in ["WIDTH", "HEIGHT", "DEPTH"]
                    .iter()
                    .zip(workgroup_size(self.module))
                {
                    out.set(&format!("CS_FIXED_BLOCK_{axis}"), size);
                }
            }
            _ => {}
        }
        if self.ports.contains(File::Output, Semantic::ClipDistance) {
            for (builtin, name) in [
                (Builtin::ClipDistance, "NUM_CLIPDIST_ENABLED"),
                (Builtin::CullDistance, "NUM_CULLDIST_ENABLED"),
            ] {
                let count = distance_count(self.module, AddressSpace::Output, builtin);
                out.set_if(count > 0, name, count);
            }
        }
        out.0
    }

    /// The numbers are Gallium's, for its kinds of primitive and of spacing.
    fn tessellation(&self, out: &mut Properties) {
        let modes = &self.module.modes;
        let domain = match modes.input_primitive {
            Some(Primitive::Isolines) => 1,
            Some(Primitive::Quads) => 7,
            _ => 4,
        };
        let spacing = match modes.spacing {
            Some(Spacing::FractionalOdd) => 0,
            Some(Spacing::FractionalEven) => 1,
            _ => 2,
        };
        out.set("TES_PRIM_MODE", domain);
        out.set("TES_SPACING", spacing);
        out.set(
            "TES_VERTEX_ORDER_CW",
            u8::from(modes.winding == Some(Winding::Clockwise)),
        );
        out.set("TES_POINT_MODE", u8::from(modes.point_mode));
    }

    fn fragment(&self, out: &mut Properties) {
        let modes = &self.module.modes;
        if self.ports.contains(File::Input, Semantic::Position) {
            let origin = if modes.origin_upper_left {
                "UPPER_LEFT"
            } else {
                "LOWER_LEFT"
            };
            out.set("FS_COORD_ORIGIN", origin);
            out.set_if(
                modes.pixel_center_integer,
                "FS_COORD_PIXEL_CENTER",
                "INTEGER",
            );
        }
        let mut globals = self.module.globals.iter();
        let writes_all = globals.any(|g| g.builtin == Some(Builtin::FragColor) && g.is_written);
        out.set_if(writes_all, "FS_COLOR0_WRITES_ALL_CBUFS", 1);
        out.set_if(modes.early_fragment_tests, "FS_EARLY_DEPTH_STENCIL", 1);
        if let Some(depth) = modes.depth_layout {
            let number = match depth {
                DepthLayout::Any => 1,
                DepthLayout::Greater => 2,
                DepthLayout::Less => 3,
                DepthLayout::Unchanged => 4,
            };
            out.set("FS_DEPTH_LAYOUT", number);
        }
        let equations = modes.blend_support.iter().map(|name| blend_equations(name));
        let equations = equations.fold(0, |all, some| all | some);
        out.set_if(equations != 0, "FS_BLEND_EQUATION_ADVANCED", equations);
    }
}

/// The bits of a `blend_support_` qualifier. Gallium counts the equations from 1.
fn blend_equations(name: &str) -> u32 {
    const NAMES: &str = "multiply screen overlay darken lighten colordodge colorburn hardlight \
        softlight difference exclusion hsl_hue hsl_saturation hsl_color hsl_luminosity";
    let position = NAMES.split(' ').position(|known| known == name);
    position.map_or(0xFFFE, |position| 2 << position)
}
