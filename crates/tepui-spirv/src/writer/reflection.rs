//! Hands what has been declared to [`crate::reflect`].

use tepui_ir::{Const, ConstData, Stage};

use super::Writer;
use crate::reflect::{self, Declarations, EntryPoint, Reflection, WorkgroupExtent};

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
            stage,
            workgroup_size: match self.module.modes.workgroup_size {
                Some(size) => Some(size.map(|extent| self.workgroup_extent(extent))),
                None => (stage == Stage::Compute).then_some([SINGLE; 3]),
            },
        };
        reflect::read(entry_point, &declarations, &self.types.default_lengths)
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
