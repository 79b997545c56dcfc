//! Specialisation constants.

use tepui_ir::{Const, ConstData, SpecConstant, SpecConstantId};

use super::Declarator;
use crate::check::Checker;
use crate::check::qualifiers::LayoutItem;

impl Checker<'_> {
    pub(super) fn specialisation_constant(
        &mut self,
        declarator: Declarator,
        id: LayoutItem,
        default: Option<Const>,
    ) -> Option<Const> {
        let Declarator { name, span, ty } = declarator;
        let Some(default) =
            default.filter(|&value| ty.is_scalar() && self.module.constants.is_known(value))
        else {
            self.error(
                id.span,
                "`constant_id` needs a `const` scalar whose value is known without specialising",
            );
            return None;
        };
        if let Some(earlier) = self.interface.constant_ids.insert(id.value, id.span) {
            self.conflict(
                id.span,
                format!("the `constant_id` {} is already in use", id.value),
                earlier,
            );
        }
        let index = self.add_specialisation(SpecConstant {
            name,
            span,
            id: id.value,
            default,
        });
        Some(
            self.module
                .constants
                .intern(ty, ConstData::Specialisation(index)),
        )
    }

    pub(super) fn add_specialisation(&mut self, constant: SpecConstant) -> SpecConstantId {
        self.module.spec_constants.push(constant);
        SpecConstantId::new(self.module.spec_constants.len() - 1)
    }
}
