//! Has `main` begin by calling the functions that initialise global variables.

use tepui_ir::{Module, Op, Type};

use crate::PassSet;
use crate::rebuild::{Folder, Replay};

pub fn call_from_main(module: &mut Module) {
    let Some(entry) = module.entry.filter(|_| !module.initialisers.is_empty()) else {
        return;
    };
    let Some(old) = module.function_mut(entry).body.take() else {
        return;
    };
    let initialisers = std::mem::take(&mut module.initialisers);
    let mut out = Folder::new(module, &old, PassSet::NONE);
    for initialiser in initialisers {
        out.raw.push(Op::Call(initialiser), Type::VOID, &[]);
    }
    out.function(&old);
    module.function_mut(entry).body = Some(out.finish());
}
