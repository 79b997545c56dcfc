//! Reads types and constants.

use super::{PARENTHESES, Parsed, Parser};
use crate::layout::{Layout, Packing};
use crate::text::scalars;
use crate::{
    AddressSpace, ArrayLength, Const, ConstData, CooperativeMatrix, Dimension, Image, Module,
    Opaque, Reference, ReferenceId, Scalar, Special, Type,
};

/// How deep types and composite constants may nest.
const MAX_NESTING: u32 = 256;

impl Parser<'_> {
    pub(super) fn ty(&mut self, module: &mut Module) -> Parsed<Type> {
        if !self.tokens.eat("*") {
            return self.value_type(module);
        }
        let tokens = &mut self.tokens;
        let space = tokens.require("an address space", AddressSpace::from_name)?;
        let layout = Layout {
            packing: tokens.take(Packing::from_name).unwrap_or(Packing::None),
            row_major: tokens.eat("row_major"),
        };
        Ok(self.value_type(module)?.pointer(space, layout))
    }

    pub(super) fn value_type(&mut self, module: &mut Module) -> Parsed<Type> {
        if self.tokens.peek().starts_with('$') {
            return self.structs.read('$', &mut self.tokens);
        }
        if self.tokens.eat("[") {
            let array = self.nested(|parser| parser.array(module))?;
            return self.within_depth(module, array);
        }
        if let Some(special) = self.special(module)? {
            return Ok(module.types.special(special));
        }
        match self.opaque()? {
            Some(opaque) => Ok(module.types.opaque(opaque)),
            None => self.tokens.require("a type", scalars::read_type),
        }
    }

    pub(super) fn within_depth(&self, module: &Module, ty: Type) -> Parsed<Type> {
        self.check_nesting(module.types.contents(ty).depth)?;
        Ok(ty)
    }

    fn check_nesting(&self, depth: u32) -> Parsed<()> {
        if depth > MAX_NESTING {
            let message = format!("types and constants may nest {MAX_NESTING} deep");
            return Err(self.tokens.error(message));
        }
        Ok(())
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.nesting += 1;
        self.check_nesting(self.nesting)?;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    fn array(&mut self, module: &mut Module) -> Parsed<Type> {
        let length = match self.tokens.peek() {
            "]" => ArrayLength::Runtime,
            _ if self.tokens.eat("?") => ArrayLength::Implicit,
            word if word.starts_with('^') => {
                let length = self.constants.read('^', &mut self.tokens)?;
                self.tokens.expect("=")?;
                let default = self.tokens.number()?;
                ArrayLength::Specialised { length, default }
            }
            _ => ArrayLength::Literal(self.tokens.number()?),
        };
        self.tokens.expect("]")?;
        let element = self.value_type(module)?;
        Ok(module.types.array(element, length))
    }

    fn special(&mut self, module: &mut Module) -> Parsed<Option<Special>> {
        let special = if self.tokens.eat("ref") {
            self.tokens.expect("<")?;
            let index = usize::from(self.tokens.number::<u16>()?);
            // Its own line may come later.
            while module.types.references().len() <= index {
                module.types.add_reference(Reference {
                    name: Default::default(),
                    span: Default::default(),
                    block: None,
                    packing: Packing::Std430,
                    alignment: 1,
                });
            }
            Special::Reference(ReferenceId::new(index))
        } else if self.tokens.eat("coopmat") {
            self.tokens.expect("<")?;
            let component = self.tokens.require("a scalar type", Scalar::from_name)?;
            self.tokens.expect(",")?;
            let shape = self
                .list(|parser| parser.nested(|parser| parser.constant(module)))?
                .try_into();
            let shape =
                shape.map_err(|_| self.tokens.expected("a scope, rows, columns and a use"))?;
            Special::Matrix(CooperativeMatrix { component, shape })
        } else {
            return Ok(None);
        };
        self.tokens.expect(">")?;
        Ok(Some(special))
    }

    fn opaque(&mut self) -> Parsed<Option<Opaque>> {
        let mut is = |word| self.tokens.eat(word);
        Ok(Some(match () {
            () if is("combined") => Opaque::Combined(self.image()?),
            () if is("texture") => Opaque::Texture(self.image()?),
            () if is("image") => Opaque::Storage(self.image()?),
            () if is("sampler") => Opaque::Sampler { shadow: false },
            () if is("shadow_sampler") => Opaque::Sampler { shadow: true },
            () if is("atomic_counter") => Opaque::AtomicCounter,
            () if is("acceleration_structure") => Opaque::AccelerationStructure,
            () if is("ray_query") => Opaque::RayQuery,
            () if is("subroutine") => {
                self.tokens.expect("<")?;
                let function = self.functions.read('@', &mut self.tokens)?;
                self.tokens.expect(">")?;
                Opaque::Subroutine(function)
            }
            () => return Ok(None),
        }))
    }

    fn image(&mut self) -> Parsed<Image> {
        let tokens = &mut self.tokens;
        tokens.expect("<")?;
        let image = Image {
            texel: tokens.require("a scalar type", Scalar::from_name)?,
            dimension: tokens.require("a dimension", Dimension::from_name)?,
            arrayed: tokens.eat("arrayed"),
            multisampled: tokens.eat("multisampled"),
            shadow: tokens.eat("shadow"),
        };
        tokens.expect(">")?;
        Ok(image)
    }

    pub(super) fn constant(&mut self, module: &mut Module) -> Parsed<Const> {
        if let Some((scalar, bits)) = self.tokens.take(scalars::read_literal) {
            return Ok(module.constants.splat_bits(Type::scalar(scalar), bits));
        }
        if self.tokens.peek().starts_with('^') {
            return self.constants.read('^', &mut self.tokens);
        }
        if self.tokens.eat("undef") {
            self.tokens.expect("(")?;
            let ty = self.value_type(module)?;
            self.tokens.expect(")")?;
            return Ok(module.constants.undefined(ty));
        }
        let next = self.tokens.peek();
        if !next.starts_with(['[', '$']) && scalars::read_type(next).is_none() {
            return Err(self.tokens.expected("an operand"));
        }
        let ty = self.value_type(module)?;
        match ty.component() {
            Some(scalar) if ty.is_scalar_or_vector() && self.tokens.peek() == "(" => {
                self.vector(module, ty, scalar)
            }
            _ => {
                let part = |parser: &mut Self| parser.nested(|parser| parser.constant(module));
                let parts = self.enclosed_list(["{", "}"], part)?;
                Ok(module
                    .constants
                    .intern(ty, ConstData::Composite(parts.into())))
            }
        }
    }

    fn vector(&mut self, module: &mut Module, ty: Type, scalar: Scalar) -> Parsed<Const> {
        let read = |word| scalars::read_number(scalar, word);
        let number = |parser: &mut Self| parser.tokens.require("a number of this type", read);
        match &self.enclosed_list(PARENTHESES, number)?[..] {
            &[bits] => Ok(module.constants.splat_bits(ty, bits)),
            bits if bits.len() == ty.width() => Ok(module.constants.vector(ty, bits)),
            _ => {
                let message = format!("expected 1 or {} components", ty.width());
                Err(self.tokens.error(message))
            }
        }
    }
}
