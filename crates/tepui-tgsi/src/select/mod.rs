//! Instruction selection: from the lowered IR to TGSI with a temporary for each result.
//!
//! Each value becomes a list of [`Lane`]s, one for each 32-bit word, that tell where the word can
//! be read. So swizzles, negation, absolute values, constants and loads from inputs and uniforms
//! cost no instruction: they fold into the operands that use them.

mod alu;
mod buffers;
mod constants;
mod control;
mod doubles;
mod images;
mod intrinsics;
mod lanes;
mod operands;
mod pointers;
mod ports;
mod scoped;
mod textures;
mod variables;

use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::{Body, ConstData, Inst, Module, Op, Region, Scalar, Type, Value, ValueKind};
use tepui_opt::analysis::offsets::Offsets;
use tepui_opt::lower::lowered::selectable_body;
use tepui_source::{Diagnostic, Span};

use self::lanes::{Lane, Lanes};
use self::scoped::Scoped;
use crate::code::{Code, Destination, Instruction, Opcode, Register, Source};
use crate::layout::Layout;
use crate::unsupported;

type Selected<T = ()> = Result<T, Diagnostic>;

pub fn select<'m>(module: &'m Module, layout: &mut Layout<'m>) -> Selected<Code> {
    let body = selectable_body(module, true).map_err(|(span, what)| unsupported(span, what))?;
    let mut selector = Selector {
        module,
        body,
        layout,
        code: Code::default(),
        values: vec![Lanes::new(); body.value_count()],
        use_counts: use_counts(body),
        widths: Vec::new(),
        gathered: Scoped::default(),
        sums: Scoped::default(),
        variables: FxHashMap::default(),
        offsets: Offsets::with_own_sizes(pointers::register_bytes),
        indexed: variables::indexed_variables(body),
        reads_gl_out: ports::reads_gl_out(module, body),
        span: Span::NONE,
        is_precise: false,
    };

    selector.fill_long_tables()?;
    selector.region(Body::ROOT, None)?;
    selector.statement(Opcode::End, &[]);
    Ok(selector.code)
}

struct Selector<'a, 'm> {
    module: &'m Module,
    body: &'m Body,
    layout: &'a mut Layout<'m>,
    code: Code,
    values: Vec<Lanes>,
    use_counts: Vec<u32>,
    /// How many channels of each temporary hold something.
    widths: Vec<u8>,
    /// The lists of lanes that have been copied into one register.
    gathered: Scoped<Lanes, Source>,
    /// The sums of indices times strides that have been computed.
    sums: Scoped<pointers::Terms, Lane>,
    /// The first temporary of each variable.
    variables: FxHashMap<Value, Register>,
    offsets: Offsets,
    /// The variables that have an index that is not constant.
    indexed: FxHashSet<Value>,
    reads_gl_out: bool,
    /// Of the instruction that is being selected.
    span: Span,
    is_precise: bool,
}

fn use_counts(body: &Body) -> Vec<u32> {
    let mut counts = vec![0; body.value_count()];
    body.walk(Body::ROOT, &mut |_, inst| {
        for operand in body.operands(inst).iter().filter(|value| value.is_local()) {
            counts[operand.index()] += 1;
        }
    });
    counts
}

/// How many lanes a scalar or vector has.
fn word_count(ty: Type) -> usize {
    ty.width() * words_each(ty)
}

/// How many lanes each component has.
fn words_each(ty: Type) -> usize {
    1 + usize::from(ty.component() == Some(Scalar::F64))
}

impl Selector<'_, '_> {
    /// Selects a region. Its `Yield` gives values to the results of `branch`.
    fn region(&mut self, region: Region, branch: Option<tepui_ir::Control>) -> Selected {
        let marks = (self.gathered.mark(), self.sums.mark());
        for &value in self.body.insts(region) {
            let inst = self.body.inst(value);
            self.span = Span::new(inst.origin.location, inst.origin.location);
            self.is_precise = false;
            match inst.op {
                op if op.control().is_some() => self.control(inst)?,
                op if op.is_terminator() => self.terminator(inst, branch),
                _ => self.values[value.index()] = self.inst(value, inst)?,
            }
        }
        self.gathered.forget_since(marks.0);
        self.sums.forget_since(marks.1);
        Ok(())
    }

    fn inst(&mut self, value: Value, inst: &Inst) -> Selected<Lanes> {
        let operands = self.body.operands(inst);
        match inst.op {
            Op::Alu(alu) => self.alu(alu, inst),
            Op::Extract(index) => Ok(self.component(operands[0], index as usize)),
            Op::Shuffle(picks) => {
                let picked = picks
                    .iter()
                    .flat_map(|p| self.component(operands[p.source], p.component));
                let lanes: Lanes = picked.collect();
                Ok(self.gathered_if_worthwhile(lanes, self.use_counts[value.index()]))
            }
            Op::Access => Ok(Lanes::new()),
            Op::Variable => self.declare(value).map(|_| Lanes::new()),
            Op::Load => self.load(operands[0], inst.ty),
            Op::Store | Op::StoreMasked(_) => self.store(inst).map(|()| Lanes::new()),
            Op::ArrayLength => self.array_length(operands[0]),
            Op::Atomic(op) => self.atomic(op, inst),
            Op::Texture(op) => self.texture(op, inst),
            Op::Image(op) => self.image(op, inst),
            Op::Intrinsic(intrinsic) => self.intrinsic(intrinsic, inst),
            Op::Call(_) => Err(unsupported(
                self.span,
                "a call of a function without a body",
            )),
            _ => Err(unsupported(self.span, "this operation")),
        }
    }

    fn ty(&self, value: Value) -> Type {
        self.module.type_of(self.body, value)
    }

    fn lanes(&self, value: Value) -> Lanes {
        let ValueKind::Const(constant) = value.kind() else {
            return self.values[value.index()].clone();
        };
        let ty = self.ty(value);
        let ConstData::Bits(components) = self.module.constants.data(constant) else {
            return Lanes::from_elem(Lane::Undefined, word_count(ty));
        };
        let words = components[..ty.width()].iter().flat_map(|&bits| {
            let low = if ty.is_bool() {
                (bits as u32).wrapping_neg()
            } else {
                bits as u32
            };
            [low, (bits >> 32) as u32].into_iter().take(words_each(ty))
        });
        words.map(Lane::Bits).collect()
    }

    fn component(&self, value: Value, index: usize) -> Lanes {
        let size = words_each(self.ty(value));
        self.lanes(value)[index * size..][..size].into()
    }

    fn temporary(&mut self, width: usize) -> Register {
        self.widths.push(width as u8);
        self.code.new_temporary()
    }

    fn push(
        &mut self,
        opcode: Opcode,
        to: Option<Destination>,
        from: &[Source],
    ) -> &mut Instruction {
        let position = self.code.instructions.len();
        self.code.instructions.push(Instruction {
            precise: self.is_precise && opcode != Opcode::Mov,
            ..Instruction::new(opcode, to, from)
        });
        &mut self.code.instructions[position]
    }

    fn statement(&mut self, opcode: Opcode, sources: &[Source]) {
        self.push(opcode, None, sources);
    }
}
