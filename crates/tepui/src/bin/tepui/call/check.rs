//! Refuses a call whose flags, inputs and outputs do not go together.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use tepui::{Emit, OptionError};

use super::{Call, Input, is_shared, is_standard_stream};

impl Call {
    pub fn check(&self) -> Result<(), OptionError> {
        let several = self.jobs().len() > 1;
        let links = self.link || self.inputs.iter().any(Input::is_shader_test);
        let has_link_flag = self.options.separable || !self.options.xfb_varyings.is_empty();
        let rule = &self.dependencies;
        let is_binary = self.options.emit == Emit::Spirv;
        let has_rule_flag = rule.file.is_some() || rule.target.is_some();
        let message = if self.inputs.is_empty() {
            "no input files"
        } else if has_link_flag && !links {
            "`--separable` and `--xfb-varyings` need `--link`"
        } else if links && self.options.emit == Emit::Preprocessed {
            "`-E` and `-M` take single shaders, so not `--link` or a `.shader_test`"
        } else if links
            && (is_binary || self.options.emit == Emit::Intel)
            && !self.names_by_stage
            && self.output.as_deref().is_none_or(is_standard_stream)
        {
            "a linked program needs `-o FOLDER`, which gets a file for each stage"
        } else if several && self.output.is_some() {
            "`-o` takes the output of one input, and there are several"
        } else if several && self.reflection.is_some() {
            "`--reflect` takes the interface of one input or program, and there are several"
        } else if self.options.reflect
            && matches!(
                self.options.emit,
                Emit::Nothing | Emit::Preprocessed | Emit::Ir
            )
        {
            "`--reflect` describes the SPIR-V, so not with `-fsyntax-only`, `-E`, `-M` or `--emit=ir`"
        } else if several && is_binary && !self.separately {
            "several inputs need `-c`, which compiles each to a file of its own"
        } else if self.format.is_some() && !is_binary {
            "`-mfmt` only applies to binary SPIR-V, so not with `-S`, `-E`, `-M` or another `--emit`"
        } else if self.array_name.is_some() && !is_binary {
            "`--vn` only applies to binary SPIR-V"
        } else if rule.only && rule.also {
            "`-M` and `-MD` exclude each other"
        } else if (has_rule_flag || rule.phony_rules) && !rule.only && !rule.also {
            "`-MF`, `-MT` and `-MP` need `-M` or `-MD`"
        } else if several && has_rule_flag {
            "`-MF` and `-MT` take one input, and there are several"
        } else {
            return self.check_paths();
        };
        Err(OptionError::Invalid(message.into()))
    }

    /// Refuses to write over an input, or two things to one file.
    fn check_paths(&self) -> Result<(), OptionError> {
        let mut uses: HashMap<PathBuf, Use<'_>> = HashMap::with_capacity(2 * self.inputs.len());
        uses.extend(
            self.inputs
                .iter()
                .map(|input| (input.path.clone(), Use::Input)),
        );
        for input in self.jobs().map(|inputs| &inputs[0]) {
            let written = [
                (self.output_of(input), Use::Output(&input.path)),
                (self.side_car_of(input), Use::Output(&input.path)),
                (self.reflection.clone(), Use::Reflection),
                (self.depfile_of(input), Use::Rule(&input.path)),
            ];
            for (path, new) in written {
                let Some(path) = path.filter(|path| !is_shared(path)) else {
                    continue;
                };
                let old = match self.is_named_by_flag(&path) && self.is_input(&path) {
                    true => Use::Input,
                    false => *uses.entry(path.clone()).or_insert(new),
                };
                if old != new {
                    let message = format!("`{}` would be both {old} and {new}", path.display());
                    return Err(OptionError::Invalid(message));
                }
            }
        }
        Ok(())
    }

    /// Only such a path is worth a look at the disk: the others end in a suffix of ours.
    fn is_named_by_flag(&self, path: &Path) -> bool {
        [&self.output, &self.reflection, &self.dependencies.file]
            .iter()
            .any(|named| named.as_deref() == Some(path))
    }
}

/// What a call uses a file for.
#[derive(Clone, Copy, PartialEq)]
enum Use<'a> {
    Input,
    Output(&'a Path),
    Reflection,
    Rule(&'a Path),
}

impl std::fmt::Display for Use<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Use::Input => write!(formatter, "an input"),
            Use::Output(input) => write!(formatter, "the output of `{}`", input.display()),
            Use::Reflection => write!(formatter, "the reflection"),
            Use::Rule(input) => write!(formatter, "the Make rule of `{}`", input.display()),
        }
    }
}
