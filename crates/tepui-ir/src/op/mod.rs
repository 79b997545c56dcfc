//! What an instruction does.

mod alu;
mod effects;
mod image;
mod intrinsic;
mod lanes;
mod texture;

pub use alu::Alu;
pub use effects::Effects;
pub use image::{AtomicOp, ImageOp};
pub use intrinsic::{Intrinsic, Scan};
pub use lanes::{ComponentMask, Lane, Lanes};
pub use texture::{TextureKind, TextureOp, TextureOperands};

use crate::{Control, FunctionId};

/// An operation, with what of it is fixed at compile time. Each variant lists its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A parameter of a region. It stands in no region's list.
    Param,
    /// A result of a control instruction. It stands in no region's list.
    Result,

    /// Arithmetic, logic and the built-in functions that only compute.
    Alu(Alu),
    /// `sources...`: a vector, each of whose components is one of a scalar or vector source.
    /// It is swizzle, vector constructor, splat and insertion in one.
    Shuffle(Lanes),
    /// `whole`: a vector's component, a matrix's column, an element or a member.
    Extract(u32),
    /// `parts...`: a matrix from its columns, an array or a struct.
    Construct,

    /// A pointer to a fresh local variable, whose contents are undefined each time this runs.
    Variable,
    /// `root, indices...`: a pointer to a part of a variable, down to a vector's component.
    /// The root is never itself an `Access`. An index into a struct is a constant.
    Access,
    /// `pointer`
    Load,
    /// `pointer, value`
    Store,
    /// `pointer, value`: writes some components of a vector and leaves the others, even from
    /// another invocation's view. The value has one component for each in the mask, in order.
    StoreMasked(ComponentMask),
    /// `target, source`: as a load of the whole source and then a store. The two pointers have
    /// the same pointee, an array or struct, but may differ in address space and layout.
    Copy,
    /// `pointer`: the length, as `i32`, of the runtime array that ends a storage block. Until
    /// the optimiser has run, also that of a global which linking may grow.
    ArrayLength,
    /// `pointer, data...`: gives the value that memory held before.
    Atomic(AtomicOp),

    /// `handle, operands...`
    Texture(TextureOp),
    /// `handle, operands...`
    Image(ImageOp),
    Intrinsic(Intrinsic),
    /// `arguments...`: a value for `in`; a pointer to a whole `Variable` that nothing else can
    /// reach for `out` and `inout`; a pointer to the uniform for what holds an opaque handle.
    Call(FunctionId),
    /// `handle, arguments...`: calls the function that a subroutine uniform selects.
    CallSubroutine,

    /// `condition`: runs the first or the second region. They have no parameters.
    If(Control),
    /// `selector, arguments...`: runs the region that has the selector's label, or the one
    /// default. The arguments are those of each region's parameters, one region after another.
    Switch(Control),
    /// `arguments...`: runs its one region with these parameters, and again at each `Continue`.
    Loop(Control),
    /// Runs its one region once, so that a `Break` can leave it early.
    Block(Control),

    /// `results...`: ends an arm of an `If`.
    Yield,
    /// `results...`: leaves a `Switch`, `Loop` or `Block`, from any depth.
    Break(Control),
    /// `arguments...`: starts a `Loop`'s next trip, from any depth.
    Continue(Control),
    /// `arguments...`: ends a case of a `Switch`, and goes on with the next one.
    Fallthrough,
    /// `value`, unless the function is `void`.
    Return,
    /// Ends a fragment's invocation.
    Discard,
    /// Control never comes here.
    Unreachable,
}

impl Op {
    /// Whether this ends a region.
    pub const fn is_terminator(self) -> bool {
        use Op::*;
        matches!(
            self,
            Yield | Break(_) | Continue(_) | Fallthrough | Return | Discard | Unreachable
        )
    }

    /// The regions and results of an `If`, `Switch`, `Loop` or `Block`.
    pub const fn control(self) -> Option<Control> {
        match self {
            Op::If(control) | Op::Switch(control) | Op::Loop(control) | Op::Block(control) => {
                Some(control)
            }
            _ => None,
        }
    }

    /// Whether the result depends on the operands alone, and nothing else happens.
    pub const fn is_pure(self) -> bool {
        use Op::*;
        matches!(
            self,
            Alu(_) | Shuffle(_) | Extract(_) | Construct | Access | ArrayLength
        )
    }
}
