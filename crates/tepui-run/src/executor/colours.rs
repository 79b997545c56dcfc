//! Which outputs of a fragment shader go to which colour target.

use tepui_ir::{Builtin, LayoutId, Module};

use super::Interface;

/// The output word of each channel of a target. Outputs without a location take the targets in
/// order, and `gl_FragColor` goes to all.
pub fn colour_words(module: &Module, interface: &Interface, target: usize) -> [Option<usize>; 4] {
    let mut channels = [None; 4];
    let mut unplaced = 0..;
    for leaf in interface.outputs.leaves.iter().filter(|leaf| leaf.is_used) {
        let qualifiers = &module.global(leaf.global).qualifiers;
        let is_fed = match leaf.builtin {
            // The second source of blending.
            _ if qualifiers.get(LayoutId::Index) == Some(1) => false,
            Some(Builtin::FragColor) => true,
            Some(Builtin::FragData) | None => {
                let location = leaf.location.or_else(|| unplaced.next());
                location.is_some_and(|location| location as usize == target)
            }
            Some(_) => false,
        };
        if is_fed {
            let own = channels.iter_mut().skip(leaf.component as usize);
            for (channel, word) in own.zip(leaf.words()) {
                *channel = Some(word);
            }
        }
    }
    channels
}
