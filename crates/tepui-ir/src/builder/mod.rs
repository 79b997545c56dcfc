//! Appends instructions to a new [`Body`], and folds those whose operands are constants.

mod control;
mod memory;
mod values;

use smallvec::SmallVec;
use tepui_source::{Location, Name};

use crate::body::{RegionData, Slice};
use crate::{Body, Inst, Mode, Module, Op, Origin, Region, Type, Value};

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
        }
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
    #[inline]
    pub fn push(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let value = self.define(op, ty, operands);
        self.pending.push(value);
        value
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
    pub fn suggest_name(&mut self, value: Value, name: Name) {
        if let Some(inst) = self.body.insts.get_mut(value.index())
            && inst.origin.name.is_none()
        {
            inst.origin.name = name;
        }
    }

    #[inline]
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

        self.body.operands.extend_from_slice(operands);
        value
    }
}
