//! Functions: prototypes and definitions.

use std::iter::zip;

use smallvec::SmallVec;
use tepui_ir::{AddressSpace, Function, FunctionId, LayoutId, Param, Qualifier, RawPassing, Type};
use tepui_source::{Name, Span};

use super::parameter::{Parameters, RAW_FLAGS};
use crate::builtins::BuiltinName;
use crate::check::cursor::{Parsed, SyntaxError};
use crate::check::qualifiers::{Accepted, LayoutKey, Qualification};
use crate::check::scope::Symbol;
use crate::check::statements::Context;
use crate::check::{ARRAY_VALUES, Checker};
use crate::token::{Token, TokenKind};
use crate::tree::{Definition, List, LocalId, Usage};

/// How many functions may share a name. Each declaration and call looks through them all.
const MAX_OVERLOADS: usize = 1024;

/// What the checker knows of a function, beyond its signature.
#[derive(Debug, Default)]
pub(in crate::check) struct FunctionFacts {
    /// The overload that was declared before it.
    pub(super) previous: Option<FunctionId>,
    /// Which parameters are `const`.
    constness: SmallVec<[bool; 16]>,
    has_prototype: bool,
    /// Whether any of its declarations has a `precise` result.
    is_precise: bool,
    pub is_nonuniform: bool,
    /// Its `spirv_instruction`, which stands for a definition.
    pub instruction: Option<u32>,
    pub definition: Option<Definition>,
    /// What it calls, and where. A subroutine type calls each function of that type.
    pub callees: Vec<(FunctionId, Span)>,
    /// Whether the initialiser of a global calls it.
    pub is_called_at_start: bool,
    /// It only gives the signature of a subroutine type.
    pub is_subroutine_type: bool,
}

impl Checker<'_> {
    /// Parses from the `(` after a function's name.
    pub(super) fn function(
        &mut self,
        qualification: &Qualification,
        result: Type,
        name: Token,
    ) -> Parsed<()> {
        let mut function = self.function_header(qualification, result, name);
        let Some(parameters) = self.parenthesised(Self::parameters)? else {
            self.reported_names.insert(name.name);
            return Err(SyntaxError);
        };
        if self.at_attributes() {
            self.function_attributes()?;
        }
        function.params = parameters
            .iter()
            .map(|parameter| self.param(parameter))
            .collect();
        let facts = FunctionFacts {
            constness: parameters
                .iter()
                .map(|(local, _)| local.usage.contains(Usage::IS_CONST))
                .collect(),
            has_prototype: !self.at(TokenKind::LeftBrace),
            ..FunctionFacts::default()
        };
        if qualification.subroutine.as_ref().is_some_and(Vec::is_empty) {
            self.subroutine_type_declaration(function, facts);
            return self.expect_semicolon();
        }
        let is_prototype = facts.has_prototype;
        if !is_prototype {
            self.require_global_scope("a function", name.span);
        } else if !self.scopes.is_global() && self.language.version.number != 110 {
            self.error_unless_vulkan(name.span, "a prototype must stand outside all functions");
        }
        let id = self.declare_function(name, function, facts);
        self.functions[id.index()].is_precise |= qualification.flags.contains(Qualifier::PRECISE);
        self.functions[id.index()].is_nonuniform |=
            qualification.flags.contains(Qualifier::NONUNIFORM);
        if let Some(instruction) = qualification.instruction {
            self.raw_function(id, instruction);
        }
        let known = &self.functions[id.index()];
        if known.instruction.is_some() && (!is_prototype || known.definition.is_some()) {
            self.error(name.span, "a `spirv_instruction` cannot have a body");
        }
        self.subroutine_function(qualification, id, is_prototype);
        match is_prototype {
            true => self.expect_semicolon(),
            false => self.nested(1, |this| this.function_body(id, &parameters)),
        }
    }

    fn raw_function(&mut self, id: FunctionId, instruction: u32) {
        let passing = |param: &Param| match param.flags {
            flags if flags.contains(Qualifier::SPIRV_LITERAL) => RawPassing::Literal,
            flags if flags.contains(Qualifier::SPIRV_BY_REFERENCE) => RawPassing::Pointer,
            _ if matches!(param.ty.space(), None | Some(AddressSpace::Uniform)) => {
                RawPassing::Value
            }
            _ => RawPassing::Pointer,
        };
        let parameters = self
            .module
            .function(id)
            .params
            .iter()
            .map(passing)
            .collect();
        self.module.raw.instructions[instruction as usize].parameters = parameters;
        self.functions[id.index()].instruction = Some(instruction);
    }

    fn function_header(
        &mut self,
        qualification: &Qualification,
        result: Type,
        name: Token,
    ) -> Function {
        let accepted = Accepted {
            subroutine: true,
            flags: Qualifier::PRECISE,
            layout: match qualification.subroutine {
                Some(_) => |key| key == LayoutKey::Id(LayoutId::Index),
                None => |_| false,
            },
            is_const: self.language.is_vulkan(),
            ..Accepted::nothing("the result of a function")
        };
        self.check_qualifiers(qualification, &accepted);
        let contents = self.module.types.contents(result);
        if contents.has_array {
            self.require(&ARRAY_VALUES, "returning an array", name.span);
            self.require_lengths(result, name.span);
        }
        if contents.has_opaque {
            self.error(name.span, "a function cannot return an opaque handle");
        }
        Function {
            span: name.span,
            result,
            result_precision: self.declared_precision(qualification, result, name.span),
            ..Function::new(name.name)
        }
    }

    /// The functions of a name, the latest first.
    pub(in crate::check) fn overloads(&self, name: Name) -> impl Iterator<Item = FunctionId> {
        std::iter::successors(self.scopes.function(name), |id| {
            self.functions[id.index()].previous
        })
    }

    pub(super) fn add_function(&mut self, function: Function, facts: FunctionFacts) -> FunctionId {
        self.functions.push(facts);
        self.module.add_function(function)
    }

    /// Gives the earlier function with this signature, or else a new one.
    fn declare_function(
        &mut self,
        name: Token,
        function: Function,
        facts: FunctionFacts,
    ) -> FunctionId {
        let has_signature = |&id: &FunctionId| {
            parameter_types(self.module.function(id)).eq(parameter_types(&function))
        };
        let earlier = self.overloads(name.name).find(has_signature);
        if let Some(id) =
            earlier.filter(|_| !parameter_types(&function).any(|ty| ty == Type::ERROR))
        {
            self.redeclare_function(id, function, &facts);
            return id;
        }
        if self.overloads(name.name).nth(MAX_OVERLOADS - 1).is_some() {
            self.error(
                name.span,
                format!("at most {MAX_OVERLOADS} functions can share a name"),
            );
            self.give_up();
        }
        self.check_function_name(name, &function);
        let is_main = self.text(name.name) == "main";
        if is_main && (!function.params.is_empty() || function.result != Type::VOID) {
            self.error(name.span, "`main` must be `void main()`");
        }
        let id = self.add_function(function, facts);
        self.functions[id.index()].previous = self.scopes.add_function(name.name, id);
        if is_main {
            self.module.entry = Some(id);
        }
        id
    }

    fn check_function_name(&mut self, name: Token, function: &Function) {
        self.check_spelling(name.name, name.span);
        if let Some(binding) = self.scopes.find_here(name.name)
            && self.shares_names_with_functions(binding.symbol)
        {
            let message = format!(
                "`{}` is already declared in this scope",
                self.text(name.name)
            );
            self.conflict(name.span, message, binding.span);
        }
        if self.language.is_es()
            && let Some(builtin) = self.builtin_function(name)
            && BuiltinName::Function(builtin).is_visible(&self.language)
        {
            let types: Vec<Type> = parameter_types(function).collect();
            if builtin
                .exact(&self.language, &mut self.module.types, &types)
                .is_some()
            {
                self.error(
                    name.span,
                    format!("GLSL ES cannot redefine the built-in `{}`", builtin.name()),
                );
            } else if self.language.version.number >= 300 {
                self.error(
                    name.span,
                    format!("GLSL ES cannot overload the built-in `{}`", builtin.name()),
                );
            }
        }
    }

    fn redeclare_function(&mut self, id: FunctionId, function: Function, facts: &FunctionFacts) {
        let (earlier, known) = (self.module.function(id), &self.functions[id.index()]);
        let differs = |(old, new): (&Param, &Param)| {
            (old.direction, old.precision, old.flags) != (new.direction, new.precision, new.flags)
        };
        let fault = if earlier.result != function.result && function.result != Type::ERROR {
            Some("was declared with another result type")
        } else if known.constness != facts.constness
            || zip(&earlier.params, &function.params).any(differs)
        {
            Some("was declared with other qualifiers on its parameters")
        } else if self.language.is_es() && earlier.result_precision != function.result_precision {
            Some("was declared with another precision")
        } else if known.definition.is_some() && !facts.has_prototype {
            Some("is already defined")
        } else if known.has_prototype && facts.has_prototype && self.language.version.number == 100
        {
            Some("already has a prototype")
        } else {
            None
        };
        if let Some(fault) = fault {
            self.conflict(
                function.span,
                format!("`{}` {fault}", self.text(function.name)),
                earlier.span,
            );
        }
        self.functions[id.index()].has_prototype |= facts.has_prototype;
        if !facts.has_prototype {
            *self.module.function_mut(id) = function;
        }
    }

    fn function_body(&mut self, id: FunctionId, parameters: &Parameters) -> Parsed<()> {
        let outer = std::mem::replace(&mut self.context, Context::of(id));
        let first_parameter = LocalId::new(self.tree.locals.len());
        let (first_statement, first_expr) = (self.tree.statements.len(), self.tree.expr_count());
        let parsed = self.scoped(|this| {
            for &(parameter, _) in parameters {
                for flag in parameter.flags & RAW_FLAGS {
                    this.error(
                        parameter.span,
                        format!(
                            "`{}` with a function's own body is not supported",
                            flag.keyword()
                        ),
                    );
                }
                let local = this.tree.add_local(parameter);
                if parameter.name.is_none() {
                    this.error_unless_vulkan(
                        parameter.span,
                        "in a definition, a parameter needs a name",
                    );
                } else {
                    this.declare(parameter.name, parameter.span, Symbol::Local(local));
                }
            }
            this.braced_statements()
        });
        self.functions[id.index()].definition = Some(Definition {
            parameters: first_parameter,
            statements: List::new(first_statement, self.tree.statements.len()),
            size: (self.tree.expr_count() - first_expr) as u32,
            end: self.previous.start,
            is_precise: self.functions[id.index()].is_precise,
        });
        let has_return = std::mem::replace(&mut self.context, outer).has_return;
        let Function {
            name, span, result, ..
        } = *self.module.function(id);
        if parsed.is_ok() && !has_return && !matches!(result, Type::VOID | Type::ERROR) {
            self.error(
                span,
                format!(
                    "`{}` must return `{}`, but has no `return`",
                    self.text(name),
                    self.spell(result)
                ),
            );
        }
        parsed
    }

    pub(in crate::check) fn note_call(&mut self, callee: FunctionId, span: Span) {
        match self.context.function {
            Some(caller) => self.functions[caller.index()].callees.push((callee, span)),
            None => self.functions[callee.index()].is_called_at_start = true,
        }
    }
}

fn parameter_types(function: &Function) -> impl Iterator<Item = Type> {
    function.params.iter().map(|param| param.ty.pointee())
}
