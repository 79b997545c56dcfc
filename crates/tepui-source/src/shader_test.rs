//! Reads piglit's `.shader_test` files: the shaders of one program, and a script that draws with it.
//!
//! A line that starts with `[name]` opens a section. Sections borrow their text, so that a writer
//! can replace the shaders and keep the rest byte for byte.

/// What `[vertex shader passthrough]` stands for.
pub const PASSTHROUGH: &str = "\
#if __VERSION__ >= 130
in vec4 piglit_vertex;
#else
attribute vec4 piglit_vertex;
#endif
void main() { gl_Position = piglit_vertex; }
";

#[derive(Clone, Debug)]
pub struct ShaderTest<'a> {
    /// What comes before the first section.
    pub preamble: &'a str,
    pub sections: Vec<Section<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Section<'a> {
    /// What stands between the brackets.
    pub name: &'a str,
    /// The line that opens it, with its line end.
    pub heading: &'a str,
    pub body: &'a str,
    /// The number of the body's first line in the file, from 1.
    pub line: u32,
}

/// What `[require]` says about compiling and linking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Requirements {
    /// The version of a shader without `#version`, such as 150.
    pub glsl_version: Option<u16>,
    pub is_es: bool,
    /// `GL COMPAT`: the context has the compatibility profile.
    pub is_compatibility: bool,
    /// `SEPARABLE PROGRAM ENABLED`: the stages make one separable program.
    pub is_separable: bool,
    /// `SSO ENABLED`: each stage is a separable program of its own.
    pub has_separate_stages: bool,
}

impl<'a> ShaderTest<'a> {
    pub fn parse(text: &'a str) -> ShaderTest<'a> {
        let mut test = ShaderTest {
            preamble: "",
            sections: Vec::new(),
        };
        let (mut start, mut end) = (0, 0);
        for (line, number) in text.split_inclusive('\n').zip(1u32..) {
            end += line.len();
            if let Some(name) = heading_name(line) {
                start = end;
                test.sections.push(Section {
                    name,
                    heading: line,
                    body: "",
                    line: number + 1,
                });
            } else if let Some(section) = test.sections.last_mut() {
                section.body = &text[start..end];
            } else {
                test.preamble = &text[..end];
            }
        }
        test
    }

    /// The lines of every section of this name, trimmed, without comments and empty ones.
    pub fn lines(&self, name: &str) -> impl Iterator<Item = &'a str> {
        let sections = self
            .sections
            .iter()
            .filter(move |section| section.name == name);
        let lines = sections.flat_map(|section| section.body.lines());
        lines
            .map(|line| line.split('#').next().unwrap_or_default().trim())
            .filter(|line| !line.is_empty())
    }

    pub fn requirements(&self) -> Requirements {
        let mut found = Requirements::default();
        for line in self.lines("require") {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["GLSL", ref rest @ ..] => {
                    found.is_es |= rest.first() == Some(&"ES");
                    found.glsl_version = least_version(line).or(found.glsl_version);
                }
                ["GL", "ES", ..] => found.is_es = true,
                ["GL", "COMPAT", ..] => found.is_compatibility = true,
                ["SEPARABLE", "PROGRAM", "ENABLED"] => found.is_separable = true,
                ["SSO", "ENABLED"] => found.has_separate_stages = true,
                _ => {}
            }
        }
        found
    }
}

impl<'a> Section<'a> {
    /// For a unit of GLSL, the file extension of its stage and its source.
    pub fn shader(&self) -> Option<(&'static str, &'a str)> {
        let stage = match self.name {
            "vertex shader passthrough" => return Some(("vert", PASSTHROUGH)),
            "vertex shader" => "vert",
            "tessellation control shader" => "tesc",
            "tessellation evaluation shader" => "tese",
            "geometry shader" => "geom",
            "fragment shader" => "frag",
            "compute shader" => "comp",
            _ => return None,
        };
        Some((stage, self.body))
    }

    /// Whether it is GLSL, or holds no code at all. Assembly programs and SPIR-V are neither.
    pub fn is_known(&self) -> bool {
        self.shader().is_some()
            || matches!(self.name, "require" | "test" | "vertex data")
            || matches!(self.name, "shader include" | "shader include paths")
    }
}

/// GLSL may start a line with an index, so a name is more than one letter and stands alone.
fn heading_name(line: &str) -> Option<&str> {
    let (name, rest) = line.strip_prefix('[')?.split_once(']')?;
    let is_words = name
        .bytes()
        .all(|byte| byte.is_ascii_lowercase() || byte == b' ');
    let rest = rest.trim_start();
    let stands_alone = rest.is_empty() || rest.starts_with(['#', '/']);
    (is_words && name.len() > 1 && stands_alone).then_some(name)
}

/// The 450 of `GLSL >= 4.5` or `GLSL >= 4.50`.
fn least_version(line: &str) -> Option<u16> {
    let (_, number) = line.split_once(">=").or_else(|| line.split_once("=="))?;
    let (major, minor) = number.trim().split_once('.')?;
    format!("{major}{minor:0<2}").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "# About\r\n[require]\r\nGLSL ES >= 3.1 # why\r\nSSO ENABLED\r\n\
        [vertex shader passthrough]\n[fragment shader] \nint a = b\n[i];\n[test]\nclear";

    #[test]
    fn sections_keep_every_byte_and_know_their_lines() {
        let test = ShaderTest::parse(TEXT);
        let parts = test.sections.iter().flat_map(|one| [one.heading, one.body]);
        assert_eq!(test.preamble.to_owned() + &parts.collect::<String>(), TEXT);
        assert_eq!(test.sections[1].shader(), Some(("vert", PASSTHROUGH)));
        assert_eq!(
            test.sections[2].shader(),
            Some(("frag", "int a = b\n[i];\n"))
        );
        assert_eq!(test.sections[2].line, 7);
        assert!(test.lines("test").eq(["clear"]));
    }

    #[test]
    fn requirements_give_the_version_and_the_kind_of_program() {
        let expected = Requirements {
            glsl_version: Some(310),
            is_es: true,
            has_separate_stages: true,
            ..Requirements::default()
        };
        assert_eq!(ShaderTest::parse(TEXT).requirements(), expected);
    }
}
