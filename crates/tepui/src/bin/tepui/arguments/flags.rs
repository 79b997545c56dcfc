//! Reads the flags of a compilation. glslc's depend on their position and join their values in
//! several ways, which a general parser does not fit.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use tepui::{Emit, OptionError, ResourceKind, Stage, Warnings};

use super::values::{
    as_text, c_identifier, invalid, is_identifier, missing_value, parse_emit, parse_lint,
    parse_number,
};
use super::{Request, Result, help};
use crate::call::{Call, Input, is_standard_stream};
use crate::input::read_text;
use crate::manual;

/// Reads a compilation, and does not yet ask whether its inputs and outputs go together.
pub fn parse_flags(arguments: Vec<OsString>) -> Result<Request> {
    let mut parser = Parser {
        rest: arguments.into_iter(),
        call: Call::default(),
        stage: None,
        switches: Switches::default(),
    };
    while let Some(argument) = parser.rest.next() {
        let path = Path::new(&argument);
        if !argument.as_encoded_bytes().starts_with(b"-") || is_standard_stream(path) {
            parser.add_input(argument.into())?;
            continue;
        }
        match as_text(argument)?.as_str() {
            "-h" | "--help" => return Ok(help()),
            "--version" => {
                let version = format!("tepui {}\n", env!("CARGO_PKG_VERSION"));
                return Ok(Request::Print(version));
            }
            "--man" => return Ok(Request::Print(manual::man_page())),
            flag => match flag.strip_prefix("--completions=") {
                Some(shell) => return manual::completions(shell).map(Request::Print),
                None => parser.flag(flag)?,
            },
        }
    }
    parser.finish()
}

/// Flags that outrank each other whatever their order, and so are weighed at the end.
#[derive(Default)]
struct Switches {
    optimise: Option<bool>,
    assembly: bool,
    preprocess_only: bool,
    syntax_only: bool,
    no_warnings: bool,
    preserve_bindings: bool,
    show_limits: bool,
}

struct Parser {
    rest: std::vec::IntoIter<OsString>,
    call: Call,
    stage: Option<Stage>,
    switches: Switches,
}

impl Parser {
    fn add_input(&mut self, path: PathBuf) -> Result<()> {
        let extension = path.extension().and_then(|text| text.to_str());
        if let Some(kind @ ("hlsl" | "spvasm")) = extension {
            return Err(OptionError::Unsupported(format!("`.{kind}` input")));
        }
        self.call.inputs.push(Input {
            path,
            stage: self.stage,
        });
        Ok(())
    }

    fn flag(&mut self, flag: &str) -> Result<()> {
        let Call {
            options,
            dependencies,
            ..
        } = &mut self.call;
        match flag {
            "-c" => self.call.separately = true,
            "--link" => self.call.link = true,
            "--verbose" => self.call.verbose = true,
            "--separable" => options.separable = true,
            "-S" => self.switches.assembly = true,
            "-E" => self.switches.preprocess_only = true,
            "-fsyntax-only" => self.switches.syntax_only = true,
            "-O" | "-Os" | "-O1" | "-O2" | "-O3" => self.switches.optimise = Some(true),
            "-O0" => self.switches.optimise = Some(false),
            "-gV" => options.source_level_debug = true,
            "-gVS" => (options.source_level_debug, options.debug_info) = (true, true),
            "-g" => options.debug_info = true,
            "--minify" => options.minify = true,
            "--relaxed" => options.relaxed = true,
            "--remap-depth" => options.remap_depth = true,
            "--strip" => options.strip = true,
            "--exact" => options.exact = true,
            "-w" => self.switches.no_warnings = true,
            "-Werror" => options.warnings = Warnings::Deny,
            "--time-passes" => options.time_passes = true,
            "-M" | "-MM" => dependencies.only = true,
            "-MD" | "-MMD" => dependencies.also = true,
            "-MP" => dependencies.phony_rules = true,
            "-fauto-map-locations" => options.auto_map_locations = true,
            "-fauto-bind-uniforms" => options.auto_bind_uniforms = true,
            "-finvert-y" => options.invert_y = true,
            "-fnan-clamp" => options.nan_clamp = true,
            "-fpreserve-bindings" => self.switches.preserve_bindings = true,
            "--show-limits" => self.switches.show_limits = true,
            "-flimit-file" => {
                let path = self.value(flag, "")?;
                self.set_limits(&read_text(Path::new(&path))?)?;
            }
            _ if flag.starts_with("-W") => {
                let name = flag.strip_prefix("-Wno-");
                options.set_lint(
                    parse_lint(flag, name.unwrap_or(&flag[2..]))?,
                    name.is_none(),
                );
            }
            _ if flag.ends_with("-binding-base") && flag.starts_with("-f") => {
                self.binding_base(flag)?;
            }
            _ => return self.flag_with_value(flag),
        }
        Ok(())
    }

    /// A flag whose value follows `=`.
    fn flag_with_value(&mut self, flag: &str) -> Result<()> {
        let options = &mut self.call.options;
        match flag.split_once('=').unwrap_or_default() {
            ("--target-env", value) => self.call.target_env = Some(value.parse()?),
            ("--xfb-varyings", value) => options
                .xfb_varyings
                .extend(value.split(',').map(str::to_owned)),
            ("--reflect", value) => {
                options.reflect = true;
                self.call.reflection = Some(value.into());
            }
            ("--target-spv", value) => options.spirv_version = Some(value.parse()?),
            ("--emit", value) => options.emit = parse_emit(value)?,
            ("--device", value) => options.device = value.parse()?,
            ("--disable-pass", value) => {
                (value.split(',')).try_for_each(|name| options.disable_pass(name))?;
            }
            ("--print-after", value) => {
                (value.split(',')).try_for_each(|name| options.print_after(name))?;
                self.call.prints_passes = true;
            }
            ("--message-format", value) => self.call.messages = value.parse()?,
            ("-std", value) => options.force_version(value)?,
            ("-mfmt", value) => self.call.format = Some(value.parse()?),
            ("--vn", name) => self.call.array_name = Some(c_identifier(name)?),
            ("-fshader-stage", value) => self.stage = Some(value.parse()?),
            ("--entry-point", value) => options.entry_point = value.to_owned(),
            // glslc heeds it only for HLSL, so a program that is built with it looks for `main`.
            ("-fentry-point", _) => {}
            ("-flimit", value) => self.set_limits(value)?,
            _ => return self.short_flag(flag),
        }
        Ok(())
    }

    /// A flag whose value is joined to it, or is the next argument.
    fn short_flag(&mut self, flag: &str) -> Result<()> {
        const NAMES: [&str; 8] = ["-o", "-I", "-D", "-MF", "-MT", "-MQ", "-j", "-x"];
        let Some(name) = NAMES.into_iter().find(|name| flag.starts_with(name)) else {
            return Err(unknown_flag(flag));
        };
        let value = self.value(name, &flag[name.len()..])?;
        match name {
            "-o" => self.call.output = Some(value.into()),
            "-I" => self.call.include_dirs.push(value.into()),
            "-MF" => self.call.dependencies.file = Some(value.into()),
            "-MT" | "-MQ" => self.call.dependencies.target = Some(value.into()),
            "-j" => self.call.threads = Some(parse_number(name, &as_text(value)?)?),
            "-D" => self.define(&as_text(value)?)?,
            _ => match as_text(value)?.as_str() {
                "glsl" => {}
                "hlsl" => return Err(OptionError::Unsupported("HLSL".into())),
                other => return Err(invalid(format!("`{other}` is not a language for `-x`"))),
            },
        }
        Ok(())
    }

    fn value(&mut self, flag: &str, joined: &str) -> Result<OsString> {
        if !joined.is_empty() {
            return Ok(joined.into());
        }
        self.rest.next().ok_or_else(|| missing_value(flag))
    }

    fn define(&mut self, definition: &str) -> Result<()> {
        let (name, body) = definition.split_once('=').unwrap_or((definition, ""));
        let bare = name.split('(').next().unwrap_or(name);
        if !is_identifier(bare) {
            return Err(invalid(format!("`-D` needs a macro's name, not `{name}`")));
        }
        if name.starts_with("GL_") {
            let message = format!("`{name}` is reserved, like all macros that start with `GL_`");
            return Err(invalid(message));
        }
        self.call.options.define(name, body);
        Ok(())
    }

    fn binding_base(&mut self, flag: &str) -> Result<()> {
        let kind = match flag {
            "-fubo-binding-base" | "-fcbuffer-binding-base" => Some(ResourceKind::UniformBuffer),
            "-fssbo-binding-base" => Some(ResourceKind::StorageBuffer),
            "-ftexture-binding-base" => Some(ResourceKind::Texture),
            "-fsampler-binding-base" => Some(ResourceKind::Sampler),
            "-fimage-binding-base" => Some(ResourceKind::Image),
            // GLSL has no resource of this kind.
            "-fuav-binding-base" => None,
            _ => return Err(unknown_flag(flag)),
        };
        let mut value = as_text(self.value(flag, "")?)?;
        let stage = value.parse::<Stage>().ok();
        if stage.is_some() {
            value = as_text(self.value(flag, "")?)?;
        }
        let base = parse_number(flag, &value)?;
        if let Some(kind) = kind {
            self.call.options.set_binding_base(kind, stage, base);
        }
        Ok(())
    }

    fn set_limits(&mut self, settings: &str) -> Result<()> {
        let mut words = settings.split_whitespace();
        while let Some(name) = words.next() {
            let value = parse_number(name, words.next().unwrap_or_default())?;
            self.call.options.set_limit(name, value)?;
        }
        Ok(())
    }

    fn finish(self) -> Result<Request> {
        let Parser {
            mut call, switches, ..
        } = self;
        call.options.target_env = call.target_env_for(&call.inputs);
        let options = &mut call.options;
        options.optimise = switches.optimise.unwrap_or(!options.source_level_debug);
        if switches.show_limits {
            let line = |(name, value)| format!("{name} {value}\n");
            return Ok(Request::Print(options.limit_values().map(line).collect()));
        }
        if switches.preserve_bindings && options.strip {
            return Err(invalid(
                "`--strip` and `-fpreserve-bindings` exclude each other",
            ));
        }
        if options.remap_depth && !options.relaxed {
            return Err(invalid("`--remap-depth` needs `--relaxed`"));
        }
        if options.minify && options.emit != Emit::Glsl {
            return Err(invalid("`--minify` needs `--emit=glsl`"));
        }
        if switches.no_warnings || call.dependencies.only {
            options.warnings = Warnings::Ignore;
        }
        if switches.preprocess_only || call.dependencies.only {
            options.emit = Emit::Preprocessed;
        } else if switches.syntax_only {
            options.emit = Emit::Nothing;
        } else if switches.assembly && options.emit == Emit::Spirv {
            options.emit = Emit::SpirvAssembly;
        }
        call.separately |= switches.assembly;
        Ok(Request::Compile(Box::new(call)))
    }
}

fn unknown_flag(flag: &str) -> OptionError {
    let name = flag.split('=').next().unwrap_or(flag);
    let is_for_hlsl = name.starts_with("-fhlsl")
        || matches!(
            name,
            "-fresource-set-binding" | "-fauto-combined-image-sampler"
        );
    match name {
        _ if is_for_hlsl => OptionError::Unsupported(format!("`{name}`")),
        "--target-env" | "--target-spv" | "--emit" | "--disable-pass" | "-std" | "-mfmt"
        | "-fshader-stage" | "-fentry-point" | "-flimit" | "--entry-point" | "--xfb-varyings"
        | "--completions" | "--print-after" | "--message-format" | "--reflect" | "--vn"
        | "--device" => invalid(format!("`{name}` takes its value after `=`")),
        _ => invalid(format!("unknown flag `{flag}`; `--help` lists them")),
    }
}
