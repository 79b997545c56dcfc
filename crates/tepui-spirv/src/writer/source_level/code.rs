//! Functions, and within them scopes, lines and variables.
//!
//! Each region is a lexical block. A variable that is in memory is declared once. One that the
//! optimiser has turned into values is told each value that still bears its name.

use rustc_hash::FxHashMap;
use spirv::Op as Spv;
use tepui_ir::{Body, Function, Inst, Op, Origin, Type, Value};
use tepui_source::{Location, Name};

use super::{Debug, IS_LOCAL, IS_PUBLIC, Line};
use crate::writer::{Id, Writer};

#[derive(Default)]
pub(super) struct FunctionState {
    /// The function, and the lexical blocks that are open in it.
    scopes: Vec<Id>,
    /// The scope and the line in force. Both end with the block.
    stated_scope: Option<Id>,
    stated_line: Option<Line>,
    /// The `DebugLocalVariable` of each parameter, by where it is declared.
    parameters: FxHashMap<Location, Id>,
    /// Those of the other variables that are not in memory.
    promoted: FxHashMap<(Name, Type), Id>,
    /// Variables with their new values, which must wait until after any `OpPhi`.
    assignments: Vec<[Id; 2]>,
}

impl Writer<'_> {
    /// Comes after the function's `OpVariable`s. `values` has the id of each parameter.
    pub(in crate::writer) fn describe_function(
        &mut self,
        (id, function): (Id, &Function),
        body: &Body,
        values: &[Id],
    ) {
        let mut signature = vec![
            self.u32_constant(IS_PUBLIC),
            self.describe_type(function.result),
        ];
        signature.extend(
            function
                .params
                .iter()
                .map(|param| self.describe_type(param.ty)),
        );
        let ty = self.describe(Debug::DebugTypeFunction, &signature);
        let name = self.string(self.module.names.text(function.name));
        let [source, line, column] = self.place(function.span.start);
        let (unit, flags) = (self.source_level.unit, signature[0]);
        let operands = [name, ty, source, line, column, unit, name, flags, line];
        let scope = self.describe(Debug::DebugFunction, &operands);
        let main = self.module.entry.map(|main| self.module.function(main));
        if main.is_some_and(|main| std::ptr::eq(main, function)) {
            let [compiler, arguments] = ["tepui", ""].map(|text| self.string(text));
            self.describe(Debug::DebugEntryPoint, &[scope, unit, compiler, arguments]);
        }

        self.source_level.function = FunctionState::default();
        self.source_level.function.scopes.push(scope);
        self.describe_position(function.span.start);
        self.annotate(Debug::DebugFunctionDefinition, &[scope, id]);
        self.describe_parameters(body, values);
    }

    fn describe_parameters(&mut self, body: &Body, ids: &[Id]) {
        let variables = body.insts(Body::ROOT).iter().map(|&value| body.inst(value));
        let variables = variables.filter(|inst| inst.op == Op::Variable);
        let copies: Vec<Origin> = variables.map(|inst| inst.origin).take(ids.len()).collect();
        for ((number, value), &id) in (1..).zip(body.params(Body::ROOT).iter()).zip(ids) {
            let inst = body.inst(value);
            let variable = self.local_variable(inst, self.innermost_scope(), Some(number));
            if copies.contains(&inst.origin) {
                let parameters = &mut self.source_level.function.parameters;
                parameters.insert(inst.origin.location, variable);
            } else if inst.ty.is_pointer() {
                self.bind(Debug::DebugDeclare, [variable, id]);
            } else {
                self.bind(Debug::DebugValue, [variable, id]);
            }
        }
    }

    /// Opens the scope of a region that starts with this instruction.
    pub(in crate::writer) fn enter_scope(&mut self, body: &Body, first: Value) {
        let [source, line, column] = self.place(body.inst(first).origin.location);
        let operands = [source, line, column, self.innermost_scope()];
        let scope = self.describe(Debug::DebugLexicalBlock, &operands);
        self.source_level.function.scopes.push(scope);
    }

    pub(in crate::writer) fn leave_scope(&mut self) {
        self.source_level.function.scopes.pop();
    }

    pub(in crate::writer) fn forget_position(&mut self) {
        let state = &mut self.source_level.function;
        (state.stated_scope, state.stated_line) = (None, None);
        state.assignments.clear();
    }

    /// Says where the next instruction comes from, unless that has been said.
    pub(in crate::writer) fn describe_position(&mut self, location: Location) {
        let scope = self.innermost_scope();
        if self.source_level.function.stated_scope.replace(scope) != Some(scope) {
            self.annotate(Debug::DebugScope, &[scope]);
        }
        for assignment in std::mem::take(&mut self.source_level.function.assignments) {
            self.bind(Debug::DebugValue, assignment);
        }
        if let Some(line) = self.line_of(location)
            && self.source_level.function.stated_line.replace(line) != Some(line)
        {
            let [source, line, column] = self.place(location);
            self.annotate(Debug::DebugLine, &[source, line, line, column, column]);
        }
    }

    /// Ties the result of an instruction to the source's variable, if it has one.
    pub(in crate::writer) fn describe_result(&mut self, inst: &Inst, id: Id) {
        let state = &self.source_level.function;
        if inst.origin.name.is_none() {
            return;
        } else if inst.op == Op::Variable {
            let parameter = state.parameters.get(&inst.origin.location).copied();
            let variable = parameter
                .unwrap_or_else(|| self.local_variable(inst, self.innermost_scope(), None));
            return self.bind(Debug::DebugDeclare, [variable, id]);
        } else if inst.ty.is_pointer() {
            return;
        }
        let (key, function) = ((inst.origin.name, inst.ty), state.scopes[0]);
        let known = state.promoted.get(&key).copied();
        let variable = known.unwrap_or_else(|| self.local_variable(inst, function, None));
        let state = &mut self.source_level.function;
        state.promoted.insert(key, variable);
        state.assignments.push([variable, id]);
    }

    fn local_variable(&mut self, inst: &Inst, scope: Id, argument: Option<u32>) -> Id {
        let name = self.string(self.module.names.text(inst.origin.name));
        let ty = self.describe_type(inst.ty);
        let [source, line, column] = self.place(inst.origin.location);
        let mut operands = vec![
            name,
            ty,
            source,
            line,
            column,
            scope,
            self.u32_constant(IS_LOCAL),
        ];
        operands.extend(argument.map(|number| self.u32_constant(number)));
        self.describe(Debug::DebugLocalVariable, &operands)
    }

    fn bind(&mut self, op: Debug, [variable, value]: [Id; 2]) {
        let as_it_is = self.singleton(Debug::DebugExpression);
        self.annotate(op, &[variable, value, as_it_is]);
    }

    fn innermost_scope(&self) -> Id {
        let scopes = &self.source_level.function.scopes;
        scopes.last().copied().unwrap_or(self.source_level.unit)
    }

    /// Adds an instruction to the code.
    fn annotate(&mut self, op: Debug, operands: &[Id]) {
        let header = self.header(op);
        self.code.push_parts(Spv::ExtInst, &header, operands);
    }
}
