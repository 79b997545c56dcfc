//! The capabilities of 8- and 16-bit numbers: to compute with them, and to store them.

use spirv::{Capability, StorageClass};
use tepui_ir::{AddressSpace, Scalar, Type};

use crate::writer::Writer;

/// For each class of memory, the capability for 8 bits and that for 16.
const STORAGE: &[(StorageClass, Option<Capability>, Capability)] = {
    use Capability::*;
    &[
        (
            StorageClass::StorageBuffer,
            Some(StorageBuffer8BitAccess),
            StorageBuffer16BitAccess,
        ),
        (
            StorageClass::PhysicalStorageBuffer,
            Some(StorageBuffer8BitAccess),
            StorageBuffer16BitAccess,
        ),
        (
            StorageClass::Uniform,
            Some(UniformAndStorageBuffer8BitAccess),
            UniformAndStorageBuffer16BitAccess,
        ),
        (
            StorageClass::PushConstant,
            Some(StoragePushConstant8),
            StoragePushConstant16,
        ),
        (StorageClass::Input, None, StorageInputOutput16),
        (StorageClass::Output, None, StorageInputOutput16),
        (
            StorageClass::Workgroup,
            Some(WorkgroupMemoryExplicitLayout8BitAccessKHR),
            WorkgroupMemoryExplicitLayout16BitAccessKHR,
        ),
    ]
};

impl Writer<'_> {
    /// For the narrow numbers in a variable or block that the application or another stage sees.
    pub(super) fn require_for_storing(&mut self, pointer: Type) {
        let contents = self.module.types.contents(pointer.pointee());
        let [has_8, has_16] =
            [8, 16].map(|bits| contents.has_scalar(|scalar| scalar.bits() == bits));
        let class = match pointer.space() {
            _ if !has_8 && !has_16 => return,
            Some(AddressSpace::Workgroup) if pointer.layout() == tepui_ir::layout::Layout::NONE => {
                return;
            }
            // An old storage block is of the class `Uniform`, where 8 bits need the wider capability.
            Some(AddressSpace::StorageBlock) if !has_8 => StorageClass::StorageBuffer,
            _ => self.storage_class(pointer),
        };
        let row = STORAGE.iter().find(|row| row.0 == class);
        if has_8 {
            self.require(row.and_then(|row| row.1).unwrap_or(Capability::Int8));
        }
        match row {
            Some(row) if has_16 => self.require(row.2),
            None => self.only_stored = &[],
            _ => {}
        }
    }

    /// A type that is only stored still needs some capability to be declared.
    pub(in crate::writer) fn require_for_narrow_types(&mut self) {
        use Scalar::{F16, I8, I16, U8, U16};
        for scalar in [I8, U8, I16, U16, F16] {
            let of_storage = |row: &(_, Option<Capability>, Capability)| match scalar.bits() {
                8 => row.1,
                _ => Some(row.2),
            };
            let is_stored = || {
                STORAGE
                    .iter()
                    .filter_map(of_storage)
                    .any(|one| self.capabilities.contains(&one))
            };
            if self.has_type(Type::scalar(scalar))
                && !(self.only_stored.contains(&scalar) && is_stored())
            {
                self.require(match scalar {
                    I8 | U8 => Capability::Int8,
                    I16 | U16 => Capability::Int16,
                    _ => Capability::Float16,
                });
            }
        }
    }
}
