//! Finds the name that a misspelt one was meant to be.

/// Longer names get no suggestion, which bounds the cost of a comparison.
const MAX_LENGTH: usize = 64;

/// The most edits that a suggestion may be away.
const MAX_DISTANCE: usize = 3;

/// The candidate nearest to `wrong`, if one is near enough. Of equals, the first wins.
pub fn nearest<S: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    if wrong.len() > MAX_LENGTH {
        return None;
    }
    let limit = (wrong.len() / 3).min(MAX_DISTANCE);
    let near = candidates.into_iter().filter_map(|candidate| {
        let text = candidate.as_ref();
        if text == wrong || text.len().abs_diff(wrong.len()) > limit {
            return None;
        }
        let edits = distance(wrong.as_bytes(), text.as_bytes());
        (edits <= limit).then_some((edits, candidate))
    });
    near.min_by_key(|(edits, _)| *edits).map(|(_, name)| name)
}

/// The insertions, deletions, replacements and swaps between two names. Case is free.
fn distance(left: &[u8], right: &[u8]) -> usize {
    let same = |i: usize, j: usize| left[i].eq_ignore_ascii_case(&right[j]);
    let mut above: [usize; MAX_LENGTH + 1] = std::array::from_fn(|i| i);
    let mut two_above = above;
    for j in 0..right.len() {
        let mut row = [j + 1; MAX_LENGTH + 1];
        for i in 0..left.len() {
            let replace = above[i] + usize::from(!same(i, j));
            let mut best = replace.min(above[i + 1] + 1).min(row[i] + 1);
            if i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j) {
                best = best.min(two_above[i - 1] + 1);
            }
            row[i + 1] = best;
        }
        two_above = std::mem::replace(&mut above, row);
    }
    above[left.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_near_names_are_offered() {
        let names = ["normalize", "color", "colour2", "x", "uv"];
        assert_eq!(nearest("normalise", names), Some("normalize"));
        assert_eq!(nearest("cloor", names), Some("color"));
        assert_eq!(nearest("UV", names), Some("uv"));
        assert_eq!(nearest("y", names), None);
        assert_eq!(nearest("position", names), None);
    }
}
