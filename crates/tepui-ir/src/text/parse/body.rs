//! Reads regions and instructions.

use super::qualifiers::precision;
use super::{PARENTHESES, Parsed, Parser, intern};
use crate::text::{mnemonic, scalars};
use crate::{
    Builder, CaseLabel, Control, ControlHint, MAX_REGION_DEPTH, Mode, Module, Op, Scalar,
    TextureOp, TextureOperands, Type, Value,
};

/// `%name: type`, with its precision and `exact`.
struct Definition<'t> {
    symbol: &'t str,
    ty: Type,
    mode: Mode,
}

/// An instruction that has yet to be pushed.
type Instruction = (Op, Vec<Value>);

impl<'t> Parser<'t> {
    /// The instructions, in their braces, of the builder's open region.
    pub(super) fn region(&mut self, b: &mut Builder) -> Parsed<()> {
        if b.depth() > MAX_REGION_DEPTH + 1 {
            let message = format!("regions may nest {MAX_REGION_DEPTH} deep");
            return Err(self.tokens.error(message));
        }
        self.tokens.expect("{")?;
        self.tokens.skip_lines();
        while self.tokens.peek() != "}" || !b.is_terminated() {
            let defined = self.definitions(b.module)?;
            let instruction = match self.tokens.peek() {
                "if" => self.branch(b),
                "switch" => self.switch(b),
                "loop" | "block" => self.loop_or_block(b),
                _ => self.plain_instruction(b.module),
            };
            self.push(b, &defined, instruction?)?;
        }
        self.tokens.expect("}")
    }

    pub(super) fn bind(&mut self, b: &mut Builder, symbol: &'t str, value: Value) -> Parsed<()> {
        let name = intern(b.module, symbol);
        b.suggest_name(value, name);
        self.locals.define(symbol, value, &self.tokens)
    }

    fn push(
        &mut self,
        b: &mut Builder,
        defined: &[Definition<'t>],
        (op, operands): Instruction,
    ) -> Parsed<()> {
        b.mode = Mode::default();
        match (op.control(), defined) {
            (Some(control), results) => {
                b.push(op, Type::VOID, &operands);
                for result in results {
                    b.mode = result.mode;
                    let value = b.result(control, result.ty);
                    self.bind(b, result.symbol, value)?;
                }
            }
            (None, []) => _ = b.push(op, Type::VOID, &operands),
            (None, [result]) if !op.is_terminator() => {
                b.mode = result.mode;
                let value = b.push(op, result.ty, &operands);
                self.bind(b, result.symbol, value)?;
            }
            _ => return Err(self.tokens.error("the op has too many results".into())),
        }
        self.tokens.end_statement()
    }

    /// What stands before an instruction's `=`, if anything.
    fn definitions(&mut self, module: &mut Module) -> Parsed<Vec<Definition<'t>>> {
        if !self.tokens.peek().starts_with('%') {
            return Ok(Vec::new());
        }
        let defined = self.list(|parser| parser.definition(module))?;
        self.tokens.expect("=")?;
        Ok(defined)
    }

    fn definition(&mut self, module: &mut Module) -> Parsed<Definition<'t>> {
        let symbol = self.tokens.symbol('%')?;
        self.tokens.expect(":")?;
        let ty = self.ty(module)?;
        let mode = Mode {
            precision: precision(&mut self.tokens),
            exact: self.tokens.eat("exact"),
        };
        Ok(Definition { symbol, ty, mode })
    }

    fn operand(&mut self, module: &mut Module) -> Parsed<Value> {
        match self.tokens.peek().chars().next() {
            Some('%') => self.locals.read('%', &mut self.tokens),
            Some('@') => self.globals.read('@', &mut self.tokens),
            _ => Ok(self.constant(module)?.into()),
        }
    }

    fn plain_instruction(&mut self, module: &mut Module) -> Parsed<Instruction> {
        if self.tokens.eat("call") {
            let callee = self.functions.read('@', &mut self.tokens)?;
            let arguments = self.enclosed_list(PARENTHESES, |parser| parser.operand(module))?;
            return Ok((Op::Call(callee), arguments));
        }
        let op = if self.tokens.eat("break") {
            Op::Break(self.labels.read('\'', &mut self.tokens)?)
        } else if self.tokens.eat("continue") {
            Op::Continue(self.labels.read('\'', &mut self.tokens)?)
        } else {
            let what = "an instruction or the region's terminator";
            self.tokens.require(what, mnemonic::read)?
        };
        match op {
            Op::Texture(texture) => self.texture(module, texture),
            _ if self.tokens.is_at_end() => Ok((op, Vec::new())),
            _ => Ok((op, self.list(|parser| parser.operand(module))?)),
        }
    }

    fn texture(&mut self, module: &mut Module, mut op: TextureOp) -> Parsed<Instruction> {
        let mut operands = vec![self.operand(module)?];
        while self.tokens.eat(",") {
            let role = self.tokens.require("a texture operand, in order", |word| {
                TextureOperands::from_name(&word.to_uppercase())
                    .filter(|role| role.bits() > op.operands.bits())
            })?;
            op.operands |= role;
            self.tokens.expect("=")?;
            operands.push(self.operand(module)?);
        }
        Ok((Op::Texture(op), operands))
    }

    /// Reads a control instruction's keyword, its label if it has one, and its hint.
    fn control_start(&mut self) -> (Option<&'t str>, ControlHint) {
        self.tokens.advance();
        let label = self.tokens.symbol('\'').ok();
        let hint = self.tokens.take(|word| match word {
            "expand" => Some(ControlHint::Expand),
            "keep" => Some(ControlHint::Keep),
            _ => None,
        });
        (label, hint.unwrap_or_default())
    }

    fn control(
        &mut self,
        b: &mut Builder,
        (label, hint): (Option<&'t str>, ControlHint),
        regions: usize,
    ) -> Parsed<Control> {
        let control = b.control(regions);
        b.set_hint(control, hint);
        if let Some(label) = label {
            self.labels.define(label, control, &self.tokens)?;
        }
        Ok(control)
    }

    fn branch(&mut self, b: &mut Builder) -> Parsed<Instruction> {
        let start = self.control_start();
        let control = self.control(b, start, 2)?;
        let condition = self.operand(b.module)?;
        b.open(control, 0);
        self.region(b)?;
        b.close();
        b.open(control, 1);
        match self.tokens.eat("else") {
            true => self.region(b)?,
            false => b.terminate(Op::Yield, &[]),
        }
        b.close();
        Ok((Op::If(control), vec![condition]))
    }

    fn loop_or_block(&mut self, b: &mut Builder) -> Parsed<Instruction> {
        let is_loop = self.tokens.peek() == "loop";
        let start = self.control_start();
        let control = self.control(b, start, 1)?;
        b.open(control, 0);
        let arguments = self.bindings(b)?;
        self.region(b)?;
        b.close();
        let op = if is_loop { Op::Loop } else { Op::Block };
        Ok((op(control), arguments))
    }

    fn switch(&mut self, b: &mut Builder) -> Parsed<Instruction> {
        let start = self.control_start();
        let mut operands = vec![self.operand(b.module)?];
        let scalar = b.ty(operands[0]).component().unwrap_or(Scalar::U64);
        self.tokens.expect("{")?;
        let cases = self.tokens.siblings().filter(|&t| t == "case").count();
        let control = self.control(b, start, cases)?;
        for position in 0..cases {
            b.open(control, position);
            b.set_labels(&self.case_labels(scalar)?);
            operands.extend(self.bindings(b)?);
            self.region(b)?;
            b.close();
        }
        self.tokens.skip_lines();
        self.tokens.expect("}")?;
        Ok((Op::Switch(control), operands))
    }

    fn case_labels(&mut self, scalar: Scalar) -> Parsed<Vec<CaseLabel>> {
        self.tokens.skip_lines();
        self.tokens.expect("case")?;
        self.list(|parser| {
            parser.tokens.require("a label", |word| match word {
                "default" => Some(CaseLabel::Default),
                _ => scalars::read_number(scalar, word).map(CaseLabel::Bits),
            })
        })
    }

    /// Adds the open region's parameters, if it has any, and gives their arguments.
    fn bindings(&mut self, b: &mut Builder) -> Parsed<Vec<Value>> {
        if self.tokens.peek() != "(" {
            return Ok(Vec::new());
        }
        self.enclosed_list(PARENTHESES, |parser| {
            let param = parser.definition(b.module)?;
            parser.tokens.expect("=")?;
            let argument = parser.operand(b.module)?;
            b.mode = param.mode;
            let value = b.param(param.ty);
            parser.bind(b, param.symbol, value)?;
            Ok(argument)
        })
    }
}
