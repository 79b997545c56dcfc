//! Gives the fixed-function attributes their customary locations.

use rustc_hash::FxHashSet;
use tepui_ir::{AddressSpace, Builtin, LayoutId, Module};
use tepui_source::Diagnostic;

use super::make_plain;
use crate::interface::{location_count, ports};

/// Where drivers have always put the attributes, with `gl_MultiTexCoord0` to `7` from 8 on.
const ATTRIBUTES: [(&str, u32); 5] = [
    ("gl_Vertex", 0),
    ("gl_Normal", 2),
    ("gl_Color", 3),
    ("gl_SecondaryColor", 4),
    ("gl_FogCoord", 5),
];
const FIRST_TEXTURE_ATTRIBUTE: u32 = 8;

pub fn declare(module: &mut Module) -> Result<(), Diagnostic> {
    let taken = locations_of_attributes(module)?;
    for id in module.global_ids() {
        let global = module.global(id);
        let is_old = matches!(
            global.builtin,
            Some(Builtin::FixedAttribute | Builtin::Color | Builtin::SecondaryColor)
        );
        if is_old {
            let name = module.names.text(global.name);
            let unit = name.strip_prefix("gl_MultiTexCoord");
            let usual = match unit.and_then(|unit| unit.parse::<u32>().ok()) {
                Some(unit) => Some(FIRST_TEXTURE_ATTRIBUTE + unit),
                None => ATTRIBUTES.iter().find(|row| row.0 == name).map(|row| row.1),
            };
            let is_free = |&location: &u32| (0..4).all(|c| !taken.contains(&(location, c)));
            make_plain(module.global_mut(id), usual.filter(is_free));
        }
    }
    Ok(())
}

/// Each location and component that the source has taken. OpenGL lets attributes share
/// those, and gives a `dvec4` only one location.
fn locations_of_attributes(module: &Module) -> Result<FxHashSet<(u32, u32)>, Diagnostic> {
    /// No device has more.
    const MAX_ATTRIBUTES: usize = 256;
    let mut taken = FxHashSet::default();
    for port in ports(module, AddressSpace::Input) {
        let attribute = port.declared(module);
        let Some(first) = attribute.layout(LayoutId::Location) else {
            continue;
        };
        let component = attribute.layout(LayoutId::Component).unwrap_or(0);
        let count = MAX_ATTRIBUTES.min(location_count(attribute) as usize);
        let element = attribute.innermost();
        let words = element
            .component()
            .map_or(1, |scalar| scalar.bits().div_ceil(32));
        let components = component..4.min(component + words * element.width() as u32);
        let locations = (first..=u32::MAX).take(count);
        let mut places = locations.flat_map(|at| components.clone().map(move |one| (at, one)));
        if !places.all(|place| taken.insert(place)) {
            return Err(attribute.error(format!(
                "{attribute} shares a location with another attribute, which is not supported in Vulkan"
            )));
        }
    }
    Ok(taken)
}
