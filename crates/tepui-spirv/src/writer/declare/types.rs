//! Types.
//!
//! SPIR-V puts offsets, strides and image formats in the type, and forbids a layout where the
//! application cannot see the memory. So an IR type has a plain form, for values, and a twin for
//! each way in which it is stored.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{Capability, Decoration, Op as Spv, StorageClass};
use tepui_ir::layout::{Layout, Packing};
use tepui_ir::{
    AddressSpace, ArrayLength, ImageFormat, Member, Module, Opaque, Scalar, ScalarKind, Special,
    Struct, Type, TypeData, Types,
};
use tepui_source::Span;

use super::builtins::is_written_member;
use crate::Version;
use crate::writer::section::Target;
use crate::writer::{Id, NO_ID, Writer};

/// Universal limits of SPIR-V.
const MAX_MEMBERS: usize = 16_383;
const MAX_TYPE_DEPTH: usize = 255;

/// What tells the twins of a type apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Storage {
    layout: Layout,
    format: Option<ImageFormat>,
}

impl Storage {
    const PLAIN: Storage = Storage {
        layout: Layout::NONE,
        format: None,
    };

    fn is_laid_out(self) -> bool {
        self.layout.packing != Packing::None
    }
}

pub(in crate::writer) struct TypeIds {
    /// By [`Type::index`].
    plain: Vec<Id>,
    twins: FxHashMap<(Type, Storage), Id>,
    pointers: FxHashMap<(u32, Id), Id>,
    /// By opcode and operands: types that several IR types share, or that the IR lacks.
    unique: FxHashMap<SmallVec<[u32; 8]>, Id>,
    /// The references whose blocks are yet to be declared.
    pub(super) announced: Vec<(Id, tepui_ir::Reference)>,
    /// How many declarations are under way.
    pub(super) depth: u32,
    /// The default of each specialised constant that is an array's length.
    pub default_lengths: FxHashMap<Id, u32>,
}

impl TypeIds {
    pub fn new(module: &Module) -> TypeIds {
        TypeIds {
            plain: vec![NO_ID; module.types.index_bound()],
            twins: FxHashMap::default(),
            pointers: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            unique: FxHashMap::with_capacity_and_hasher(7, Default::default()),
            announced: Vec::new(),
            depth: 0,
            default_lengths: FxHashMap::default(),
        }
    }
}

/// Whether `RelaxedPrecision` means anything on this type.
pub(super) fn is_relaxable(types: &Types, ty: Type) -> bool {
    let element = types.innermost(ty.pointee());
    match element.component() {
        Some(scalar) => scalar.bits() == 32,
        None => types.as_opaque(element).and_then(Opaque::image).is_some(),
    }
}

impl Writer<'_> {
    /// The type of a value.
    #[inline(always)]
    pub(in crate::writer) fn type_id(&mut self, ty: Type) -> Id {
        match self.types.plain[ty.index()] {
            NO_ID => self.declare_plain_type(ty),
            id => id,
        }
    }

    #[inline(never)]
    fn declare_plain_type(&mut self, ty: Type) -> Id {
        self.types.plain[ty.index()] = self.declare_type(ty, Storage::PLAIN);
        self.finish_references();
        self.types.plain[ty.index()]
    }

    pub(super) fn has_type(&self, ty: Type) -> bool {
        self.types.plain[ty.index()] != NO_ID
    }

    /// The type of what lies behind `pointer`.
    pub(in crate::writer) fn pointee_id(
        &mut self,
        pointer: Type,
        format: Option<ImageFormat>,
    ) -> Id {
        let layout = pointer.layout();
        self.stored_type(pointer.pointee(), Storage { layout, format })
    }

    pub(in crate::writer) fn pointer_id(
        &mut self,
        pointer: Type,
        format: Option<ImageFormat>,
    ) -> Id {
        let pointee = self.pointee_id(pointer, format);
        self.pointer_to(self.storage_class(pointer), pointee)
    }

    pub(in crate::writer) fn pointer_to(&mut self, class: StorageClass, pointee: Id) -> Id {
        let key = (class as u32, pointee);
        if let Some(&known) = self.types.pointers.get(&key) {
            return known;
        }
        let id = self.new_type(Spv::TypePointer, &[class as u32, pointee]);
        self.types.pointers.insert(key, id);
        id
    }

    pub(in crate::writer) fn storage_class(&self, pointer: Type) -> StorageClass {
        let types = &self.module.types;
        match pointer.space().unwrap_or(AddressSpace::Function) {
            AddressSpace::Function => StorageClass::Function,
            AddressSpace::Private => StorageClass::Private,
            AddressSpace::Input => StorageClass::Input,
            AddressSpace::Output => StorageClass::Output,
            AddressSpace::Uniform => match types.as_opaque(types.innermost(pointer.pointee())) {
                Some(Opaque::AtomicCounter) => StorageClass::AtomicCounter,
                _ => StorageClass::UniformConstant,
            },
            AddressSpace::StorageBlock if self.options.version >= Version::V1_3 => {
                StorageClass::StorageBuffer
            }
            AddressSpace::UniformBlock | AddressSpace::StorageBlock => StorageClass::Uniform,
            AddressSpace::PushConstant => StorageClass::PushConstant,
            AddressSpace::Workgroup => StorageClass::Workgroup,
            AddressSpace::Physical => StorageClass::PhysicalStorageBuffer,
            AddressSpace::TaskPayload => StorageClass::TaskPayloadWorkgroupEXT,
            AddressSpace::RayPayload => StorageClass::RayPayloadKHR,
            AddressSpace::IncomingRayPayload => StorageClass::IncomingRayPayloadKHR,
            AddressSpace::HitAttribute => StorageClass::HitAttributeKHR,
            AddressSpace::CallableData => StorageClass::CallableDataKHR,
            AddressSpace::IncomingCallableData => StorageClass::IncomingCallableDataKHR,
            AddressSpace::ShaderRecord => StorageClass::ShaderRecordBufferKHR,
        }
    }

    /// The one type that has this opcode and these operands.
    pub(in crate::writer) fn unique_type(&mut self, op: Spv, operands: &[u32]) -> Id {
        let mut key = SmallVec::from_slice(operands);
        key.push(op as u32);
        if let Some(&known) = self.types.unique.get(&key) {
            return known;
        }
        let id = self.new_type(op, operands);
        self.types.unique.insert(key, id);
        id
    }

    pub(super) fn new_type(&mut self, op: Spv, operands: &[u32]) -> Id {
        let id = self.fresh_id();
        self.declarations.push_parts(op, &[id], operands);
        id
    }

    fn stored_type(&mut self, ty: Type, mut storage: Storage) -> Id {
        if ty.is_bool() && storage.is_laid_out() {
            return self.type_id(ty.with_component(Scalar::U32));
        } else if ty.is_numeric()
            || storage == Storage::PLAIN
            || self.module.types.as_special(ty).is_some()
        {
            return self.type_id(ty);
        }
        storage.layout.row_major &= self.module.types.contents(ty).has_matrix;
        if let Some(&known) = self.types.twins.get(&(ty, storage)) {
            return known;
        }
        let id = self.declare_type(ty, storage);
        self.types.twins.insert((ty, storage), id);
        self.finish_references();
        id
    }

    fn declare_type(&mut self, ty: Type, storage: Storage) -> Id {
        self.types.depth += 1;
        let id = match (self.module.types.data(ty), ty.component()) {
            (Some(&TypeData::Special(special)), _) => match special {
                Special::Reference(id) => {
                    self.announce_reference(self.module.types.references()[id.index()])
                }
                Special::Matrix(matrix) => self.cooperative_type(matrix),
                Special::Raw(index) => self.raw_type(index),
            },
            (Some(&TypeData::Array(element, length)), _) => {
                self.declare_array(element, length, storage)
            }
            (Some(TypeData::Struct(definition)), _) => self.declare_struct(ty, definition, storage),
            (Some(&TypeData::Opaque(opaque)), _) => self.opaque_type(opaque, storage.format),
            (None, None) => self.new_type(Spv::TypeVoid, &[]),
            (None, Some(scalar)) if ty.is_scalar() => self.declare_scalar(scalar),
            (None, Some(scalar)) if ty.is_vector() => {
                let component = self.type_id(Type::scalar(scalar));
                self.new_type(Spv::TypeVector, &[component, ty.width() as u32])
            }
            (None, Some(_)) => {
                let column = self.type_id(ty.column());
                self.new_type(Spv::TypeMatrix, &[column, ty.columns() as u32])
            }
        };
        self.types.depth -= 1;
        id
    }

    fn declare_scalar(&mut self, scalar: Scalar) -> Id {
        match scalar {
            Scalar::I64 | Scalar::U64 => self.require(Capability::Int64),
            Scalar::F64 => self.require(Capability::Float64),
            _ => {}
        }
        match scalar.kind() {
            ScalarKind::Bool => self.new_type(Spv::TypeBool, &[]),
            ScalarKind::Signed => self.unique_type(Spv::TypeInt, &[scalar.bits(), 1]),
            ScalarKind::Unsigned => self.unique_type(Spv::TypeInt, &[scalar.bits(), 0]),
            ScalarKind::Float => self.unique_type(Spv::TypeFloat, &[scalar.bits()]),
        }
    }

    fn declare_array(&mut self, element: Type, length: ArrayLength, storage: Storage) -> Id {
        let types = &self.module.types;
        let element_id = self.stored_type(element, storage);
        let length = match length {
            ArrayLength::Literal(length) => Some(self.index_constant(length)),
            ArrayLength::Specialised { length, default } => {
                let length = self.constant(length);
                self.types.default_lengths.insert(length, default);
                Some(length)
            }
            ArrayLength::Runtime => None,
            ArrayLength::Implicit => Some(self.index_constant(1)),
        };
        let id = match length {
            Some(length) => self.new_type(Spv::TypeArray, &[element_id, length]),
            None => self.new_type(Spv::TypeRuntimeArray, &[element_id]),
        };
        // Each block of an array is a buffer of its own.
        let innermost = types.as_struct(types.innermost(element));
        if storage.is_laid_out() && !innermost.is_some_and(|block| block.is_block) {
            let stride = storage.layout.array_stride(types, element);
            self.decorate_bytes(id.into(), Decoration::ArrayStride, stride, Span::NONE);
        }
        id
    }

    fn declare_struct(&mut self, ty: Type, definition: &Struct, storage: Storage) -> Id {
        let types = &self.module.types;
        let members = || definition.members.iter().filter(|m| is_written_member(m));
        let storage_of = |member: &Member| match definition.is_block && storage.is_laid_out() {
            true => Storage {
                layout: storage.layout.of_block_member(member),
                ..storage
            },
            false => storage,
        };
        let (span, depth) = (definition.span, types.contents(ty).depth as usize);
        self.limit(span, definition.members.len(), MAX_MEMBERS, "members");
        self.limit(span, depth, MAX_TYPE_DEPTH, "levels of nested types");

        let member_ids: SmallVec<[Id; 16]> = members()
            .map(|member| self.stored_type(member.ty, storage_of(member)))
            .collect();
        let id = self.new_type(Spv::TypeStruct, &member_ids);
        self.name(id, definition.name);
        let offsets = match storage.is_laid_out() {
            true => storage.layout.member_offsets(types, ty),
            false => Vec::new(),
        };
        for (index, member) in (0..).zip(members()) {
            let target = Target::Member(id, index);
            self.name_member(id, index, member.name);
            self.decorate_raw(target, &member.qualifiers);
            self.decorate_precision(target, member.ty, member.qualifiers.precision);
            if let Some(&offset) = offsets.get(index as usize) {
                self.decorate_bytes(target, Decoration::Offset, offset, member.span);
                self.decorate_matrix(target, member, storage_of(member).layout);
            }
        }
        id
    }

    fn decorate_matrix(&mut self, target: Target, member: &Member, layout: Layout) {
        let matrix = self.module.types.innermost(member.ty);
        if matrix.is_matrix() {
            let order = match layout.row_major {
                true => Decoration::RowMajor,
                false => Decoration::ColMajor,
            };
            self.decorations.decorate(target, order, &[]);
            let stride = layout.matrix_stride(matrix);
            self.decorate_bytes(target, Decoration::MatrixStride, stride, member.span);
        }
    }

    fn decorate_bytes(&mut self, target: Target, decoration: Decoration, bytes: u64, span: Span) {
        self.limit(span, bytes as usize, u32::MAX as usize, "bytes");
        self.decorations
            .decorate(target, decoration, &[bytes as u32]);
    }
}
