//! The types of values that are neither numbers nor made of members or elements.

use tepui_source::{Name, Span};

use super::{AddressSpace, Scalar, Type};
use crate::Const;
use crate::id::id;
use crate::layout::{Layout, Packing};

id! {
    ReferenceId
}

/// Passes move such a value as a whole, and only intrinsics compute with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Special {
    /// The address of a block. It names its [`Reference`] by id, so that a block can refer to itself.
    Reference(ReferenceId),
    Matrix(CooperativeMatrix),
    /// A `spirv_type`, as an index into [`crate::RawSpirv::types`].
    Raw(u32),
}

/// A `buffer_reference` declaration.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub name: Name,
    pub span: Span,
    /// `None` while the block is only declared.
    pub block: Option<Type>,
    pub packing: Packing,
    /// What every address is a multiple of.
    pub alignment: u32,
}

impl Reference {
    /// The type of the pointer that [`crate::Intrinsic::Dereference`] gives.
    pub fn pointer_type(&self) -> Option<Type> {
        Some(
            self.block?
                .pointer(AddressSpace::Physical, Layout::new(self.packing)),
        )
    }
}

/// A matrix whose components are spread over the invocations of a scope. An index reaches those
/// of the one invocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CooperativeMatrix {
    pub component: Scalar,
    /// The scope, the rows, the columns and the use: integers that may be specialised.
    pub shape: [Const; 4],
}
