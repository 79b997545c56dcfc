//! What the optimiser may do.

use std::sync::Arc;

use crate::Trace;

/// A pass that can be switched off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Inline,
    SplitCopies,
    Promote,
    Algebra,
    Cse,
    ForwardLoads,
    DeadStores,
    Unroll,
    Flatten,
    DeadCode,
    /// The linker runs this and the next two.
    TrimVaryings,
    MoveToVertex,
    PackVaryings,
    /// The TGSI back end runs this.
    MergeTemps,
    /// The Intel back end runs this and the rest.
    Reassociate,
    Fuse,
    Place,
    Scalars,
    Schedule,
    CombineConstants,
}

impl Pass {
    pub const ALL: &[Pass] = &[
        Pass::Inline,
        Pass::SplitCopies,
        Pass::Promote,
        Pass::Algebra,
        Pass::Cse,
        Pass::ForwardLoads,
        Pass::DeadStores,
        Pass::Unroll,
        Pass::Flatten,
        Pass::DeadCode,
        Pass::TrimVaryings,
        Pass::MoveToVertex,
        Pass::PackVaryings,
        Pass::MergeTemps,
        Pass::Reassociate,
        Pass::Fuse,
        Pass::Place,
        Pass::Scalars,
        Pass::Schedule,
        Pass::CombineConstants,
    ];

    /// The name that `--disable-pass` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Pass::Inline => "inline",
            Pass::SplitCopies => "split-copies",
            Pass::Promote => "promote",
            Pass::Algebra => "algebra",
            Pass::Cse => "cse",
            Pass::ForwardLoads => "forward-loads",
            Pass::DeadStores => "dead-stores",
            Pass::Unroll => "unroll",
            Pass::Flatten => "flatten",
            Pass::DeadCode => "dead-code",
            Pass::TrimVaryings => "trim-varyings",
            Pass::MoveToVertex => "move-to-vertex",
            Pass::PackVaryings => "pack-varyings",
            Pass::MergeTemps => "merge-temps",
            Pass::Reassociate => "reassociate",
            Pass::Fuse => "fuse",
            Pass::Place => "place",
            Pass::Scalars => "scalars",
            Pass::Schedule => "schedule",
            Pass::CombineConstants => "combine-constants",
        }
    }

    pub fn from_name(name: &str) -> Option<Pass> {
        Pass::ALL.iter().copied().find(|pass| pass.name() == name)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PassSet(u32);

impl PassSet {
    /// What `-O0` runs.
    pub const NONE: PassSet = PassSet(0);
    pub const ALL: PassSet = PassSet((1 << Pass::ALL.len()) - 1);

    pub const fn with(self, pass: Pass) -> PassSet {
        PassSet(self.0 | 1 << pass as u32)
    }

    pub const fn without(self, pass: Pass) -> PassSet {
        PassSet(self.0 & !(1 << pass as u32))
    }

    pub const fn contains(self, pass: Pass) -> bool {
        self.0 >> pass as u32 & 1 != 0
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    pub passes: PassSet,
    /// Every float operation is `precise`.
    pub exact: bool,
    /// No driver will unroll the code again, so each trip that is known is worth its size.
    pub unrolls_freely: bool,
    pub trace: Option<Arc<Trace>>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            passes: PassSet::ALL,
            exact: false,
            unrolls_freely: false,
            trace: None,
        }
    }
}
