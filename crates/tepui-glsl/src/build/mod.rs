//! Turns the lowered IR into statements and expressions, by the plan.

mod alu;
mod assignments;
mod constants;
mod control;
mod copies;
mod expressions;
mod loops;
mod spelling;
mod textures;
mod tidy;
mod variables;

use tepui_ir::{
    AddressSpace, Body, Effects, FunctionId, Global, GlobalId, Module, Op, Param, Qualifier, Type,
    Value,
};
use tepui_opt::analysis::NonUniform;
use tepui_opt::analysis::calls::{CallGraph, effects_of};
use tepui_source::Diagnostic;

use crate::dialect::{Dialect, is_interface};
use crate::plan::{Code, Plan};
use crate::syntax::{Expr, Function, Shader, Stmt, Variable};
use constants::ConstantWriter;
pub use constants::number;
pub use spelling::function_name;
use variables::Variables;

pub fn shader(module: &Module, dialect: &Dialect) -> Result<Shader, Diagnostic> {
    let mut order = CallGraph::new(module).callees_first;
    order.sort_by_key(|&id| Some(id) == module.entry);
    let bodies = || {
        order
            .iter()
            .filter_map(|&id| Some((id, module.function(id).body.as_ref()?)))
    };
    let mut call_effects = vec![Effects::all(); module.functions.len()];
    for (id, body) in bodies() {
        call_effects[id.index()] = effects_of(module, body, &call_effects);
    }
    let globals = declared_globals(module, dialect, bodies().map(|(_, body)| body));
    let constants = ConstantWriter::new(module, dialect, &globals, bodies().map(|(_, body)| body))?;

    // Without array constructors, `main` fills the tables.
    let is_filled_by_main = |&id: &GlobalId| dialect.assigns_in_parts(module, module.global(id).ty);
    let tables: Vec<GlobalId> = globals.iter().copied().filter(is_filled_by_main).collect();
    let functions = order.iter().map(|&id| match &module.function(id).body {
        Some(body) => {
            let code = Code::new(module, dialect, body, &call_effects);
            let tables = if module.entry == Some(id) {
                &tables[..]
            } else {
                &[]
            };
            function(&code, &constants, id, tables)
        }
        None => Function {
            id,
            variables: parameters(module, id),
            body: None,
        },
    });
    let with_initialiser = |&id: &GlobalId| {
        let initialiser = module
            .global(id)
            .initialiser
            .filter(|_| !is_filled_by_main(&id));
        let defined = initialiser.filter(|&constant| !module.constants.is_undefined(constant));
        (id, defined.map(|constant| constants.expression(constant)))
    };
    Ok(Shader {
        functions: functions.collect(),
        globals: globals.iter().map(with_initialiser).collect(),
        constants: constants.definitions(),
        spec_defaults: module
            .spec_constants
            .iter()
            .map(|one| constants.expression(one.default))
            .collect(),
    })
}

/// The whole interface, and the other globals that are used.
fn declared_globals<'a>(
    module: &Module,
    dialect: &Dialect,
    bodies: impl Iterator<Item = &'a Body>,
) -> Vec<GlobalId> {
    let is_stripped = |global: &Global| {
        dialect.strip && !global.is_mentioned && global.space != AddressSpace::Output
    };
    let is_kept = |global: &Global| is_interface(global.space) && !is_stripped(global);
    let mut is_declared: Vec<bool> = module.globals.iter().map(is_kept).collect();
    for body in bodies {
        body.walk(Body::ROOT, &mut |_, inst| {
            for global in body
                .operands(inst)
                .iter()
                .filter_map(|operand| operand.as_global())
            {
                is_declared[global.index()] = true;
            }
        });
    }
    module
        .global_ids()
        .filter(|id| is_declared[id.index()])
        .collect()
}

pub fn parameters(module: &Module, id: FunctionId) -> Vec<Variable> {
    let variable = |param: &Param| Variable {
        name: param.name,
        part_of: None,
        role: "argument",
        ty: param.ty.pointee(),
        precision: param.precision,
        is_precise: param.flags.contains(Qualifier::PRECISE),
    };
    module.function(id).params.iter().map(variable).collect()
}

fn function(
    code: &Code,
    constants: &ConstantWriter,
    id: FunctionId,
    tables: &[GlobalId],
) -> Function {
    let plan = Plan::of(code);
    let mut builder = FunctionBuilder {
        module: code.module,
        dialect: code.dialect,
        body: code.body,
        code,
        plan: &plan,
        constants,
        variables: Variables::new(code, &plan, parameters(code.module, id)),
        nonuniform: NonUniform::new(code.module, code.body),
        block: Vec::new(),
    };
    for &table in tables {
        if let Some(contents) = code.module.global(table).initialiser {
            builder.assign(Expr::Global(table), contents.into());
        }
    }
    builder.statements(Body::ROOT);
    builder.end_function(code.module.function(id).result);
    Function {
        id,
        variables: builder.variables.finish(),
        body: Some(builder.block),
    }
}

struct FunctionBuilder<'a> {
    module: &'a Module,
    dialect: &'a Dialect,
    body: &'a Body,
    code: &'a Code<'a>,
    plan: &'a Plan,
    constants: &'a ConstantWriter<'a>,
    variables: Variables<'a>,
    nonuniform: NonUniform,
    /// The statements so far of the innermost open block.
    block: Vec<Stmt>,
}

impl FunctionBuilder<'_> {
    fn ty(&self, value: Value) -> Type {
        self.module.type_of(self.body, value)
    }

    fn end_function(&mut self, result: Type) {
        if result == Type::VOID {
            tidy::drop_final_jump(&mut self.block, &|stmt| matches!(stmt, Stmt::Return(None)));
            return;
        }
        // A function that always discards must still have a `return`.
        let mut order = self.code.timeline.order().iter();
        if !order.any(|&value| self.body.inst(value).op == Op::Return) {
            let anything = self.scratch(result, "unused");
            self.block.push(Stmt::Return(Some(anything)));
        }
    }
}
