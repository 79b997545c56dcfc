//! Spells types and constants. Structs, specialised expressions and large composites get a name
//! and a declaration, so that the text stays in proportion to the module.

use super::declarations::qualifiers;
use super::symbols::quoted;
use super::{INVALID, Printer, comma_separated, symbol, words};
use crate::layout::Packing;
use crate::text::{mnemonic, scalars};
use crate::{ArrayLength, Const, ConstData, Image, Opaque, Special, Struct, Type, TypeData};

/// The longest composite constant that is written where it is used, in bytes.
const MAX_INLINE_LENGTH: usize = 160;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Item {
    Type(Type),
    Const(Const),
}

impl Printer<'_> {
    pub(super) fn ty(&mut self, ty: Type) -> String {
        self.spelling(Item::Type(ty))
    }

    pub(super) fn constant(&mut self, constant: Const) -> String {
        match constant.index() < self.module.constants.count() {
            true => self.spelling(Item::Const(constant)),
            false => INVALID.into(),
        }
    }

    pub(super) fn declare_spec_constants(&mut self) {
        for constant in &self.module.spec_constants {
            let name = self.module.names.text(constant.name);
            let name = self.constant_symbols.unique(name);
            let default = self.constant(constant.default);
            self.pool += &format!("spec {name} id={} = {default}\n", constant.id);
            self.spec_constants.push(name);
        }
    }

    /// Each line comes after its block, whose members may name any reference by its number.
    pub(super) fn declare_references(&mut self) {
        for (index, reference) in self.module.types.references().iter().enumerate() {
            let block = reference
                .block
                .map_or("none".into(), |block| self.ty(block));
            let (packing, alignment) = (reference.packing.name(), reference.alignment);
            self.pool += &format!("reference ref<{index}> = {block} {packing} align={alignment}\n");
        }
    }

    /// Spells an item's parts before the item, without recursion: an expression can be deep.
    fn spelling(&mut self, wanted: Item) -> String {
        let mut pending = vec![(wanted, false)];
        while let Some((item, has_parts)) = pending.pop() {
            if has_parts {
                let spelling = match item {
                    Item::Type(ty) => self.spell_type(ty),
                    Item::Const(constant) => self.spell_constant(constant),
                };
                self.spellings.insert(item, spelling);
            } else if !self.spellings.contains_key(&item) {
                pending.push((item, true));
                pending.extend(self.parts(item).into_iter().rev().map(|part| (part, false)));
            }
        }
        self.spellings[&wanted].clone()
    }

    fn parts(&self, item: Item) -> Vec<Item> {
        match item {
            Item::Type(ty) => match self.module.types.data(ty) {
                Some(TypeData::Array(element, ArrayLength::Specialised { length, .. })) => {
                    vec![Item::Const(*length), Item::Type(*element)]
                }
                Some(TypeData::Array(element, _)) => vec![Item::Type(*element)],
                Some(TypeData::Struct(definition)) => {
                    let members = definition.members.iter();
                    members.map(|member| Item::Type(member.ty)).collect()
                }
                _ => Vec::new(),
            },
            Item::Const(constant) => {
                let mut items = vec![Item::Type(self.module.constants.ty(constant))];
                if let ConstData::Composite(parts) | ConstData::Expression(_, parts) =
                    self.module.constants.data(constant)
                {
                    items.extend(parts.iter().map(|&part| Item::Const(part)));
                }
                items
            }
        }
    }

    fn spell_type(&mut self, ty: Type) -> String {
        if let Some(space) = ty.space() {
            let layout = ty.layout();
            let packing = (layout.packing != Packing::None).then_some(layout.packing.name());
            let order = layout.row_major.then_some("row_major");
            let layout = words(packing.into_iter().chain(order));
            return format!("*{}{layout} {}", space.name(), self.ty(ty.pointee()));
        }
        match self.module.types.data(ty) {
            Some(TypeData::Array(element, length)) => {
                let length = match *length {
                    ArrayLength::Literal(length) => length.to_string(),
                    ArrayLength::Specialised { length, default } => {
                        format!("{} = {default}", self.constant(length))
                    }
                    ArrayLength::Runtime => String::new(),
                    ArrayLength::Implicit => "?".into(),
                };
                format!("[{length}]{}", self.ty(*element))
            }
            Some(TypeData::Struct(definition)) => self.declare_struct(definition),
            Some(TypeData::Opaque(opaque)) => self.spell_opaque(*opaque),
            Some(TypeData::Special(Special::Reference(id))) => format!("ref<{}>", id.index()),
            Some(TypeData::Special(Special::Matrix(matrix))) => {
                format!(
                    "coopmat<{}, {}>",
                    matrix.component.name(),
                    self.constants(&matrix.shape)
                )
            }
            Some(TypeData::Special(Special::Raw(index))) => format!("spirv_type<{index}>"),
            None => match ty.component() {
                Some(scalar) => scalars::spell_type(ty, scalar),
                None if ty == Type::VOID => "void".into(),
                None => INVALID.into(),
            },
        }
    }

    fn declare_struct(&mut self, definition: &Struct) -> String {
        let names = &self.module.names;
        let name = self.struct_symbols.unique(names.text(definition.name));
        let keyword = if definition.is_block {
            "block"
        } else {
            "struct"
        };
        self.pool += &format!("{keyword} {name} {{\n");
        for member in &definition.members {
            let (name, ty) = (quoted(names.text(member.name)), self.ty(member.ty));
            let qualifiers = qualifiers(&member.qualifiers, member.builtin);
            self.pool += &format!("  {name}: {ty}{qualifiers}\n");
        }
        self.pool += "}\n";
        name
    }

    fn spell_opaque(&self, opaque: Opaque) -> String {
        match opaque {
            Opaque::Combined(image) => spell_image("combined", image),
            Opaque::Texture(image) => spell_image("texture", image),
            Opaque::Storage(image) => spell_image("image", image),
            Opaque::Sampler { shadow: false } => "sampler".into(),
            Opaque::Sampler { shadow: true } => "shadow_sampler".into(),
            Opaque::AtomicCounter => "atomic_counter".into(),
            Opaque::AccelerationStructure => "acceleration_structure".into(),
            Opaque::RayQuery => "ray_query".into(),
            Opaque::Subroutine(id) => {
                format!("subroutine<{}>", symbol(&self.functions, id.index()))
            }
        }
    }

    fn spell_constant(&mut self, constant: Const) -> String {
        let pool = &self.module.constants;
        let ty = self.ty(pool.ty(constant));
        let definition = match pool.data(constant) {
            ConstData::Bits(bits) => return spell_bits(pool.ty(constant), &ty, bits),
            ConstData::Undefined => return format!("undef({ty})"),
            ConstData::Specialisation(id) => return symbol(&self.spec_constants, id.index()),
            ConstData::Composite(parts) => match format!("{ty}{{{}}}", self.constants(parts)) {
                text if text.len() <= MAX_INLINE_LENGTH => return text,
                text => format!(" = {text}"),
            },
            ConstData::Expression(op, operands) => {
                let operands = self.constants(operands);
                format!(": {ty} = {} {operands}", mnemonic::spell(*op))
            }
        };
        let name = self.constant_symbols.unique("");
        self.pool += &format!("const {name}{definition}\n");
        name
    }

    pub(super) fn constants(&mut self, constants: &[Const]) -> String {
        comma_separated(constants.iter().map(|&constant| self.constant(constant)))
    }
}

fn spell_image(kind: &str, image: Image) -> String {
    let traits = [
        image.arrayed.then_some("arrayed"),
        image.multisampled.then_some("multisampled"),
        image.shadow.then_some("shadow"),
    ];
    let traits = words(traits.into_iter().flatten());
    let (texel, dimension) = (image.texel.name(), image.dimension.name());
    format!("{kind}<{texel} {dimension}{traits}>")
}

fn spell_bits(ty: Type, type_name: &str, bits: &[u64; 4]) -> String {
    let Some(scalar) = ty.component() else {
        return INVALID.into();
    };
    if let Some(literal) = scalars::spell_literal(scalar, bits[0]).filter(|_| ty.is_scalar()) {
        return literal;
    }
    let is_splat = bits[..ty.width()].iter().all(|&each| each == bits[0]);
    let shown = &bits[..if is_splat { 1 } else { ty.width() }];
    let numbers = shown
        .iter()
        .map(|&bits| scalars::spell_number(scalar, bits));
    format!("{type_name}({})", comma_separated(numbers))
}
