//! Reaches the built-in functions that the interface hides, as `uniform float floor;` does.
//!
//! Each use becomes a call of a small function, which is written before the interface.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tepui_ir::{
    Builder, Direction, Function, FunctionId, Inst, Mode, Module, Op, Param, Precision, Qualifier,
    Type, Value,
};
use tepui_source::Name;

use super::rewrite::{Rewriter, rewrite};
use crate::build::function_name;
use crate::dialect::Dialect;

/// An op, its mode, and the types of its result and operands.
type Use = (Op, Mode, SmallVec<[Type; 5]>);

/// Gives the functions that it has added.
pub fn call_through_functions(module: &mut Module, dialect: &Dialect) -> Vec<FunctionId> {
    let count = module.functions.len();
    if crate::print::reserved_words().any(|word| dialect.is_interface_name(word)) {
        let mut wrapper = Wrapper {
            dialect,
            functions: FxHashMap::default(),
        };
        super::replace_bodies(module, |module, _, body| {
            rewrite(module, body, &mut wrapper)
        });
    }
    module.function_ids().skip(count).collect()
}

struct Wrapper<'a> {
    dialect: &'a Dialect,
    functions: FxHashMap<Use, FunctionId>,
}

impl Rewriter for Wrapper<'_> {
    fn replace(
        &mut self,
        b: &mut Builder,
        _: Value,
        inst: &Inst,
        operands: &[Value],
    ) -> Option<Value> {
        let mut types = SmallVec::from_iter(operands.iter().map(|&operand| b.ty(operand)));
        let name = match inst.op {
            Op::Alu(alu) => function_name(alu, inst.ty, &types)?,
            Op::Intrinsic(intrinsic)
                if inst.ty.is_numeric() && types.iter().all(|ty| ty.is_numeric()) =>
            {
                intrinsic.name().into()
            }
            _ => return None,
        };
        if !self.dialect.is_interface_name(&name) {
            return None;
        }
        types.insert(0, inst.ty);
        let function = *(self.functions.entry((inst.op, inst.mode, types)))
            .or_insert_with_key(|key| add_function(b.module, &name, key));
        Some(b.push(Op::Call(function), inst.ty, operands))
    }
}

fn add_function(module: &mut Module, name: &str, (op, mode, types): &Use) -> FunctionId {
    let precision_of = |ty: Type| match ty.is_bool() {
        true => Precision::None,
        false => mode.precision,
    };
    let mut b = Builder::new(module);
    let mut operands = Vec::new();
    for &ty in &types[1..] {
        b.mode = Mode::new(precision_of(ty));
        operands.push(b.param(ty));
    }
    b.mode = *mode;
    let result = b.push(*op, types[0], &operands);
    b.terminate(Op::Return, &[result]);
    let body = Some(b.finish());

    let param = |&ty: &Type| Param {
        name: Name::NONE,
        ty,
        direction: Direction::In,
        precision: precision_of(ty),
        flags: Qualifier::empty(),
    };
    let name = module.names.intern(&format!("built_in_{name}"));
    module.add_function(Function {
        params: types[1..].iter().map(param).collect(),
        result: types[0],
        result_precision: precision_of(types[0]),
        body,
        ..Function::new(name)
    })
}
