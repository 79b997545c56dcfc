//! Spells an op that only computes, as an operator, a constructor or a built-in function.

use tepui_ir::{Alu, Scalar, Type};

use crate::syntax::{Binary, Callee, Comparison, Expr, Unary};

/// The built-in function that an op is written as, if it is one.
pub fn function_name(alu: Alu, ty: Type, operands: &[Type]) -> Option<String> {
    let spelling = Spelling {
        alu,
        ty,
        from: *operands.first()?,
        is_mirrored: false,
    };
    match spelling.apply(vec![Expr::bool(true); operands.len()]) {
        Expr::Call(Callee::Builtin(name), _) => Some(name.into()),
        _ => None,
    }
}

/// An op, and what besides its operands decides how it is written.
pub struct Spelling {
    pub alu: Alu,
    pub ty: Type,
    /// The type of the first operand.
    pub from: Type,
    /// Whether a comparison's operands change places.
    pub is_mirrored: bool,
}

impl Spelling {
    pub fn apply(&self, mut arguments: Vec<Expr>) -> Expr {
        if self.is_mirrored {
            arguments.reverse();
        }
        let arguments = match <[Expr; 1]>::try_from(arguments) {
            Ok([operand]) => return self.of_one(operand),
            Err(arguments) => arguments,
        };
        let arguments = match <[Expr; 2]>::try_from(arguments) {
            Ok([left, right]) => return self.of_two(left, right),
            Err(arguments) => arguments,
        };
        match <[Expr; 3]>::try_from(arguments) {
            Ok([condition, yes, no]) if self.alu == Alu::Select => match self.from.is_scalar() {
                true => Expr::conditional(condition, yes, no),
                false => Expr::call("mix", vec![no, yes, condition]),
            },
            Ok(arguments) => Expr::call(self.function(), arguments.into()),
            Err(arguments) => Expr::call(self.function(), arguments),
        }
    }

    fn of_one(&self, operand: Expr) -> Expr {
        match (self.alu, operand) {
            (Alu::Neg, operand) => Expr::unary(Unary::Negate, operand),
            (Alu::Not, operand) if self.ty.is_integer() => Expr::unary(Unary::Complement, operand),
            (Alu::Not, operand) if self.ty.is_scalar() => operand.negated(),
            (Alu::Convert | Alu::Bitcast, operand) if self.ty == self.from => operand,
            (Alu::Convert, operand) => Expr::construct(self.ty, vec![operand]),
            (Alu::Bitcast, operand) if self.ty.is_integer() && self.from.is_integer() => {
                Expr::construct(self.ty, vec![operand])
            }
            (Alu::Bitcast, operand) => {
                let (from, to) = (bits_name(self.from), bits_name(self.ty));
                let name = format!("{from}BitsTo{}{}", to[..1].to_uppercase(), &to[1..]);
                Expr::Call(Callee::Builtin(name.into()), vec![operand])
            }
            (Alu::All, Expr::Call(Callee::Builtin(name), pair)) if name == "equal" => {
                whole(Binary::Equal, pair)
            }
            (Alu::Any, Expr::Call(Callee::Builtin(name), pair)) if name == "notEqual" => {
                whole(Binary::NotEqual, pair)
            }
            (_, operand) => Expr::call(self.function(), vec![operand]),
        }
    }

    fn of_two(&self, left: Expr, right: Expr) -> Expr {
        match self.operator() {
            Some(op) => Expr::binary(op, left, right),
            None if self.alu == Alu::ExtractDynamic => left.component(right, self.from.width()),
            None => Expr::call(self.function(), vec![left, right]),
        }
    }

    fn operator(&self) -> Option<Binary> {
        let compare = |how: Comparison| Binary::Compare {
            how: if self.is_mirrored {
                how.mirrored()
            } else {
                how
            },
            of_floats: self.from.is_float(),
        };
        let is_scalar = self.ty.is_scalar();
        Some(match self.alu {
            Alu::Add => Binary::Add,
            Alu::Sub => Binary::Subtract,
            Alu::Mul if !self.ty.is_matrix() => Binary::Multiply,
            Alu::MatrixScale => Binary::Multiply,
            Alu::MatrixMul => Binary::MatrixMultiply,
            Alu::Div => Binary::Divide,
            Alu::Mod if self.ty.is_integer() => Binary::Remainder,
            Alu::And if self.ty.is_bool() => Binary::And,
            Alu::Or if self.ty.is_bool() => Binary::Or,
            Alu::And => Binary::BitAnd,
            Alu::Or => Binary::BitOr,
            Alu::Xor => Binary::BitXor,
            Alu::ShiftLeft => Binary::ShiftLeft,
            Alu::ShiftRight => Binary::ShiftRight,
            Alu::Equal if is_scalar => Binary::Equal,
            Alu::NotEqual if is_scalar => Binary::NotEqual,
            Alu::Less if is_scalar => compare(Comparison::Less),
            Alu::LessEqual if is_scalar => compare(Comparison::LessEqual),
            _ => return None,
        })
    }

    fn function(&self) -> &'static str {
        match self.alu {
            Alu::Mul => "matrixCompMult",
            Alu::RoundEven => "roundEven",
            Alu::ModfFraction => "modf",
            Alu::FrexpSignificand => "frexp",
            Alu::InverseSqrt => "inversesqrt",
            Alu::Atan2 => "atan",
            Alu::IsNan => "isnan",
            Alu::IsInf => "isinf",
            Alu::NotEqual => "notEqual",
            Alu::Less if self.is_mirrored => "greaterThan",
            Alu::Less => "lessThan",
            Alu::LessEqual if self.is_mirrored => "greaterThanEqual",
            Alu::LessEqual => "lessThanEqual",
            Alu::BitCount => "bitCount",
            Alu::BitReverse => "bitfieldReverse",
            Alu::FindLsb => "findLSB",
            Alu::FindMsb => "findMSB",
            Alu::BitfieldExtract => "bitfieldExtract",
            Alu::BitfieldInsert => "bitfieldInsert",
            Alu::Repack => repack_function(self.from, self.ty),
            Alu::PackSnorm4x8 => "packSnorm4x8",
            Alu::PackUnorm4x8 => "packUnorm4x8",
            Alu::PackSnorm2x16 => "packSnorm2x16",
            Alu::PackUnorm2x16 => "packUnorm2x16",
            Alu::PackHalf2x16 => "packHalf2x16",
            Alu::UnpackSnorm4x8 => "unpackSnorm4x8",
            Alu::UnpackUnorm4x8 => "unpackUnorm4x8",
            Alu::UnpackSnorm2x16 => "unpackSnorm2x16",
            Alu::UnpackUnorm2x16 => "unpackUnorm2x16",
            Alu::UnpackHalf2x16 => "unpackHalf2x16",
            Alu::FaceForward => "faceforward",
            Alu::OuterProduct => "outerProduct",
            same => same.name(),
        }
    }
}

fn whole(op: Binary, pair: Vec<Expr>) -> Expr {
    let joined = pair
        .into_iter()
        .reduce(|left, right| Expr::binary(op, left, right));
    joined.unwrap_or(Expr::bool(true))
}

/// A scalar type as the names of the bit casts spell it.
fn bits_name(ty: Type) -> &'static str {
    match ty.component() {
        Some(Scalar::F16) => "float16",
        Some(Scalar::F64) => "double",
        Some(Scalar::I16) => "int16",
        Some(Scalar::U16) => "uint16",
        Some(Scalar::I32) => "int",
        Some(Scalar::U32) => "uint",
        Some(Scalar::I64) => "int64",
        Some(Scalar::U64) => "uint64",
        _ => "float",
    }
}

fn repack_function(from: Type, to: Type) -> &'static str {
    use Scalar::*;
    match (from.component(), to.component()) {
        (_, Some(F64)) => "packDouble2x32",
        (Some(F64), _) => "unpackDouble2x32",
        (Some(F16), _) => "packFloat2x16",
        (_, Some(F16)) => "unpackFloat2x16",
        (Some(I32), Some(I64)) => "packInt2x32",
        (Some(U32), Some(U64)) => "packUint2x32",
        (Some(I64), Some(I32)) => "unpackInt2x32",
        (Some(U64), Some(U32)) => "unpackUint2x32",
        (_, Some(I64 | U64)) => "pack64",
        (_, Some(I32 | U32)) => "pack32",
        (_, Some(I16 | U16)) if to.is_scalar() => "pack16",
        (_, Some(I16 | U16)) => "unpack16",
        _ => "unpack8",
    }
}
