//! Each input must agree with the output that feeds it.

use rustc_hash::FxHashMap;
use tepui_ir::{AddressSpace, Api, LayoutId, Limit, Qualifier, Stage};
use tepui_source::{Diagnostic, Lint, Severity};

use super::Linker;
use super::pipeline::error_at_main;
use super::resources::component_count;
use crate::compare::{Agreement, Pair};
use crate::declared::{Declared, the_shader};
use crate::interface::{Connection, component_limit, connect, is_patch};
use crate::usage::Usage;

impl<'a> Linker<'a> {
    pub(super) fn check_varyings(&mut self, producer: &Usage<'a>, consumer: &Usage<'a>) {
        let (mut per_vertex, mut per_patch) = (0u64, 0u64);
        let outputs = Declared::all_in(producer.module, AddressSpace::Output);
        let by_name: FxHashMap<&str, Declared> = outputs.map(|one| (one.name, one)).collect();
        for Connection { input, output } in connect(producer.module, consumer.module) {
            let here = input.declared(consumer.module);
            let is_read = consumer.is_active(input.global);
            let Some(output) = output else {
                self.report_unfed(here, is_read, producer, by_name.get(here.name).copied());
                continue;
            };
            let there = output.declared(producer.module);
            self.require(self.check_varying(Pair { here, there }));
            if is_read && !there.global.is_written && self.needs_written_varyings() {
                let message = format!(
                    "{here} is read, but {} never writes it",
                    the_shader(producer.module)
                );
                self.diagnostics.report(here.conflict(there, message));
            }
            if is_read && producer.is_active(output.global) {
                let total = if is_patch(here) {
                    &mut per_patch
                } else {
                    &mut per_vertex
                };
                *total = total.saturating_add(component_count(here));
            }
        }
        if self.diagnostics.wants(Lint::UnwrittenInput) && !self.diagnostics.has_errors() {
            self.warn_of_unwritten_inputs(producer.module, consumer.module);
        }
        let inputs = component_limit(consumer.module.stage, AddressSpace::Input);
        for (total, limit) in [
            (per_vertex, inputs),
            (per_patch, Limit::MaxTessPatchComponents),
        ] {
            let most = self.options.limits.count(limit);
            if self.api == Api::OpenGl && total > most.into() {
                let message = format!(
                    "{} reads {total} components of varyings, but the limit is {most}",
                    the_shader(consumer.module)
                );
                self.diagnostics
                    .report(error_at_main(consumer.module, message));
            }
        }
    }

    fn needs_written_varyings(&self) -> bool {
        !self.version.at_least(130, 100)
    }

    fn report_unfed(
        &mut self,
        input: Declared,
        is_read: bool,
        producer: &Usage,
        namesake: Option<Declared>,
    ) {
        if !input.global.is_mentioned {
            return;
        }
        let wanted = match (
            input.layout(LayoutId::Location),
            input.layout(LayoutId::Component),
        ) {
            (Some(location), Some(component)) => {
                format!("at location {location}, component {component}")
            }
            (Some(location), None) => format!("at location {location}"),
            (None, _) => "of that name".to_owned(),
        };
        let message = format!(
            "{input} is read, but {} has no output {wanted}",
            the_shader(producer.module)
        );
        let error = match namesake {
            Some(output) => input
                .conflict(output, message)
                .with_note("an input and its output need the same location, or none"),
            None => input.error(message),
        };
        // Before GLSL 4.20 only an input that is "actually read" needs an output. Drivers differ
        // on what that means, and shaders rely on it.
        let is_certain = self.version.at_least(420, 100)
            || (is_read && (self.needs_written_varyings() || namesake.is_some()))
            || Declared::new(input.module, input.global).block().is_some();
        self.diagnostics.report(match is_certain {
            true => error,
            false => Diagnostic {
                severity: Severity::Warning,
                lint: Some(Lint::UnwrittenInput),
                ..error
            },
        });
    }

    fn check_varying(&self, pair: Pair) -> Agreement {
        pair.same_flags(Qualifier::PATCH)?;
        pair.same_type()?;
        if pair.here.module.stage == Stage::Fragment
            && pair.here.global.is_mentioned
            && let Some(stream @ 1..) = pair.there.layout(LayoutId::Stream)
        {
            let message = format!(
                "{} is in stream {stream}, but only stream 0 reaches the fragment shader",
                pair.there
            );
            return Err(pair.here.conflict(pair.there, message));
        }
        if pair.here.block().is_none() {
            return self.check_qualifiers(pair);
        }
        pair.members()?.try_for_each(|member| {
            member.same_type()?;
            member.same_layout(LayoutId::Location)?;
            member.same_layout(LayoutId::Component)?;
            self.check_interpolation(member)
        })
    }

    fn check_qualifiers(&self, pair: Pair) -> Agreement {
        self.check_interpolation(pair)?;
        if self.version.at_least(420, 300) || pair.there.module.modes.all_invariant {
            return Ok(());
        }
        pair.same_flags(Qualifier::INVARIANT)
    }

    /// `centroid` is not compared: conformance tests expect that of every version.
    pub(super) fn check_interpolation(&self, pair: Pair) -> Agreement {
        if self.api == Api::Vulkan || self.version.at_least(440, u16::MAX) {
            return Ok(());
        }
        // A built-in colour without a qualifier follows `glShadeModel`.
        let default = (!pair.here.is_builtin()).then_some("smooth");
        pair.same_keyword("interpolation", |one| one.interpolation().or(default))?;
        if self.version.at_least(430, 100) {
            return Ok(());
        }
        pair.same_flags(Qualifier::SAMPLE)
    }
}
