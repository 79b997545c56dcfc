//! Damaged copies of the test shaders: each is refused with a message, or gives valid IR.

use std::fs;

use libtest_mimic::Trial;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::{run, shaders};

/// For each shader, unless `DAMAGED_COPIES` asks for more.
const COPIES: usize = 32;

/// Words, and single other characters.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let length = match is_word(first) {
            true => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            false => first.len_utf8(),
        };
        pieces.push(&rest[..length]);
        rest = &rest[length..];
    }
    pieces
}

fn damage(name: &str, text: &str) {
    let copies = std::env::var("DAMAGED_COPIES").map_or(COPIES, |count| count.parse().unwrap());
    let (version, code) = text.split_at(text.find('\n').unwrap());
    let whole = pieces(code);
    let visible: Vec<usize> = (0..whole.len())
        .filter(|&at| !whole[at].trim().is_empty())
        .collect();
    let is_word = |at: usize| whole[at].starts_with(char::is_alphanumeric);
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut pick = || visible[random.random_range(0..visible.len())];
    for copy in 0..copies {
        let mut damaged = whole.clone();
        let target = pick();
        damaged[target] = match copy % 4 {
            0 => "",
            1 => whole[pick()],
            // Like for like often still parses, and so reaches further.
            _ => {
                whole[std::iter::repeat_with(&mut pick)
                    .find(|&at| is_word(at) == is_word(target))
                    .unwrap()]
            }
        };
        let result = run(name, &(version.to_owned() + &damaged.concat()));
        assert!(result.module.is_some() || result.messages.contains("error: "));
    }
}

pub fn trials() -> Vec<Trial> {
    let all = [shaders("errors"), shaders("lowering")]
        .concat()
        .into_iter();
    let trial = |(name, path): (String, _)| {
        Trial::test(format!("damage/{name}"), move || {
            damage(&name, &fs::read_to_string::<std::path::PathBuf>(path)?);
            Ok(())
        })
    };
    all.map(trial).collect()
}
