//! Random programs with defined results. Each piece is made as text and as a closure that does
//! the same, so a program comes with its answer, which owes nothing to the compiler.

use std::rc::Rc;

/// Every variable has addresses of its own, since nothing is recursive.
pub type Memory = Vec<i32>;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    /// `int` or an `ivec`.
    Ints(usize),
    /// Three `ivec`s of this width, or three `int`s.
    Array(usize),
    Record,
}

pub const RECORD_MEMBERS: [(&str, Type); 3] = [
    ("a", Type::Ints(1)),
    ("b", Type::Ints(3)),
    ("c", Type::Array(2)),
];

impl Type {
    pub fn size(self) -> usize {
        match self {
            Type::Ints(width) => width,
            Type::Array(width) => 3 * width,
            Type::Record => RECORD_MEMBERS.iter().map(|member| member.1.size()).sum(),
        }
    }

    pub fn name(self) -> String {
        match self {
            Type::Ints(1) => "int".into(),
            Type::Ints(width) => format!("ivec{width}"),
            Type::Array(width) => format!("{}[3]", Type::Ints(width).name()),
            Type::Record => "Record".into(),
        }
    }
}

/// Source text, and what it does.
pub struct Code<T> {
    pub text: String,
    pub run: Rc<dyn Fn(&mut Memory) -> T>,
}

pub fn code<T>(text: String, run: impl Fn(&mut Memory) -> T + 'static) -> Code<T> {
    let run = Rc::new(run);
    Code { text, run }
}

/// How a statement ends.
#[derive(Clone, PartialEq)]
pub enum Flow {
    Next,
    Break,
    Continue,
    Return(Vec<i32>),
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub address: usize,
    pub is_writable: bool,
}

impl Variable {
    pub fn set(&self, memory: &mut Memory, value: &[i32]) {
        memory[self.address..][..value.len()].copy_from_slice(value);
    }

    pub fn get(&self, memory: &Memory) -> Vec<i32> {
        memory[self.address..][..self.ty.size()].to_vec()
    }
}

/// Takes a value and an `inout` variable.
#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub result: Type,
    pub input: Variable,
    pub inout: Variable,
    pub body: Rc<dyn Fn(&mut Memory) -> Flow>,
}

#[derive(Default)]
pub struct Generator {
    state: u64,
    memory_size: usize,
    pub scope: Vec<Variable>,
    pub functions: Vec<Function>,
    pub result: Option<Type>,
    pub can_break: bool,
    pub can_continue: bool,
}

impl Generator {
    pub fn below(&mut self, bound: usize) -> usize {
        self.state = self
            .state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % bound
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    pub fn any_type(&mut self) -> Type {
        match self.below(10) {
            0 => Type::Record,
            1 => Type::Array(1 + self.below(2)),
            2..6 => Type::Ints(2 + self.below(3)),
            _ => Type::Ints(1),
        }
    }

    /// A variable that is not in scope yet.
    pub fn variable(&mut self, ty: Type, is_writable: bool) -> Variable {
        let address = self.memory_size;
        self.memory_size += ty.size();
        Variable {
            name: format!("v{address}"),
            ty,
            address,
            is_writable,
        }
    }

    fn function(&mut self) -> String {
        let outer = self.scope.len();
        let [result, input, inout] = [(); 3].map(|()| self.any_type());
        let [input, inout] = [input, inout].map(|ty| self.variable(ty, true));
        self.scope.extend([input.clone(), inout.clone()]);
        self.result = Some(result);
        let (first, last) = (self.statements(2), self.return_statement());
        self.scope.truncate(outer);
        let name = format!("f{}", self.functions.len());
        let params = [&input, &inout].map(|param| format!("{} {}", param.ty.name(), param.name));
        let text = format!(
            "{} {name}({}, inout {}) {{\n{}{}}}\n",
            result.name(),
            params[0],
            params[1],
            first.text,
            last.text
        );
        let body = Rc::new(move |memory: &mut Memory| match (first.run)(memory) {
            Flow::Next => (last.run)(memory),
            returned => returned,
        });
        self.functions.push(Function {
            name,
            result,
            input,
            inout,
            body,
        });
        text
    }
}

/// The address of `hash`, into which the program folds what it computes.
pub const HASH: usize = 0;

/// A `.shader_test` that draws green if its fragment shader computes the right hash.
pub fn shader_test(seed: u64) -> String {
    let mut generator = Generator {
        state: seed.wrapping_mul(0x9E37_79B9_7F4A_7C15),
        memory_size: HASH + 1,
        ..Generator::default()
    };
    let (mut declarations, mut commands) = (String::new(), String::new());
    let mut setup = Vec::new();
    for width in [1, 1, 2, 4] {
        let uniform = generator.variable(Type::Ints(width), false);
        let value: Vec<i32> = (0..width).map(|_| generator.below(12) as i32 - 3).collect();
        let numbers: Vec<String> = value.iter().map(i32::to_string).collect();
        declarations += &format!("uniform {} {};\n", uniform.ty.name(), uniform.name);
        commands += &format!(
            "uniform {} {} {}\n",
            uniform.ty.name(),
            uniform.name,
            numbers.join(" ")
        );
        generator.scope.push(uniform.clone());
        setup.push((uniform, value));
    }
    let globals: Vec<_> = (0..2).map(|_| generator.declaration()).collect();
    declarations.extend(globals.iter().map(|global| global.text.as_str()));
    declarations.extend((0..generator.below(4)).map(|_| generator.function()));
    generator.result = None;
    let main = [
        generator.statements(3),
        generator.statements(2),
        generator.observe_all(),
    ];

    let mut memory = vec![0; generator.memory_size];
    setup
        .iter()
        .for_each(|(uniform, value)| uniform.set(&mut memory, value));
    for statement in globals.iter().chain(&main) {
        (statement.run)(&mut memory);
    }
    let main: String = main.into_iter().map(|statement| statement.text).collect();
    // Comparing with the uniforms keeps them all active, as the `uniform` command needs.
    let sum: Vec<_> = setup
        .iter()
        .map(|(uniform, _)| format!("int({})", uniform.name))
        .collect();
    let wanted = setup
        .iter()
        .fold(memory[HASH], |sum, (_, value)| sum.wrapping_add(value[0]));
    format!(
        "[require]\nGL >= 3.3\nGLSL >= 3.30\n\n[vertex shader passthrough]\n\n\
         [fragment shader]\n#version 330\nstruct Record {{ int a; ivec3 b; ivec2 c[3]; }};\n\
         uniform int wanted;\nout vec4 colour;\nint hash = 0;\n{declarations}\
         void main() {{\n{main}colour = vec4(0, hash + {} == wanted, 0, 1);\n}}\n\n\
         [test]\n{commands}uniform int wanted {wanted}\ndraw rect ortho 0 0 4 4\nprobe rgba 1 1 0 1 0 1\n",
        sum.join(" + ")
    )
}
