//! Builds the expression of a value, with all that folds into it.

use tepui_ir::{AtomicOp, ImageOp, Intrinsic, Lanes, Op, Opaque, Type, Value, ValueKind};

use super::FunctionBuilder;
use super::constants::{part_of, vector};
use crate::plan::runs;
use crate::syntax::{Callee, Expr};

impl FunctionBuilder<'_> {
    pub(super) fn operand(&mut self, inst: Value, position: usize) -> Expr {
        self.expression(self.body.operands(self.body.inst(inst))[position])
    }

    pub(super) fn expressions(&mut self, values: &[Value]) -> Vec<Expr> {
        values.iter().map(|&value| self.expression(value)).collect()
    }

    /// How to refer to a value. A pointer is what it points to.
    pub(super) fn expression(&mut self, value: Value) -> Expr {
        let ty = self.ty(value);
        match value.kind() {
            ValueKind::Global(global) => Expr::Global(global),
            ValueKind::Const(_) if self.is_undefined(value) && !ty.is_numeric() => {
                self.scratch(ty, "undefined")
            }
            ValueKind::Const(_) if self.is_assigned_in_parts(ty) => {
                let table = self.scratch(ty, "table");
                self.assign(table.clone(), value);
                table
            }
            ValueKind::Const(constant) => self.constants.expression(constant),
            ValueKind::Local(_) => match self.variables.home(value) {
                Some(var) => Expr::Variable(var),
                None => self.computation(value),
            },
        }
    }

    /// The expression that computes a local value.
    pub(super) fn computation(&mut self, value: Value) -> Expr {
        let inst = self.body.inst(value);
        let operands = self.body.operands(inst);
        match inst.op {
            Op::Alu(alu) => self.alu(alu, inst.ty, operands),
            Op::Shuffle(lanes) => self.shuffle(operands, lanes),
            Op::Extract(index) => {
                let whole = self.expression(operands[0]);
                self.part(whole, self.ty(operands[0]), index)
            }
            Op::Construct => Expr::construct(inst.ty, self.expressions(operands)),
            Op::Access => self.access(operands[0], &operands[1..]),
            Op::ArrayLength => Expr::Length(Box::new(self.expression(operands[0]))),
            Op::Atomic(atomic) => self.atomic(atomic, operands),
            Op::Texture(texture) => self.texture(texture, inst.ty, operands),
            Op::Image(image) => Expr::Call(
                Callee::Builtin(image_function(image).into()),
                self.expressions(operands),
            ),
            Op::Intrinsic(Intrinsic::FixedTransform) => Expr::call("ftransform", Vec::new()),
            Op::Intrinsic(intrinsic) => {
                Expr::call(self.intrinsic_name(intrinsic), self.expressions(operands))
            }
            Op::Call(function) => {
                Expr::Call(Callee::Function(function), self.expressions(operands))
            }
            Op::CallSubroutine => Expr::Call(Callee::Subroutine, self.expressions(operands)),
            // Only a load is left: all else is a statement, or is held in a variable.
            _ => self.expression(operands[0]),
        }
    }

    pub(super) fn part(&self, whole: Expr, ty: Type, index: u32) -> Expr {
        part_of(self.module, whole, ty, index)
    }

    fn access(&mut self, root: Value, indices: &[Value]) -> Expr {
        let mut path = self.expression(root);
        let mut ty = self.ty(root).pointee();
        for &index in indices {
            let count = self
                .module
                .types
                .part_count(ty)
                .map_or(i32::MAX.into(), i128::from);
            // An index that has folded to a constant out of range would not compile. What it
            // reaches is undefined, so the nearest element will do.
            let known = self
                .module
                .as_integer(index)
                .map(|index| index.clamp(0, (count - 1).max(0)) as u32);
            path = match known {
                Some(index) => self.part(path, ty, index),
                None => path.index(self.index(ty, index)),
            };
            ty = self.module.types.part(ty, known.unwrap_or(0));
        }
        path
    }

    /// `nonuniformEXT` does not pass through a variable, so each choice of a resource repeats it.
    fn index(&mut self, array: Type, index: Value) -> Expr {
        let (types, name) = (&self.module.types, Intrinsic::NonUniform.name());
        let block = types.as_struct(types.innermost(array));
        let is_resource = types.contents(array).has_opaque || block.is_some_and(|s| s.is_block);
        let expression = self.expression(index);
        let is_marked = matches!(&expression, Expr::Call(Callee::Builtin(own), _) if own == name);
        match is_resource && self.nonuniform.contains(index) && !is_marked {
            true => Expr::call(name, vec![expression]),
            false => expression,
        }
    }

    pub(super) fn shuffle(&mut self, sources: &[Value], lanes: Lanes) -> Expr {
        let ty = self.ty(sources[0]).with_width(lanes.count());
        let runs = runs(lanes);
        if let [(source, swizzle)] = runs[..] {
            return self.swizzle(sources[source], swizzle);
        }
        let mut arguments = Vec::new();
        for (source, swizzle) in runs {
            match self.constants.components(sources[source], swizzle) {
                Some(numbers) => arguments.extend(numbers),
                None => arguments.push(self.swizzle(sources[source], swizzle)),
            }
        }
        Expr::construct(ty, arguments)
    }

    pub(super) fn swizzle(&mut self, source: Value, swizzle: Lanes) -> Expr {
        let (from, count) = (self.ty(source), swizzle.count());
        if let Some(numbers) = self.constants.components(source, swizzle) {
            return vector(from.with_width(count), numbers);
        }
        let whole = self.expression(source);
        if swizzle.is_prefix() && count == from.width() {
            whole
        } else if from.is_scalar() {
            Expr::construct(from.with_width(count), vec![whole])
        } else {
            whole.swizzle(swizzle.iter().map(|lane| lane.component))
        }
    }

    fn atomic(&mut self, atomic: AtomicOp, operands: &[Value]) -> Expr {
        let target = self.module.types.as_opaque(self.ty(operands[0]).pointee());
        let suffix = atomic_suffix(atomic);
        let name = match target {
            Some(Opaque::AtomicCounter)
                if operands.len() > 1 && self.module.version.number < 460 =>
            {
                format!("atomicCounter{suffix}ARB")
            }
            Some(Opaque::AtomicCounter) => format!("atomicCounter{suffix}"),
            _ if atomic == AtomicOp::Load => "atomicLoad".to_owned(),
            _ => format!("atomic{suffix}"),
        };
        Expr::Call(Callee::Builtin(name.into()), self.expressions(operands))
    }

    fn intrinsic_name(&self, intrinsic: Intrinsic) -> &'static str {
        match intrinsic {
            Intrinsic::ScopedMemoryBarrier => Intrinsic::MemoryBarrier.name(),
            _ if self.module.version.number >= 460 => intrinsic.name(),
            Intrinsic::AnyInvocation => "anyInvocationARB",
            Intrinsic::AllInvocations => "allInvocationsARB",
            Intrinsic::AllInvocationsEqual => "allInvocationsEqualARB",
            _ => intrinsic.name(),
        }
    }
}

fn image_function(image: ImageOp) -> String {
    match image {
        ImageOp::Load => "imageLoad".into(),
        ImageOp::Store => "imageStore".into(),
        ImageOp::Atomic(AtomicOp::Load) => "imageAtomicLoad".into(),
        ImageOp::Atomic(atomic) => format!("imageAtomic{}", atomic_suffix(atomic)),
        ImageOp::SubpassLoad => "subpassLoad".into(),
        ImageOp::Size => "imageSize".into(),
        ImageOp::Samples => "imageSamples".into(),
    }
}

fn atomic_suffix(atomic: AtomicOp) -> &'static str {
    match atomic {
        AtomicOp::Add => "Add",
        AtomicOp::Subtract => "Subtract",
        AtomicOp::Min => "Min",
        AtomicOp::Max => "Max",
        AtomicOp::And => "And",
        AtomicOp::Or => "Or",
        AtomicOp::Xor => "Xor",
        AtomicOp::Exchange => "Exchange",
        AtomicOp::CompareExchange => "CompSwap",
        AtomicOp::Load => "",
        AtomicOp::Store => "Store",
        AtomicOp::Increment => "Increment",
        AtomicOp::Decrement => "Decrement",
    }
}
