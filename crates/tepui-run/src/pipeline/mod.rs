//! Carries out a script's commands, as OpenGL would.
//!
//! A draw goes through `vertices`, `assembly`, `raster` (which uses `clip`) and `fragments` (which
//! uses `varyings`) into the `framebuffer`.

mod assembly;
mod clip;
mod compute;
mod demand;
mod draw;
mod fixed_function;
mod fragments;
mod framebuffer;
mod probe;
mod raster;
mod setup;
mod shader;
mod state;
mod varyings;
mod vertices;

use tepui_ir::{Module, Stage, Type};

use crate::executor::{Backend, IrBackend};
use crate::resources::{Format, Resources, write_scalar};
use crate::script::{Command, Script, VertexData};
use crate::{Picture, Stop};
use demand::Demand;
pub(crate) use fixed_function::FixedFunction;
use framebuffer::Framebuffer;
use shader::Shader;
use state::State;

pub(crate) struct Pipeline<'m> {
    shaders: Vec<Shader<'m>>,
    has_fixed_fragment_stage: bool,
    state: State,
    resources: Resources,
    framebuffer: Framebuffer,
    vertex_data: VertexData,
    demand: Demand,
    /// The unit of the latest new texture.
    active_unit: u64,
}

impl<'m> Pipeline<'m> {
    pub fn new(
        script: &Script,
        stages: &'m [Module],
        fixed: &'m FixedFunction,
        backend: &dyn Backend,
        wants_picture: bool,
    ) -> Result<Pipeline<'m>, Stop> {
        let own = stages.iter().map(|module| Shader::new(module, backend));
        let stand_ins = (fixed.stages.iter()).map(|m| Shader::new(m, &IrBackend::default()));
        let mut shaders: Vec<Shader> = own.chain(stand_ins).collect::<Result<_, _>>()?;
        if !script.has_separate_stages {
            shader::share_initialisers(&mut shaders);
        }
        let mut resources = Resources::default();
        Ok(Pipeline {
            shaders,
            has_fixed_fragment_stage: fixed.stages.iter().any(|m| m.stage == Stage::Fragment),
            state: State::new(script.is_es),
            framebuffer: Framebuffer::new(script.window, &mut resources),
            resources,
            vertex_data: script.vertex_data.clone(),
            demand: Demand::new(script, wants_picture),
            active_unit: 0,
        })
    }

    /// Gives the message of a probe that fails.
    pub fn execute(&mut self, line: u32, command: Command) -> Result<Option<String>, Stop> {
        match command {
            Command::Nothing | Command::ExpectLinkError => {}
            Command::Set(setting) => {
                let size = self.framebuffer.draw_size(&self.resources);
                self.state.apply(setting, size);
            }
            Command::Clear => self.framebuffer.clear(&self.state, &mut self.resources),
            Command::Uniform { name, ty, words } => self.set_uniform(&name, ty, &words)?,
            Command::Subroutine {
                stage,
                uniform,
                function,
            } => shader(&mut self.shaders, stage)?.select_subroutine(&uniform, &function)?,
            Command::NewBuffer {
                kind,
                binding,
                size,
            } => _ = (self.resources.buffers).insert((kind, binding), vec![0; size as usize]),
            Command::WriteBuffer(at, bits) => {
                probe::read_buffer(&self.resources, at)?;
                let buffer = self.resources.buffer_mut(at.kind, at.binding);
                write_scalar(buffer, at.offset, at.scalar, bits);
            }
            Command::NewTexture { unit, texture } => {
                let bound = self.resources.units.entry(unit).or_default();
                bound.push(self.resources.textures.len());
                self.resources.textures.push(*texture);
                self.active_unit = unit;
            }
            Command::TextureParameter(shape, parameter) => {
                if let Some(index) = self.resources.bound(self.active_unit, shape) {
                    self.resources.textures[index].set(parameter);
                }
            }
            Command::BindImage { unit, format } => self.bind_image(unit, format)?,
            Command::Framebuffer {
                draws,
                reads,
                units,
            } => {
                let textures = units.iter().map(|&unit| self.latest_texture(unit));
                let textures: Vec<usize> = textures.collect::<Result<_, _>>()?;
                self.framebuffer.bind(&textures, draws, reads);
            }
            Command::Draw(draw) => self.draw(&draw, line)?,
            Command::Dispatch(groups) => {
                let shader = shader(&mut self.shaders, Stage::Compute)?;
                compute::dispatch(shader, groups, &mut self.resources)?;
            }
            Command::Probe(probe) => return self.probe(&probe),
        }
        Ok(None)
    }

    pub fn picture(&self) -> Picture {
        self.framebuffer.picture(&self.resources)
    }

    fn set_uniform(&mut self, name: &str, ty: Type, words: &[u64]) -> Result<(), Stop> {
        let is_active = |stage| self.state.active_stage.is_none_or(|only| only == stage);
        let mut is_found = name.starts_with("gl_");
        for shader in &mut self.shaders {
            if is_active(shader.module.stage) {
                is_found |= shader.set_uniform((name, self.state.block_element), ty, words)?;
            }
        }
        match is_found {
            true => Ok(()),
            false => Err(Stop::Failed(format!("there is no uniform `{name}`"))),
        }
    }

    fn bind_image(&mut self, unit: u64, format: Format) -> Result<(), Stop> {
        let index = self.latest_texture(unit)?;
        if self.resources.textures[index].format != format {
            let what = "an image of another format than its texture's";
            return Err(Stop::Unsupported(what.into()));
        }
        self.resources.images.insert(unit, index);
        Ok(())
    }

    fn latest_texture(&self, unit: u64) -> Result<usize, Stop> {
        let latest = self.resources.units.get(&unit).and_then(|all| all.last());
        let missing = || Stop::Failed(format!("unit {unit} has no texture"));
        latest.copied().ok_or_else(missing)
    }
}

fn position_of(shaders: &[Shader], stage: Stage) -> Result<usize, Stop> {
    let position = shaders.iter().position(|one| one.module.stage == stage);
    position.ok_or_else(|| Stop::Failed(format!("there is no {} shader", stage.description())))
}

fn shader<'s, 'm>(shaders: &'s mut [Shader<'m>], stage: Stage) -> Result<&'s mut Shader<'m>, Stop> {
    Ok(&mut shaders[position_of(shaders, stage)?])
}

/// The word of a float.
fn float_word(number: f32) -> u64 {
    number.to_bits().into()
}

/// The float in a word.
fn word_float(word: u64) -> f32 {
    f32::from_bits(word as u32)
}
