//! Prints the header, the execution modes and the globals.

use super::symbols::quoted;
use super::{Printer, symbol, words};
use crate::{Api, Builtin, GlobalId, Profile, Qualifier, Qualifiers};

impl Printer<'_> {
    pub(super) fn header(&self) -> String {
        let module = self.module;
        let profile = match module.version.profile {
            Profile::Core => "core",
            Profile::Compatibility => "compatibility",
            Profile::Es => "es",
        };
        let api = match module.api {
            Api::Vulkan => "vulkan",
            Api::OpenGl => "opengl",
        };
        let (stage, number) = (module.stage.short_name(), module.version.number);
        let mut text = format!("shader {stage} {number} {profile} {api}\n");
        for &extension in &module.extensions {
            text += &format!("extension {}\n", quoted(module.names.text(extension)));
        }
        text
    }

    pub(super) fn modes(&mut self) -> String {
        let modes = &self.module.modes;
        let valued = |key: &str, value: Option<&str>| Some(format!("{key} {}", value?));
        let number = |key: &str, value: Option<u32>| Some(format!("{key} {}", value?));
        let flag = |key: &str, is_set: bool| is_set.then(|| key.to_owned());
        let size = modes.workgroup_size.map(|size| self.constants(&size));
        let single = [
            valued("workgroup_size", size.as_deref()),
            valued("input_primitive", modes.input_primitive.map(|m| m.name())),
            valued("output_primitive", modes.output_primitive.map(|m| m.name())),
            number("output_vertices", modes.output_vertices),
            number("output_primitives", modes.output_primitives),
            number("invocations", modes.invocations),
            valued("spacing", modes.spacing.map(|m| m.name())),
            valued("winding", modes.winding.map(|m| m.name())),
            valued("depth_layout", modes.depth_layout.map(|m| m.name())),
            flag("point_mode", modes.point_mode),
            flag("early_fragment_tests", modes.early_fragment_tests),
            flag("origin_upper_left", modes.origin_upper_left),
            flag("pixel_center_integer", modes.pixel_center_integer),
            flag("transform_feedback", modes.transform_feedback),
            flag("all_invariant", modes.all_invariant),
        ];
        let blends = modes.blend_support.iter();
        let strides = modes.xfb_strides.iter();
        (single.into_iter().flatten())
            .chain(modes.flags.names())
            .chain(blends.map(|equation| format!("blend_support {equation}")))
            .chain(strides.map(|(buffer, stride)| format!("xfb_stride {buffer}, {stride}")))
            .map(|mode| format!("mode {mode}\n"))
            .collect()
    }

    pub(super) fn global(&mut self, id: GlobalId) -> String {
        let global = self.module.global(id);
        let ty = self.ty(global.ty);
        let (space, name) = (global.space.name(), &self.globals[id.index()]);
        let mut line = format!("{space} {name}: {ty}");
        line += &qualifiers(&global.qualifiers, global.builtin);
        line += &words(global.is_mentioned.then_some("mentioned"));
        line += &words(global.is_written.then_some("written"));
        if let Some(initialiser) = global.initialiser {
            line += &format!(" = {}", self.constant(initialiser));
        }
        line + "\n"
    }

    pub(super) fn named_constants(&mut self) -> String {
        let mut text = String::new();
        for constant in &self.module.named_constants {
            let name = quoted(self.module.names.text(constant.name));
            text += &format!("exported {name} = {}\n", self.constant(constant.value));
        }
        text
    }

    /// The initialisers, and the entry point unless it is the one that parsing assumes.
    pub(super) fn roles(&self) -> String {
        let mut text = String::new();
        let assumed = self.functions.iter().position(|name| name == "@main");
        match self.module.entry.map(|id| id.index()) {
            entry if entry == assumed => {}
            Some(index) => text += &format!("entry {}\n", symbol(&self.functions, index)),
            None => text += "entry none\n",
        }
        for id in &self.module.initialisers {
            text += &format!("initialiser {}\n", symbol(&self.functions, id.index()));
        }
        text
    }
}

pub(super) fn flags(flags: Qualifier) -> String {
    words(flags.iter_names().map(|(name, _)| name.to_lowercase()))
}

/// A layout value is in parentheses where the source did not spell it out.
pub(super) fn qualifiers(qualifiers: &Qualifiers, builtin: Option<Builtin>) -> String {
    let values = qualifiers.layout_values().map(|(id, value)| {
        let name = id.name();
        match qualifiers.written(id) {
            Some(_) => format!("{name}={value}"),
            None => format!("{name}=({value})"),
        }
    });
    [
        words(qualifiers.precision.keyword()),
        flags(qualifiers.flags),
        words(qualifiers.packing.map(|packing| packing.name())),
        words(qualifiers.format.map(|format| format.name())),
        words(values),
        words(builtin.map(|builtin| format!("builtin={}", builtin.name()))),
    ]
    .concat()
}
