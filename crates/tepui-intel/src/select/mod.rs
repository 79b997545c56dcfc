//! Instruction selection: from the lowered IR to machine code, a component at a time.

mod alu;
mod buffers;
mod control;
mod discard;
mod image_formats;
mod images;
mod inputs;
mod intrinsics;
mod messages;
mod outputs;
mod pointers;
mod survey;
mod system_values;
mod textures;
mod uniforms;
mod variables;

use rustc_hash::FxHashMap;
use tepui_ir::{
    AddressSpace, Body, ConstData, Global, Inst, Module, Op, Qualifier, Region, Scalar, Stage,
    Type, Value, ValueKind,
};
use tepui_opt::analysis::offsets::Offsets;
use tepui_source::{Diagnostic, Span};

use crate::build::Builder;
use crate::code::{DataType, Operand};
use crate::state::State;
use crate::{too_many, unsupported};
pub use survey::Survey;

type Selected<T = ()> = Result<T, Diagnostic>;

/// The components of a scalar or vector.
type Words = [Operand; 4];

/// Before any is removed. The largest real kernels have a few thousand.
const MAX_INSTRUCTIONS: usize = 400_000;

const NO_WORDS: Words = [Operand::UNDEFINED; 4];

/// Fills the builder with the code of `main`.
pub fn select(
    module: &Module,
    survey: &Survey,
    mut builder: Builder,
) -> Selected<(Builder, State)> {
    builder.reserve(survey.body.value_count() + survey.body.value_count() / 2);
    let mut selector = Selector {
        module,
        body: survey.body,
        survey,
        b: builder,
        state: State::default(),
        values: vec![NO_WORDS; survey.body.value_count()],
        homes: FxHashMap::default(),
        cells: FxHashMap::default(),
        outputs: outputs::Outputs::default(),
        traffic: buffers::Traffic::default(),
        flow: control::Flow::default(),
        push_limit: 0,
        offsets: Offsets::default(),
        sampler_header: None,
    };
    selector.start()?;
    selector.region(Body::ROOT, None)?;
    selector.finish()?;
    Ok((selector.b, selector.state))
}

struct Selector<'a> {
    module: &'a Module,
    body: &'a Body,
    survey: &'a Survey<'a>,
    b: Builder,
    state: State,
    /// What holds each value of the IR.
    values: Vec<Words>,
    /// The first byte of each variable in scratch, in shared memory or among the constant tables.
    homes: FxHashMap<Value, u32>,
    /// Each word of each variable in registers.
    cells: FxHashMap<(Value, u32), Operand>,
    outputs: outputs::Outputs,
    traffic: buffers::Traffic,
    flow: control::Flow,
    /// How many words of loose uniforms may be pushed.
    push_limit: usize,
    offsets: Offsets,
    /// The last one made since any branch. The next can be made from it by one instruction.
    sampler_header: Option<Operand>,
}

fn data_type(ty: Type) -> DataType {
    match ty.component() {
        Some(Scalar::F32) => DataType::F,
        Some(Scalar::U32) => DataType::Ud,
        _ => DataType::D,
    }
}

/// The words of a value of this type, each from its number.
fn each(ty: Type, mut make: impl FnMut(usize) -> Operand) -> Words {
    let mut words = NO_WORDS;
    for (index, word) in words[..ty.width()].iter_mut().enumerate() {
        *word = make(index);
    }
    words
}

/// The words of a scalar.
fn one(word: Operand) -> Words {
    each(Type::U32, |_| word)
}

impl Selector<'_> {
    fn start(&mut self) -> Selected {
        self.reserve_targets()?;
        self.push_blocks()?;
        match self.module.stage {
            Stage::Fragment => self.start_fragment(),
            Stage::Compute => self.start_compute(),
            _ => {}
        }
        Ok(())
    }

    /// Selects a region. Its `Yield` gives values to the results of `branch`.
    fn region(&mut self, region: Region, branch: Option<tepui_ir::Control>) -> Selected {
        for &value in self.body.insts(region) {
            let inst = self.body.inst(value);
            self.b.location = inst.origin.location;
            self.b.is_exact = inst.mode.exact;
            if self.b.code.insts.len() > MAX_INSTRUCTIONS {
                return Err(too_many(self.span(), "instructions"));
            }
            match inst.op {
                op if op.control().is_some() => self.control(inst)?,
                op if op.is_terminator() => self.terminator(inst, branch),
                _ => self.values[value.index()] = self.inst(inst)?,
            }
        }
        Ok(())
    }

    fn inst(&mut self, inst: &Inst) -> Selected<Words> {
        let operands = self.body.operands(inst);
        match inst.op {
            Op::Alu(alu) => self.alu(alu, inst),
            Op::Extract(index) => Ok(one(self.words(operands[0])[index as usize])),
            Op::Shuffle(picks) => Ok(each(inst.ty, |index| {
                let pick = picks.get(index);
                self.words(operands[pick.source])[pick.component]
            })),
            Op::Access | Op::Variable => Ok(NO_WORDS),
            Op::Load => self.load(operands[0], inst.ty),
            Op::Store | Op::StoreMasked(_) => self.store(inst).map(|()| NO_WORDS),
            Op::ArrayLength => self.array_length(operands[0]).map(one),
            Op::Atomic(op) => self.atomic(op, inst).map(one),
            Op::Texture(op) => self.texture(op, inst),
            Op::Image(op) => self.image(op, inst),
            Op::Intrinsic(intrinsic) => self.intrinsic(intrinsic, inst),
            Op::Call(_) => Err(self.refusal("a call of a function without a body")),
            _ => Err(self.refusal("this operation")),
        }
    }

    fn load(&mut self, pointer: Value, ty: Type) -> Selected<Words> {
        match self.ty(pointer).space() {
            Some(AddressSpace::Input) => self.load_input(pointer, ty),
            Some(AddressSpace::Uniform) => self.load_uniform(pointer, ty),
            Some(AddressSpace::UniformBlock | AddressSpace::PushConstant) => {
                self.load_from_block(pointer, ty)
            }
            Some(AddressSpace::StorageBlock | AddressSpace::Workgroup) => {
                self.load_from_buffer(pointer, ty)
            }
            Some(AddressSpace::Function | AddressSpace::Private) => self.load_variable(pointer, ty),
            _ => Err(self.refusal("reading this kind of variable")),
        }
    }

    fn store(&mut self, inst: &Inst) -> Selected {
        let &[pointer, value] = self.body.operands(inst) else {
            return Ok(());
        };
        let given = self.words(value);
        let words = each(self.ty(pointer).pointee(), |index| match inst.op {
            Op::StoreMasked(mask) if mask.contains(index) => given[mask.rank(index)],
            Op::StoreMasked(_) => Operand::UNDEFINED,
            _ => given[index],
        });
        match self.ty(pointer).space() {
            Some(AddressSpace::Output) => self.store_output(pointer, words),
            Some(AddressSpace::StorageBlock | AddressSpace::Workgroup) => {
                self.store_to_buffer(pointer, words)
            }
            Some(AddressSpace::Function | AddressSpace::Private) => {
                self.store_variable(pointer, words)
            }
            _ => Err(self.refusal("writing this kind of variable")),
        }
    }

    fn ty(&self, value: Value) -> Type {
        self.module.type_of(self.body, value)
    }

    fn words(&self, value: Value) -> Words {
        let ValueKind::Const(constant) = value.kind() else {
            return self.values.get(value.index()).copied().unwrap_or(NO_WORDS);
        };
        let ty = self.ty(value);
        let ConstData::Bits(bits) = self.module.constants.data(constant) else {
            return NO_WORDS;
        };
        each(ty, |index| match ty.is_bool() {
            true => Operand::int(-(bits[index] as i32)),
            false => Operand::immediate(bits[index] as u32, data_type(ty)),
        })
    }

    /// The components of a value, as its own type.
    fn typed_words(&mut self, value: Value) -> Words {
        let (ty, words) = (self.ty(value), self.words(value));
        each(ty, |index| self.b.as_type(words[index], data_type(ty)))
    }

    /// The qualifiers of a global, and of all members if it is a block.
    fn all_qualifiers(&self, global: &Global) -> Qualifier {
        let types = &self.module.types;
        let block = types.as_struct(types.innermost(global.ty));
        let members = block.into_iter().flat_map(|block| &block.members);
        members.fold(global.qualifiers.flags, |all, member| {
            all | member.qualifiers.flags
        })
    }

    fn span(&self) -> Span {
        Span::new(self.b.location, self.b.location)
    }

    fn refusal(&self, what: &str) -> Diagnostic {
        unsupported(self.span(), what)
    }
}
