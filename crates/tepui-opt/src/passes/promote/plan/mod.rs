//! Which variables are promoted, where their slots are, and which of those each control
//! instruction writes.

mod survey;

use smallvec::SmallVec;
use tepui_ir::{Body, Control, Mode, Module, Type, Types, Value, ValueKind};
use tepui_source::Name;

/// An index into [`Plan::slots`]. Those of one variable are consecutive.
pub type Slot = u32;

/// A scalar, vector or matrix in a variable.
pub struct Leaf {
    pub ty: Type,
    pub mode: Mode,
    pub name: Name,
    variable: u32,
    /// The walk's clock at the last write.
    written_at: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VariableKind {
    Local,
    Private,
    Output,
}

pub struct Variable {
    pub root: Value,
    pub ty: Type,
    pub kind: VariableKind,
    pub first_slot: Slot,
    stays_in_memory: bool,
    /// Whether it is read, or some part of it is written twice.
    is_revisited: bool,
    /// How many control instructions are around its declaration.
    depth: usize,
}

/// The part of a variable that a pointer names.
#[derive(Clone, Copy)]
pub struct Place {
    pub first_slot: Slot,
    /// The type of the slot, or of the array or struct that starts there.
    pub ty: Type,
    /// The column of a matrix.
    pub column: Option<u32>,
    /// The index of a component, as an old value. It need not be constant.
    pub component: Option<Value>,
}

pub struct Plan {
    pub slots: Vec<Leaf>,
    variables: Vec<Variable>,
    /// The variable of each local value, and after those of each global.
    variable_of: Vec<u32>,
    first_global: usize,
    written: Vec<SmallVec<[Slot; 4]>>,
}

impl Plan {
    pub fn promoted(&self) -> impl Iterator<Item = &Variable> {
        self.variables
            .iter()
            .filter(|variable| !variable.stays_in_memory)
    }

    /// The promoted variable of which this is the root pointer.
    #[inline(always)]
    pub fn variable(&self, root: Value) -> Option<&Variable> {
        let variable = self
            .variables
            .get(self.variable_of[self.key(root)] as usize)?;
        (!variable.stays_in_memory).then_some(variable)
    }

    /// The slots that are written inside a control instruction and declared outside it.
    pub fn written(&self, control: Control) -> &[Slot] {
        &self.written[control.index()]
    }

    /// Where a pointer points, if that is into a promoted variable.
    #[inline]
    pub fn place(&self, module: &Module, body: &Body, pointer: Value) -> Option<Place> {
        let (root, indices) = body.path(pointer);
        locate(module, self.variable(root)?, indices)
    }

    fn key(&self, root: Value) -> usize {
        match root.kind() {
            ValueKind::Global(global) => self.first_global + global.index(),
            _ => root.index(),
        }
    }
}

/// `None` where an index is not constant, or is out of range.
#[inline(always)]
fn locate(module: &Module, variable: &Variable, indices: &[Value]) -> Option<Place> {
    let mut place = Place {
        first_slot: variable.first_slot,
        ty: variable.ty,
        column: None,
        component: None,
    };
    for &index in indices {
        if place.ty.is_vector() || place.column.is_some() {
            place.component = Some(index);
            continue;
        }
        let count = module.types.part_count(place.ty)?;
        let index = u32::try_from(module.as_integer(index)?)
            .ok()
            .filter(|&index| index < count)?;
        if place.ty.is_matrix() {
            place.column = Some(index);
        } else {
            place.first_slot += slots_before(&module.types, place.ty, index);
            place.ty = module.types.part(place.ty, index);
        }
    }
    Some(place)
}

fn slots_before(types: &Types, whole: Type, index: u32) -> u32 {
    let slots = |part| types.contents(types.part(whole, part)).leaves;
    match types.as_array(whole) {
        Some(_) => index * slots(0),
        None => (0..index).map(slots).sum(),
    }
}
