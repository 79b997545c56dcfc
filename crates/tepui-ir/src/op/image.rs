//! Storage images, subpass inputs and atomics.

use crate::id::named_enum;

named_enum! {
    /// Each takes one operand of data, unless it says otherwise.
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
        /// No data. Only on an atomic counter.
        Load = "load",
        /// No data. Only on an atomic counter.
        Increment = "increment",
        /// No data. Only on an atomic counter; alone of all, it gives the value after.
        Decrement = "decrement",
    }
}

/// After the handle, an access takes the integer coordinate as GLSL's function does, and then,
/// if the image is multisampled, the sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageOp {
    /// `coordinate, [sample]`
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
