//! Builds the instructions of a call.

use tepui_ir::{
    Alu, AtomicOp, Builder, ImageOp, Intrinsic, Lanes, Op, Opaque, Operands, Precision, Scalar,
    TextureKind, TextureOp, TextureOperands, Type, Value,
};

/// What a family of overloads computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    /// A component-wise op takes a scalar for a vector, and a matrix a column at a time.
    Alu(Alu),
    /// A bit function of integers that are not 32 bits wide.
    SizedBits(Alu),
    /// With its two arguments swapped.
    Swapped(Alu),
    /// The least or the greatest of three.
    OfThree(Alu),
    Median,
    /// `mix` by a boolean.
    Choose,
    /// The first is the result, and the second goes to the `out` parameter.
    Split(Alu, Alu),
    AddCarry,
    SubtractBorrow,
    MultiplyExtended,
    /// Always zero, as GLSL 4.40 defines it.
    Noise,
    Derivative(Intrinsic),
    Intrinsic(Intrinsic),
    /// An intrinsic whose result is its last parameter, an `out` one.
    Filling(Intrinsic),
    SparseImageLoad,
    Atomic(AtomicOp),
    Texture(Lookup),
    Image(ImageOp),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lookup {
    pub op: TextureOp,
    /// The components that address a texel and its layer.
    pub layered_width: u8,
    pub is_sparse: bool,
}

/// What lowering needs of an [`Overload`](super::Overload).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    operation: Operation,
    result: Type,
}

impl Call {
    pub(super) const fn new(operation: Operation, result: Type) -> Call {
        Call { operation, result }
    }

    /// For what the checker types by rules of its own, in place of overloads.
    pub const fn of_intrinsic(intrinsic: Intrinsic, result: Type) -> Call {
        Call::new(Operation::Intrinsic(intrinsic), result)
    }

    pub fn intrinsic(self) -> Option<Intrinsic> {
        match self.operation {
            Operation::Intrinsic(intrinsic) => Some(intrinsic),
            _ => None,
        }
    }

    pub fn atomic(self) -> Option<AtomicOp> {
        match self.operation {
            Operation::Atomic(op) | Operation::Image(ImageOp::Atomic(op)) => Some(op),
            _ => None,
        }
    }

    /// Whether this is a constant expression where all arguments are. It then folds to a constant.
    pub fn is_constant_expression(self) -> bool {
        use Operation::*;
        matches!(
            self.operation,
            Alu(_) | SizedBits(_) | Swapped(_) | OfThree(_) | Median | Choose | Derivative(_)
        )
    }

    /// The built-in variables whose values the caller adds after the written arguments.
    pub fn hidden_arguments(self) -> &'static [&'static str] {
        match self.operation {
            Operation::Intrinsic(Intrinsic::FixedTransform) => {
                &["gl_ModelViewProjectionMatrix", "gl_Vertex"]
            }
            _ => &[],
        }
    }

    /// Builds the call in the builder's mode. A `void` call gives a value that must not be used.
    ///
    /// Each argument has its parameter's type. It is a pointer for `out`, and where
    /// [`passes_pointer`](super::Constraint::passes_pointer). Vulkan's `sampler2D(t, s)` is two
    /// arguments, both pointers. For a swizzled interpolant, pass the whole vector and swizzle the
    /// result.
    pub fn lower(self, b: &mut Builder, arguments: &[Value]) -> Value {
        let ty = self.result;
        match (self.operation, arguments) {
            (Operation::Alu(alu), _) => lower_alu(b, alu, ty, arguments),
            (Operation::SizedBits(alu), _) => super::bits::lower(b, alu, ty, arguments),
            (Operation::Swapped(alu), &[x, y]) => b.alu(alu, ty, &[y, x]),
            (Operation::OfThree(alu), &[x, y, z]) => {
                let of_two = b.alu(alu, ty, &[x, y]);
                b.alu(alu, ty, &[of_two, z])
            }
            (Operation::Median, &[x, y, z]) => {
                let [low, high] = [Alu::Min, Alu::Max].map(|alu| b.alu(alu, ty, &[x, y]));
                let capped = b.alu(Alu::Min, ty, &[high, z]);
                b.alu(Alu::Max, ty, &[low, capped])
            }
            (Operation::Choose, &[x, y, condition]) => b.alu(Alu::Select, ty, &[condition, y, x]),
            (Operation::Split(first, second), &[x, out]) => {
                // An exponent is computed as an `int`, whatever takes it.
                let held = b.ty(out).pointee().component().unwrap_or(Scalar::I32);
                let computed = if second == Alu::FrexpExponent {
                    Scalar::I32
                } else {
                    held
                };
                let part = b.alu(second, ty.with_component(computed), &[x]);
                let part = b.convert(part, held);
                b.store(out, part);
                b.alu(first, ty, &[x])
            }
            (Operation::AddCarry, &[x, y, carry]) => {
                let sum = b.alu(Alu::Add, ty, &[x, y]);
                store_is_less(b, carry, sum, x);
                sum
            }
            (Operation::SubtractBorrow, &[x, y, borrow]) => {
                store_is_less(b, borrow, x, y);
                b.alu(Alu::Sub, ty, &[x, y])
            }
            (Operation::MultiplyExtended, &[x, y, high, low]) => {
                for (alu, out) in [(Alu::MulHigh, high), (Alu::Mul, low)] {
                    let half = b.alu(alu, b.ty(x), &[x, y]);
                    b.store(out, half);
                }
                x
            }
            (Operation::Noise, _) => b.splat_number(ty, 0.0),
            (Operation::Derivative(_), [x]) if x.is_const() => b.splat_number(ty, 0.0),
            // No target has derivatives of 16 bits.
            (Operation::Derivative(intrinsic), &[x]) if ty.component() == Some(Scalar::F16) => {
                let wide = b.convert(x, Scalar::F32);
                let slope = b.push(Op::Intrinsic(intrinsic), b.ty(wide), &[wide]);
                b.convert(slope, Scalar::F16)
            }
            (Operation::Intrinsic(intrinsic), _) if intrinsic.is_extended() => {
                b.push(Op::Intrinsic(intrinsic), ty, arguments)
            }
            (Operation::Filling(intrinsic), [operands @ .., out]) => {
                let result = b.push(Op::Intrinsic(intrinsic), b.ty(*out).pointee(), operands);
                b.store(*out, result);
                result
            }
            (Operation::SparseImageLoad, [operands @ .., out]) => {
                sparse(b, Op::Image(ImageOp::Load), operands, *out)
            }
            (Operation::Derivative(intrinsic) | Operation::Intrinsic(intrinsic), _) => {
                let ty = match arguments.first().map(|&first| b.ty(first)) {
                    Some(interpolant) if interpolant.is_pointer() => interpolant.pointee(),
                    _ => ty,
                };
                b.push(Op::Intrinsic(intrinsic), ty, arguments)
            }
            (Operation::Atomic(op), _) => b.push(Op::Atomic(op), ty, arguments),
            (Operation::Image(op), _) => b.push(Op::Image(op), ty, arguments),
            (Operation::Texture(lookup), _) => lookup.lower(b, ty, arguments),
            _ => unreachable!("the arguments are not those of the overload"),
        }
    }
}

fn lower_alu(b: &mut Builder, alu: Alu, ty: Type, arguments: &[Value]) -> Value {
    if alu == Alu::Dot && b.ty(arguments[0]).is_scalar() {
        return b.alu(Alu::Mul, ty, arguments);
    }
    if !alu.is_component_wise() {
        return b.alu(alu, ty, arguments);
    }
    if ty.is_matrix() {
        return b.alu_by_columns(alu, ty, arguments);
    }
    let operands: Operands = arguments.iter().map(|&x| b.splat(x, ty.width())).collect();
    b.alu(alu, ty, &operands)
}

/// Stores the texel of a sparse lookup, and gives its residency code.
fn sparse(b: &mut Builder, op: Op, operands: &[Value], out: Value) -> Value {
    let ty = b.module.types.sparse_result(b.ty(out).pointee());
    let both = b.push(op, ty, operands);
    let texel = b.extract(both, 1);
    b.store(out, texel);
    b.mode.precision = Precision::None;
    b.extract(both, 0)
}

/// Stores 1 for each component of `x` that is less than that of `y`, and 0 for the others.
fn store_is_less(b: &mut Builder, out: Value, x: Value, y: Value) {
    let ty = b.ty(x);
    let is_less = b.alu(Alu::Less, ty.with_component(Scalar::Bool), &[x, y]);
    let flag = b.alu(Alu::Convert, ty, &[is_less]);
    b.store(out, flag);
}

impl Lookup {
    fn lower(self, b: &mut Builder, ty: Type, arguments: &[Value]) -> Value {
        let mut op = self.op;
        let mut operands = Operands::from_slice(arguments);
        let is_texel =
            |&argument: &Value| self.is_sparse && b.ty(argument) == b.ty(argument).local_pointer();
        let texel = arguments
            .iter()
            .position(is_texel)
            .map(|position| operands.remove(position));
        let second = arguments.get(1).map(|&value| b.ty(value).pointee());
        if let Some(Opaque::Sampler { .. }) = second.and_then(|ty| b.module.types.as_opaque(ty)) {
            op.operands |= TextureOperands::SAMPLER;
        }
        if op.kind == TextureKind::Sample
            && let Some(position) = op.position(TextureOperands::COORDINATE)
        {
            self.unpack_coordinate(b, &mut operands, position);
        }
        // GLSL has the bias after the offset.
        if let Some(position) = op.position(TextureOperands::BIAS) {
            operands[position..].rotate_right(1);
        }
        match texel {
            Some(out) => sparse(b, Op::Texture(op), &operands, out),
            None => b.push(Op::Texture(op), ty, &operands),
        }
    }

    /// Drops what GLSL's coordinate has unused, and takes the reference out of it.
    fn unpack_coordinate(self, b: &mut Builder, operands: &mut Operands, position: usize) {
        let packed = operands[position];
        let (used, width) = (self.layered_width as usize, b.ty(packed).width());
        if used == width {
            return;
        }
        let projector = self.op.projective.then_some(width - 1);
        operands[position] = b.shuffle(&[packed], Lanes::swizzle((0..used).chain(projector)));
        if self.op.operands.contains(TextureOperands::REFERENCE) {
            let reference = b.extract(packed, used.max(2) as u32);
            operands.insert(position + 1, reference);
        }
    }
}
