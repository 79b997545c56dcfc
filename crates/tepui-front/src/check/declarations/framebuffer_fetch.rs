//! Framebuffer fetch: a fragment shader's `inout` variables, and `gl_LastFragData`.

use tepui_ir::{AddressSpace, Builtin, Global, Qualifier, Qualifiers};
use tepui_source::Span;

use crate::check::Checker;
use crate::check::qualifiers::{LayoutKey, Qualification};
use crate::check::words::Storage;
use crate::language::Extension::{ExtShaderFramebufferFetch, ExtShaderFramebufferFetchNonCoherent};
use crate::language::{Availability, Stages};

const INOUT: Availability = Availability::extension(&[
    ExtShaderFramebufferFetch,
    ExtShaderFramebufferFetchNonCoherent,
])
.in_stages(Stages::FRAGMENT);

impl Checker<'_> {
    /// The space of a global `inout` variable, if the shader may have one.
    pub(super) fn fetched_space(&mut self, span: Span) -> Option<AddressSpace> {
        if self.language.allows(&INOUT) && self.language.at_least(130, 300) {
            return Some(AddressSpace::Output);
        }
        self.error(span, "`inout` can only qualify a parameter");
        None
    }

    /// Records how an output, or `gl_LastFragData`, reads the framebuffer.
    pub(super) fn qualify_fetch(
        &mut self,
        qualification: &Qualification,
        builtin: Option<Builtin>,
        qualifiers: &mut Qualifiers,
    ) {
        let is_inout = qualification.storage == Some(Storage::InOut);
        let noncoherent = qualification.find(LayoutKey::Noncoherent);
        qualifiers.flags.set(Qualifier::FETCHED, is_inout);
        (qualifiers.flags).set(Qualifier::NONCOHERENT, noncoherent.is_some());
        match (builtin, noncoherent) {
            (Some(_), _) if is_inout => {
                self.error(qualification.span, "a built-in variable cannot be `inout`");
            }
            (None, Some(item)) if !is_inout => {
                self.error(
                    item.span,
                    "`noncoherent` can only qualify an `inout` variable",
                );
            }
            _ => {}
        }
    }

    /// The extension that is not coherent wants each variable to say so.
    pub(in crate::check) fn check_fetch_coherence(&mut self) {
        let is_coherent = |global: &&Global| {
            global.reads_framebuffer() && !global.qualifiers.flags.contains(Qualifier::NONCOHERENT)
        };
        let mut extensions = self.module.extensions.iter();
        if self.language.has(ExtShaderFramebufferFetchNonCoherent)
            && !extensions.any(|&name| self.text(name) == ExtShaderFramebufferFetch.name())
            && let Some(global) = self.module.globals.iter().find(is_coherent)
        {
            let (name, extension) = (self.text(global.name), ExtShaderFramebufferFetch.name());
            let message = format!("`{name}` needs `layout(noncoherent)` or {extension}");
            self.error(global.span, message);
        }
    }
}
