//! The rules of `std140` and `std430`, apart from the compiler's.

use crate::program::{Layout, Type};

pub struct Extent {
    alignment: usize,
    pub size: usize,
    /// Of each scalar.
    pub offsets: Vec<usize>,
}

pub fn qualifiers(layout: Layout) -> String {
    let packing = if layout.is_std140 { "std140" } else { "std430" };
    let order = if layout.is_row_major {
        ", row_major"
    } else {
        ""
    };
    format!("{packing}{order}")
}

pub fn extent(ty: &Type, layout: Layout) -> Extent {
    match *ty {
        Type::Numeric(_, 1, width) => Extent {
            alignment: 4 * width.next_power_of_two(),
            size: 4 * width,
            offsets: (0..width).map(|component| 4 * component).collect(),
        },
        Type::Numeric(scalar, columns, rows) if layout.is_row_major => {
            let by_rows = extent(&Type::vector(scalar, columns).array(rows), layout);
            let offset = |at: usize| by_rows.offsets[at % rows * columns + at / rows];
            Extent {
                offsets: (0..columns * rows).map(offset).collect(),
                ..by_rows
            }
        }
        _ => {
            let least = if layout.is_std140 { 16 } else { 4 };
            let mut whole = Extent {
                alignment: least,
                size: 0,
                offsets: Vec::new(),
            };
            for part in ty.parts().map(|part| extent(&part, layout)) {
                whole.alignment = whole.alignment.max(part.alignment);
                let start = whole.size.next_multiple_of(match ty {
                    Type::Struct(_) => part.alignment,
                    _ => whole.alignment,
                });
                whole
                    .offsets
                    .extend(part.offsets.iter().map(|offset| start + offset));
                whole.size = start + part.size;
            }
            whole.size = whole.size.next_multiple_of(whole.alignment);
            whole
        }
    }
}
