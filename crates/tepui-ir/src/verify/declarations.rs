//! Checks globals, signatures and the call graph.

use super::{Check, is_storable, is_value_type, require};
use crate::{
    AddressSpace, Body, Const, Direction, Function, FunctionId, Global, Module, Op, Param, Type,
};

pub(super) fn check(module: &Module) -> Result<(), String> {
    let place = |name| move |rule| format!("in @{}: {rule}", module.names.text(name));
    for global in &module.globals {
        check_global(module, global).map_err(place(global.name))?;
    }
    for function in &module.functions {
        check_signature(module, function).map_err(place(function.name))?;
    }
    for constant in &module.spec_constants {
        let is_scalar = type_of(module, constant.default).is_some_and(Type::is_scalar);
        let holds = is_scalar && module.constants.is_known(constant.default);
        require(holds, "a default must be a known scalar").map_err(place(constant.name))?;
    }
    for &size in module.modes.workgroup_size.iter().flatten() {
        let is_unsigned = type_of(module, size) == Some(Type::U32);
        require(is_unsigned, "a workgroup size must be a u32")?;
    }
    for id in module.entry.iter().chain(&module.initialisers) {
        let function = module.functions.get(id.index());
        require(
            function.is_some_and(|f| f.params.is_empty() && f.result == Type::VOID),
            "the entry point and the initialisers must have no parameters and no result",
        )?;
    }
    Ok(())
}

fn type_of(module: &Module, constant: Const) -> Option<Type> {
    (constant.index() < module.constants.count()).then(|| module.constants.ty(constant))
}

fn check_global(module: &Module, global: &Global) -> Check {
    use AddressSpace::*;
    require(
        is_storable(module, global.ty),
        "no variable can have this type",
    )?;
    require(
        global.space != Function,
        "a global cannot be in function memory",
    )?;
    require(
        global.space == Uniform
            || is_value_type(module, global.ty)
            || (global.space == Private && is_ray_query(module, global.ty)),
        "an opaque handle must be a uniform",
    )?;
    if matches!(global.space, UniformBlock | StorageBlock | PushConstant) {
        let block = module.types.as_struct(module.types.innermost(global.ty));
        require(
            block.is_some_and(|block| block.is_block) && global.qualifiers.packing.is_some(),
            "a buffer must be a block with a packing",
        )?;
    }
    if let Some(initialiser) = global.initialiser {
        require(
            matches!(global.space, Private | Uniform | UniformBlock),
            "only a private variable or a uniform can have an initialiser",
        )?;
        require(
            type_of(module, initialiser) == Some(global.ty),
            "the initialiser must have the variable's type",
        )?;
    }
    Ok(())
}

fn is_ray_query(module: &Module, ty: Type) -> bool {
    module.types.as_opaque(module.types.innermost(ty)) == Some(crate::Opaque::RayQuery)
}

fn check_signature(module: &Module, function: &Function) -> Check {
    require(
        function.result == Type::VOID || is_value_type(module, function.result),
        "a result must be a value",
    )?;
    let mut params = function.params.iter();
    params.try_for_each(|param| check_param(module, param))
}

fn check_param(module: &Module, param: &Param) -> Check {
    let pointee = param.ty.pointee();
    match param.direction {
        Direction::In if is_ray_query(module, pointee) => require(
            param.ty.space() == Some(AddressSpace::Private),
            "a ray query must pass as a pointer to private memory",
        ),
        Direction::In if module.types.contents(pointee).has_opaque => require(
            param.ty.space() == Some(AddressSpace::Uniform),
            "an opaque handle must pass as a pointer to its uniform",
        ),
        Direction::In => require(
            is_value_type(module, param.ty),
            "an `in` parameter must be a value",
        ),
        Direction::Out | Direction::InOut => require(
            param.ty == pointee.local_pointer() && is_value_type(module, pointee),
            "an `out` or `inout` parameter must point to function memory",
        ),
    }
}

/// Takes away functions that call none of those left. Any that remain reach a cycle.
pub(super) fn check_recursion(module: &Module) -> Result<(), String> {
    let mut callers = vec![Vec::new(); module.functions.len()];
    let mut calls_left = vec![0usize; module.functions.len()];
    for id in module.function_ids() {
        let Some(body) = &module.function(id).body else {
            continue;
        };
        body.walk(Body::ROOT, &mut |_, inst| {
            if let Op::Call(callee) = inst.op {
                callers[callee.index()].push(id);
                calls_left[id.index()] += 1;
            }
        });
    }
    let is_leaf = |id: &FunctionId| calls_left[id.index()] == 0;
    let mut leaves: Vec<_> = module.function_ids().filter(is_leaf).collect();
    while let Some(leaf) = leaves.pop() {
        for &caller in &callers[leaf.index()] {
            calls_left[caller.index()] -= 1;
            if calls_left[caller.index()] == 0 {
                leaves.push(caller);
            }
        }
    }
    match calls_left.iter().position(|&left| left > 0) {
        Some(index) => {
            let name = module.names.text(module.functions[index].name);
            Err(format!("in @{name}: its calls lead to recursion"))
        }
        None => Ok(()),
    }
}
