//! The code of one shader: its globals, its functions and its `main`.

use super::{Access, Exits, Generator};
use crate::program::{
    Action, Block, Direction, Expression, Form, Function, Scalar, Shader, Stage, Statement, Type,
    Variable,
};

impl Generator {
    pub fn initialise(&mut self, variable: &Variable) -> Statement {
        let operands = [
            Expression::variable(variable),
            self.expression(&variable.ty, 2),
        ];
        Statement::new(Action::Assign(None), operands)
    }

    pub fn shader(&mut self, hash: Variable, prologue: Block) -> Shader {
        self.hash = Some(hash.clone());
        let mut globals = self.globals();
        // The hash differs between invocations from the start.
        let position = [
            "gl_VertexID",
            "ivec2(gl_FragCoord)",
            "gl_LocalInvocationIndex",
        ][self.stage as usize];
        let position = self.find_variable(|one, _| *one.name == *position).unwrap();
        let start = [
            Expression::variable(&hash),
            Expression::literal(&Type::UINT, 1.0),
        ];
        let mut main = vec![
            Statement::new(Action::Assign(None), start),
            self.observe_variable(&position, true),
        ];
        if self.stage != Stage::Vertex {
            globals.insert(0, Statement::new(Action::Declare("", hash.clone()), []));
        }
        self.scope.push((hash.clone(), Access::Read));
        for _ in 0..self
            .random
            .below(if self.stage == Stage::Vertex { 2 } else { 4 })
        {
            let function = self.scoped(Generator::function);
            self.functions.push(function);
        }
        main.extend(prologue);
        main.extend(self.main());
        Shader {
            stage: self.stage,
            hash,
            globals,
            functions: std::mem::take(&mut self.functions),
            main,
        }
    }

    /// Constant tables, and variables whose initial values may depend on uniforms.
    fn globals(&mut self) -> Block {
        let outer = self.scope.clone();
        self.scope.retain(|one| one.1 == Access::Uniform);
        let first = self.scope.len();
        let mut globals = Block::new();
        for _ in 0..self.random.below(3) {
            let ty = self.small_type();
            globals.push(self.declaration(ty));
        }
        if self.random.one_in(3) {
            let ty = self.vector_type().array(self.random.between(2, 10));
            let table = self.variable(ty.clone());
            self.scope.push((table.clone(), Access::Uniform));
            let value = Expression::new(Form::Literal(self.value(&ty)), &ty, []);
            globals.push(Statement::new(Action::Declare("const ", table), [value]));
        }
        self.scope.splice(..first, outer);
        globals
    }

    fn function(&mut self) -> Function {
        let result = match self.random.one_in(4) {
            true => Type::BOOL,
            false => self.small_type(),
        };
        let (mut params, mut body) = (Vec::new(), Block::new());
        for _ in 0..self.random.below(4) {
            let direction = self.random.pick(&[
                Direction::In,
                Direction::In,
                Direction::InOut,
                Direction::InOut,
                Direction::Out,
            ]);
            let ty = self.small_type();
            let param = self.variable(ty);
            if direction == Direction::Out {
                body.push(self.initialise(&param));
            }
            self.scope.push((param.clone(), Access::Write));
            params.push((direction, param));
        }
        self.exits = Exits {
            can_return: true,
            result: Some(result.clone()),
            ..Exits::default()
        };
        let count = self.random.below(4);
        body.extend(self.statements(count, 2));
        body.push(self.return_statement());
        Function {
            result,
            params,
            body,
        }
    }

    fn main(&mut self) -> Block {
        let is_crowded = self.is_crowded && (self.stage != Stage::Vertex || self.random.one_in(4));
        let mut main = if is_crowded {
            self.crowd()
        } else {
            Block::new()
        };
        let count = self
            .random
            .between(1, if self.stage == Stage::Vertex { 2 } else { 4 });
        main.extend(self.statements(count, 2));
        if self.stage == Stage::Compute && self.random.one_in(2) {
            let ty = self.small_type();
            let (value, variable) = (self.expression(&ty, 2), self.variable(ty));
            self.scope.push((variable.clone(), Access::Write));
            main.push(Statement::new(Action::Exchange(variable), [value]));
        }
        self.exits.can_return = true;
        main.extend(self.statements(count, 3));
        for (variable, access) in self.scope.clone().iter().rev() {
            if *access == Access::Write
                && (self.stage != Stage::Vertex || is_crowded || self.random.one_in(2))
            {
                main.push(self.observe_variable(variable, is_crowded));
            }
        }
        main
    }

    /// Vectors that stay live across a loop. Each comes from the hash as it then is, so no compiler
    /// can compute it later.
    fn crowd(&mut self) -> Block {
        let mut block = Block::new();
        let ty = Type::vector(Scalar::Uint, 4);
        for _ in 0..self.random.between(16, 44) {
            let component = |this: &mut Generator| {
                let scalar = this.expression(&Type::UINT, 0);
                this.fold(vec![scalar])
            };
            let components = [(); 4].map(|()| component(self));
            block.push(self.declare(Expression::new(Form::Construct, &ty, components)));
            block.push(self.observe_variable(&self.latest(), true));
        }
        block.push(self.repeat(1));
        block
    }
}
