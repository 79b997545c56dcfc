//! What stands outside functions: types, constants and global variables, with their decorations.

mod builtins;
mod capture;
mod constants;
mod globals;
mod images;
mod narrow;
mod qualifiers;
mod raw;
mod references;
mod types;

pub(super) use builtins::is_written_member;
pub(super) use constants::{ConstantIds, literal_words};
pub(super) use globals::{GlobalIds, is_old_mask};
pub(crate) use images::spirv_format;
pub(super) use types::TypeIds;

use spirv::Op as Spv;

use super::{Id, Writer};

impl Writer<'_> {
    /// Declares a constant or a variable.
    pub(super) fn declare(&mut self, op: Spv, ty: Id, operands: &[u32]) -> Id {
        let id = self.fresh_id();
        self.declarations.push_parts(op, &[ty, id], operands);
        id
    }
}
