//! Reads the `[test]` and `[vertex data]` sections into commands.

mod buffers;
mod commands;
mod draws;
mod limits;
mod patterns;
mod probes;
mod settings;
mod textures;
mod vertex_data;
mod words;

use tepui_ir::{Stage, Type};
use tepui_source::shader_test::ShaderTest;

use crate::resources::{BufferKind, Format, Parameter, Shape, Texture};
use crate::{Halt, Stop};
pub(crate) use buffers::BufferScalar;
pub(crate) use draws::{Draw, Topology, Vertices};
use limits::Totals;
pub(crate) use probes::{Area, Probe, Rectangle};
pub(crate) use settings::{CLIP_PLANES, Capability, PolygonMode, Setting};
pub(crate) use vertex_data::{Column, VertexData};

const DEFAULT_WINDOW: [usize; 2] = [250, 250];

pub(crate) struct Script {
    pub window: [usize; 2],
    pub is_es: bool,
    pub has_separate_stages: bool,
    pub vertex_data: VertexData,
    /// Each with its line in the file.
    pub commands: Vec<(u32, Command)>,
    totals: Totals,
}

pub(crate) enum Command {
    /// One that makes no difference here, such as a memory barrier.
    Nothing,
    ExpectLinkError,
    Set(Setting),
    Clear,
    Uniform {
        /// Or its location.
        name: String,
        ty: Type,
        words: Vec<u64>,
    },
    Subroutine {
        stage: Stage,
        uniform: String,
        function: String,
    },
    NewBuffer {
        kind: BufferKind,
        binding: u32,
        size: u64,
    },
    WriteBuffer(BufferScalar, u64),
    NewTexture {
        unit: u64,
        texture: Box<Texture>,
    },
    /// For the unit of the latest new texture.
    TextureParameter(Shape, Parameter),
    BindImage {
        unit: u64,
        format: Format,
    },
    Framebuffer {
        draws: bool,
        reads: bool,
        /// The units of its textures; none for the window.
        units: Vec<u64>,
    },
    Draw(Draw),
    Dispatch([u32; 3]),
    Probe(Probe),
}

impl Script {
    pub fn parse(test: &ShaderTest) -> Result<Script, Halt> {
        if let Some(section) = test.sections.iter().find(|section| !section.is_known()) {
            return Err(Stop::Unsupported(format!("the section `[{}]`", section.name)).into());
        }
        let requirements = test.requirements();
        let mut script = Script {
            window: DEFAULT_WINDOW,
            is_es: requirements.is_es,
            has_separate_stages: requirements.has_separate_stages,
            vertex_data: VertexData::default(),
            commands: Vec::new(),
            totals: Totals::default(),
        };
        for section in &test.sections {
            for (text, line) in section.body.lines().zip(section.line..) {
                let added = script.add(section.name, text, line);
                added.map_err(|stop| stop.at(line))?;
            }
        }
        Ok(script)
    }

    fn add(&mut self, section: &str, text: &str, line: u32) -> Result<(), Stop> {
        if !matches!(section, "require" | "vertex data" | "test") {
            return Ok(());
        }
        match (section, &words::split(text)[..]) {
            (_, []) => {}
            ("require", ["SIZE", size @ ..]) => {
                let [width, height, _] = limits::checked_size(&words::numbers::<usize, 2>(size)?)?;
                self.window = [width, height];
            }
            ("vertex data", words) => self.vertex_data.add(words)?,
            ("test", words) => {
                let command = commands::parse(words, self.is_es)?;
                self.totals.add(&command)?;
                self.commands.push((line, command));
            }
            _ => {}
        }
        Ok(())
    }
}
