//! Picks the default precisions that spare the most qualifiers.

use tepui_ir::{Api, Dimension, Module, Opaque, Precision, Stage, Type};

use super::Printer;
use crate::syntax::Shader;

const ALL: [Precision; 3] = [Precision::Low, Precision::Medium, Precision::High];

pub struct Defaults {
    float: Precision,
    int: Precision,
    /// For a declaration that the compiler made, which must lose nothing.
    highest: Precision,
}

impl Defaults {
    pub fn choose(module: &Module, shader: &Shader, structs: &[Type]) -> Defaults {
        let mut declarations = Vec::new();
        for function in &shader.functions {
            declarations.extend(
                function
                    .variables
                    .iter()
                    .map(|variable| (variable.ty, variable.precision)),
            );
        }
        let globals = shader.globals.iter().map(|&(id, _)| module.global(id));
        declarations.extend(
            globals
                .filter(|g| g.builtin.is_none())
                .map(|g| (g.ty, g.qualifiers.precision)),
        );
        let members = structs
            .iter()
            .filter_map(|&ty| module.types.as_struct(ty))
            .flat_map(|s| &s.members);
        declarations.extend(members.map(|member| (member.ty, member.qualifiers.precision)));

        let commonest = |is_kind: fn(Type) -> bool, otherwise: Precision| {
            let count = |precision: Precision| {
                let has_it = |&&(ty, own): &&(Type, Precision)| {
                    own == precision && is_kind(module.types.innermost(ty))
                };
                declarations.iter().filter(has_it).count()
            };
            // The default also serves expressions of constants and booleans, so it is never `lowp`.
            let choices = ALL[1..].iter().copied().filter(|_| module.version.is_es());
            choices
                .max_by_key(|&precision| (count(precision), precision == otherwise))
                .unwrap_or(Precision::High)
        };
        // Only a fragment shader of GLSL ES 1.00 may lack `highp`.
        let has_high = module.stage != Stage::Fragment
            || module.version.at_least(110, 300)
            || declarations.iter().any(|entry| entry.1 == Precision::High);
        Defaults {
            float: commonest(Type::is_float, predefined(module.stage)),
            int: commonest(Type::is_integer, predefined(module.stage)),
            highest: if has_high {
                Precision::High
            } else {
                Precision::Medium
            },
        }
    }
}

/// That of `int`, and outside fragment shaders of `float`.
fn predefined(stage: Stage) -> Precision {
    if stage == Stage::Fragment {
        Precision::Medium
    } else {
        Precision::High
    }
}

impl Printer<'_> {
    pub(super) fn default_precisions(&mut self) {
        let stage = self.module.stage;
        let is_float_stated = stage == Stage::Fragment || self.defaults.float != predefined(stage);
        let statements = [
            ("float", self.defaults.float, is_float_stated),
            (
                "int",
                self.defaults.int,
                self.defaults.int != predefined(stage),
            ),
        ];
        for (ty, precision, is_stated) in statements {
            if let Some(keyword) = precision
                .keyword()
                .filter(|_| is_stated && self.module.version.is_es())
            {
                self.text.token(&format!("precision {keyword} {ty}"));
                self.text.end_statement();
            }
        }
    }

    /// The qualifier that a declaration needs in order to have this precision.
    pub(super) fn precision_keyword(&self, ty: Type, precision: Precision) -> Option<&'static str> {
        let ty = self.module.types.innermost(ty.pointee());
        // A type that names its size takes no qualifier, though a conversion to it has a precision.
        if ty.component().is_some_and(|scalar| scalar.bytes() != 4) {
            return None;
        }
        if !self.module.version.is_es() {
            let is_meaningful = self.module.api == Api::Vulkan && precision.is_relaxed();
            return precision.keyword().filter(|_| is_meaningful);
        }
        let default = match self.module.types.as_opaque(ty) {
            None if ty.is_float() => self.defaults.float,
            None if ty.is_integer() => self.defaults.int,
            None | Some(Opaque::AtomicCounter) => return None,
            Some(Opaque::Combined(image))
                if image.texel.kind() == tepui_ir::ScalarKind::Float
                    && matches!(image.dimension, Dimension::D2 | Dimension::Cube)
                    && !(image.arrayed || image.shadow || image.multisampled) =>
            {
                Precision::Low
            }
            Some(_) => Precision::None,
        };
        let precision = if precision == Precision::None {
            self.defaults.highest
        } else {
            precision
        };
        precision.keyword().filter(|_| precision != default)
    }
}
