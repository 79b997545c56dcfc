//! The macros that a shader does not define itself. Each is worked out where it is used, so that
//! none costs anything at start-up.

use tepui_ir::{Api, Profile, Stage};
use tepui_source::{Name, Span};

use super::reader::Preprocessor;
use crate::language::Extension;
use crate::token::Token;

#[derive(Clone, Copy)]
pub enum Predefined {
    Number(u32),
    Line,
    File,
}

/// It looks at two bytes, so the text may go on past the name.
#[inline(always)]
pub fn may_be_predefined(text: &[u8]) -> bool {
    text.starts_with(b"GL") | text.starts_with(b"__") | text.starts_with(b"VU")
}

const fn stage_macro(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "GL_VERTEX_SHADER",
        Stage::TessControl => "GL_TESSELLATION_CONTROL_SHADER",
        Stage::TessEvaluation => "GL_TESSELLATION_EVALUATION_SHADER",
        Stage::Geometry => "GL_GEOMETRY_SHADER",
        Stage::Fragment => "GL_FRAGMENT_SHADER",
        Stage::Compute => "GL_COMPUTE_SHADER",
        Stage::Task => "GL_TASK_SHADER_NV",
        Stage::Mesh => "GL_MESH_SHADER_NV",
        Stage::RayGeneration => "GL_RAY_GENERATION_SHADER_EXT",
        Stage::Intersection => "GL_INTERSECTION_SHADER_EXT",
        Stage::AnyHit => "GL_ANY_HIT_SHADER_EXT",
        Stage::ClosestHit => "GL_CLOSEST_HIT_SHADER_EXT",
        Stage::Miss => "GL_MISS_SHADER_EXT",
        Stage::Callable => "GL_CALLABLE_SHADER_EXT",
    }
}

impl Preprocessor<'_> {
    pub(super) fn predefined(&self, name: Name) -> Option<Predefined> {
        let version = self.result.version;
        let vulkan = self.options.api == Api::Vulkan;
        let spirv = self.options.spirv;
        let name = self.names.text(name);
        let is_one = match name {
            "__LINE__" => return Some(Predefined::Line),
            "__FILE__" => return Some(Predefined::File),
            "__VERSION__" => return Some(Predefined::Number(version.number.into())),
            "VULKAN" => return vulkan.then_some(Predefined::Number(100)),
            "GL_SPIRV" => return (spirv && !vulkan).then_some(Predefined::Number(100)),
            "GL_ES" => version.is_es(),
            "GL_es_profile" => version.is_es() && version.number >= 300 && !spirv,
            "GL_core_profile" => version.number >= 150 && version.profile == Profile::Core,
            "GL_compatibility_profile" => {
                version.number >= 150 && version.profile == Profile::Compatibility
            }
            "GL_FRAGMENT_PRECISION_HIGH" => version.at_least(130, 100),
            // These are glslc's own: no driver defines them.
            _ if self.result.stage.map(stage_macro) == Some(name) => spirv && !version.is_es(),
            _ => Extension::from_name(name).is_some_and(|extension| self.offers(extension)),
        };
        is_one.then_some(Predefined::Number(1))
    }

    pub(super) fn predefined_token(&mut self, predefined: Predefined, span: Span) -> Token {
        match predefined {
            Predefined::Number(value) => self.number_token(value, span),
            Predefined::Line => {
                let position = self.sources.position(span.start);
                self.number_token(position.map_or(0, |position| position.line), span)
            }
            Predefined::File => self.file_token(span),
        }
    }
}
