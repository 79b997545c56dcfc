//! Constant indices that only a specialised length makes room for.

use tepui_ir::{Alu, ArrayLength, Builder, Op, Operands, Type, Value};

/// A compiler checks a literal index against the default length, which unrolling may have passed.
/// Such an index becomes `index + 0 * length`, whose value is not known until it is specialised.
pub fn past_default_length(b: &mut Builder, ty: Type, operands: &[Value]) -> Option<Value> {
    if b.module.spec_constants.is_empty() {
        return None;
    }
    let mut path = Operands::from_slice(operands);
    let mut whole = b.ty(operands[0]).pointee();
    for index in &mut path[1..] {
        let known = b.module.as_integer(*index);
        if let (Some((_, ArrayLength::Specialised { length, default })), Some(known)) =
            (b.module.types.as_array(whole), known)
            && known >= default.into()
        {
            let counter = b.ty(length.into());
            let [zero, position] =
                [0.0, known as f64].map(|number| b.splat_number(counter, number));
            let nothing = b.push(Op::Alu(Alu::Mul), counter, &[zero, length.into()]);
            *index = b.push(Op::Alu(Alu::Add), counter, &[position, nothing]);
        }
        whole = b.module.types.part(whole, known.unwrap_or(0) as u32);
    }
    (path[..] != *operands).then(|| b.push(Op::Access, ty, &path))
}
