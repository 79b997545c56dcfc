//! Reads what stands at the top level.

use tepui_source::Span;

use super::qualifiers::{precision, qualifiers};
use super::{PARENTHESES, Parsed, Parser, intern};
use crate::text::mnemonic;
use crate::{
    AddressSpace, Api, Builder, ConstData, Direction, Function, Global, Member, Mode, Module,
    NamedConstant, Param, Profile, SpecConstant, SpecConstantId, Stage, Struct, Subroutine,
};

impl<'t> Parser<'t> {
    pub(super) fn declaration(&mut self, module: &mut Module) -> Parsed<()> {
        if let Some(space) = self.tokens.take(AddressSpace::from_name) {
            return self.global(module, space);
        }
        let unknown = self.tokens.expected("a declaration");
        match self.tokens.advance() {
            "shader" => self.header(module)?,
            "extension" => {
                let name = intern(module, self.tokens.advance());
                module.extensions.push(name);
            }
            "mode" => self.mode(module)?,
            "struct" => self.structure(module, false)?,
            "block" => self.structure(module, true)?,
            "reference" => self.reference(module)?,
            "spec" => self.spec_constant(module)?,
            "const" => self.named_constant(module)?,
            "exported" => self.exported_constant(module)?,
            "entry" if self.tokens.eat("none") => module.entry = None,
            "entry" => module.entry = Some(self.functions.read('@', &mut self.tokens)?),
            "initialiser" => {
                let function = self.functions.read('@', &mut self.tokens)?;
                module.initialisers.push(function);
            }
            "fn" => self.function(module)?,
            _ => return Err(unknown),
        }
        Ok(())
    }

    /// The stage, and any of the version, the profile and the API.
    fn header(&mut self, module: &mut Module) -> Parsed<()> {
        let stage = |word| Stage::ALL.into_iter().find(|s| s.short_name() == word);
        module.stage = self.tokens.require("a stage such as `frag`", stage)?;
        while !self.tokens.is_at_end() {
            match self.tokens.peek() {
                "core" => module.version.profile = Profile::Core,
                "compatibility" => module.version.profile = Profile::Compatibility,
                "es" => module.version.profile = Profile::Es,
                "vulkan" => module.api = Api::Vulkan,
                "opengl" => module.api = Api::OpenGl,
                word => match word.parse() {
                    Ok(number) => module.version.number = number,
                    Err(_) => return Err(self.tokens.expected("a version, profile or API")),
                },
            }
            self.tokens.advance();
        }
        Ok(())
    }

    fn structure(&mut self, module: &mut Module, is_block: bool) -> Parsed<()> {
        let symbol = self.tokens.symbol('$')?;
        let mut members = Vec::new();
        self.tokens.expect("{")?;
        self.tokens.skip_lines();
        while !self.tokens.eat("}") {
            let name = intern(module, self.tokens.advance());
            self.tokens.expect(":")?;
            let ty = self.value_type(module)?;
            let (qualifiers, builtin) = qualifiers(&mut self.tokens)?;
            members.push(Member {
                name,
                span: Span::NONE,
                ty,
                qualifiers,
                builtin,
            });
            self.tokens.eat(",");
            self.tokens.skip_lines();
        }
        let name = intern(module, symbol);
        let ty = module.types.add_struct(Struct {
            name,
            span: Span::NONE,
            members,
            is_block,
        });
        let ty = self.within_depth(module, ty)?;
        self.structs.define(symbol, ty, &self.tokens)
    }

    fn reference(&mut self, module: &mut Module) -> Parsed<()> {
        let ty = self.value_type(module)?;
        self.tokens.expect("=")?;
        let block = match self.tokens.eat("none") {
            true => None,
            false => Some(self.value_type(module)?),
        };
        let packing = self
            .tokens
            .require("a packing", crate::layout::Packing::from_name)?;
        self.tokens.expect("align")?;
        self.tokens.expect("=")?;
        let alignment = self.tokens.number()?;
        let name = block
            .and_then(|block| module.types.as_struct(block))
            .map(|block| block.name);
        let reference = module.types.reference_mut(ty);
        *reference.ok_or_else(|| self.tokens.expected("a reference"))? = crate::Reference {
            name: name.unwrap_or_default(),
            span: Span::NONE,
            block,
            packing,
            alignment,
        };
        Ok(())
    }

    fn spec_constant(&mut self, module: &mut Module) -> Parsed<()> {
        let symbol = self.tokens.symbol('^')?;
        self.tokens.expect("id")?;
        self.tokens.expect("=")?;
        let id = self.tokens.number()?;
        self.tokens.expect("=")?;
        let default = self.constant(module)?;
        let data = ConstData::Specialisation(SpecConstantId::new(module.spec_constants.len()));
        let name = intern(module, symbol);
        module.spec_constants.push(SpecConstant {
            name,
            span: Span::NONE,
            id,
            default,
        });
        let constant = module.constants.intern(module.constants.ty(default), data);
        self.constants.define(symbol, constant, &self.tokens)
    }

    /// A constant, or with a type an expression over specialisation constants.
    fn named_constant(&mut self, module: &mut Module) -> Parsed<()> {
        let symbol = self.tokens.symbol('^')?;
        let constant = if self.tokens.eat(":") {
            let ty = self.value_type(module)?;
            self.tokens.expect("=")?;
            let op = self.tokens.require("an op", mnemonic::read)?;
            let operands = self.list(|parser| parser.constant(module))?;
            let data = ConstData::Expression(op, operands.into());
            module.constants.intern(ty, data)
        } else {
            self.tokens.expect("=")?;
            self.constant(module)?
        };
        self.constants.define(symbol, constant, &self.tokens)
    }

    fn exported_constant(&mut self, module: &mut Module) -> Parsed<()> {
        let name = intern(module, self.tokens.advance());
        self.tokens.expect("=")?;
        let (span, value) = (Span::NONE, self.constant(module)?);
        module
            .named_constants
            .push(NamedConstant { name, span, value });
        Ok(())
    }

    fn global(&mut self, module: &mut Module, space: AddressSpace) -> Parsed<()> {
        let symbol = self.tokens.symbol('@')?;
        self.tokens.expect(":")?;
        let mut global = Global::new(intern(module, symbol), self.value_type(module)?, space);
        (global.qualifiers, global.builtin) = qualifiers(&mut self.tokens)?;
        global.is_mentioned = self.tokens.eat("mentioned");
        global.is_written = self.tokens.eat("written");
        if self.tokens.eat("=") {
            global.initialiser = Some(self.constant(module)?);
        }
        let id = module.add_global(global);
        self.globals.define(symbol, id.into(), &self.tokens)
    }

    fn function(&mut self, module: &mut Module) -> Parsed<()> {
        let symbol = self.tokens.peek();
        let id = self.functions.read('@', &mut self.tokens)?;
        self.defined_functions.define(symbol, (), &self.tokens)?;
        let mut function = Function::new(module.function(id).name);
        let params = self.enclosed_list(PARENTHESES, |parser| parser.param(module))?;
        if self.tokens.eat("->") {
            function.result = self.ty(module)?;
            function.result_precision = precision(&mut self.tokens);
        }
        if self.tokens.eat("implements") {
            function.subroutine = Some(self.subroutine(module)?);
        }
        if self.tokens.peek() == "{" {
            self.locals = Default::default();
            self.labels = Default::default();
            let mut b = Builder::new(module);
            for (symbol, param) in &params {
                b.mode = Mode::new(param.precision);
                let value = b.param(param.ty);
                self.bind(&mut b, symbol, value)?;
            }
            self.region(&mut b)?;
            function.body = Some(b.finish());
        }
        function.params = params.into_iter().map(|(_, param)| param).collect();
        *module.function_mut(id) = function;
        Ok(())
    }

    fn param(&mut self, module: &mut Module) -> Parsed<(&'t str, Param)> {
        let symbol = self.tokens.symbol('%')?;
        self.tokens.expect(":")?;
        let ty = self.ty(module)?;
        let direction = self.tokens.take(Direction::from_name);
        let (qualifiers, _) = qualifiers(&mut self.tokens)?;
        let param = Param {
            name: intern(module, symbol),
            ty,
            direction: direction.unwrap_or(Direction::In),
            precision: qualifiers.precision,
            flags: qualifiers.flags,
        };
        Ok((symbol, param))
    }

    fn subroutine(&mut self, module: &mut Module) -> Parsed<Subroutine> {
        let types = self.enclosed_list(PARENTHESES, |parser| parser.value_type(module))?;
        let mut index = None;
        if self.tokens.eat("index") {
            self.tokens.expect("=")?;
            index = Some(self.tokens.number()?);
        }
        Ok(Subroutine { types, index })
    }
}
