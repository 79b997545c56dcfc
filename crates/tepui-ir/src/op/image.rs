//! Storage images, subpass inputs and atomics.

use crate::id::named_enum;

named_enum! {
    /// Each takes one operand of data, unless it says otherwise. Constants may follow, as in
    /// `GL_KHR_memory_scope_semantics`: the scope, the storage classes and the semantics, and for
    /// `CompareExchange` the last two again.
    AtomicOp {
        Add = "add",
        /// Only on an atomic counter.
        Subtract = "subtract",
        Min = "min",
        Max = "max",
        And = "and",
        Or = "or",
        Xor = "xor",
        Exchange = "exchange",
        /// `expected, replacement`
        CompareExchange = "compare_exchange",
        /// No data.
        Load = "load",
        /// It gives nothing.
        Store = "store",
        /// No data. Only on an atomic counter.
        Increment = "increment",
        /// No data. Only on an atomic counter; alone of all, it gives the value after.
        Decrement = "decrement",
    }
}

impl AtomicOp {
    pub const fn data_count(self) -> usize {
        match self {
            AtomicOp::Load | AtomicOp::Increment | AtomicOp::Decrement => 0,
            AtomicOp::CompareExchange => 2,
            _ => 1,
        }
    }

    /// How many constants follow the data, if any do.
    pub const fn scope_count(self) -> usize {
        if matches!(self, AtomicOp::CompareExchange) {
            5
        } else {
            3
        }
    }
}

/// After the handle, an access takes the integer coordinate as GLSL's function does, and then,
/// if the image is multisampled, the sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageOp {
    /// `coordinate, [sample]`. It is sparse if it gives a [`crate::Types::sparse_result`].
    Load,
    /// `coordinate, [sample], texel`
    Store,
    /// `coordinate, [sample], data...`
    Atomic(AtomicOp),
    /// `[sample]`
    SubpassLoad,
    Size,
    Samples,
}
