//! Uniforms outside blocks, opaque handles among them, and the bindings of all resources.

use tepui_ir::layout::{Layout, Packing};
use tepui_ir::{
    Dimension, Global, Image, ImageFormat, LayoutId, Limit, Opaque, Qualifier, Qualifiers, Special,
    Stage, Type,
};
use tepui_source::{Diagnostic, Span};

use crate::check::Checker;
use crate::check::qualifiers::{Accepted, LayoutKey, MEMORY_FLAGS, Qualification};
use crate::language::{Availability, Extension};

pub(super) const UNIFORM_LOCATIONS: Availability =
    Availability::since(430, 310).or(&[Extension::ArbExplicitUniformLocation]);
const COUNTER_BYTES: u32 = 4;

/// What a uniform takes, by the innermost part of its type.
fn accepted(opaque: Option<Opaque>, has_opaque: bool, is_raw: bool) -> Accepted {
    use LayoutId::{Binding, InputAttachmentIndex, Location, Offset, Set};
    use LayoutKey::{Format, Id};
    let none = Qualifier::empty();
    match opaque {
        None if is_raw => {
            Accepted::stored("a uniform", none, |key| matches!(key, Id(Set | Binding)))
        }
        None if has_opaque => {
            Accepted::stored("a uniform", none, |key| matches!(key, Id(Location | Set)))
        }
        None => Accepted::stored("a uniform", Qualifier::PRECISE, |key| key == Id(Location)),
        Some(Opaque::Subroutine(_)) => Accepted {
            subroutine: true,
            ..Accepted::stored("a subroutine uniform", none, |key| key == Id(Location))
        },
        Some(Opaque::AtomicCounter) => Accepted::stored("an atomic counter", none, |key| {
            matches!(key, Id(Binding | Offset))
        }),
        Some(Opaque::Storage(image)) if image.dimension == Dimension::Subpass => {
            Accepted::stored("a subpass input", none, |key| {
                matches!(key, Id(Set | Binding | InputAttachmentIndex))
            })
        }
        Some(Opaque::Storage(_)) => Accepted::stored("an image", MEMORY_FLAGS, |key| {
            matches!(key, Id(Location | Set | Binding) | Format(_))
        }),
        Some(_) => Accepted::stored("a sampler or texture", Qualifier::NONPRIVATE, |key| {
            matches!(key, Id(Location | Set | Binding))
        }),
    }
}

impl Checker<'_> {
    pub(super) fn uniform_variable(&mut self, qualification: &Qualification, global: &mut Global) {
        let types = &self.module.types;
        let (opaque, has_opaque) = (
            types.as_opaque(types.innermost(global.ty)),
            types.contents(global.ty).has_opaque,
        );
        if global.ty == Type::ERROR {
            return;
        }
        let is_raw = matches!(
            types.as_special(types.innermost(global.ty)),
            Some(Special::Raw(_))
        );
        global.qualifiers =
            self.accept_qualifiers(qualification, &accepted(opaque, has_opaque, is_raw));
        self.require_lengths_of_variable(global.ty, global.span);

        self.check_uniform_location(qualification, global, has_opaque);
        match opaque {
            None if is_raw => self.bind_resource(global, Limit::MaxCombinedTextureImageUnits, true),
            Some(Opaque::RayQuery) => self.error(global.span, "a ray query cannot be a uniform"),
            None if self.language.is_vulkan() => {
                let diagnostic = Diagnostic::error(
                    global.span,
                    "in Vulkan, a uniform outside a block must be an opaque handle",
                );
                self.report(
                    diagnostic.with_help(
                        "put it in a block: `layout(binding = 0) uniform Name { ... };`",
                    ),
                );
            }
            None => {}
            Some(Opaque::Subroutine(_)) if qualification.subroutine == Some(Vec::new()) => {}
            Some(Opaque::Subroutine(_)) => {
                self.error(
                    global.span,
                    "a variable of a subroutine type must be a `subroutine uniform`",
                );
            }
            Some(Opaque::AtomicCounter) => self.atomic_counter(global),
            Some(Opaque::Storage(image)) => {
                self.check_image(image, global);
                self.bind_resource(global, Limit::MaxImageUnits, self.language.is_vulkan());
            }
            Some(_) => self.bind_resource(
                global,
                Limit::MaxCombinedTextureImageUnits,
                self.language.is_vulkan(),
            ),
        }
    }

    fn check_uniform_location(
        &mut self,
        qualification: &Qualification,
        global: &Global,
        has_opaque: bool,
    ) {
        let Some(item) = qualification.find(LayoutKey::Id(LayoutId::Location)) else {
            if self.options.requires_locations && !has_opaque && !self.language.is_vulkan() {
                self.missing_layout(global.span, "location", "-fauto-map-locations");
            }
            return;
        };
        self.require(&UNIFORM_LOCATIONS, "the `location` of a uniform", item.span);
        let limit = match qualification.subroutine {
            Some(_) => self.limit(Limit::MaxSubroutineUniformLocations),
            None => self.limit(Limit::MaxUniformLocations),
        };
        let count =
            Some(self.module.types.contents(global.ty).leaves).filter(|&leaves| leaves != u32::MAX);
        if item.value.saturating_add(count.unwrap_or(1)) > limit {
            self.error(
                item.span,
                format!("uniform locations must be below {limit}"),
            );
        }
    }

    #[cold]
    pub(super) fn missing_layout(&mut self, span: Span, qualifier: &str, flag: &str) {
        if !self.interface.has_unknown_layout {
            let diagnostic = Diagnostic::error(
                span,
                format!("SPIR-V needs a `layout({qualifier} = N)` on this"),
            );
            self.report(diagnostic.with_help(format!("`{flag}` assigns one")));
        }
    }

    /// Checks the binding of a handle or a block, and gives it its default set.
    pub(super) fn bind_resource(&mut self, global: &mut Global, limit: Limit, needs_binding: bool) {
        let binding = global.qualifiers.get(LayoutId::Binding);
        if binding.is_none() && needs_binding && self.options.requires_bindings {
            self.missing_layout(global.span, "binding", "-fauto-bind-uniforms");
        }
        if self.language.is_vulkan() {
            if global.qualifiers.get(LayoutId::Set).is_none() {
                global.qualifiers.resolve(LayoutId::Set, 0);
            }
        } else if let Some(binding) = binding
            && binding.saturating_add(self.element_count(global.ty)) > self.limit(limit)
        {
            self.error(
                global.span,
                format!("the bindings of this must be below {}", self.limit(limit)),
            );
        }
    }

    /// How many innermost elements an array has, counting one for a dimension without a length.
    fn element_count(&self, mut ty: Type) -> u32 {
        let mut count = 1u32;
        while let Some((element, length)) = self.module.types.as_array(ty) {
            (ty, count) = (element, count.saturating_mul(length.for_layout().max(1)));
        }
        count
    }

    fn check_image(&mut self, image: Image, global: &Global) {
        use ImageFormat::{R32f, R32i, R32ui};
        let Qualifiers { format, flags, .. } = global.qualifiers;
        let fault = match format {
            _ if image.dimension == Dimension::Subpass => {
                if self.language.stage != Stage::Fragment {
                    "a subpass input is only available in a fragment shader"
                } else if global
                    .qualifiers
                    .get(LayoutId::InputAttachmentIndex)
                    .is_none()
                {
                    "a subpass input needs a `layout(input_attachment_index = N)`"
                } else {
                    return;
                }
            }
            None if self.interface.has_unknown_layout => return,
            None if self.language.has(Extension::ExtShaderImageLoadFormatted) => return,
            None if self.language.is_es() && !self.language.is_vulkan() => {
                "an image needs a format, such as `layout(rgba8)`"
            }
            None if !flags.contains(Qualifier::WRITEONLY) => {
                "an image that is not `writeonly` needs a format, such as `layout(rgba8)`"
            }
            Some(format) if format.texel() != image.texel => {
                "this format is not one of this type of image"
            }
            None | Some(R32f | R32i | R32ui | ImageFormat::R64i | ImageFormat::R64ui) => return,
            Some(_)
                if self.language.is_es()
                    && !flags.intersects(Qualifier::READONLY | Qualifier::WRITEONLY) =>
            {
                "in GLSL ES, an image of this format must be `readonly` or `writeonly`"
            }
            Some(_) => return,
        };
        self.error(global.span, fault);
    }

    fn atomic_counter(&mut self, global: &mut Global) {
        self.require_lengths(global.ty, global.span);
        let Some((binding, offset)) = self.counter_place(&global.qualifiers, global.span) else {
            return;
        };
        let size = Layout::new(Packing::Scalar)
            .extent(&self.module.types, global.ty)
            .size;
        let end = u32::try_from(size).map_or(u32::MAX, |size| offset.saturating_add(size));
        let limit = self.limit(Limit::MaxAtomicCounterBufferSize);
        if end > limit {
            self.error(
                global.span,
                format!("atomic counters must lie in the first {limit} bytes of their buffer"),
            );
        }
        global.qualifiers.resolve(LayoutId::Offset, offset);
        self.interface.counter_offsets.insert(binding, end);
    }

    /// `layout(binding = 0, offset = 8) uniform atomic_uint;`
    pub(super) fn default_counter_offset(&mut self, qualification: &Qualification, span: Span) {
        let qualifiers = self.accept_qualifiers(
            qualification,
            &accepted(Some(Opaque::AtomicCounter), true, false),
        );
        if let Some((binding, offset)) = self.counter_place(&qualifiers, span) {
            self.interface.counter_offsets.insert(binding, offset);
        }
    }

    /// The binding and the offset of an atomic counter.
    fn counter_place(&mut self, qualifiers: &Qualifiers, span: Span) -> Option<(u32, u32)> {
        let limit = self.limit(Limit::MaxAtomicCounterBindings);
        let Some(binding) = qualifiers
            .get(LayoutId::Binding)
            .filter(|&binding| binding < limit)
        else {
            self.error(
                span,
                format!("an atomic counter needs a `binding` below {limit}"),
            );
            return None;
        };
        let next = self.interface.counter_offsets.get(&binding).copied();
        let offset = qualifiers.get(LayoutId::Offset).or(next).unwrap_or(0);
        if !offset.is_multiple_of(COUNTER_BYTES) {
            self.error(
                span,
                format!("the offset of an atomic counter must be a multiple of {COUNTER_BYTES}"),
            );
        }
        Some((binding, offset))
    }
}
