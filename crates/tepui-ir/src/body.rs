//! A function's code: flat arenas of instructions, regions and control constructs.

use std::ops::Range;

use tepui_source::{Location, Name};

use crate::id::id;
use crate::{Const, GlobalId, Inventory, Op, Precision, Type};

/// How deep regions may nest. It fits a 2 MB stack, and stays under SPIR-V's limit of 1,023.
pub const MAX_REGION_DEPTH: usize = 512;

/// An operand: an instruction of this body, a constant, or a pointer to a global variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// With a dense index below [`Body::value_count`], for side tables.
    Local(usize),
    Global(GlobalId),
    Const(Const),
}

const GLOBAL_TAG: u32 = 1 << 30;
const CONST_TAG: u32 = 1 << 31;

impl Value {
    pub const fn local(index: usize) -> Value {
        Value(index as u32)
    }

    #[inline]
    pub const fn kind(self) -> ValueKind {
        if self.is_local() {
            ValueKind::Local(self.0 as usize)
        } else if self.is_const() {
            ValueKind::Const(Const::new((self.0 - CONST_TAG) as usize))
        } else {
            ValueKind::Global(GlobalId::new((self.0 - GLOBAL_TAG) as usize))
        }
    }

    pub const fn is_local(self) -> bool {
        self.0 < GLOBAL_TAG
    }

    pub const fn is_const(self) -> bool {
        self.0 >= CONST_TAG
    }

    pub const fn as_const(self) -> Option<Const> {
        match self.kind() {
            ValueKind::Const(constant) => Some(constant),
            _ => None,
        }
    }

    pub const fn as_global(self) -> Option<GlobalId> {
        match self.kind() {
            ValueKind::Global(global) => Some(global),
            _ => None,
        }
    }

    /// The index of a local value. That of any other lies past the end of every side table.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<Const> for Value {
    fn from(constant: Const) -> Value {
        Value(CONST_TAG + constant.index() as u32)
    }
}

impl From<GlobalId> for Value {
    fn from(global: GlobalId) -> Value {
        Value(GLOBAL_TAG + global.index() as u32)
    }
}

/// Consecutive local values: the parameters of a region, or the results of a control instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Values(pub(crate) Slice);

impl Values {
    pub const fn len(self) -> usize {
        self.0.len as usize
    }

    pub const fn is_empty(self) -> bool {
        self.0.len == 0
    }

    pub const fn get(self, position: usize) -> Value {
        debug_assert!(position < self.len());
        Value::local(self.0.start as usize + position)
    }

    /// Where `value` stands among these.
    pub fn position(self, value: Value) -> Option<usize> {
        let position = value.index().wrapping_sub(self.0.start as usize);
        (position < self.len()).then_some(position)
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator + Clone {
        self.0.range().map(Value::local)
    }
}

/// A stretch of one of the arenas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slice {
    pub start: u32,
    pub len: u32,
}

impl Slice {
    pub const fn new(start: usize, len: usize) -> Slice {
        Slice {
            start: start as u32,
            len: len as u32,
        }
    }

    pub const fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// How freely an instruction may be computed. Instructions of different modes never merge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mode {
    /// Of the operation: for a comparison that of its operands, for a `Variable` its own.
    pub precision: Precision,
    /// No rule may change the result. On a `Variable` it is `precise`.
    pub exact: bool,
}

impl Mode {
    pub const fn new(precision: Precision) -> Mode {
        Mode {
            precision,
            exact: false,
        }
    }
}

/// Where an instruction comes from, for debug information and readable output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub location: Location,
    /// The source's variable that holds the value, if any.
    pub name: Name,
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    /// `void` for a control instruction, whose results are values of their own.
    pub ty: Type,
    pub mode: Mode,
    pub origin: Origin,
    pub(crate) operands: Slice,
}

const _: () = assert!(size_of::<Inst>() == 32);

id! {
    /// A list of instructions that ends in its only terminator.
    Region
}

id! {
    /// An `if`, `switch`, `loop` or `block`: what owns regions, and what an exit names.
    Control
}

/// What the source asks of a branch or loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ControlHint {
    #[default]
    None,
    /// Unroll the loop, or flatten the branch.
    Expand,
    /// Keep the loop or branch.
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaseLabel {
    /// The bits of the selector, as in [`crate::ConstData::Bits`].
    Bits(u64),
    Default,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RegionData {
    pub params: Values,
    pub insts: Slice,
    pub labels: Slice,
    pub owner: Option<Control>,
    /// How many parameters the owner's earlier regions have.
    pub earlier_params: u32,
    /// The last region before this one to end in an exit of the same control instruction.
    pub earlier_exit: Option<Region>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ControlData {
    pub inst: Value,
    /// The region that it stands in.
    pub around: Region,
    /// The last region to end in one of its exits.
    pub last_exit: Option<Region>,
    pub regions: Slice,
    pub results: Values,
    pub hint: ControlHint,
}

/// The code of a function.
///
/// Values are numbered in the order of the code: a control instruction comes after all that its
/// regions define, and its results come after it.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub(crate) insts: Vec<Inst>,
    pub(crate) operands: Vec<Value>,
    pub(crate) regions: Vec<RegionData>,
    pub(crate) controls: Vec<ControlData>,
    /// The instructions of each region, one region after another.
    pub(crate) order: Vec<Value>,
    pub(crate) labels: Vec<CaseLabel>,
    pub(crate) inside_out: Vec<Control>,
    /// How deep regions nest within the root.
    pub(crate) inner_depth: usize,
    pub(crate) inventory: Inventory,
}

impl Body {
    /// The outermost region, whose parameters are the function's.
    pub const ROOT: Region = Region::new(0);

    /// The instruction of a local value.
    #[inline]
    pub fn inst(&self, value: Value) -> &Inst {
        &self.insts[value.index()]
    }

    /// The instruction of a value, if it is local.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<&Inst> {
        self.insts.get(value.index())
    }

    #[inline]
    pub fn operands(&self, inst: &Inst) -> &[Value] {
        &self.operands[inst.operands.range()]
    }

    /// The op and operands of a value, if it is local.
    #[inline]
    pub fn view(&self, value: Value) -> Option<(Op, &[Value])> {
        self.definition(value)
            .map(|inst| (inst.op, self.operands(inst)))
    }

    /// The variable or parameter that a pointer points into, and the indices from there.
    #[inline]
    pub fn path(&self, pointer: Value) -> (Value, &[Value]) {
        match self.view(pointer) {
            Some((Op::Access, [root, indices @ ..])) => (*root, indices),
            _ => (pointer, &[]),
        }
    }

    /// The instructions of a region, its terminator last.
    #[inline]
    pub fn insts(&self, region: Region) -> &[Value] {
        &self.order[self.regions[region.index()].insts.range()]
    }

    #[inline]
    pub fn terminator(&self, region: Region) -> &Inst {
        let insts = self.insts(region);
        self.inst(insts[insts.len() - 1])
    }

    pub fn params(&self, region: Region) -> Values {
        self.regions[region.index()].params
    }

    /// The labels of a case of a `switch`.
    pub fn labels(&self, region: Region) -> &[CaseLabel] {
        &self.labels[self.regions[region.index()].labels.range()]
    }

    pub fn regions(
        &self,
        control: Control,
    ) -> impl ExactSizeIterator<Item = Region> + DoubleEndedIterator + Clone + use<> {
        self.controls[control.index()]
            .regions
            .range()
            .map(Region::new)
    }

    /// One region of a control instruction. That of an `if` for true is 0.
    pub fn region(&self, control: Control, position: usize) -> Region {
        Region::new(self.controls[control.index()].regions.start as usize + position)
    }

    pub fn results(&self, control: Control) -> Values {
        self.controls[control.index()].results
    }

    pub fn hint(&self, control: Control) -> ControlHint {
        self.controls[control.index()].hint
    }

    pub fn value_count(&self) -> usize {
        self.insts.len()
    }

    pub fn region_count(&self) -> usize {
        self.regions.len()
    }

    pub fn control_count(&self) -> usize {
        self.controls.len()
    }

    /// Whether the body holds any of these.
    pub fn has(&self, kinds: Inventory) -> bool {
        self.inventory.intersects(kinds)
    }

    /// Every instruction, parameter and result, in the order of their values.
    pub fn definitions(&self) -> &[Inst] {
        &self.insts
    }

    /// Calls `visit` on each instruction of a region and of those in it, in the order of the
    /// code. A control instruction comes before its regions.
    pub fn walk(&self, region: Region, visit: &mut impl FnMut(Value, &Inst)) {
        for &value in self.insts(region) {
            let inst = self.inst(value);
            visit(value, inst);
            if let Some(control) = inst.op.control() {
                self.regions(control)
                    .for_each(|inner| self.walk(inner, visit));
            }
        }
    }

    /// A variable must not become `exact` this way, since the [`Inventory`] would not know.
    pub fn mode_mut(&mut self, value: Value) -> &mut Mode {
        &mut self.insts[value.index()].mode
    }

    pub fn operands_mut(&mut self, value: Value) -> &mut [Value] {
        &mut self.operands[self.insts[value.index()].operands.range()]
    }

    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.insts[value.index()].ty = ty;
    }

    /// Replaces each operand of each instruction, as renumbering constants or globals needs.
    pub fn map_operands(&mut self, mut map: impl FnMut(Value) -> Value) {
        self.operands
            .iter_mut()
            .for_each(|value| *value = map(*value));
    }

    /// Changes each instruction in place, as renumbering types, names or functions needs. The
    /// nesting and the [`Inventory`] must stay true, which the verifier checks.
    pub fn for_each_inst_mut(&mut self, change: impl FnMut(&mut Inst)) {
        self.insts.iter_mut().for_each(change);
    }
}
