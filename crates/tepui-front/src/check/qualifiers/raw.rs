//! The qualifiers and types of `GL_EXT_spirv_intrinsics`, which speak in SPIR-V's own numbers.

use tepui_ir::{AddressSpace, Constants, RawInstruction, RawItem, RawOperand, Special, Type};
use tepui_source::Span;

use super::Qualification;
use crate::check::Checker;
use crate::check::classify::Word;
use crate::check::cursor::{Parsed, SyntaxError};
use crate::check::words::{Keyword, RawWord, Storage};
use crate::token::TokenKind;

/// How many different `spirv_type`s a shader may have. Each use looks through them all.
const MAX_RAW_TYPES: usize = 1024;

/// What stands in the parentheses, but for the extensions and capabilities, which go to the module.
#[derive(Default)]
struct Arguments {
    id: Option<u32>,
    set: Option<String>,
    operands: Vec<RawOperand>,
}

/// The qualifier that means a storage class of SPIR-V. `None` inside stands for `Private`.
fn storage_of(class: u32) -> Option<Option<Storage>> {
    Some(Some(match class {
        0 | 2 => Storage::Uniform,
        1 => Storage::In,
        3 => Storage::Out,
        4 => Storage::Shared,
        6 => return Some(None),
        12 => Storage::Buffer,
        5328 => Storage::Payload(AddressSpace::CallableData),
        5329 => Storage::Payload(AddressSpace::IncomingCallableData),
        5338 => Storage::Payload(AddressSpace::RayPayload),
        5339 => Storage::Payload(AddressSpace::HitAttribute),
        5342 => Storage::Payload(AddressSpace::IncomingRayPayload),
        5402 => Storage::Payload(AddressSpace::TaskPayload),
        _ => return None,
    }))
}

impl Checker<'_> {
    /// Parses from the `(` after the keyword.
    pub(super) fn raw_qualifier(&mut self, word: RawWord, all: &mut Qualification) -> Parsed<()> {
        let start = self.previous;
        let Arguments {
            id,
            set,
            mut operands,
        } = self.raw_arguments()?;
        let span = self.span_from(start);
        let first = match operands.first() {
            Some(&(RawOperand::Literal(first) | RawOperand::Id(first))) if id.is_none() => {
                self.module.constants.as_integer(first)
            }
            _ => None,
        };
        let number = match word {
            RawWord::Instruction => id.filter(|_| operands.is_empty()),
            _ => first.and_then(|first| u32::try_from(first).ok()),
        };
        let Some(number) = number else {
            let wanted = if word == RawWord::Instruction {
                "`id = OPCODE`"
            } else {
                "a number"
            };
            self.error(
                span,
                format!("this needs {wanted}, after any extensions and capabilities"),
            );
            return Ok(());
        };
        operands.drain(..operands.len().min(1));
        if !operands
            .iter_mut()
            .all(|operand| fits(&self.module.constants, word, operand))
        {
            self.error(
                span,
                "an operand is not of the kind that this qualifier takes",
            );
        }
        if word == RawWord::Instruction && set.is_none() {
            self.check_opcode(number, span);
        }
        let item = RawItem { number, operands };
        self.add_raw_item(word, item, set, span, all);
        Ok(())
    }

    fn add_raw_item(
        &mut self,
        word: RawWord,
        item: RawItem,
        set: Option<String>,
        span: Span,
        all: &mut Qualification,
    ) {
        let (raw, number) = (&mut self.module.raw, item.number);
        match word {
            RawWord::Instruction => {
                all.instruction = Some(raw.instructions.len() as u32);
                raw.instructions.push(RawInstruction {
                    set,
                    opcode: number,
                    parameters: Vec::new(),
                });
            }
            RawWord::ExecutionMode | RawWord::ExecutionModeId => {
                all.states_mode = true;
                raw.modes.push(item);
            }
            RawWord::StorageClass => match storage_of(number) {
                Some(storage) => all.storage = storage,
                None => self.error(span, format!("the storage class {number} is not supported")),
            },
            _ => match (all.decorations, u16::try_from(raw.decorations.len())) {
                (Some(index), _) => raw.decorations[usize::from(index)].push(item),
                (None, Ok(index)) => {
                    all.decorations = Some(index);
                    raw.decorations.push(vec![item]);
                }
                (None, Err(_)) => self.error(span, "at most 65536 declarations can be decorated"),
            },
        }
    }

    /// Parses from the keyword `spirv_type`.
    pub(in crate::check) fn raw_type(&mut self) -> Parsed<Type> {
        let start = self.advance().span;
        let Arguments { id, operands, .. } = self.raw_arguments()?;
        let Some(number) = id else {
            self.error(self.span_from(start), "this needs `id = OPCODE`");
            return Ok(Type::ERROR);
        };
        self.check_opcode(number, self.span_from(start));
        let (known, item) = (&mut self.module.raw.types, RawItem { number, operands });
        let index = known
            .iter()
            .position(|other| *other == item)
            .unwrap_or_else(|| {
                known.push(item);
                known.len() - 1
            });
        if index >= MAX_RAW_TYPES {
            let message =
                format!("a shader can have at most {MAX_RAW_TYPES} different `spirv_type`s");
            self.error(self.span_from(start), message);
            self.give_up();
        }
        Ok(self.module.types.special(Special::Raw(index as u32)))
    }

    fn check_opcode(&mut self, opcode: u32, span: Span) {
        if u16::try_from(opcode).is_err() {
            self.error(span, "an opcode must be from 0 to 65535");
        }
    }

    fn raw_arguments(&mut self) -> Parsed<Arguments> {
        let mut arguments = Arguments::default();
        self.expect(TokenKind::LeftParen)?;
        loop {
            match self.at(TokenKind::Identifier) && self.next_kind() == TokenKind::Equal {
                true => self.named_argument(&mut arguments)?,
                false => arguments.operands.push(self.nested(1, Self::raw_operand)?),
            }
            if !self.eat(TokenKind::Comma) {
                return self.expect(TokenKind::RightParen).map(|()| arguments);
            }
        }
    }

    fn named_argument(&mut self, arguments: &mut Arguments) -> Parsed<()> {
        let name = self.advance();
        self.advance();
        match self.text(name.name) {
            "id" => arguments.id = Some(self.raw_number()?),
            "set" => arguments.set = Some(self.string()?),
            "extensions" => {
                let names = self.bracketed(Self::string)?;
                self.module.raw.extensions.extend(names);
            }
            "capabilities" => {
                let numbers = self.bracketed(Self::raw_number)?;
                self.module.raw.capabilities.extend(numbers);
            }
            _ => {
                self.error(
                    name.span,
                    "expected `id`, `set`, `extensions` or `capabilities`",
                );
                return Err(SyntaxError);
            }
        }
        Ok(())
    }

    fn bracketed<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect(TokenKind::LeftBracket)?;
        let mut items = vec![item(self)?];
        while self.eat(TokenKind::Comma) {
            items.push(item(self)?);
        }
        self.expect(TokenKind::RightBracket).map(|()| items)
    }

    fn raw_number(&mut self) -> Parsed<u32> {
        let expr = self.assignment_expression()?;
        Ok(self.require_integer(expr, "this").ok_or(SyntaxError)? as u32)
    }

    fn raw_operand(&mut self) -> Parsed<RawOperand> {
        if self.at(TokenKind::String) {
            return self.string().map(RawOperand::Text);
        }
        let is_type = self.named_type().is_some() && self.next_kind() != TokenKind::LeftParen;
        if is_type || self.word() == Word::Keyword(Keyword::RawType) {
            return self.type_specifier().map(RawOperand::Type);
        }

        let is_literal = matches!(self.word(), Word::None | Word::Keyword(_))
            && matches!(self.next_kind(), TokenKind::Comma | TokenKind::RightParen);
        let expr = self.assignment_expression()?;
        let Some(constant) = self.tree[expr].as_const() else {
            self.error(self.tree[expr].span, "this must be a constant expression");
            return Err(SyntaxError);
        };
        Ok(if is_literal {
            RawOperand::Literal(constant)
        } else {
            RawOperand::Id(constant)
        })
    }
}

/// Makes an operand the kind that a qualifier takes, if it can be.
fn fits(constants: &Constants, word: RawWord, operand: &mut RawOperand) -> bool {
    match (word, &*operand) {
        (
            RawWord::DecorateId | RawWord::ExecutionModeId,
            &(RawOperand::Literal(value) | RawOperand::Id(value)),
        ) => {
            *operand = RawOperand::Id(value);
            true
        }
        (
            RawWord::Decorate | RawWord::ExecutionMode,
            &(RawOperand::Literal(value) | RawOperand::Id(value)),
        ) => {
            *operand = RawOperand::Literal(value);
            constants.bits(value).is_some()
        }
        (RawWord::DecorateString, RawOperand::Text(_)) => true,
        _ => false,
    }
}
