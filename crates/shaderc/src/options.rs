//! `shaderc_compile_options_t`. A setter cannot fail, so a wrong value fails each later compilation.

use std::collections::BTreeSet;
use std::ffi::{c_char, c_int, c_void};

use tepui::{Lint, OptionError, Options, SpirvVersion, Stage, Warnings};

use crate::includes::{Callbacks, Release, Resolve};
use crate::kinds::{self, PROFILES, ShaderKind, invalid};

#[derive(Clone, Default)]
pub struct Settings {
    options: Options,
    pub callbacks: Callbacks,
    pub max_id_bound: Option<u32>,
    has_no_warnings: bool,
    /// What is switched on, and not supported.
    lacking: BTreeSet<&'static str>,
    first_fault: Option<OptionError>,
}

impl Settings {
    pub fn options(&self) -> Result<Options, OptionError> {
        let lacking = (self.lacking.first()).map(|&what| OptionError::Unsupported(what.into()));
        if let Some(fault) = self.first_fault.clone().or(lacking) {
            return Err(fault);
        }
        let mut options = self.options.clone();
        if self.has_no_warnings {
            options.warnings = Warnings::Ignore;
        }
        // The caller could not switch off a warning that libshaderc lacks, and it might be fatal.
        for &lint in Lint::ALL {
            options.set_lint(lint, false);
        }
        Ok(options)
    }
}

type Handle<'a> = Option<&'a mut Settings>;

fn set(handle: Handle, change: impl FnOnce(&mut Options)) {
    if let Some(settings) = handle {
        change(&mut settings.options);
    }
}

fn try_set(handle: Handle, change: impl FnOnce(&mut Options) -> Result<(), OptionError>) {
    if let Some(settings) = handle
        && let Err(fault) = change(&mut settings.options)
    {
        settings.first_fault.get_or_insert(fault);
    }
}

fn lack(handle: Handle, what: &'static str, is_on: bool) {
    match handle {
        Some(settings) if is_on => settings.lacking.insert(what),
        Some(settings) => settings.lacking.remove(what),
        None => false,
    };
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_initialize() -> Box<Settings> {
    Box::default()
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_clone(original: Option<&Settings>) -> Box<Settings> {
    Box::new(original.cloned().unwrap_or_default())
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_release(_: Option<Box<Settings>>) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn shaderc_compile_options_add_macro_definition(
    handle: Handle,
    name: *const c_char,
    name_length: usize,
    body: *const c_char,
    body_length: usize,
) {
    // SAFETY: the caller gives each with its length.
    let texts = unsafe {
        [
            crate::bytes(name, name_length),
            crate::bytes(body, body_length),
        ]
    };
    let [name, body] = texts.map(String::from_utf8_lossy);
    set(handle, |options| options.define(name, body));
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_include_callbacks(
    handle: Handle,
    resolve: Option<Resolve>,
    release: Option<Release>,
    user_data: *mut c_void,
) {
    if let Some(settings) = handle {
        settings.callbacks = Callbacks {
            resolve,
            release,
            user_data,
        };
    }
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_forced_version_profile(
    handle: Handle,
    version: c_int,
    profile: c_int,
) {
    try_set(handle, |options| {
        let name = PROFILES.get(profile as usize);
        let name = name.ok_or_else(|| invalid(profile, "a profile"))?;
        options.force_version(&format!("{version}{name}"))
    });
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_target_env(handle: Handle, api: c_int, version: u32) {
    try_set(handle, |options| {
        options.target_env = kinds::target_env(api, version)?;
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_target_spirv(handle: Handle, word: u32) {
    try_set(handle, |options| {
        let version = SpirvVersion::new(word >> 16, word >> 8 & 0xff);
        options.spirv_version = Some(version.ok_or_else(|| invalid(word, "a SPIR-V version"))?);
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_optimization_level(handle: Handle, level: c_int) {
    set(handle, |options| options.optimise = level != 0);
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_generate_debug_info(handle: Handle) {
    set(handle, |options| options.debug_info = true);
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_suppress_warnings(handle: Handle) {
    if let Some(settings) = handle {
        settings.has_no_warnings = true;
    }
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_warnings_as_errors(handle: Handle) {
    set(handle, |options| options.warnings = Warnings::Deny);
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_limit(handle: Handle, limit: c_int, value: c_int) {
    try_set(handle, |options| {
        options.set_limit(kinds::limit_name(limit)?, value)
    });
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_max_id_bound(handle: Handle, bound: u32) {
    if let Some(settings) = handle {
        settings.max_id_bound = Some(bound);
    }
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_binding_base(handle: Handle, kind: c_int, base: u32) {
    try_set(handle, |options| set_base(options, None, kind, base));
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_binding_base_for_stage(
    handle: Handle,
    shader: c_int,
    kind: c_int,
    base: u32,
) {
    try_set(handle, |options| match kinds::shader_kind(shader)? {
        ShaderKind::Forced(stage) | ShaderKind::Default(Some(stage)) => {
            set_base(options, Some(stage), kind, base)
        }
        ShaderKind::Default(None) => Err(invalid(shader, "a stage")),
    });
}

fn set_base(
    options: &mut Options,
    stage: Option<Stage>,
    kind: c_int,
    base: u32,
) -> Result<(), OptionError> {
    if let Some(kind) = kinds::resource_kind(kind)? {
        options.set_binding_base(kind, stage, base);
    }
    Ok(())
}

/// Setters of a `bool`, each with the field that it sets.
macro_rules! switches {
    ($($function:ident => $field:ident,)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $function(handle: Handle, is_on: bool) {
            set(handle, |options| options.$field = is_on);
        }
    )*};
}

switches! {
    shaderc_compile_options_set_auto_bind_uniforms => auto_bind_uniforms,
    shaderc_compile_options_set_auto_map_locations => auto_map_locations,
    shaderc_compile_options_set_vulkan_rules_relaxed => relaxed,
    shaderc_compile_options_set_invert_y => invert_y,
    shaderc_compile_options_set_nan_clamp => nan_clamp,
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_source_language(handle: Handle, language: c_int) {
    lack(handle, "HLSL", language != 0);
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_auto_combined_image_sampler(handle: Handle, is_on: bool) {
    lack(handle, "combining images and samplers", is_on);
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_hlsl_io_mapping(handle: Handle, is_on: bool) {
    lack(handle, "HLSL's mapping of bindings", is_on);
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_hlsl_offsets(handle: Handle, is_on: bool) {
    lack(handle, "HLSL's layout of blocks", is_on);
}

/// Bindings are always preserved.
#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_preserve_bindings(_: Handle, _: bool) {}

// These four concern only HLSL source, which is refused.

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_hlsl_functionality1(_: Handle, _: bool) {}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_hlsl_16bit_types(_: Handle, _: bool) {}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_hlsl_register_set_and_binding(
    _: Handle,
    _register: *const c_char,
    _set: *const c_char,
    _binding: *const c_char,
) {
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(
    _: Handle,
    _shader: c_int,
    _register: *const c_char,
    _set: *const c_char,
    _binding: *const c_char,
) {
}

#[unsafe(no_mangle)]
unsafe extern "C" fn shaderc_parse_version_profile(
    text: *const c_char,
    version: *mut c_int,
    profile: *mut c_int,
) -> bool {
    // SAFETY: the caller ends it in NUL.
    let text = String::from_utf8_lossy(unsafe { crate::string(text) });
    let name = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = text[..text.len() - name.len()].parse().ok();
    let position = PROFILES.iter().position(|&known| known == name);
    let Some((number, position)) = number.zip(position) else {
        return false;
    };
    // Whether the profile goes with the number is judged when they are used.
    let is_version = |profile| {
        Options::default()
            .force_version(&format!("{number}{profile}"))
            .is_ok()
    };
    if !["", "es"].into_iter().any(is_version) {
        return false;
    }
    // SAFETY: the caller gives room for an `int` at each.
    unsafe {
        crate::put(version, number);
        crate::put(profile, position as c_int);
    }
    true
}
