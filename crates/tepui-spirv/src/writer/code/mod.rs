//! Function bodies.

mod alu;
mod atomics;
mod coherence;
mod control;
mod conversions;
mod cooperative;
mod demand;
mod extended;
mod functions;
mod images;
mod intrinsics;
mod joins;
mod loops;
mod memory;
mod nonuniform;
mod rays;
mod reuse;
mod specialisation;
mod subgroups;
mod textures;
mod vectors;
mod vertices;

pub(super) use functions::FunctionIds;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{Decoration, GlslStd450Op as Glsl, Op as Spv};
use tepui_ir::{Body, Inst, Mode, Op, Region, Type, Value, ValueKind};
use tepui_opt::analysis::NonUniform;
use tepui_source::{Location, Span};

use super::{Id, NO_ID, Writer};
use demand::Demand;
use joins::Flow;
use reuse::Reusable;

type Ids = SmallVec<[Id; 8]>;

/// The function, and the instruction in it, being written.
pub(super) struct Current<'a> {
    pub location: Location,
    body: &'a Body,
    is_entry_point: bool,
    mode: Mode,
    /// Whether results are `OpSpecConstantOp`s among the declarations, and not code.
    is_constant: bool,
    demand: Demand,
    nonuniform: NonUniform,
    /// By local value. `NO_ID` for one that is only folded into its users.
    ids: Vec<Id>,
    /// By opcode and three words that tell them apart.
    reusable: FxHashMap<[u32; 4], Reusable>,
    region: Region,
    /// By region: whether the walk is in it, so that what it holds dominates the next instruction.
    is_open: Vec<bool>,
    flow: Flow,
}

impl<'a> Current<'a> {
    pub fn new(body: &'a Body) -> Current<'a> {
        Current {
            location: Location::NONE,
            body,
            is_entry_point: false,
            mode: Mode::default(),
            is_constant: false,
            demand: Demand::default(),
            nonuniform: NonUniform::default(),
            ids: vec![NO_ID; body.value_count()],
            reusable: FxHashMap::with_capacity_and_hasher(
                body.value_count() / 8,
                Default::default(),
            ),
            region: Body::ROOT,
            is_open: vec![false; body.region_count()],
            flow: Flow::new(body),
        }
    }
}

impl<'a> Writer<'a> {
    /// Writes a region up to its terminator, and gives that unless control cannot reach it.
    fn region(&mut self, region: Region) -> Option<&'a Inst> {
        let body = self.current.body;
        let outer = std::mem::replace(&mut self.current.region, region);
        self.current.is_open[region.index()] = true;
        let is_scope = self.options.source_level && region != Body::ROOT;
        if is_scope {
            self.enter_scope(body, body.insts(region)[0]);
        }
        let mut terminator = None;
        for &value in body.insts(region) {
            let inst = body.inst(value);
            if !self.is_reachable() {
                break;
            } else if !self.current.demand.is_written(value, inst) {
                continue;
            }
            self.move_to(inst);
            match inst.op {
                Op::If(control) => self.branch(control, body.operands(inst)[0]),
                Op::Switch(control) | Op::Block(control) => {
                    self.switch(control, body.operands(inst));
                }
                Op::Loop(control) => self.repeat(control, body.operands(inst)),
                op if op.is_terminator() => terminator = Some(inst),
                _ => self.instruction(value, inst),
            }
        }
        if is_scope {
            self.leave_scope();
        }
        self.current.is_open[region.index()] = false;
        self.current.region = outer;
        terminator
    }

    fn move_to(&mut self, inst: &Inst) {
        self.current.mode = inst.mode;
        self.current.location = inst.origin.location;
        if self.options.source_level {
            self.describe_position(inst.origin.location);
        } else if self.options.debug {
            self.mark_line(inst.origin.location);
        }
    }

    fn instruction(&mut self, value: Value, inst: &Inst) {
        let operands = self.current.body.operands(inst);
        let first_new = self.next_id;
        let id = match inst.op {
            Op::Variable => self.id(value),
            Op::Store | Op::StoreMasked(_) | Op::Copy => {
                return self.write_memory(inst.op, operands);
            }
            Op::Access => self.access(inst.ty, operands[0], &operands[1..], None),
            Op::Load => self.load(operands[0]),
            Op::ArrayLength => self.array_length(operands[0]),
            Op::Atomic(atomic) => self.atomic(atomic, operands),
            Op::Texture(texture) => self.texture(texture, inst.ty, operands),
            Op::Image(image) => self.image(image, inst.ty, operands),
            Op::Intrinsic(intrinsic) => self.intrinsic(intrinsic, inst.ty, operands),
            Op::Call(function) => self.call(function, inst.ty, operands),
            Op::CallSubroutine => self.unsupported(Span::NONE, "a subroutine"),
            op => self.pure(op, inst.ty, operands),
        };
        self.current.ids[value.index()] = id;
        if self.options.debug && id >= first_new {
            self.name(id, inst.origin.name);
        }
        if self.options.source_level {
            self.describe_result(inst, id);
        }
    }

    /// An op that can also stand in an expression over specialisation constants.
    fn pure(&mut self, op: Op, ty: Type, operands: &[Value]) -> Id {
        match op {
            Op::Alu(alu) => self.alu(alu, ty, operands),
            Op::Shuffle(lanes) => self.shuffle(lanes, ty, operands),
            Op::Extract(index) => self.extract(ty, operands[0], index),
            Op::Intrinsic(intrinsic) => self.cooperative(intrinsic, ty, operands),
            Op::Construct => {
                let parts = self.ids(operands);
                self.compute(Spv::CompositeConstruct, ty, &parts)
            }
            _ => self.unsupported(Span::NONE, &format!("the operation {op:?}")),
        }
    }

    #[inline]
    fn id(&mut self, value: Value) -> Id {
        match value.kind() {
            ValueKind::Local(index) => {
                debug_assert_ne!(self.current.ids[index], NO_ID, "{value:?} was not written");
                self.current.ids[index]
            }
            ValueKind::Const(constant) => self.constant(constant),
            ValueKind::Global(global) => self.global(global),
        }
    }

    #[inline]
    fn ids(&mut self, values: &[Value]) -> Ids {
        let mut ids = Ids::new();
        for &value in values {
            ids.push(self.id(value));
        }
        ids
    }

    #[inline]
    fn ty(&self, value: Value) -> Type {
        self.module.type_of(self.current.body, value)
    }

    /// Whether a value can stand where SPIR-V wants a constant. `OpUndef` cannot.
    fn is_spirv_constant(&self, value: Value) -> bool {
        value
            .as_const()
            .is_some_and(|constant| !self.module.constants.is_undefined(constant))
    }

    /// Whether a value has no instruction of its own, so that its users must look through it.
    fn is_folded(&self, value: Value) -> bool {
        self.current.ids.get(value.index()) == Some(&NO_ID)
    }

    /// Appends an instruction that has a result.
    #[inline]
    fn emit(&mut self, op: Spv, ty: Id, operands: &[u32]) -> Id {
        if self.current.is_constant {
            return self.emit_constant(op, ty, operands);
        }
        let id = self.fresh_id();
        self.code.push_parts(op, &[ty, id], operands);
        id
    }

    /// Appends an instruction whose result is a value, in the current mode.
    #[inline]
    fn compute(&mut self, op: Spv, ty: Type, operands: &[u32]) -> Id {
        let type_id = self.type_id(ty);
        let id = self.emit(op, type_id, operands);
        let mode = self.current.mode;
        self.decorate_precision(id.into(), ty, mode.precision);
        if mode.exact && can_contract(op, operands) {
            self.decorations
                .decorate(id, Decoration::NoContraction, &[]);
        }
        id
    }

    /// Appends an instruction of `GLSL.std.450`.
    fn compute_glsl(&mut self, op: Glsl, ty: Type, operands: &[Id]) -> Id {
        let operands = self.glsl_operands(op, operands);
        self.compute(Spv::ExtInst, ty, &operands)
    }

    fn glsl_import(&mut self) -> Id {
        if self.glsl_set == NO_ID {
            self.glsl_set = self.fresh_id();
        }
        self.glsl_set
    }

    fn glsl_operands(&mut self, op: Glsl, operands: &[Id]) -> Ids {
        let mut all = Ids::from_slice(&[self.glsl_import(), op as u32]);
        operands.iter().for_each(|&operand| all.push(operand));
        all
    }
}

/// Whether this is float arithmetic, which a driver may fuse with its neighbours or regroup.
fn can_contract(op: Spv, operands: &[u32]) -> bool {
    use Spv::*;
    match op {
        FAdd | FSub | FMul | FDiv | FMod | FNegate | Dot | OuterProduct => true,
        VectorTimesScalar | VectorTimesMatrix => true,
        MatrixTimesScalar | MatrixTimesVector | MatrixTimesMatrix => true,
        ExtInst => [Glsl::Fma as u32, Glsl::FMix as u32].contains(&operands[1]),
        _ => false,
    }
}
