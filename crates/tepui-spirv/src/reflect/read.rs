//! Finds a stage's interface among its declarations.

use rustc_hash::FxHashMap;
use spirv::{Decoration, Dim, Op, StorageClass};
use tepui_ir::Scalar;
use tepui_source::Stage;

use super::declarations::Subject;
use super::type_names::STORAGE;
use super::{
    Access, ArraySize, DataType, Declarations, Element, EntryPoint, Member, Reflection, Resource,
    ResourceClass, ScalarValue, SpecialisationConstant, StructType,
};

const REFERENCE_BYTES: u32 = 8;

/// `default_lengths` has the value of each specialised constant that is an array's length.
pub(crate) fn read(
    entry_point: EntryPoint,
    declarations: &Declarations<'_>,
    default_lengths: &FxHashMap<u32, u32>,
) -> Reflection {
    let reader = Reader {
        declarations,
        default_lengths,
        stage: entry_point.stage,
    };
    let ids = || declarations.order.iter().copied();
    let mut structs: Vec<_> = ids().filter_map(|id| reader.struct_type(id)).collect();
    structs.sort_by_key(|one| one.id);
    for id in ids() {
        if let (Op::TypePointer, &[storage, block]) = declarations.definition(id)
            && storage == StorageClass::PhysicalStorageBuffer as u32
            && let Ok(index) = structs.binary_search_by_key(&block, |one| one.id)
            && declarations.has((block, None), Decoration::Block)
        {
            structs[index].reference_id = Some(id);
        }
    }
    Reflection {
        entry_points: vec![entry_point],
        resources: ids().filter_map(|id| reader.resource(id)).collect(),
        structs,
        specialisation_constants: ids().filter_map(|id| reader.constant(id)).collect(),
    }
}

struct Reader<'a> {
    declarations: &'a Declarations<'a>,
    default_lengths: &'a FxHashMap<u32, u32>,
    stage: Stage,
}

impl Reader<'_> {
    fn resource(&self, id: u32) -> Option<Resource> {
        let all = self.declarations;
        let (Op::Variable, &[pointer, storage, ..]) = all.definition(id) else {
            return None;
        };
        let &ty = all.definition(pointer).1.last()?;
        let (variable, element) = ((id, None), all.innermost(ty));
        let members = all.members(element).map(|member| member.0);
        if (members.chain([variable])).any(|subject| all.has(subject, Decoration::BuiltIn)) {
            return None;
        }
        let class = self.class(StorageClass::from_u32(storage)?, element)?;
        let is_block = [Decoration::Block, Decoration::BufferBlock]
            .into_iter()
            .any(|kind| all.has((element, None), kind));
        let name = match class {
            ResourceClass::PushConstants => all.name(variable),
            _ if is_block => all.name((element, None)),
            _ => all.name(variable),
        };
        let is_buffer = is_block && !matches!(class, ResourceClass::Input | ResourceClass::Output);
        let value = |decoration| all.value(variable, decoration);
        let mut ty = self.data_type(ty);
        if class == ResourceClass::AtomicCounter {
            ty.element = Element::Named("atomic_uint".to_owned());
        }
        Some(Resource {
            class,
            name: name.unwrap_or_else(|| format!("_{id}")),
            ty,
            stages: vec![self.stage],
            set: value(Decoration::DescriptorSet),
            binding: value(Decoration::Binding),
            location: value(Decoration::Location),
            component: value(Decoration::Component),
            index: value(Decoration::Index),
            input_attachment_index: value(Decoration::InputAttachmentIndex),
            offset: value(Decoration::Offset),
            block_size: is_buffer.then(|| self.struct_size(element)),
            format: all.format_name(element),
            access: self.access(variable, element),
        })
    }

    fn class(&self, storage: StorageClass, element: u32) -> Option<ResourceClass> {
        let all = self.declarations;
        Some(match storage {
            StorageClass::Input => ResourceClass::Input,
            StorageClass::Output => ResourceClass::Output,
            StorageClass::Uniform if all.has((element, None), Decoration::Block) => {
                ResourceClass::UniformBuffer
            }
            StorageClass::Uniform | StorageClass::StorageBuffer => ResourceClass::StorageBuffer,
            StorageClass::PushConstant => ResourceClass::PushConstants,
            StorageClass::ShaderRecordBufferKHR => ResourceClass::ShaderRecord,
            StorageClass::AtomicCounter => ResourceClass::AtomicCounter,
            StorageClass::UniformConstant => match all.definition(element) {
                (Op::TypeImage, &[_, dim, ..]) if dim == Dim::DimSubpassData as u32 => {
                    ResourceClass::SubpassInput
                }
                (Op::TypeImage, &[.., STORAGE, _]) => ResourceClass::StorageImage,
                (Op::TypeImage, _) => ResourceClass::Texture,
                (Op::TypeSampledImage, _) => ResourceClass::CombinedSampler,
                (Op::TypeSampler, _) => ResourceClass::Sampler,
                (Op::TypeAccelerationStructureKHR, _) => ResourceClass::AccelerationStructure,
                _ => ResourceClass::Uniform,
            },
            _ => return None,
        })
    }

    fn access(&self, variable: Subject, element: u32) -> Access {
        let all = self.declarations;
        let has = |decoration| {
            let mut members = all.members(element).peekable();
            all.has(variable, decoration)
                || members.peek().is_some() && members.all(|member| all.has(member.0, decoration))
        };
        Access {
            readonly: has(Decoration::NonWritable),
            writeonly: has(Decoration::NonReadable),
            restrict: has(Decoration::Restrict),
            coherent: has(Decoration::Coherent),
            volatile: has(Decoration::Volatile),
        }
    }

    fn data_type(&self, mut ty: u32) -> DataType {
        let mut array = Vec::new();
        while let Some((element, size)) = self.array(ty) {
            array.push(size);
            ty = element;
        }
        let element = match self.declarations.definition(ty) {
            (Op::TypeStruct, _) => Element::Struct(ty),
            (Op::TypePointer, &[_, block]) => Element::Reference(block),
            _ => Element::Named(self.declarations.type_name(ty)),
        };
        DataType { element, array }
    }

    fn array(&self, ty: u32) -> Option<(u32, ArraySize)> {
        let (element, length) = match self.declarations.definition(ty) {
            (Op::TypeArray, &[element, length]) => (element, length),
            (Op::TypeRuntimeArray, &[element]) => return Some((element, ArraySize::Runtime)),
            _ => return None,
        };
        let size = match self.default_lengths.get(&length) {
            Some(&default) => ArraySize::Specialised {
                default,
                variable_id: length,
            },
            None => ArraySize::Fixed(*self.declarations.definition(length).1.get(1)?),
        };
        Some((element, size))
    }

    fn struct_type(&self, id: u32) -> Option<StructType> {
        let all = self.declarations;
        let member = |(index, (subject, ty)): (usize, (Subject, u32))| Member {
            name: all.name(subject).unwrap_or_else(|| format!("_m{index}")),
            ty: self.data_type(ty),
            location: all.value(subject, Decoration::Location),
            offset: all.value(subject, Decoration::Offset),
            array_stride: all.value((ty, None), Decoration::ArrayStride),
            matrix_stride: all.value(subject, Decoration::MatrixStride),
            row_major: all.has(subject, Decoration::RowMajor),
            initial_value: Vec::new(),
        };
        (all.definition(id).0 == Op::TypeStruct).then(|| StructType {
            id,
            name: all.name((id, None)).unwrap_or_else(|| format!("_{id}")),
            reference_id: None,
            members: all.members(id).enumerate().map(member).collect(),
        })
    }

    /// Up to the end of the member that lies last.
    fn struct_size(&self, ty: u32) -> u32 {
        let all = self.declarations;
        let offset = |subject| all.value(subject, Decoration::Offset).unwrap_or(0);
        let last = all.members(ty).max_by_key(|member| offset(member.0));
        last.map_or(0, |(subject, ty)| {
            offset(subject).saturating_add(self.member_size(subject, ty))
        })
    }

    fn member_size(&self, member: Subject, ty: u32) -> u32 {
        let all = self.declarations;
        if let Some((_, size)) = self.array(ty) {
            let stride = all.value((ty, None), Decoration::ArrayStride).unwrap_or(0);
            return stride.saturating_mul(match size {
                ArraySize::Fixed(length) => length,
                ArraySize::Specialised { default, .. } => default,
                ArraySize::Runtime => 0,
            });
        }
        match all.definition(ty) {
            (Op::TypeStruct, _) => self.struct_size(ty),
            (Op::TypePointer, _) => REFERENCE_BYTES,
            (Op::TypeMatrix, &[column, columns]) => {
                let stride = all.value(member, Decoration::MatrixStride).unwrap_or(0);
                match all.has(member, Decoration::RowMajor) {
                    true => stride * all.count(column),
                    false => stride * columns,
                }
            }
            _ => all.scalar(ty).map_or(0, Scalar::bytes) * all.count(ty),
        }
    }

    fn constant(&self, variable_id: u32) -> Option<SpecialisationConstant> {
        let all = self.declarations;
        let id = all.value((variable_id, None), Decoration::SpecId)?;
        let (op, operands) = all.definition(variable_id);
        let (&ty, words) = operands.split_first()?;
        let scalar = all.scalar(ty)?;
        let high_first = words.iter().rev();
        let bits = high_first.fold(0, |bits, &word| bits << 32 | u64::from(word)) & scalar.mask();
        Some(SpecialisationConstant {
            name: all.name((variable_id, None)).unwrap_or_default(),
            id,
            type_name: all.type_name(ty),
            variable_id,
            default: ScalarValue::new(scalar, bits | u64::from(op == Op::SpecConstantTrue)),
        })
    }
}
