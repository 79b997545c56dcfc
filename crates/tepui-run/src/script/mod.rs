//! Reads the `[test]` and `[vertex data]` sections into commands.

mod commands;
mod probes;
mod textures;
mod vertex_data;
mod words;

use tepui_ir::{Scalar, Stage, Type};
use tepui_source::shader_test::ShaderTest;

use crate::resources::{BufferKind, Comparison, Format, Parameter, Shape, Texture};
use crate::{Halt, Stop};
pub(crate) use probes::{Area, Probe, Rectangle};
pub(crate) use vertex_data::{Column, VertexData};

const DEFAULT_WINDOW: [usize; 2] = [250, 250];

pub(crate) struct Script {
    pub window: [usize; 2],
    pub is_es: bool,
    pub has_separate_stages: bool,
    pub vertex_data: VertexData,
    /// Each with its line in the file.
    pub commands: Vec<(u32, Command)>,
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
        size: usize,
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

/// A change to state that only later commands look at.
#[derive(Clone, Copy)]
pub(crate) enum Setting {
    ClearColour([f32; 4]),
    ClearDepth(f32),
    Colour([f32; 4]),
    Enable(Capability, bool),
    ClipPlane(usize, [f32; 4]),
    /// Left, right, bottom and top; without them, those of the framebuffer.
    Orthographic(Option<[f32; 4]>),
    /// Left, right, bottom, top, near and far.
    Frustum([f32; 6]),
    FlatShading(bool),
    FirstVertexProvokes(bool),
    ClockwiseIsFront(bool),
    PolygonMode(PolygonMode),
    DepthTest(Comparison),
    Tolerance([f32; 4]),
    /// Which element of an array of blocks `uniform` sets.
    BlockElement(u32),
    /// The only stage whose uniforms `uniform` sets.
    ActiveStage(Stage),
}

pub(crate) const CLIP_PLANES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Capability {
    ClipPlane(usize),
    DepthTest,
    CullFace,
    TwoSidedColour,
    ProgramPointSize,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum PolygonMode {
    #[default]
    Fill,
    Line,
    Point,
}

#[derive(Clone, Copy)]
pub(crate) struct BufferScalar {
    pub kind: BufferKind,
    pub binding: u32,
    pub offset: u64,
    pub scalar: Scalar,
}

pub(crate) struct Draw {
    pub topology: Topology,
    pub vertices: Vertices,
    pub instances: u32,
}

#[derive(Clone, Copy)]
pub(crate) enum Topology {
    Points,
    Lines,
    LineStrip,
    LineLoop,
    Triangles,
    TriangleStrip,
    TriangleFan,
    Quads,
    QuadStrip,
    Polygon,
}

pub(crate) enum Vertices {
    /// The corners of rectangles, each given as x, y, width and height.
    Rectangle {
        position: [f32; 4],
        is_in_pixels: bool,
        texture: Option<[f32; 4]>,
    },
    /// Rows of the vertex data.
    Rows { first: usize, count: usize },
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
                let [width, height, _] =
                    textures::checked_size(&words::numbers::<usize, 2>(size)?)?;
                self.window = [width, height];
            }
            ("vertex data", words) => self.vertex_data.add(words)?,
            ("test", words) => {
                let command = commands::parse(words, self.is_es)?;
                self.commands.push((line, command));
            }
            _ => {}
        }
        Ok(())
    }
}
