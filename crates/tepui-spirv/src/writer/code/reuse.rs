//! Shares the instructions that the writer adds of its own accord, such as the load of a handle or
//! the extraction of a component.

use spirv::Op as Spv;
use tepui_ir::Region;

use crate::writer::{Id, Writer};

#[derive(Clone, Copy)]
pub(super) struct Reusable {
    id: Id,
    region: Region,
    /// Whether it is `RelaxedPrecision`, and so may have lost bits that another user needs.
    is_relaxed: bool,
}

impl Writer<'_> {
    /// The result of an earlier instruction with this key that dominates the next one.
    pub(super) fn find_reusable(&self, op: Spv, [a, b, c]: [u32; 3]) -> Option<Id> {
        let current = &self.current;
        let known = current.reusable.get(&[op as u32, a, b, c])?;
        let is_precise_enough = !known.is_relaxed || current.mode.precision.is_relaxed();
        (current.is_open[known.region.index()] && !current.is_constant && is_precise_enough)
            .then_some(known.id)
    }

    /// Calls `write` unless an earlier result with this key will do.
    pub(super) fn reuse(
        &mut self,
        op: Spv,
        key: [u32; 3],
        write: impl FnOnce(&mut Self) -> Id,
    ) -> Id {
        if let Some(known) = self.find_reusable(op, key) {
            return known;
        }
        let id = write(self);
        if !self.current.is_constant {
            // The others are handles and pairs, which take no precision from their user.
            let is_relaxed =
                op == Spv::CompositeExtract && self.current.mode.precision.is_relaxed();
            let region = self.current.region;
            let key = [op as u32, key[0], key[1], key[2]];
            self.current.reusable.insert(
                key,
                Reusable {
                    id,
                    region,
                    is_relaxed,
                },
            );
        }
        id
    }
}
