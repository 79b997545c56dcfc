//! The types and qualifiers that an input or output may have, in a block or outside one.

use tepui_ir::{
    AddressSpace, Builtin, LayoutId, Qualifier, Qualifiers, Scalar, ScalarKind, Stage, Type,
};
use tepui_source::Span;

use crate::check::Checker;
use crate::check::words::SHADER4;
use crate::language::Availability;
use crate::language::Extension::*;

impl Checker<'_> {
    /// The rules for a variable and for a member of a block alike.
    pub(super) fn check_varying(
        &mut self,
        ty: Type,
        space: AddressSpace,
        qualifiers: &Qualifiers,
        span: Span,
    ) {
        let (stage, flags) = (self.language.stage, qualifiers.flags);
        if let Some(fault) = self.varying_type_fault(ty, space) {
            let side = if space == AddressSpace::Input {
                "input"
            } else {
                "output"
            };
            self.error(
                span,
                format!("a {} {side} cannot {fault}", stage.description()),
            );
        }
        let is_interpolated = match (stage, space) {
            (Stage::Fragment, AddressSpace::Input) => true,
            (Stage::Vertex, AddressSpace::Output) => {
                self.language.is_es() && self.language.version.number == 300
            }
            _ => false,
        };
        let cannot_interpolate =
            |scalar: Scalar| scalar.kind() != ScalarKind::Float || scalar == Scalar::F64;
        if is_interpolated
            && !flags.intersects(Qualifier::FLAT | Qualifier::PER_VERTEX)
            && self.language.allows(&SHADER4)
            && self
                .module
                .types
                .contents(ty)
                .has_scalar(|s| s != Scalar::Bool && cannot_interpolate(s))
        {
            let message = "this holds an integer or a double, so it must be `flat`";
            match self
                .module
                .types
                .contents(ty)
                .has_scalar(|s| s.bits() >= 32 && cannot_interpolate(s))
            {
                true => self.error(span, message),
                false => self.error_unless_vulkan(span, message),
            }
        }
        self.check_stage_flags(flags, space, span);
        self.check_invariance(flags, space, None, span);
        if let Some(component) = qualifiers.get(LayoutId::Component) {
            self.check_component(ty, component, span);
        }
    }

    /// Checks the flags that only suit what passes between certain stages.
    pub(super) fn check_stage_flags(&mut self, flags: Qualifier, space: AddressSpace, span: Span) {
        let side = (self.language.stage, space);
        let is_fragment_input = side == (Stage::Fragment, AddressSpace::Input);
        if flags.contains(Qualifier::PER_VERTEX) && !is_fragment_input {
            self.error(
                span,
                "`pervertexEXT` only qualifies the input of a fragment shader",
            );
        }
        if flags.contains(Qualifier::PER_PRIMITIVE)
            && !is_fragment_input
            && side != (Stage::Mesh, AddressSpace::Output)
        {
            self.error(
                span,
                "`perprimitiveEXT` only qualifies what passes from a mesh to a fragment shader",
            );
        }
        let is_between_tessellation = matches!(
            (self.language.stage, space),
            (Stage::TessControl, AddressSpace::Output)
                | (Stage::TessEvaluation, AddressSpace::Input)
        );
        if flags.contains(Qualifier::PATCH) && !is_between_tessellation {
            self.error(
                span,
                "`patch` only qualifies what passes between the two tessellation shaders",
            );
        }
    }

    /// What an input or output of this type would have to be able to do.
    fn varying_type_fault(&self, ty: Type, space: AddressSpace) -> Option<&'static str> {
        const DOUBLE_ATTRIBUTES: Availability =
            Availability::desktop(410).or(&[ArbVertexAttrib64bit]);
        let (types, language) = (&self.module.types, &self.language);
        let (contents, innermost) = (types.contents(ty), types.innermost(ty));
        let is_array = innermost != ty;
        let is_outer = self.is_outer_interface(space);
        let (is_attribute, is_colour) = (
            is_outer && space == AddressSpace::Input,
            is_outer && space == AddressSpace::Output,
        );
        let is_flattened =
            language.is_es() && matches!(language.stage, Stage::Vertex | Stage::Fragment);
        let has_double = contents.has_scalar(|scalar| scalar == Scalar::F64);
        let faults = [
            (contents.has_opaque, "hold an opaque handle"),
            (
                contents.has_special && !language.has(ExtSpirvIntrinsics),
                "hold a reference or a cooperative matrix",
            ),
            (
                contents.has_scalar(|scalar| scalar == Scalar::Bool),
                "hold a `bool`",
            ),
            (
                contents.has_struct && (is_outer || !language.at_least(150, 300)),
                "be a struct",
            ),
            (
                innermost.is_integer() && !language.allows(&SHADER4),
                "be an integer in this version",
            ),
            (
                is_attribute && is_array && !language.at_least(150, u16::MAX),
                "be an array in this version",
            ),
            (
                is_attribute && has_double && !language.allows(&DOUBLE_ATTRIBUTES),
                "be a double in this version",
            ),
            (
                is_colour && (contents.has_matrix || has_double),
                "be a matrix or a double",
            ),
            (
                is_flattened && contents.depth > 1,
                "nest arrays or structs in GLSL ES",
            ),
        ];
        faults
            .into_iter()
            .find(|fault| fault.0)
            .map(|fault| fault.1)
    }

    pub(super) fn check_invariance(
        &mut self,
        flags: Qualifier,
        space: AddressSpace,
        builtin: Option<Builtin>,
        span: Span,
    ) {
        if !flags.contains(Qualifier::INVARIANT) {
            return;
        }
        let language = &self.language;
        let is_allowed = match (space, language.stage) {
            (AddressSpace::Output, Stage::Fragment) => language.at_least(130, 100),
            (AddressSpace::Output, _) => true,
            (AddressSpace::Input, Stage::Vertex) => false,
            (AddressSpace::Input, _) => {
                !language.at_least(430, 300) && builtin != Some(Builtin::FrontFacing)
            }
            _ => false,
        };
        if !is_allowed {
            self.error(
                span,
                "only what one stage hands to the next can be `invariant`",
            );
        }
    }

    fn check_component(&mut self, ty: Type, component: u32, span: Span) {
        let element = self.module.types.innermost(ty);
        let slots = element
            .component()
            .map_or(1, |scalar| scalar.bits().div_ceil(32));
        let fault = if !element.is_scalar_or_vector() {
            "only a scalar, a vector or an array of them can have a `component`"
        } else if component.saturating_add(slots * element.width() as u32) > 4 {
            "with this `component`, this does not fit in its location"
        } else if !component.is_multiple_of(slots) {
            "the `component` of a double must be even"
        } else {
            return;
        };
        if ty != Type::ERROR {
            self.error(span, fault);
        }
    }
}
