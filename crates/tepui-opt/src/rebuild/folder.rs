//! The builder that passes use: it simplifies each instruction before it appends it.

use smallvec::SmallVec;
use tepui_ir::{Alu, Body, Builder, Constants, Control, Effects, Lanes, Module, Op, Type, Value};

use super::merges::Merges;
use super::numbering::{Key, Numbering};
use crate::analysis::memory;
use crate::{Pass, PassSet, rules};

/// How many rules may be applied one inside another. Each makes its instruction simpler, so this
/// only bounds the stack.
const MAX_RULE_DEPTH: u32 = 8;

/// An open region, other than the root.
struct Scope {
    control: Control,
    first_value: usize,
    first_assumption: usize,
}

pub struct Folder<'m> {
    /// For what needs no simplifying. Regions and exits must go through the folder.
    pub raw: Builder<'m>,
    is_verbatim: bool,
    rule_depth_left: u32,
    numbering: Option<Numbering>,
    merges: Merges,
    scopes: SmallVec<[Scope; 8]>,
    /// The conditions that the open regions have settled, the innermost last.
    assumptions: Vec<(Value, bool)>,
}

impl<'m> Folder<'m> {
    /// A folder for a body of about the size of `old`. Of `passes`, it heeds `algebra` and `cse`.
    pub fn new(module: &'m mut Module, old: &Body, passes: PassSet) -> Folder<'m> {
        Folder::with_capacity(module, old.value_count(), old.control_count(), passes)
    }

    /// A folder with room for this many instructions, and control instructions among them.
    pub fn with_capacity(
        module: &'m mut Module,
        size: usize,
        controls: usize,
        passes: PassSet,
    ) -> Folder<'m> {
        let mut raw = Builder::with_capacity(module, size);
        raw.reserve_controls(controls);
        Folder {
            raw,
            is_verbatim: !passes.contains(Pass::Algebra) && !passes.contains(Pass::Cse),
            rule_depth_left: if passes.contains(Pass::Algebra) {
                MAX_RULE_DEPTH
            } else {
                0
            },
            numbering: passes
                .contains(Pass::Cse)
                .then(|| Numbering::with_capacity(size)),
            merges: Merges::with_capacity(controls),
            scopes: SmallVec::new(),
            assumptions: Vec::new(),
        }
    }

    /// Whether it applies no rule and reuses no value.
    #[inline]
    pub fn is_verbatim(&self) -> bool {
        self.is_verbatim
    }

    pub fn finish(self) -> Body {
        self.raw.finish()
    }

    pub fn module(&self) -> &Module {
        self.raw.module
    }

    pub fn constants(&mut self) -> &mut Constants {
        &mut self.raw.module.constants
    }

    pub fn body(&self) -> &Body {
        self.raw.body()
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.raw.ty(value)
    }

    pub fn is_undefined(&self, value: Value) -> bool {
        value
            .as_const()
            .is_some_and(|constant| self.module().constants.is_undefined(constant))
    }

    /// Gives the value of an instruction that is neither control nor terminator, and appends
    /// whatever that takes.
    #[inline(never)]
    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        match *operands {
            [x] => self.emit_array(op, ty, [x]),
            [x, y] => self.emit_array(op, ty, [x, y]),
            _ => self.emit_slice(op, ty, operands),
        }
    }

    /// [`Self::emit`], compiled for one number of operands, so that no step loops over them.
    #[inline(never)]
    pub(super) fn emit_array<const N: usize>(
        &mut self,
        op: Op,
        ty: Type,
        operands: [Value; N],
    ) -> Value {
        self.simplify_and_append(op, ty, &operands)
    }

    #[inline(never)]
    fn emit_slice(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.simplify_and_append(op, ty, operands)
    }

    #[inline(always)]
    fn simplify_and_append(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        if let Some(constant) = self.raw.module.fold(op, ty, operands) {
            return constant.into();
        }
        if self.rule_depth_left > 0 {
            self.rule_depth_left -= 1;
            let simpler = rules::apply(self, op, ty, operands);
            self.rule_depth_left += 1;
            if let Some(value) = simpler {
                return value;
            }
        }
        let may_reuse = self.numbering.is_some() && self.is_repeatable(op, operands);
        self.append(op, ty, operands, may_reuse)
    }

    /// Whether an earlier twin that is in scope has the same value.
    #[inline(always)]
    fn is_repeatable(&self, op: Op, operands: &[Value]) -> bool {
        match op {
            Op::Variable => false,
            Op::Load => memory::is_constant(self.module(), self.body(), operands[0]),
            _ => op.is_pure() || Effects::DERIVATIVE.contains(op.effects()),
        }
    }

    /// Reuses a twin that is in scope, or else appends the instruction as it is.
    #[inline(never)]
    pub fn number(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        match *operands {
            [x, y] => self.append(op, ty, &[x, y], true),
            _ => self.append(op, ty, operands, true),
        }
    }

    #[inline(always)]
    fn append(&mut self, op: Op, ty: Type, operands: &[Value], may_reuse: bool) -> Value {
        if let Some(numbering) = self.numbering.as_mut().filter(|_| may_reuse) {
            let key = Key::new(op, ty, self.raw.mode, operands);
            let next = Value::local(self.raw.body().value_count());
            match numbering.find(self.raw.body(), &key) {
                Ok(twin) => return twin,
                Err(position) => numbering.insert(position, &key, next),
            }
        }
        self.raw.push_inline(op, ty, operands)
    }

    pub fn alu(&mut self, alu: Alu, ty: Type, operands: &[Value]) -> Value {
        self.emit(Op::Alu(alu), ty, operands)
    }

    /// A component, column, element or member. A scalar is its own only component.
    pub fn extract(&mut self, whole: Value, index: u32) -> Value {
        match self.ty(whole) {
            ty if ty.is_scalar() => whole,
            ty => self.emit(
                Op::Extract(index),
                self.module().types.part(ty, index),
                &[whole],
            ),
        }
    }

    /// Picks components of scalars and vectors. One lane gives a scalar.
    pub fn shuffle(&mut self, sources: &[Value], lanes: Lanes) -> Value {
        let first = lanes.get(0);
        match lanes.count() {
            1 => self.extract(sources[first.source], first.component as u32),
            width => self.emit(
                Op::Shuffle(lanes),
                self.ty(sources[0]).with_width(width),
                sources,
            ),
        }
    }

    pub fn splat(&mut self, scalar: Value, width: usize) -> Value {
        self.shuffle(&[scalar], Lanes::swizzle((0..width).map(|_| 0)))
    }

    /// A pointer to a part of what `pointer` points to.
    pub fn access(&mut self, pointer: Value, indices: &[Value]) -> Value {
        if indices.is_empty() {
            return pointer;
        }
        // An address has no precision, and one that had would miss its twins.
        let mode = std::mem::take(&mut self.raw.mode);
        let part = match *indices {
            [index] if !pointer.is_local() => {
                let (ty, index) = self.raw.step(self.ty(pointer), index);
                self.number(Op::Access, ty, &[pointer, index])
            }
            _ => {
                let (ty, operands) = self.raw.extended_path(pointer, indices);
                self.number(Op::Access, ty, &operands)
            }
        };
        self.raw.mode = mode;
        part
    }

    pub fn access_part(&mut self, pointer: Value, index: u32) -> Value {
        let index = self.raw.int(index as i32);
        self.access(pointer, &[index])
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.emit(Op::Load, self.ty(pointer).pointee(), &[pointer])
    }

    /// Starts a control instruction. Build each region between [`Self::open`] and
    /// [`Self::close`], then call [`Self::end_control`].
    pub fn begin_control(&mut self, regions: usize) -> Control {
        self.merges.begin(self.body().value_count());
        self.raw.control(regions)
    }

    pub fn open(&mut self, control: Control, position: usize) {
        self.scopes.push(Scope {
            control,
            first_value: self.body().value_count(),
            first_assumption: self.assumptions.len(),
        });
        self.raw.open(control, position);
    }

    pub fn close(&mut self) {
        self.raw.close();
        if let Some(scope) = self.scopes.pop() {
            self.assumptions.truncate(scope.first_assumption);
            if let Some(numbering) = &mut self.numbering {
                numbering.forget_from(scope.first_value);
            }
        }
    }

    pub fn terminate(&mut self, op: Op, operands: &[Value]) {
        match (op, self.scopes.last()) {
            (Op::Yield, Some(scope)) => self.merges.arrive(scope.control, operands),
            (Op::Break(control), _) => self.merges.arrive(control, operands),
            _ => {}
        }
        self.raw.terminate(op, operands);
    }

    #[inline]
    pub fn is_terminated(&self) -> bool {
        self.raw.is_terminated()
    }

    /// Appends a control instruction, and tells whether anything gets past it. If so, add its
    /// results; if not, the open region has ended.
    pub fn end_control(&mut self, op: Op, operands: &[Value]) -> bool {
        self.raw.push(op, Type::VOID, operands);
        let is_reached = op
            .control()
            .is_some_and(|control| self.merges.is_reached(control));
        if !is_reached {
            self.raw.terminate(Op::Unreachable, &[]);
        } else if let Op::If(branch) = op {
            let exits = |arm| !matches!(self.body().terminator(arm).op, Op::Yield);
            if let Some(exiting) = self.body().regions(branch).position(exits) {
                self.assume(operands[0], exiting == 1);
            }
        }
        is_reached
    }

    /// Adds a result to the control instruction just ended, and gives its value.
    pub fn result(&mut self, control: Control, ty: Type) -> Value {
        let position = self.body().results(control).len();
        let result = self.raw.result(control, ty);
        self.merges.agreed(control, position).unwrap_or(result)
    }

    /// Notes that a condition has this value for the rest of the open region.
    pub fn assume(&mut self, condition: Value, holds: bool) {
        match self.body().view(condition) {
            Some((Op::Alu(Alu::Not), &[inner])) => self.assumptions.push((inner, !holds)),
            _ => self.assumptions.push((condition, holds)),
        }
    }

    /// The value of a scalar condition, where it is constant or a branch has settled it.
    pub fn known(&self, condition: Value) -> Option<bool> {
        /// How many of the latest assumptions are consulted, to keep the time linear.
        const WINDOW: usize = 16;

        if let Some(constant) = condition.as_const() {
            return self
                .module()
                .constants
                .as_splat_bits(constant)
                .map(|bits| bits != 0);
        }
        let (wanted, flip) = match self.body().view(condition) {
            Some((Op::Alu(Alu::Not), &[inner])) => (inner, true),
            _ => (condition, false),
        };
        let mut latest = self.assumptions.iter().rev().take(WINDOW);
        latest
            .find(|known| known.0 == wanted)
            .map(|known| known.1 != flip)
    }
}
