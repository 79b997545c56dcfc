//! The locations that the source gives to inputs and outputs must fit, and may not overlap.

use rustc_hash::FxHashMap;
use tepui_ir::{AddressSpace, Api, LayoutId, Limit, Qualifier, Stage};

use super::Linker;
use crate::compare::Agreement;
use crate::declared::Declared;
use crate::interface::{component_limit, is_narrow_attribute, is_patch, location_count, ports};
use crate::usage::Usage;

/// Overlaps are sought in this many locations of one declaration. No device has so many.
const MAX_LOCATIONS: u32 = 1024;

/// A location, among those of its `index` and of patches or vertices.
type Slot = (u32, u32, bool);

impl<'a> Linker<'a> {
    pub(super) fn check_locations(&mut self, stage: &Usage<'a>) {
        for space in [AddressSpace::Input, AddressSpace::Output] {
            // Each slot has at most four holders: one more would be an overlap.
            let mut holders: FxHashMap<Slot, Vec<(Declared, u8)>> = FxHashMap::default();
            for port in ports(stage.module, space) {
                let declared = port.declared(stage.module);
                let Some(location) = declared.layout(LayoutId::Location) else {
                    continue;
                };
                if self.api == Api::OpenGl {
                    self.check_last_location(declared, location);
                }
                // Desktop OpenGL lets attributes alias, if no path reads both.
                if !is_narrow_attribute(declared) || self.version.is_es() {
                    self.require(occupy(&mut holders, declared, location));
                }
            }
        }
    }

    fn check_last_location(&mut self, port: Declared, location: u32) {
        let limits = self.options.limits;
        let is_second_source = port.layout(LayoutId::Index) == Some(1);
        let available = match (port.module.stage, port.space) {
            (Stage::Vertex, AddressSpace::Input) => limits.count(Limit::MaxVertexAttribs),
            (Stage::Fragment, AddressSpace::Output) if is_second_source => {
                limits.count(Limit::MaxDualSourceDrawBuffersEXT)
            }
            (Stage::Fragment, AddressSpace::Output) => limits.count(Limit::MaxDrawBuffers),
            (stage, space) => limits.count(component_limit(stage, space)) / 4,
        };
        let end = location.saturating_add(location_count(port));
        if end > available {
            let message = format!(
                "{port} reaches location {}, but there are only {available}",
                end - 1
            );
            self.diagnostics.report(port.error(message));
        }
    }
}

fn occupy<'a>(
    holders: &mut FxHashMap<Slot, Vec<(Declared<'a>, u8)>>,
    port: Declared<'a>,
    first: u32,
) -> Agreement {
    let index = port.layout(LayoutId::Index).unwrap_or(0);
    for offset in 0..location_count(port).min(MAX_LOCATIONS) {
        let (location, mask) = (first.saturating_add(offset), component_mask(port, offset));
        let others = holders
            .entry((location, index, is_patch(port)))
            .or_default();
        for &(other, other_mask) in others.iter() {
            let fault = if mask & other_mask != 0 {
                format!("{port} overlaps {other} at location {location}")
            } else if let Some(property) = sharing_fault(port, other) {
                format!("{port} shares location {location} with {other}, but not its {property}")
            } else {
                continue;
            };
            return Err(port.conflict(other, fault));
        }
        others.push((port, mask));
    }
    Ok(())
}

/// The components that a port takes of the location that is `offset` after its first.
fn component_mask(port: Declared, offset: u32) -> u8 {
    const ALL: u32 = 0b1111;
    let ty = port.innermost();
    let Some(scalar) = ty.component() else {
        return ALL as u8;
    };
    let count = ty.width() as u32 * scalar.bits().div_ceil(32);
    let mask = ((1 << count) - 1) << port.layout(LayoutId::Component).unwrap_or(0).min(3);
    let is_second_half = count > 4 && offset % 2 == 1;
    (if is_second_half {
        mask >> 4
    } else {
        mask & ALL
    }) as u8
}

/// What two ports lack to share a location.
fn sharing_fault(a: Declared, b: Declared) -> Option<&'static str> {
    let number = |one: Declared| {
        (
            one.innermost().is_float(),
            one.innermost().component().map(|scalar| scalar.bits()),
        )
    };
    let sampling = |one: Declared| {
        one.qualifiers.flags
            & (Qualifier::FLAT | Qualifier::NOPERSPECTIVE | Qualifier::CENTROID | Qualifier::SAMPLE)
    };
    if number(a) != number(b) {
        Some("kind of number")
    } else {
        (sampling(a) != sampling(b)).then_some("interpolation")
    }
}
