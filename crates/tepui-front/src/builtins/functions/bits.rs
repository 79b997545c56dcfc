//! The bit functions on 8-, 16- and 64-bit integers, by way of the 32-bit ones that targets have.

use tepui_ir::Scalar::{self, Bool, I32, U32, U64};
use tepui_ir::{Alu, Builder, Operands, ScalarKind, Type, Value};

pub(super) fn lower(b: &mut Builder, alu: Alu, ty: Type, arguments: &[Value]) -> Value {
    let scalar = b.ty(arguments[0]).component().unwrap_or(I32);
    let result = match scalar.bits() {
        64 => of_halves(b, alu, arguments[0]),
        _ => of_narrow(b, alu, scalar, arguments),
    };
    b.convert(result, ty.component().unwrap_or(I32))
}

fn of_narrow(b: &mut Builder, alu: Alu, scalar: Scalar, arguments: &[Value]) -> Value {
    let unsigned = scalar.with_kind(ScalarKind::Unsigned).unwrap_or(scalar);
    let extended = |&argument: &Value| match alu {
        _ if b.ty(argument).component() != Some(scalar) => argument,
        Alu::BitCount | Alu::BitReverse => {
            let bits = b.convert(argument, unsigned);
            b.convert(bits, U32)
        }
        _ => b.convert(argument, scalar.as_word()),
    };
    let words: Operands = arguments.iter().map(extended).collect();
    let word = b.ty(words[0]);
    match alu {
        Alu::BitCount | Alu::FindLsb | Alu::FindMsb => b.alu(alu, word.with_component(I32), &words),
        Alu::BitReverse => {
            let reversed = b.alu(alu, word, &words);
            with_number(b, Alu::ShiftRight, reversed, 32 - scalar.bits())
        }
        _ => b.alu(alu, word, &words),
    }
}

fn of_halves(b: &mut Builder, alu: Alu, mut x: Value) -> Value {
    let ty = b.ty(x);
    if alu == Alu::FindMsb && ty.is_signed() {
        let signs = with_number(b, Alu::ShiftRight, x, 63);
        x = b.alu(Alu::Xor, ty, &[x, signs]);
    }
    let shifted = with_number(b, Alu::ShiftRight, x, 32);
    let halves = [x, shifted].map(|half| b.convert(half, U32));
    if alu == Alu::BitReverse {
        let [high, low] = halves.map(|half| {
            let reversed = b.alu(alu, b.ty(half), &[half]);
            b.convert(reversed, U64)
        });
        let high = with_number(b, Alu::ShiftLeft, high, 32);
        return b.alu(Alu::Or, b.ty(low), &[high, low]);
    }
    let counts = ty.with_component(I32);
    let [low, high] = halves.map(|half| b.alu(alu, counts, &[half]));
    if alu == Alu::BitCount {
        return b.alu(Alu::Add, counts, &[low, high]);
    }
    // This leaves the -1 of a half without bits as it is.
    let high = with_number(b, Alu::Or, high, 32);
    let [first, second] = if alu == Alu::FindLsb {
        [low, high]
    } else {
        [high, low]
    };
    let zero = b.splat_number(counts, 0.0);
    let is_missing = b.alu(Alu::Less, ty.with_component(Bool), &[first, zero]);
    b.alu(Alu::Select, counts, &[is_missing, second, first])
}

fn with_number(b: &mut Builder, alu: Alu, x: Value, number: u32) -> Value {
    let number = b.splat_number(b.ty(x), number.into());
    b.alu(alu, b.ty(x), &[x, number])
}
