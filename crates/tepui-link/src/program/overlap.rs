//! Finds declarations that claim the same locations or bytes.

use std::ops::Range;

use crate::compare::Agreement;
use crate::declared::Declared;

/// Part of a buffer or of a range of locations.
pub(super) struct Claim<'a> {
    /// Which buffer.
    pub group: u32,
    pub range: Range<u64>,
    pub owner: Declared<'a>,
}

impl<'a> Claim<'a> {
    pub fn new(group: u32, start: u32, size: u64, owner: Declared<'a>) -> Claim<'a> {
        let start = u64::from(start);
        Claim {
            group,
            range: start..start.saturating_add(size),
            owner,
        }
    }
}

/// `place` words a group and a position in it: "location 3".
pub(super) fn check_disjoint(
    claims: &mut [Claim],
    place: impl Fn(u32, u64) -> String,
) -> Agreement {
    claims.sort_by_key(|claim| (claim.group, claim.range.start));
    for pair in claims.windows(2) {
        let (first, second) = (&pair[0], &pair[1]);
        if first.group == second.group && second.range.start < first.range.end {
            let place = place(second.group, second.range.start);
            let message = format!("{} overlaps {} at {place}", second.owner, first.owner);
            return Err(second.owner.conflict(first.owner, message));
        }
    }
    Ok(())
}
