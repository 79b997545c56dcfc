//! Swizzles.

use tepui_ir::{ComponentMask, Lane, Lanes};
use tepui_source::Span;

use crate::check::Checker;
use crate::tree::{Expr, ExprId, ExprKind};

/// The set that a swizzle's letter belongs to, and its component.
const fn swizzle_letter(letter: u8) -> Option<(u8, usize)> {
    Some(match letter {
        b'x' => (0, 0),
        b'y' => (0, 1),
        b'z' => (0, 2),
        b'w' => (0, 3),
        b'r' => (1, 0),
        b'g' => (1, 1),
        b'b' => (1, 2),
        b'a' => (1, 3),
        b's' => (2, 0),
        b't' => (2, 1),
        b'p' => (2, 2),
        b'q' => (2, 3),
        _ => return None,
    })
}

/// An error is the rest of a sentence that starts with the swizzle.
pub(super) fn parse_swizzle(letters: &[u8], width: usize) -> Result<Lanes, &'static str> {
    let mut lanes = Lanes::default();
    let mut first_set = None;
    for &letter in letters {
        let (set, component) = swizzle_letter(letter).ok_or("is not a swizzle of")?;
        if *first_set.get_or_insert(set) != set {
            return Err("mixes the letters of `xyzw`, `rgba` and `stpq`, in a swizzle of");
        }
        if component >= width {
            return Err("reaches past the end of");
        }
        if lanes.count() == 4 {
            return Err("picks more than four components of");
        }
        lanes.push(Lane {
            source: 0,
            component,
        });
    }
    Ok(lanes)
}

pub(super) fn repeats_component(lanes: Lanes) -> bool {
    let mask: ComponentMask = lanes.iter().map(|lane| lane.component).collect();
    mask.count() != lanes.count()
}

impl Checker<'_> {
    pub(super) fn swizzle(&mut self, mut whole: ExprId, mut lanes: Lanes, span: Span) -> ExprId {
        // One that repeats a component stays apart, so that the result cannot be written.
        if let ExprKind::Swizzle(inner, inner_lanes) = self.tree[whole].kind {
            if repeats_component(inner_lanes) {
                let Expr { ty, precision, .. } = self.tree[whole];
                self.read(whole);
                whole = self.operation(
                    Expr::leaf(ExprKind::Convert(whole), ty, precision, span),
                    &[whole],
                );
            } else {
                lanes = lanes
                    .iter()
                    .map(|lane| inner_lanes.get(lane.component))
                    .collect();
                whole = inner;
            }
        }
        let ty = self.type_of(whole);
        if ty.is_scalar() && lanes.count() == 1 {
            return whole;
        }
        let (kind, precision) = (
            ExprKind::Swizzle(whole, lanes),
            self.tree[whole].operand_precision(),
        );
        self.part(
            Expr::leaf(kind, ty.with_width(lanes.count()), precision, span),
            &[whole],
        )
    }
}
