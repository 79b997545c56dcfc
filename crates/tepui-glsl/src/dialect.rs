//! What the module's version and extensions let the text say.

use rustc_hash::FxHashSet;
use tepui_ir::{AddressSpace, Api, Module, Type, Version};

use crate::Options;

#[derive(Clone, Debug)]
pub struct Dialect {
    pub minify: bool,
    pub strip: bool,
    /// `in`, `out` and `texture`, and the functions that came with them: `trunc`, `isnan`, `min`
    /// of integers, `mix` by booleans.
    pub is_modern: bool,
    /// `EXT_gpu_shader4`, which has much of that under other names.
    pub has_gpu_shader4: bool,
    /// `AMD_texture_texture4`
    pub has_texture4: bool,
    /// GLSL ES 1.00, whose Appendix A restricts loops and indices.
    pub is_es100: bool,
    /// Array constructors and assignment.
    has_array_values: bool,
    pub has_matrix_from_matrix: bool,
    /// Whether precision qualifiers mean anything.
    pub has_precision: bool,
    pub has_precise: bool,
    pub has_fma: bool,
    /// `mix` of integers and of booleans.
    pub has_integer_mix: bool,
    /// `uintBitsToFloat` and its kin.
    pub has_bit_casts: bool,
    /// The names of the interface, each of which hides a built-in function of that name.
    interface_names: FxHashSet<String>,
}

impl Dialect {
    pub fn of(module: &Module, options: &Options) -> Dialect {
        let version = module.version;
        let has_extension = |suffix: &str| {
            let mut names = module.extensions.iter();
            names.any(|&name| module.names.text(name).ends_with(suffix))
        };
        let has_gpu_shader5 = version.at_least(400, 320)
            || has_extension("_gpu_shader5")
            || has_extension("_extension_pack_es31a");
        Dialect {
            minify: options.minify,
            strip: options.strip,
            is_modern: version.at_least(130, 300),
            has_gpu_shader4: has_extension("_gpu_shader4"),
            has_texture4: has_extension("_texture_texture4"),
            is_es100: is_es100(version),
            has_array_values: version.at_least(120, 300),
            has_matrix_from_matrix: version.at_least(120, 100),
            has_precision: version.is_es() || module.api == Api::Vulkan,
            has_precise: has_gpu_shader5
                || (version.is_es() && has_extension("_tessellation_shader")),
            has_fma: has_gpu_shader5,
            has_integer_mix: version.at_least(450, 310) || has_extension("_shader_integer_mix"),
            has_bit_casts: version.at_least(330, 300)
                || has_gpu_shader5
                || has_extension("_shader_bit_encoding"),
            interface_names: interface_names(module),
        }
    }

    /// Whether a type has no constructor and no assignment. WebGL 1 has none for a struct that
    /// holds an array either.
    pub fn assigns_in_parts(&self, module: &Module, ty: Type) -> bool {
        !self.has_array_values && module.types.contents(ty).has_array
    }

    /// Whether the interface declares this name at global scope.
    pub fn is_interface_name(&self, name: &str) -> bool {
        self.interface_names.contains(name)
    }
}

fn is_es100(version: Version) -> bool {
    version.is_es() && version.number < 300
}

/// Whether the application or another stage can see variables of this space.
pub fn is_interface(space: AddressSpace) -> bool {
    use AddressSpace::*;
    !matches!(space, Function | Private | Workgroup)
}

fn interface_names(module: &Module) -> FxHashSet<String> {
    let mut names = Vec::new();
    for global in module.globals.iter().filter(|g| is_interface(g.space)) {
        names.push(global.name);
        let definition = module.types.as_struct(module.types.innermost(global.ty));
        if let Some(block) = definition.filter(|definition| definition.is_block) {
            names.push(block.name);
            if global.name.is_none() {
                names.extend(block.members.iter().map(|member| member.name));
            }
        }
    }
    names.extend(module.spec_constants.iter().map(|constant| constant.name));
    let texts = names.into_iter().map(|name| module.names.text(name));
    texts.map(str::to_owned).collect()
}
