//! Copies the type and the initial value of a loose uniform from one stage's tables to another's.

use rustc_hash::FxHashMap;
use tepui_ir::{ArrayLength, Const, ConstData, Member, Module, Struct, Type, TypeData};
use tepui_source::Name;

pub(crate) struct Copier<'a> {
    pub from: &'a Module,
    pub to: &'a mut Module,
    /// What the structs that have been copied have become.
    pub structs: &'a mut FxHashMap<Type, Type>,
}

impl Copier<'_> {
    pub fn name(&mut self, name: Name) -> Name {
        self.to.names.intern(self.from.names.text(name))
    }

    pub fn ty(&mut self, ty: Type) -> Type {
        match self.from.types.data(ty) {
            Some(&TypeData::Array(element, length)) => {
                let (element, length) = (self.ty(element), length.for_layout());
                self.to.types.array(element, ArrayLength::Literal(length))
            }
            Some(TypeData::Struct(definition)) => {
                if let Some(&known) = self.structs.get(&ty) {
                    return known;
                }
                let member = |member: &Member| Member {
                    name: self.name(member.name),
                    ty: self.ty(member.ty),
                    ..*member
                };
                let definition = Struct {
                    members: definition.members.iter().map(member).collect(),
                    name: self.name(definition.name),
                    ..*definition
                };
                let copy = self.to.types.add_struct(definition);
                self.structs.insert(ty, copy);
                copy
            }
            _ => ty,
        }
    }
}

/// A constant of `from` as one of the type `ty` of `to`. `None` where the two types differ.
pub(crate) fn constant(to: &mut Module, ty: Type, from: &Module, value: Const) -> Option<Const> {
    let data = match from.constants.data(value) {
        ConstData::Bits(bits) if from.constants.ty(value) == ty => ConstData::Bits(*bits),
        ConstData::Composite(parts) if to.types.part_count(ty) == Some(parts.len() as u32) => {
            let copy = |(&part, index)| constant(to, to.types.part(ty, index), from, part);
            ConstData::Composite(parts.iter().zip(0..).map(copy).collect::<Option<_>>()?)
        }
        ConstData::Undefined => ConstData::Undefined,
        _ => return None,
    };
    Some(to.constants.intern(ty, data))
}
