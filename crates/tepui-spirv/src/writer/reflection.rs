//! Hands what has been declared to [`crate::reflect`].

use tepui_ir::{Const, ConstData, Global};

use super::Writer;
use crate::reflect::{self, Declarations, EntryPoint, Reflection, ScalarValue, WorkgroupExtent};

const SINGLE: WorkgroupExtent = WorkgroupExtent {
    size: 1,
    constant_id: None,
};

impl Writer<'_> {
    pub(super) fn reflect(&self) -> Reflection {
        let mut declarations = Declarations::default();
        for section in [&self.names, &self.decorations, &self.declarations] {
            declarations.add(&section.words);
        }
        let stage = self.module.stage;
        let entry_point = EntryPoint {
            name: self.options.entry_point.clone(),
            stage: stage.into(),
            workgroup_size: match self.module.modes.workgroup_size {
                Some(size) => Some(size.map(|extent| self.workgroup_extent(extent))),
                None => stage.has_workgroups().then_some([SINGLE; 3]),
            },
        };
        let mut reflection = reflect::read(entry_point, &declarations, &self.types.default_lengths);
        for global in &self.module.globals {
            self.add_initial_values(global, &mut reflection);
        }
        reflection
    }

    /// SPIR-V has no place for a block's initialiser.
    fn add_initial_values(&self, global: &Global, reflection: &mut Reflection) {
        let Some(block) = self
            .module
            .types
            .as_struct(global.ty)
            .filter(|one| one.is_block)
        else {
            return;
        };
        let name = self.module.names.text(block.name);
        if let Some(value) = global.initialiser
            && let ConstData::Composite(values) = self.module.constants.data(value)
            && let Some(block) = reflection.structs.iter_mut().find(|one| one.name == name)
        {
            for (member, &value) in block.members.iter_mut().zip(values) {
                self.list_scalars(value, &mut member.initial_value);
            }
        }
    }

    fn list_scalars(&self, value: Const, list: &mut Vec<ScalarValue>) {
        let constants = &self.module.constants;
        if let ConstData::Composite(parts) = constants.data(value) {
            parts.iter().for_each(|&part| self.list_scalars(part, list));
        } else if let Some((scalar, bits)) =
            constants.ty(value).component().zip(constants.bits(value))
        {
            list.extend(bits.iter().map(|&bits| ScalarValue::new(scalar, bits)));
        }
    }

    fn workgroup_extent(&self, extent: Const) -> WorkgroupExtent {
        WorkgroupExtent {
            size: self.default_extent(extent),
            constant_id: match self.module.constants.data(extent) {
                ConstData::Specialisation(id) => Some(self.module.spec_constants[id.index()].id),
                _ => None,
            },
        }
    }
}
