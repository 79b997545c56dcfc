//! Fits vectors into the fewest slots, and splits one only where a slot would be lost otherwise.

/// Shares out the components of `items` over the fewest bins of `capacity`.
pub fn fill<T>(mut items: Vec<Vec<T>>, capacity: usize) -> Vec<Vec<T>> {
    let total: usize = items.iter().map(Vec::len).sum();
    let mut bins: Vec<Vec<T>> = std::iter::repeat_with(Vec::new)
        .take(total.div_ceil(capacity))
        .collect();
    // With sizes up to four, first fit from the largest down finds room for all if there is any.
    items.sort_by_key(|item| std::cmp::Reverse(item.len()));
    let mut homeless = Vec::new();
    for item in items {
        match bins
            .iter_mut()
            .find(|bin| bin.len() + item.len() <= capacity)
        {
            Some(bin) => bin.extend(item),
            None => homeless.push(item),
        }
    }
    for item in homeless {
        let mut components = item.into_iter().peekable();
        while components.peek().is_some()
            && let Some(emptiest) = bins.iter_mut().min_by_key(|bin| bin.len())
        {
            emptiest.extend(components.by_ref().take(capacity - emptiest.len()));
        }
    }
    bins
}

#[cfg(test)]
mod tests {
    use super::fill;

    fn filled(items: &str) -> String {
        let items = items.split(' ').map(|item| item.chars().collect());
        let bins: Vec<String> = fill(items.collect(), 4)
            .into_iter()
            .map(String::from_iter)
            .collect();
        bins.join(" ")
    }

    #[test]
    fn vectors_stay_whole_where_that_costs_no_slot() {
        assert_eq!(filled("a bb ccc dd"), "ccca bbdd");
        assert_eq!(filled("aaa bbb ccc"), "aaa bbb ccc");
    }

    #[test]
    fn a_vector_is_split_where_that_saves_a_slot() {
        assert_eq!(filled("aaa bbb ccc ddd"), "aaad bbbd cccd");
        assert_eq!(filled("aaa bbb cc"), "aaac bbbc");
    }
}
