//! Reads qualifiers and execution modes.

use super::tokens::Tokens;
use super::{Parsed, Parser};
use crate::{
    BlockPacking, Builtin, DepthLayout, ImageFormat, LayoutId, Module, Precision, Primitive,
    Qualifier, Qualifiers, Spacing, Winding,
};

const BLEND_EQUATIONS: &str = "all_equations multiply screen overlay darken lighten colordodge \
    colorburn hardlight softlight difference exclusion hsl_hue hsl_saturation hsl_color \
    hsl_luminosity";

/// A precision, if one comes next.
pub(super) fn precision(tokens: &mut Tokens) -> Precision {
    let all = [Precision::Low, Precision::Medium, Precision::High];
    let found = tokens.take(|word| all.into_iter().find(|p| p.keyword() == Some(word)));
    found.unwrap_or_default()
}

/// Any number of qualifiers, in any order.
pub(super) fn qualifiers(tokens: &mut Tokens) -> Parsed<(Qualifiers, Option<Builtin>)> {
    let (mut qualifiers, mut builtin) = (Qualifiers::default(), None);
    loop {
        qualifiers.precision = qualifiers.precision.max(precision(tokens));
        if let Some(flag) = tokens.take(|word| Qualifier::from_name(&word.to_uppercase())) {
            qualifiers.flags |= flag;
        } else if let Some(packing) = tokens.take(BlockPacking::from_name) {
            qualifiers.packing = Some(packing);
        } else if let Some(format) = tokens.take(ImageFormat::from_name) {
            qualifiers.format = Some(format);
        } else if let Some(id) = tokens.take(LayoutId::from_name) {
            tokens.expect("=")?;
            if tokens.eat("(") {
                qualifiers.resolve(id, tokens.number()?);
                tokens.expect(")")?;
            } else {
                qualifiers.write(id, tokens.number()?);
            }
        } else if tokens.eat("builtin") {
            tokens.expect("=")?;
            builtin = Some(tokens.require("a built-in", Builtin::from_name)?);
        } else {
            return Ok((qualifiers, builtin));
        }
    }
}

impl Parser<'_> {
    pub(super) fn mode(&mut self, module: &mut Module) -> Parsed<()> {
        if self.tokens.eat("workgroup_size") {
            let size = self.list(|parser| parser.constant(module))?.try_into();
            let size = size.map_err(|_| self.tokens.expected("three sizes"))?;
            module.modes.workgroup_size = Some(size);
            return Ok(());
        }
        let (modes, tokens) = (&mut module.modes, &mut self.tokens);
        let primitive = |tokens: &mut Tokens| tokens.require("a primitive", Primitive::from_name);
        if let Some(flag) = tokens.take(|word| crate::ModeFlags::from_name(&word.to_uppercase())) {
            modes.flags |= flag;
            return Ok(());
        }
        match tokens.advance() {
            "input_primitive" => modes.input_primitive = Some(primitive(tokens)?),
            "output_primitive" => modes.output_primitive = Some(primitive(tokens)?),
            "output_vertices" => modes.output_vertices = Some(tokens.number()?),
            "output_primitives" => modes.output_primitives = Some(tokens.number()?),
            "invocations" => modes.invocations = Some(tokens.number()?),
            "spacing" => modes.spacing = Some(tokens.require("a spacing", Spacing::from_name)?),
            "winding" => modes.winding = Some(tokens.require("a winding", Winding::from_name)?),
            "depth_layout" => {
                let layout = tokens.require("a depth layout", DepthLayout::from_name)?;
                modes.depth_layout = Some(layout);
            }
            "point_mode" => modes.point_mode = true,
            "early_fragment_tests" => modes.early_fragment_tests = true,
            "origin_upper_left" => modes.origin_upper_left = true,
            "pixel_center_integer" => modes.pixel_center_integer = true,
            "transform_feedback" => modes.transform_feedback = true,
            "all_invariant" => modes.all_invariant = true,
            "blend_support" => {
                let find = |word| BLEND_EQUATIONS.split(' ').find(|&known| known == word);
                let equation = tokens.require("a blend equation", find)?;
                modes.blend_support.push(equation);
            }
            "xfb_stride" => {
                let buffer = tokens.number()?;
                tokens.expect(",")?;
                modes.xfb_strides.push((buffer, tokens.number()?));
            }
            other => return Err(tokens.error(format!("`{other}` is not an execution mode"))),
        }
        Ok(())
    }
}
