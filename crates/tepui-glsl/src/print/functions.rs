//! Writes functions and their statements.

use tepui_ir::{CaseLabel, Direction, FunctionId, Qualifier};

use super::Printer;
use super::names::{Item, subroutine_types};
use super::qualifiers::{Layout, MEMORY};
use crate::build::{number, parameters};
use crate::syntax::{Binary, Case, Expr, Function, Loop, Stmt, Var, Variable};

impl<'a> Printer<'a> {
    pub(super) fn subroutine_types(&mut self) {
        for id in subroutine_types(self.module) {
            let scope = self.names.enter();
            self.text.word("subroutine");
            self.signature(id, &parameters(self.module, id));
            self.text.end_statement();
            self.names.leave(scope);
        }
        self.text.paragraph();
    }

    pub(super) fn function(&mut self, function: &'a Function) {
        let scope = self.names.enter();
        self.variables = &function.variables;
        self.text.paragraph();
        if let Some(subroutine) = &self.module.function(function.id).subroutine {
            let mut layout = Layout::default();
            layout.value("index", subroutine.index);
            let types: Vec<String> = subroutine
                .types
                .iter()
                .map(|&ty| self.module.type_name(ty))
                .collect();
            let keyword = format!(
                "subroutine({})",
                types.join(if self.dialect.minify { "," } else { ", " })
            );
            self.text.word(
                self.qualifiers(&layout, Qualifier::empty(), &keyword)
                    .trim_end(),
            );
        }
        self.signature(function.id, &function.variables);
        match &function.body {
            Some(body) => self.braced(body),
            None => self.text.token(";"),
        }
        self.text.end_line();
        self.names.leave(scope);
    }

    fn signature(&mut self, id: FunctionId, variables: &[Variable]) {
        let function = self.module.function(id);
        self.text
            .token(&self.qualified_type(function.result, function.result_precision));
        self.dimensions(function.result);
        self.text.space();
        self.text.token(self.names.get(Item::Function(id)));
        self.text.token("(");
        for ((param, variable), var) in function.params.iter().zip(variables).zip((0..).map(Var)) {
            if var.index() > 0 {
                self.text.word(",");
            }
            self.names.declare(var, variable);
            let direction = if param.direction == Direction::In {
                ""
            } else {
                param.direction.name()
            };
            let flags = param.flags & (MEMORY | Qualifier::PRECISE);
            let qualifiers = self.qualifiers(&Layout::default(), flags, direction);
            self.text
                .word(&(qualifiers + &self.qualified_type(variable.ty, variable.precision)));
            self.declarator(Item::Local(var), variable.ty, None);
        }
        self.text.token(")");
    }

    fn braced(&mut self, block: &[Stmt]) {
        let scope = self.names.enter();
        self.text.open_brace();
        block.iter().for_each(|stmt| self.statement(stmt));
        self.text.close_brace();
        self.names.leave(scope);
    }

    /// The body of a branch or loop.
    fn body(&mut self, block: &[Stmt], is_before_else: bool) {
        let is_bare = match block {
            [Stmt::Declare(..)] => false,
            // The `else` would go to an `if` in it.
            [Stmt::If(..) | Stmt::Loop(_)] if is_before_else => false,
            [_] => self.dialect.minify,
            _ => false,
        };
        match is_bare {
            true => self.statement(&block[0]),
            false => self.braced(block),
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::If(condition, yes, no) => self.branch(condition, yes, no),
            Stmt::Switch(selector, cases) => self.switch(selector, cases),
            Stmt::Loop(header) => {
                let scope = self.names.enter();
                self.loop_header(header);
                self.body(&header.body, false);
                self.text.end_line();
                self.names.leave(scope);
            }
            Stmt::DoWhile(body, condition) => {
                self.text.token("do");
                self.body(body, false);
                self.text.space();
                self.test("while", condition);
                self.text.end_statement();
            }
            Stmt::Declare(..) => {
                self.simple(stmt);
                self.text.end_declaration();
            }
            _ => {
                self.simple(stmt);
                self.text.end_statement();
            }
        }
    }

    /// A statement that holds no other, without its semicolon.
    fn simple(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Declare(var, value) => {
                let variable = &self.variables[var.index()];
                let precise = if variable.is_precise { "precise " } else { "" };
                let ty = self.qualified_type(variable.ty, variable.precision);
                self.names.declare(*var, variable);
                self.text.begin_declaration(format!("{precise}{ty}"));
                self.declarator(Item::Local(*var), variable.ty, value.as_ref());
            }
            Stmt::Assign(target, op, value) => self.assignment(target, *op, value),
            Stmt::Evaluate(value) => self.expression(value),
            Stmt::Return(Some(value)) => {
                self.text.word("return");
                self.expression(value);
            }
            Stmt::Return(None) => self.text.token("return"),
            Stmt::Break => self.text.token("break"),
            Stmt::Continue => self.text.token("continue"),
            Stmt::Discard => self.text.token("discard"),
            Stmt::If(..) | Stmt::Switch(..) | Stmt::Loop(_) | Stmt::DoWhile(..) => {}
        }
    }

    fn assignment(&mut self, target: &Expr, op: Option<Binary>, value: &Expr) {
        self.expression(target);
        let counts = matches!(*value, Expr::Literal(scalar, bits)
            if scalar.decode(bits) == 1.0 && (bits == 1 || self.dialect.minify));
        match op {
            Some(Binary::Add) if counts => return self.text.token("++"),
            Some(Binary::Subtract) if counts => return self.text.token("--"),
            Some(op) => self.text.infix(&format!("{}=", op.symbol())),
            None => self.text.infix("="),
        }
        self.expression(value);
    }

    fn test(&mut self, keyword: &str, condition: &Expr) {
        self.text.word(keyword);
        self.text.token("(");
        self.expression(condition);
        self.text.token(")");
    }

    fn branch(&mut self, condition: &Expr, yes: &[Stmt], no: &[Stmt]) {
        self.test("if", condition);
        if let ([jump], []) = (yes, no)
            && jump.is_jump()
            && !matches!(jump, Stmt::Return(Some(_)))
        {
            self.text.space();
            return self.statement(jump);
        }
        self.body(yes, !no.is_empty());
        if !no.is_empty() {
            self.text.space();
            self.text.token("else");
            if let [next @ Stmt::If(..)] = no {
                self.text.space();
                return self.statement(next);
            }
            self.body(no, false);
        }
        self.text.end_line();
    }

    fn loop_header(&mut self, header: &Loop) {
        if header.step.is_none() && !self.dialect.minify {
            return self.test(
                "while",
                header.condition.as_ref().unwrap_or(&Expr::bool(true)),
            );
        }
        self.text.word("for");
        self.text.token("(");
        header.start.iter().for_each(|start| self.simple(start));
        self.text.token(";");
        if let Some(condition) = &header.condition {
            self.text.space();
            self.expression(condition);
        }
        self.text.word(";");
        header.step.iter().for_each(|step| self.simple(step));
        self.text.token(")");
    }

    fn switch(&mut self, selector: &Expr, cases: &[Case]) {
        let scope = self.names.enter();
        self.test("switch", selector);
        self.text.open_brace();
        for case in cases {
            self.labels(case);
            if !self.dialect.minify
                && case
                    .body
                    .iter()
                    .any(|stmt| matches!(stmt, Stmt::Declare(..)))
            {
                self.braced(&case.body);
                self.text.end_line();
            } else {
                self.text.end_line();
                self.text.indent();
                case.body.iter().for_each(|stmt| self.statement(stmt));
                self.text.dedent();
            }
        }
        self.text.close_brace();
        self.text.end_line();
        self.names.leave(scope);
    }

    fn labels(&mut self, case: &Case) {
        for (position, label) in case.labels.iter().enumerate() {
            if position > 0 {
                self.text.end_line();
            }
            match (*label, case.selector.component()) {
                (CaseLabel::Bits(bits), Some(scalar)) => {
                    self.text.word("case");
                    self.expression(&number(self.dialect, scalar, bits));
                }
                _ => self.text.token("default"),
            }
            self.text.token(":");
        }
    }
}
