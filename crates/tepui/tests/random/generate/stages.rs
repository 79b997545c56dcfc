//! The stages of a program, and the interface that feeds them.

use super::{Access, Generator};
use crate::operations::{Class, ROUND};
use crate::program::{
    Action, Block, Expression, Form, Launch, Layout, Position, Program, Scalar, Shader, Stage,
    Statement, Storage, Type, Value, Variable, WINDOW,
};

/// Every driver has room for so many scalars between the stages, however they are laid out.
const MAX_VARYING_SCALARS: usize = 24;

impl Generator {
    pub fn program(&mut self, is_compute: bool) -> Program {
        for _ in 0..self.random.below(4) {
            self.add_struct();
        }
        self.add_uniforms();
        let (shaders, launch) = match is_compute {
            true => self.compute_program(),
            false => self.drawing_program(),
        };
        Program {
            structs: self.structs.clone(),
            interface: self.interface.clone(),
            shaders,
            launch,
            memory_size: self.memory_size,
        }
    }

    fn expose(&mut self, variable: Variable, storage: Storage, access: Access) {
        self.scope.push((variable.clone(), access));
        self.interface.push((variable, storage));
    }

    fn add_builtin(&mut self, name: &str, ty: Type, value: fn(Position) -> Value) {
        let variable = self.named(name, ty);
        self.expose(variable, Storage::Builtin(value), Access::Read);
    }

    fn add_uniforms(&mut self) {
        let mut types = vec![
            Type::vector(Scalar::Int, 4),
            Type::vector(Scalar::Uint, 2),
            Type::vector(Scalar::Float, 4),
        ];
        for _ in 0..self.random.below(4) {
            types.push(match self.random.one_in(8) {
                true => self.large_array_type(),
                false => self.small_type(),
            });
        }
        for ty in types {
            let value = self.value(&ty);
            let layout = Layout {
                is_std140: true,
                ..self.layout()
            };
            let storage = match self.random.one_in(3) {
                true => Storage::UniformBlock(layout, value),
                false => Storage::Uniform(value),
            };
            let variable = self.variable(ty);
            self.expose(variable, storage, Access::Uniform);
        }
    }

    fn compute_program(&mut self) -> (Vec<Shader>, Launch) {
        self.stage = Stage::Compute;
        self.add_builtin("gl_LocalInvocationIndex", Type::UINT, |at| {
            vec![at.index as f64]
        });
        self.add_builtin("gl_WorkGroupID.x", Type::UINT, |at| vec![at.group as f64]);
        let local = |at: Position| vec![at.x as f64, at.y as f64];
        self.add_builtin(
            "ivec2(gl_LocalInvocationID)",
            Type::vector(Scalar::Int, 2),
            local,
        );
        let mut copies = Block::new();
        for _ in 0..self.random.below(3) {
            let ty = match self.random.below(4) {
                0 => self.large_array_type(),
                _ => self.small_type_where(|ty| ty.as_vector().is_none()),
            };
            let source = self.variable(ty.clone().array(2));
            let storage = Storage::Source(self.layout(), self.value(&source.ty));
            self.expose(source, storage, Access::Read);
            let target = self.named(&format!("v{}[id]", self.memory_size), ty);
            copies.push(self.initialise(&target));
            let storage = Storage::Target(self.layout());
            self.expose(target, storage, Access::Write);
        }
        let launch = Launch::Dispatch {
            size: self
                .random
                .pick(&[[1, 1], [4, 1], [8, 1], [3, 3], [4, 4], [5, 4]]),
            groups: self.random.between(1, 2),
        };
        let hash = self.named("hash", Type::UINT);
        (vec![self.shader(hash, copies)], launch)
    }

    fn drawing_program(&mut self) -> (Vec<Shader>, Launch) {
        let varyings = self.varyings();
        let vertex = self.scoped(|this| this.vertex_shader(&varyings));
        let fragment = self.scoped(|this| this.fragment_shader(&varyings));
        // Some of their quads lie partly outside the triangle.
        let pixels = (0..4).flat_map(|y| (0..6).map(move |x| [x, y]));
        let inside = pixels.filter(|[x, y]| x + y + 1 < WINDOW);
        (vec![vertex, fragment], Launch::Draw(inside.collect()))
    }

    /// The first is the vertex shader's hash.
    fn varyings(&mut self) -> Vec<(Variable, &'static str)> {
        let mut varyings = vec![(self.variable(Type::UINT), "flat")];
        let float = Type::vector(Scalar::Float, self.random.between(1, 4));
        varyings.push((self.variable(float), "flat"));
        let mut room = MAX_VARYING_SCALARS;
        for _ in 0..self.random.between(1, 8) {
            let qualifiers = self.random.pick(&[
                "flat",
                "flat",
                "flat",
                "smooth",
                "smooth",
                "smooth",
                "noperspective",
                "centroid",
            ]);
            let ty = self.small_type_where(|ty| {
                let fits = |scalar: &Scalar| {
                    *scalar == Scalar::Float || (qualifiers == "flat" && *scalar != Scalar::Bool)
                };
                ty.scalars().iter().all(fits)
            });
            if let Some(rest) = room.checked_sub(ty.size()) {
                room = rest;
                varyings.push((self.variable(ty), qualifiers));
            }
        }
        let declared = varyings
            .iter()
            .map(|(one, qualifiers)| (one.clone(), Storage::Varying(qualifiers)));
        self.interface.extend(declared);
        varyings
    }

    fn vertex_shader(&mut self, varyings: &[(Variable, &str)]) -> Shader {
        self.stage = Stage::Vertex;
        self.add_builtin("gl_VertexID", Type::INT, |at| vec![at.index as f64]);
        for scalar in [Scalar::Int, Scalar::Float] {
            let ty = Type::vector(scalar, self.random.between(2, 4));
            let storage = Storage::Attribute([(); 3].map(|()| self.value(&ty)));
            let attribute = self.variable(ty);
            self.expose(attribute, storage, Access::Read);
        }
        let mut prologue = Block::new();
        for (output, _) in &varyings[1..] {
            // Most must differ between the vertices, or no fault of interpolation would show.
            let outer = self.scope.clone();
            let is_steady = self.random.one_in(4);
            self.scope
                .retain(|one| (one.1 == Access::Uniform) == is_steady);
            let depth = self.random.below(3);
            let operands = [
                Expression::variable(output),
                self.expression(&output.ty, depth),
            ];
            prologue.push(Statement::new(Action::Assign(None), operands));
            self.scope = outer;
            // One that is written once may be a constant, or a copy of another.
            let access = self
                .random
                .pick(&[Access::Write, Access::Read, Access::Read]);
            self.scope.push((output.clone(), access));
        }
        self.shader(varyings[0].0.clone(), prologue)
    }

    fn fragment_shader(&mut self, varyings: &[(Variable, &str)]) -> Shader {
        self.stage = Stage::Fragment;
        let pixel = |at: Position| vec![at.x as f64, at.y as f64];
        self.add_builtin("ivec2(gl_FragCoord)", Type::vector(Scalar::Int, 2), pixel);
        let centre = |at: Position| vec![at.x as f64 + 0.5, at.y as f64 + 0.5];
        self.add_builtin("gl_FragCoord.xy", Type::vector(Scalar::Float, 2), centre);
        for (input, qualifiers) in varyings {
            let access = if *qualifiers == "flat" {
                Access::Read
            } else {
                Access::Interpolated
            };
            self.scope.push((input.clone(), access));
        }
        let hash = self.named("hash", Type::UINT);
        self.hash = Some(hash.clone());
        let mut prologue = Block::new();
        for (input, _) in varyings.iter().filter(|one| one.1 == "flat") {
            prologue.push(self.observe_variable(input, false));
        }
        self.scoped(|this| {
            for _ in 0..this.random.between(2, 5) {
                let (width, depth) = (this.random.between(1, 4), this.random.below(3));
                let sum = this.of_class(&Type::vector(Scalar::Float, width), Class::Scaled, depth);
                let rounded = Expression::new(
                    Form::Operation(&ROUND),
                    &Type::vector(Scalar::Int, width),
                    [sum],
                );
                prologue.push(this.declare(rounded));
                prologue.push(this.observe_variable(&this.latest(), true));
            }
        });
        self.shader(hash, prologue)
    }
}
