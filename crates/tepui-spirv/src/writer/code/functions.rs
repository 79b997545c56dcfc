//! Functions and calls. Only what `main` reaches is written.

use spirv::{FunctionControl, Op as Spv, StorageClass};
use tepui_ir::{Body, Function, FunctionId, Module, Type, Value};
use tepui_opt::analysis::NonUniform;

use super::{Current, Demand, Ids};
use crate::writer::{Id, NO_ID, Writer};

/// A universal limit of SPIR-V.
const MAX_VARIABLES: usize = 524_287;

/// A little more than the average IR instruction becomes.
const WORDS_PER_INSTRUCTION: usize = 6;

pub(in crate::writer) struct FunctionIds {
    /// By [`FunctionId::index`].
    ids: Vec<Id>,
    /// Those that have an id and are yet to be written.
    pending: Vec<FunctionId>,
}

impl FunctionIds {
    pub fn new(module: &Module) -> FunctionIds {
        FunctionIds {
            ids: vec![NO_ID; module.functions.len()],
            pending: Vec::new(),
        }
    }
}

impl<'a> Writer<'a> {
    pub(in crate::writer) fn function_id(&mut self, function: FunctionId) -> Id {
        if self.functions.ids[function.index()] == NO_ID {
            self.functions.ids[function.index()] = self.fresh_id();
            self.functions.pending.push(function);
        }
        self.functions.ids[function.index()]
    }

    pub(in crate::writer) fn write_functions(&mut self) {
        while let Some(id) = self.functions.pending.pop() {
            let function = self.module.function(id);
            let Some(body) = &function.body else {
                let name = self.module.names.text(function.name);
                self.fail(function.span, format!("`{name}` is called but has no body"));
                continue;
            };
            self.current = Current::new(body);
            self.current.is_entry_point = self.module.entry == Some(id);
            self.current.demand = Demand::of(self.module, body, self.options.version);
            self.current.nonuniform = NonUniform::new(self.module, self.current.body);
            let words = WORDS_PER_INSTRUCTION * body.value_count();
            self.code.words.reserve(words);
            self.write_function(self.functions.ids[id.index()], function, body);
        }
    }

    fn write_function(&mut self, id: Id, function: &Function, body: &'a Body) {
        self.write_signature(id, function, body);
        let entry = self.fresh_id();
        self.start_block(entry);
        self.write_variables(function, body);
        if self.options.source_level {
            let parameters: Vec<Value> = body.params(Body::ROOT).iter().collect();
            let parameters = self.ids(&parameters);
            self.describe_function((id, function), body, &parameters);
        }
        if let Some(terminator) = self.region(Body::ROOT) {
            self.terminate(terminator);
        }
        self.code.push(Spv::FunctionEnd, &[]);
    }

    fn write_signature(&mut self, id: Id, function: &Function, body: &Body) {
        let mut signature = Ids::from_slice(&[self.type_id(function.result)]);
        for param in &function.params {
            signature.push(match param.ty.is_pointer() {
                true => self.pointer_id(param.ty, None),
                false => self.type_id(param.ty),
            });
        }
        let ty = self.unique_type(Spv::TypeFunction, &signature);
        let control = FunctionControl::NONE.bits();
        self.code
            .push(Spv::Function, &[signature[0], id, control, ty]);
        self.name(id, function.name);
        self.decorate_precision(id.into(), function.result, function.result_precision);

        let values = body.params(Body::ROOT).iter();
        for ((value, param), &ty) in values.zip(&function.params).zip(&signature[1..]) {
            let id = self.emit(Spv::FunctionParameter, ty, &[]);
            self.name(id, param.name);
            self.decorate_precision(id.into(), param.ty, param.precision);
            self.decorate_aliasing(id, param.ty);
            self.current.ids[value.index()] = id;
        }
    }

    /// All of a function's variables stand at the start of its first block.
    fn write_variables(&mut self, function: &Function, body: &Body) {
        let variables = std::mem::take(&mut self.current.demand.variables);
        self.limit(
            function.span,
            variables.len(),
            MAX_VARIABLES,
            "local variables",
        );
        for &value in variables.iter().rev() {
            let inst = body.inst(value);
            let ty = self.pointer_id(inst.ty, None);
            let id = self.emit(Spv::Variable, ty, &[StorageClass::Function as u32]);
            self.name(id, inst.origin.name);
            self.decorate_precision(id.into(), inst.ty, inst.mode.precision);
            self.decorate_aliasing(id, inst.ty);
            self.current.ids[value.index()] = id;
        }
    }

    pub(super) fn call(&mut self, function: FunctionId, ty: Type, arguments: &[Value]) -> Id {
        let mut operands = self.ids(arguments);
        operands.insert(0, self.function_id(function));
        self.compute(Spv::FunctionCall, ty, &operands)
    }
}
