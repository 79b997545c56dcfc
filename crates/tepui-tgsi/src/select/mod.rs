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
mod intrinsics;
mod lanes;
mod pointers;
mod ports;
mod textures;
mod variables;

use rustc_hash::FxHashMap;
use tepui_ir::{Body, ConstData, Inst, Module, Op, Region, Scalar, Type, Value, ValueKind};
use tepui_opt::analysis::offsets::Offsets;
use tepui_source::{Diagnostic, Span};

use self::lanes::{Lane, Lanes, Scoped};
use crate::code::{Code, Destination, Instruction, Opcode, Register, Source};
use crate::layout::Layout;
use crate::unsupported;

type Selected<T = ()> = Result<T, Diagnostic>;

pub fn select<'m>(module: &'m Module, layout: &mut Layout<'m>) -> Selected<Code> {
    let body = module
        .entry
        .and_then(|main| module.function(main).body.as_ref());
    let body = body.ok_or_else(|| unsupported(Span::NONE, "a shader without `main`"))?;
    let mut selector = Selector {
        module,
        body,
        layout,
        code: Code::default(),
        values: vec![Lanes::new(); body.value_count()],
        use_counts: vec![0; body.value_count()],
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
    selector.survey()?;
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
    indexed: rustc_hash::FxHashSet<Value>,
    reads_gl_out: bool,
    /// Of the instruction that is being selected.
    span: Span,
    is_precise: bool,
}

/// How many lanes a scalar or vector has.
fn word_count(ty: Type) -> usize {
    ty.width() * words_each(ty)
}

fn words_each(ty: Type) -> usize {
    1 + usize::from(ty.component() == Some(Scalar::F64))
}

impl Selector<'_, '_> {
    /// Counts uses, and refuses the values that have no form in TGSI.
    fn survey(&mut self) -> Selected {
        let (module, body, mut refusal) = (self.module, self.body, None);
        body.walk(Body::ROOT, &mut |_, inst| {
            let mut refuse = |what| {
                let location = inst.origin.location;
                refusal.get_or_insert_with(|| unsupported(Span::new(location, location), what));
            };
            for &operand in body.operands(inst) {
                if let Some(count) = self.use_counts.get_mut(operand.index()) {
                    *count += 1;
                }
                if operand
                    .as_const()
                    .is_some_and(|c| module.constants.is_specialised(c))
                {
                    refuse("a specialisation constant");
                }
                let scalar = module.type_of(body, operand).component();
                if scalar.is_some_and(|s| s.bytes() != 4 && s != Scalar::F64) {
                    refuse("a number of 8 or 16 bits, or an integer of 64,");
                }
            }
        });
        refusal.map_or(Ok(()), Err)
    }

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
            _ => Err(unsupported(
                self.span,
                "a call of a function without a body",
            )),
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
