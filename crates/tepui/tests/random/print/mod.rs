//! Writes a program and its answer as a `.shader_test`. What no code mentions is left out.

mod code;
mod layout;
mod script;

use std::collections::HashSet;

use crate::operations::HELPERS;
use crate::oracle::Answer;
use crate::program::{Action, Launch, Program, Shader, Stage, Storage, Variable, WINDOW};

pub fn shader_test(program: &Program, answer: &Answer) -> String {
    let mut text = format!("[require]\nGL >= 4.3\nGLSL >= 4.30\nSIZE {WINDOW} {WINDOW}\n");
    let mut mentioned = HashSet::new();
    for shader in &program.shaders {
        let stage = ["vertex", "fragment", "compute"][shader.stage as usize];
        let source = source(program, shader);
        text += &format!("\n[{stage} shader]\n#version 430\n{}", source.text);
        mentioned.extend(source.words);
    }
    text + &script::sections(program, answer, &mentioned)
}

/// Text that grows from its end, as each declaration is found to be needed.
#[derive(Default)]
struct Backwards {
    text: String,
    words: HashSet<String>,
}

impl Backwards {
    fn prepend(&mut self, text: &str) {
        let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        self.words.extend(words.map(str::to_owned));
        self.text.insert_str(0, text);
    }

    fn declare(&mut self, name: &str, declaration: &str) {
        if self.words.contains(name) {
            self.prepend(&format!("{}\n", declaration.trim_end()));
        }
    }
}

fn source(program: &Program, shader: &Shader) -> Backwards {
    let (prologue, epilogue) = match shader.stage {
        Stage::Vertex => ("gl_Position = vec4(position, 0.0, 1.0);\n", ""),
        Stage::Fragment => ("", "colour = unpackUnorm4x8(hash);\n"),
        Stage::Compute => ("", "hashes[id] = hash;\n"),
    };
    let main = format!(
        "{prologue}{}{epilogue}",
        code::block(&shader.main, epilogue)
    );
    let mut source = Backwards::default();
    source.prepend(&format!("void main() {}\n", code::braced(&main)));
    for (index, function) in shader.functions.iter().enumerate().rev() {
        source.declare(&format!("f{index}"), &code::function(index, function));
    }
    source.prepend(&code::block(&shader.globals, ""));
    for statement in &shader.main {
        if let Action::Exchange(Variable { name, ty, .. }) = &statement.kind {
            source.prepend(&format!("shared {ty} shared_{name}[GROUP];\n"));
        }
    }
    for (binding, (variable, storage)) in bindings(program).rev() {
        if let Some(declaration) = declaration(variable, storage, binding, shader.stage) {
            source.declare(identifier(variable), &declaration);
        }
    }
    for (name, declaration, _) in HELPERS {
        source.declare(name, declaration);
    }
    for definition in program.structs.iter().rev() {
        let members = definition.members.iter().enumerate();
        let members: String = members
            .map(|(index, ty)| format!("{ty} m{index}; "))
            .collect();
        source.declare(
            &definition.name,
            &format!("struct {} {{ {members}}};", definition.name),
        );
    }
    source.prepend(&match (shader.stage, &program.launch) {
        (_, Launch::Dispatch { size: [x, y], .. }) => format!(
            "layout(local_size_x = {x}, local_size_y = {y}) in;\nconst uint GROUP = {}u;\n\
             layout(std430, binding = 0) buffer Results {{ uint totals[3]; uint hashes[]; }};\n\
             uint id = gl_WorkGroupID.x * GROUP + gl_LocalInvocationIndex;\n",
            x * y
        ),
        (Stage::Vertex, _) => "layout(location = 0) in vec2 position;\n".into(),
        _ => "out vec4 colour;\n".into(),
    });
    source
}

/// The interface, with the binding of each storage block or the location of each attribute.
fn bindings(program: &Program) -> impl DoubleEndedIterator<Item = (usize, &(Variable, Storage))> {
    let is_numbered = |one: &&(Variable, Storage)| {
        matches!(
            one.1,
            Storage::Source(..) | Storage::Target(_) | Storage::Attribute(_)
        )
    };
    let binding = move |index: usize| {
        program.interface[..=index]
            .iter()
            .filter(is_numbered)
            .count()
    };
    let all = program.interface.iter().enumerate();
    all.map(move |(index, one)| (binding(index), one))
}

fn identifier(variable: &Variable) -> &str {
    variable.name.trim_end_matches("[id]")
}

fn declaration(
    variable: &Variable,
    storage: &Storage,
    binding: usize,
    stage: Stage,
) -> Option<String> {
    let (name, ty) = (identifier(variable), &variable.ty);
    let buffer = |layout| {
        format!(
            "layout({}, binding = {binding})",
            layout::qualifiers(layout)
        )
    };
    Some(match *storage {
        // A command would fail where a driver finds the uniform inactive.
        Storage::Uniform(ref value) => {
            format!("uniform {ty} {name} = {};", code::literal(ty, value))
        }
        Storage::UniformBlock(layout, _) => {
            let qualifiers = layout::qualifiers(layout);
            format!("layout({qualifiers}) uniform Block_{name} {{ {ty} {name}; }};")
        }
        Storage::Source(layout, _) => format!(
            "{} readonly buffer Block_{name} {{ {ty} {name}; }};",
            buffer(layout)
        ),
        Storage::Target(layout) => format!(
            "{} buffer Block_{name} {{ {ty} {name}[]; }};",
            buffer(layout)
        ),
        Storage::Attribute(_) => format!("layout(location = {binding}) in {ty} {name};"),
        Storage::Varying(qualifiers) if stage == Stage::Vertex => {
            format!("{qualifiers} out {ty} {name};")
        }
        Storage::Varying(qualifiers) => format!("{qualifiers} in {ty} {name};"),
        Storage::Builtin(_) => return None,
    })
}
