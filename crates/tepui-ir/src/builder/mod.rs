//! Appends instructions to a new [`Body`], and folds those whose operands are constants.

mod control;
mod memory;
mod values;

use smallvec::SmallVec;
use tepui_source::{Location, Name};

use crate::body::{RegionData, Slice};
use crate::{Body, Inst, Inventory, Mode, Module, Op, Origin, Region, Type, Value};

/// A short list of values.
pub type Operands = SmallVec<[Value; 6]>;

/// Builds one body. Its root region is open from the start.
///
/// A control instruction is built inside out:
///
/// ```
/// # use tepui_ir::*;
/// # let version = Version { number: 450, profile: Profile::Core };
/// # let mut module = Module::new(Stage::Vertex, version, Api::Vulkan, Default::default());
/// let mut b = Builder::new(&mut module);
/// let condition = b.param(Type::BOOL);
/// let branch = b.control(2);
/// for (arm, number) in [(0, 1.0), (1, 2.0)] {
///     b.open(branch, arm);
///     let value = b.splat_number(Type::F32, number);
///     b.terminate(Op::Yield, &[value]);
///     b.close();
/// }
/// b.push(Op::If(branch), Type::VOID, &[condition]);
/// let chosen = b.result(branch, Type::F32);
/// b.terminate(Op::Return, &[chosen]);
/// assert_eq!(b.finish().insts(Body::ROOT).len(), 2);
/// ```
pub struct Builder<'m> {
    pub module: &'m mut Module,
    /// The mode of the instructions to come.
    pub mode: Mode,
    /// The place in the source of the instructions to come.
    pub location: Location,
    body: Body,
    /// The instructions of all open regions, the outermost first.
    pending: Vec<Value>,
    /// Each open region, and where its instructions start in `pending`.
    open: SmallVec<[(Region, usize); 8]>,
    is_terminated: bool,
}

impl<'m> Builder<'m> {
    pub fn new(module: &'m mut Module) -> Builder<'m> {
        Builder::with_capacity(module, 0)
    }

    /// A builder with room for about this many instructions.
    pub fn with_capacity(module: &'m mut Module, insts: usize) -> Builder<'m> {
        Builder {
            module,
            mode: Mode::default(),
            location: Location::NONE,
            body: Body {
                insts: Vec::with_capacity(insts),
                operands: Vec::with_capacity(2 * insts),
                regions: vec![RegionData::default()],
                order: Vec::with_capacity(insts),
                ..Body::default()
            },
            pending: Vec::with_capacity(insts),
            open: smallvec::smallvec![(Body::ROOT, 0)],
            is_terminated: false,
        }
    }

    /// Makes room for this many more control instructions, most of which have two regions.
    pub fn reserve_controls(&mut self, controls: usize) {
        self.body.controls.reserve(controls);
        self.body.inside_out.reserve(controls);
        self.body.regions.reserve(2 * controls);
    }

    /// Closes the root region.
    pub fn finish(mut self) -> Body {
        self.close();
        debug_assert!(self.open.is_empty());
        self.body
    }

    /// What has been built. Open regions do not list their instructions yet.
    pub fn body(&self) -> &Body {
        &self.body
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.module.type_of(&self.body, value)
    }

    /// Appends an instruction exactly as given.
    #[inline(never)]
    pub fn push(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.push_inline(op, ty, operands)
    }

    /// [`Self::push`] for the inner loop of a pass, where the number of operands is known.
    #[inline(always)]
    pub fn push_inline(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        use Op::{Access, Alu, Construct, Extract, Load, Shuffle, Store};
        let value = self.define(op, ty, operands);
        self.pending.push(value);
        self.is_terminated = false;
        if !matches!(
            op,
            Alu(_) | Shuffle(_) | Extract(_) | Construct | Access | Load | Store
        ) {
            self.note_rare_inst(value, op, ty);
        }
        value
    }

    /// Appends a twin of another body's instruction, name and all, unless it might fold.
    #[inline(always)]
    pub fn push_unless_constant<const N: usize>(
        &mut self,
        like: &Inst,
        operands: [Value; N],
    ) -> Option<Value> {
        if operands.iter().all(|operand| operand.is_const()) {
            return None;
        }
        let value = self.push_inline(like.op, like.ty, &operands);
        self.body.insts[value.index()].origin.name = like.origin.name;
        Some(value)
    }

    /// Keeps the body's inventory and nesting, and notes a terminator.
    #[inline(never)]
    fn note_rare_inst(&mut self, value: Value, op: Op, ty: Type) {
        self.is_terminated = op.is_terminator();
        self.body.inventory |= Inventory::of(op, ty, self.mode);
        if let Some(control) = op.control() {
            let around = self.region();
            let data = &mut self.body.controls[control.index()];
            (data.inst, data.around) = (value, around);
            self.body.inside_out.push(control);
        }
    }

    /// Appends an instruction, unless it folds to a constant.
    #[inline]
    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        match self.module.fold(op, ty, operands) {
            Some(constant) => constant.into(),
            None => self.push(op, ty, operands),
        }
    }

    /// Names a value after the variable that holds it, unless it has a name or is not local.
    #[inline]
    pub fn suggest_name(&mut self, value: Value, name: Name) {
        if let Some(inst) = self.body.insts.get_mut(value.index())
            && inst.origin.name.is_none()
        {
            inst.origin.name = name;
        }
    }

    #[inline(always)]
    fn define(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let value = Value::local(self.body.insts.len());
        self.body.insts.push(Inst {
            op,
            ty,
            mode: self.mode,
            origin: Origin {
                location: self.location,
                name: Name::NONE,
            },
            operands: Slice::new(self.body.operands.len(), operands.len()),
        });
        // A copy of unknown length is a call, which costs more than the few operands do.
        match *operands {
            [] => {}
            [only] => self.body.operands.push(only),
            [first, second] => self.body.operands.extend_from_slice(&[first, second]),
            _ => self.body.operands.extend_from_slice(operands),
        }
        value
    }
}
