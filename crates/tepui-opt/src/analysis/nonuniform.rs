//! The values that follow from a `nonuniformEXT`. An access with such an index must say so itself,
//! wherever optimisation has left the qualifier.

use tepui_ir::{Body, Intrinsic, Module, Op, Value};

pub fn may_have_nonuniform(module: &Module) -> bool {
    (module.extensions.iter()).any(|&name| module.names.text(name) == "GL_EXT_nonuniform_qualifier")
}

#[derive(Default)]
pub struct NonUniform {
    /// By local value. Empty where the shader lacks the extension.
    values: Vec<bool>,
}

impl NonUniform {
    pub fn new(module: &Module, body: &Body) -> NonUniform {
        let mut found = NonUniform::default();
        if may_have_nonuniform(module) {
            for inst in body.definitions() {
                let follows = body.operands(inst).iter().any(|&one| found.contains(one));
                found
                    .values
                    .push(follows || inst.op == Op::Intrinsic(Intrinsic::NonUniform));
            }
        }
        found
    }

    pub fn contains(&self, value: Value) -> bool {
        self.values.get(value.index()) == Some(&true)
    }
}
