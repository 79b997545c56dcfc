//! The warnings that have names.

/// A warning about legal code, which can be switched off by its name. All are on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lint {
    /// A variable is read where nothing can have written it.
    Uninitialized,
    /// A function with a result can reach its end.
    MissingReturn,
    /// A derivative, or a lookup with an implicit level, is under divergent control flow.
    DivergentDerivative,
    /// When linking, an input is read that the stage before never writes.
    UnwrittenInput,
    /// An index whose value is known lies outside its array, matrix or vector.
    IndexOutOfRange,
}

impl Lint {
    /// Each of them.
    pub const ALL: &[Lint] = &[
        Lint::Uninitialized,
        Lint::MissingReturn,
        Lint::DivergentDerivative,
        Lint::UnwrittenInput,
        Lint::IndexOutOfRange,
    ];

    /// The name that `-Wno-` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Lint::Uninitialized => "uninitialized",
            Lint::MissingReturn => "missing-return",
            Lint::DivergentDerivative => "divergent-derivative",
            Lint::UnwrittenInput => "unwritten-input",
            Lint::IndexOutOfRange => "index-out-of-range",
        }
    }
}
