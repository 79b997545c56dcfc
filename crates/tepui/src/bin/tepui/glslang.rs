//! glslangValidator's command line, which `-V` or `-G` selects. Each of its flags is turned into
//! those of our own that mean the same.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use tepui::{OptionError, Stage};

use crate::arguments::{Request, Result, as_text, invalid, missing_value, parse_flags};
use crate::call::{Call, STANDARD_STREAM};

/// What becomes of a flag.
enum Meaning {
    /// It is this flag of ours.
    Is(&'static str),
    /// Its value, the next argument, follows this.
    Prefixes(&'static str),
    /// It is this flag of ours, which takes a number and perhaps a stage before that.
    Shifts(&'static str),
    /// It asks for what happens anyway, or is only about glslang's own working.
    Nothing,
}

fn meaning(flag: &str) -> Option<Meaning> {
    use Meaning::*;
    // Those that end in `binding` may also end in `bindings`.
    let singular = flag.strip_suffix('s').filter(|f| f.ends_with("binding"));
    Some(match singular.unwrap_or(flag) {
        "-x" => Is("-mfmt=num"),
        "-Od" => Is("-O0"),
        "-g0" => Is("--strip"),
        "-l" => Is("--link"),
        "-s" | "--suppress-warnings" => Is("-w"),
        "-v" => Is("--version"),
        "--stdin" => Is(STANDARD_STREAM),
        "--aml" | "--auto-map-locations" => Is("-fauto-map-locations"),
        "--amb" | "--auto-map-binding" => Is("-fauto-bind-uniforms"),
        "--iy" | "--invert-y" => Is("-finvert-y"),
        "--nan-clamp" => Is("-fnan-clamp"),
        "--vn" | "--variable-name" => Prefixes("--vn="),
        "--D" | "--define-macro" => Prefixes("-D"),
        "-e" | "--entry-point" => Prefixes("--entry-point="),
        "--glsl-version" => Prefixes("-std="),
        "--sub"
        | "--scb"
        | "--shift-ubo-binding"
        | "--shift-UBO-binding"
        | "--shift-cbuffer-binding" => Shifts("-fubo-binding-base"),
        "--sbb" | "--shift-ssbo-binding" => Shifts("-fssbo-binding-base"),
        "--stb" | "--shift-texture-binding" => Shifts("-ftexture-binding-base"),
        "--ssb" | "--shift-sampler-binding" => Shifts("-fsampler-binding-base"),
        "--sib" | "--shift-image-binding" => Shifts("-fimage-binding-base"),
        "--suavb" | "--shift-uav-binding" => Shifts("-fuav-binding-base"),
        "-V"
        | "-V100"
        | "-C"
        | "-t"
        | "--quiet"
        | "--spirv-val"
        | "--enhanced-msgs"
        | "--error-column"
        | "--discard-is-terminate" => Nothing,
        _ => return None,
    })
}

/// Flags that both commands have, or that only we have, and that take no separate value.
fn is_ours_too(flag: &str) -> bool {
    let is_joined = ["-D", "-I", "-j"]
        .iter()
        .any(|name| flag.len() > name.len() && flag.starts_with(name));
    let is_shared = matches!(flag, "-O" | "-Os" | "-O0" | "-g" | "-gV" | "-gVS" | "-E");
    let is_general = matches!(flag, "-w" | "-Werror" | "-h" | "--help" | "--version");
    let is_own = matches!(
        flag,
        "--strip" | "--exact" | "--relaxed" | "--remap-depth" | "--verbose"
    );
    let is_about_messages = flag == "--time-passes" || flag.starts_with("-W");
    is_about_messages
        || is_joined
        || is_shared
        || is_general
        || is_own
        || flag.starts_with("--") && flag.contains('=')
}

pub fn is_selected_by(arguments: &[OsString]) -> bool {
    let selectors = ["-V", "-V100", "-G", "-G100", "--client"];
    (arguments.iter()).any(|argument| selectors.iter().any(|flag| argument == flag))
}

pub fn parse(arguments: Vec<OsString>) -> Result<Request> {
    let mut translator = Translator {
        rest: arguments.into_iter(),
        flags: Vec::new(),
        stage: None,
    };
    while let Some(argument) = translator.rest.next() {
        if argument.as_encoded_bytes().starts_with(b"-") {
            translator.flag(&as_text(argument)?)?;
        } else {
            translator.flags.push(argument);
        }
    }
    let mut request = parse_flags(translator.flags)?;
    if let Request::Compile(call) = &mut request {
        follow_conventions(call, translator.stage)?;
        call.check()?;
    }
    Ok(request)
}

struct Translator {
    rest: std::vec::IntoIter<OsString>,
    flags: Vec<OsString>,
    /// `-S`, which applies to the files before it too.
    stage: Option<Stage>,
}

impl Translator {
    fn flag(&mut self, flag: &str) -> Result<()> {
        match meaning(flag) {
            Some(Meaning::Is(ours)) => self.add(ours),
            Some(Meaning::Prefixes(ours)) => {
                let value = self.text(flag)?;
                self.add(format!("{ours}{value}"));
            }
            Some(Meaning::Shifts(ours)) => self.shift(flag, ours)?,
            Some(Meaning::Nothing) => {}
            None => return self.other_flag(flag),
        }
        Ok(())
    }

    fn other_flag(&mut self, flag: &str) -> Result<()> {
        match flag {
            // First, so that a `--target-env` outranks it.
            "-G" | "-G100" => self.flags.insert(0, "--target-env=opengl".into()),
            "--client" => match self.text(flag)?.as_str() {
                "vulkan100" => {}
                "opengl100" => self.other_flag("-G")?,
                other => return Err(invalid(format!("`{other}` is not a client"))),
            },
            "--target-env" => {
                let name = self.text(flag)?;
                self.add(match name.strip_prefix("spirv") {
                    Some(version) => format!("--target-spv=spv{version}"),
                    None => format!("--target-env={name}"),
                });
            }
            "-S" => self.stage = Some(self.text(flag)?.parse()?),
            "-o" | "-I" | "-j" => self.pass_value(flag, flag)?,
            "--depfile" => {
                self.add("-MD");
                self.pass_value(flag, "-MF")?;
            }
            "--U" | "--undef-macro" => {
                let name = self.text(flag)?;
                self.undefine(&name);
            }
            "--sep" | "--source-entrypoint" => {
                if self.text(flag)? != "main" {
                    let what = "an entry point that the source does not call `main`";
                    return Err(OptionError::Unsupported(what.into()));
                }
            }
            "-D" => return Err(OptionError::Unsupported("HLSL".into())),
            _ if flag.starts_with("-U") => self.undefine(&flag[2..]),
            _ if is_ours_too(flag) => self.add(flag),
            _ => {
                let what = format!("with `-V` or `-G`, the flag `{flag}`");
                return Err(OptionError::Unsupported(what));
            }
        }
        Ok(())
    }

    fn add(&mut self, flag: impl Into<OsString>) {
        self.flags.push(flag.into());
    }

    fn value(&mut self, flag: &str) -> Result<OsString> {
        self.rest.next().ok_or_else(|| missing_value(flag))
    }

    fn text(&mut self, flag: &str) -> Result<String> {
        as_text(self.value(flag)?)
    }

    fn pass_value(&mut self, flag: &str, ours: &str) -> Result<()> {
        let value = self.value(flag)?;
        self.flags.extend([ours.into(), value]);
        Ok(())
    }

    fn shift(&mut self, flag: &str, ours: &str) -> Result<()> {
        let is_number = |text: &OsString| text.to_str().is_some_and(|t| t.parse::<u32>().is_ok());
        let starts_with_stage = !self.rest.as_slice().first().is_some_and(is_number);
        self.pass_value(flag, ours)?;
        if starts_with_stage {
            let base = self.value(flag)?;
            self.add(base);
        }
        if self.rest.as_slice().first().is_some_and(is_number) {
            return Err(OptionError::Unsupported(format!("`{flag}` for one set")));
        }
        Ok(())
    }

    fn undefine(&mut self, name: &str) {
        self.flags.retain(|flag| {
            let definition = flag.to_str().and_then(|text| text.strip_prefix("-D"));
            definition.is_none_or(|text| text.split(['=', '(']).next() != Some(name))
        });
    }
}

/// Finds each file's stage, and links where that is needed or asked for.
fn follow_conventions(call: &mut Call, stage: Option<Stage>) -> Result<()> {
    let mut stages = Vec::new();
    for input in &mut call.inputs {
        input.stage = stage.or_else(|| stage_in_name(&input.path));
        let Some(stage) = input.stage else {
            let message = format!("the name `{}` tells no stage: add `-S STAGE`", input.name());
            return Err(invalid(message));
        };
        if !stages.contains(&stage) {
            stages.push(stage);
        }
    }
    if stages.len() > 1 && call.output.is_some() {
        let message = "`-o` takes the output of one stage, and there are several";
        return Err(invalid(message));
    }
    let count = call.inputs.len();
    call.link = count > 1 && (call.link || stages.len() < count);
    call.options.separable = call.link;
    call.separately = true;
    call.names_by_stage = true;
    if call.link && call.output.is_none() && stages.len() == 1 {
        let name = format!("{}.{}", stages[0].extension(), call.suffix());
        call.output = Some(PathBuf::from(name));
    }
    Ok(())
}

/// `x.vert` and `x.vert.glsl` are both vertex shaders.
fn stage_in_name(path: &Path) -> Option<Stage> {
    let name = path.file_name()?.to_string_lossy();
    let (_, extension) = name.trim_end_matches(".glsl").rsplit_once('.')?;
    Stage::from_extension(extension)
}
