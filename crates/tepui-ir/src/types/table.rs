//! The table of arrays, structs and opaque types.

use rustc_hash::FxHashMap;
use tepui_source::{Name, Span};

use super::{FIRST_IN_TABLE, Opaque, Reference, ReferenceId, Scalar, Special, Type};

use crate::{Builtin, Const, FunctionId, Qualifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArrayLength {
    Literal(u32),
    /// A specialisation constant or an expression over some. Only layout may use `default`.
    Specialised {
        length: Const,
        default: u32,
    },
    /// The last member of a storage block, or an array of resources that the application sizes.
    Runtime,
    /// `[]`, while the front end has yet to settle it. See [`crate::Qualifier::IMPLICIT_LENGTH`].
    Implicit,
}

impl ArrayLength {
    pub const fn literal(self) -> Option<u32> {
        match self {
            ArrayLength::Literal(length) => Some(length),
            _ => None,
        }
    }

    /// The length that decides offsets and locations; 0 for an array that has none.
    pub const fn for_layout(self) -> u32 {
        match self {
            ArrayLength::Literal(length) => length,
            ArrayLength::Specialised { default, .. } => default,
            ArrayLength::Runtime | ArrayLength::Implicit => 0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: Name,
    pub span: Span,
    pub ty: Type,
    /// In a block, resolved: with the offset, location and all that is inherited from the block.
    /// In a plain struct, only a precision and `precise`.
    pub qualifiers: Qualifiers,
    pub builtin: Option<Builtin>,
}

/// A struct or an interface block. Each declaration is a type of its own.
#[derive(Clone, Debug)]
pub struct Struct {
    pub name: Name,
    pub span: Span,
    pub members: Vec<Member>,
    pub is_block: bool,
}

#[derive(Clone, Debug)]
pub enum TypeData {
    Array(Type, ArrayLength),
    Struct(Struct),
    Opaque(Opaque),
    Special(Special),
}

/// What a type holds, at any depth. It is kept with the type, since a walk can take
/// exponential time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contents {
    /// The scalars, vectors, matrices and handles in one value. It saturates, and is `u32::MAX`
    /// where an array's length is not a literal.
    pub leaves: u32,
    /// The same with each array counted once: the cost of a walk over the type.
    pub fields: u32,
    /// How deep arrays and structs nest.
    pub depth: u32,
    pub has_opaque: bool,
    pub has_array: bool,
    pub has_struct: bool,
    pub has_matrix: bool,
    pub has_special: bool,
    scalars: u16,
}

impl Contents {
    pub fn has_scalar(self, wanted: impl Fn(Scalar) -> bool) -> bool {
        let present = |scalar: Scalar| self.scalars >> scalar as u16 & 1 != 0;
        Scalar::ALL.iter().any(|&s| present(s) && wanted(s))
    }

    fn add_part(&mut self, part: Contents, copies: u32) {
        self.leaves = self
            .leaves
            .saturating_add(part.leaves.saturating_mul(copies));
        self.fields = self.fields.saturating_add(part.fields);
        self.depth = self.depth.max(part.depth + 1);
        self.has_opaque |= part.has_opaque;
        self.has_array |= part.has_array;
        self.has_struct |= part.has_struct;
        self.has_matrix |= part.has_matrix;
        self.has_special |= part.has_special;
        self.scalars |= part.scalars;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Types {
    entries: Vec<(TypeData, Contents)>,
    arrays: FxHashMap<(Type, ArrayLength), Type>,
    /// A shader has few, and there are only so many shapes. Subroutine types have no such bound.
    opaques: Vec<(Opaque, Type)>,
    subroutines: FxHashMap<FunctionId, Type>,
    specials: FxHashMap<Special, Type>,
    references: Vec<Reference>,
    sparse_results: Vec<(Type, Type)>,
}

impl Types {
    pub fn array(&mut self, element: Type, length: ArrayLength) -> Type {
        if let Some(&known) = self.arrays.get(&(element, length)) {
            return known;
        }
        let mut contents = Contents {
            has_array: true,
            ..Contents::default()
        };
        contents.add_part(self.contents(element), length.literal().unwrap_or(u32::MAX));
        let ty = self.add(TypeData::Array(element, length), contents);
        self.arrays.insert((element, length), ty);
        ty
    }

    pub fn opaque(&mut self, opaque: Opaque) -> Type {
        let known = match opaque {
            Opaque::Subroutine(function) => self.subroutines.get(&function),
            _ => {
                let entry = self.opaques.iter().find(|entry| entry.0 == opaque);
                entry.map(|entry| &entry.1)
            }
        };
        if let Some(&known) = known {
            return known;
        }
        let contents = Contents {
            has_opaque: true,
            ..self.contents(Type::VOID)
        };
        let ty = self.add(TypeData::Opaque(opaque), contents);
        match opaque {
            Opaque::Subroutine(function) => _ = self.subroutines.insert(function, ty),
            _ => self.opaques.push((opaque, ty)),
        }
        ty
    }

    pub fn special(&mut self, special: Special) -> Type {
        if let Some(&known) = self.specials.get(&special) {
            return known;
        }
        let held = match special {
            Special::Matrix(matrix) => Type::scalar(matrix.component),
            _ => Type::VOID,
        };
        let contents = Contents {
            has_special: true,
            ..self.contents(held)
        };
        let ty = self.add(TypeData::Special(special), contents);
        self.specials.insert(special, ty);
        ty
    }

    /// Each declaration is a type of its own.
    pub fn add_reference(&mut self, reference: Reference) -> Type {
        self.references.push(reference);
        self.special(Special::Reference(ReferenceId::new(
            self.references.len() - 1,
        )))
    }

    /// By [`ReferenceId::index`].
    pub fn references(&self) -> &[Reference] {
        &self.references
    }

    pub fn as_reference(&self, ty: Type) -> Option<&Reference> {
        match self.as_special(ty)? {
            Special::Reference(id) => self.references.get(id.index()),
            _ => None,
        }
    }

    /// A reference, to give it the block that was only declared.
    pub fn reference_mut(&mut self, ty: Type) -> Option<&mut Reference> {
        match self.as_special(ty)? {
            Special::Reference(id) => self.references.get_mut(id.index()),
            _ => None,
        }
    }

    pub fn as_special(&self, ty: Type) -> Option<Special> {
        match self.data(ty)? {
            TypeData::Special(special) => Some(*special),
            _ => None,
        }
    }

    /// What a sparse lookup gives: a struct of the residency code and the texel.
    pub fn sparse_result(&mut self, texel: Type) -> Type {
        if let Some(&(_, known)) = self.sparse_results.iter().find(|entry| entry.0 == texel) {
            return known;
        }
        let (name, span) = (Name::NONE, Span::NONE);
        let member = |ty| Member {
            name,
            span,
            ty,
            qualifiers: Qualifiers::default(),
            builtin: None,
        };
        let members = vec![member(Type::I32), member(texel)];
        let ty = self.add_struct(Struct {
            name,
            span,
            members,
            is_block: false,
        });
        self.sparse_results.push((texel, ty));
        ty
    }

    pub fn add_struct(&mut self, definition: Struct) -> Type {
        let mut contents = Contents {
            has_struct: true,
            ..Contents::default()
        };
        for member in &definition.members {
            contents.add_part(self.contents(member.ty), 1);
        }
        self.add(TypeData::Struct(definition), contents)
    }

    fn add(&mut self, data: TypeData, contents: Contents) -> Type {
        self.entries.push((data, contents));
        Type(FIRST_IN_TABLE + self.entries.len() as u32 - 1)
    }

    fn entry(&self, ty: Type) -> Option<&(TypeData, Contents)> {
        self.entries.get(ty.0.wrapping_sub(FIRST_IN_TABLE) as usize)
    }

    /// `None` for numeric types, pointers and `void`.
    pub fn data(&self, ty: Type) -> Option<&TypeData> {
        self.entry(ty).map(|entry| &entry.0)
    }

    pub fn contents(&self, ty: Type) -> Contents {
        match self.entry(ty) {
            Some(entry) => entry.1,
            None => Contents {
                leaves: 1,
                fields: 1,
                has_matrix: ty.is_matrix(),
                scalars: ty.component().map_or(0, |scalar| 1 << scalar as u16),
                ..Contents::default()
            },
        }
    }

    pub fn as_array(&self, ty: Type) -> Option<(Type, ArrayLength)> {
        match self.data(ty)? {
            TypeData::Array(element, length) => Some((*element, *length)),
            _ => None,
        }
    }

    pub fn as_struct(&self, ty: Type) -> Option<&Struct> {
        match self.data(ty)? {
            TypeData::Struct(definition) => Some(definition),
            _ => None,
        }
    }

    pub fn as_opaque(&self, ty: Type) -> Option<Opaque> {
        match self.data(ty)? {
            TypeData::Opaque(opaque) => Some(*opaque),
            _ => None,
        }
    }

    /// The qualifiers of a struct's member, for those who resolve them late.
    pub fn member_qualifiers_mut(&mut self, ty: Type, index: usize) -> Option<&mut Qualifiers> {
        let entry = ty.0.wrapping_sub(FIRST_IN_TABLE) as usize;
        match &mut self.entries.get_mut(entry)?.0 {
            TypeData::Struct(definition) => {
                Some(&mut definition.members.get_mut(index)?.qualifiers)
            }
            _ => None,
        }
    }

    /// Whether this is an array or a struct.
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(
            self.data(ty),
            Some(TypeData::Array(..) | TypeData::Struct(_))
        )
    }

    /// What is left of a type without its array dimensions.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Some((element, _)) = self.as_array(ty) {
            ty = element;
        }
        ty
    }

    /// How many components, columns, elements or members a type has, where that is fixed.
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match self.data(ty) {
            Some(TypeData::Array(_, length)) => length.literal(),
            Some(TypeData::Struct(definition)) => Some(definition.members.len() as u32),
            _ if ty.is_matrix() => Some(ty.columns() as u32),
            _ if ty.is_vector() => Some(ty.width() as u32),
            _ => None,
        }
    }

    /// The type of a component, column, element or member. Only a struct looks at `index`.
    /// Gives [`Type::ERROR`] where there is no such part.
    #[inline]
    pub fn part(&self, ty: Type, index: u32) -> Type {
        if ty.is_vector() {
            return ty.with_width(1);
        }
        match self.data(ty) {
            Some(TypeData::Array(element, _)) => *element,
            Some(TypeData::Special(Special::Matrix(matrix))) => Type::scalar(matrix.component),
            Some(TypeData::Struct(definition)) => {
                let member = definition.members.get(index as usize);
                member.map_or(Type::ERROR, |member| member.ty)
            }
            _ if ty.is_matrix() => ty.column(),
            _ => Type::ERROR,
        }
    }

    /// The type of a pointer to a part of what `pointer` points to.
    #[inline]
    pub fn part_pointer(&self, pointer: Type, index: u32) -> Type {
        let Some(space) = pointer.space() else {
            return Type::ERROR;
        };
        let whole = pointer.pointee();
        let layout = pointer.layout();
        if let Some(block) = self.as_struct(whole).filter(|s| s.is_block)
            && let Some(member) = block.members.get(index as usize)
        {
            return member.ty.pointer(space, layout.of_block_member(member));
        }
        self.part(whole, index).pointer(space, layout)
    }

    /// Every type in the table, each after those that it contains.
    pub fn iter(&self) -> impl Iterator<Item = (Type, &TypeData)> {
        let types = (FIRST_IN_TABLE..).map(Type);
        types.zip(self.entries.iter().map(|entry| &entry.0))
    }

    /// One more than the highest [`Type::index`].
    pub fn index_bound(&self) -> usize {
        FIRST_IN_TABLE as usize + self.entries.len()
    }
}
