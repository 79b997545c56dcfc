//! Expands the ops that this version lacks, or whose function the interface hides, into others.

use tepui_ir::{Alu, Builder, Op, Operands, Type, Value};

use crate::dialect::Dialect;
use crate::plan::splatted;

/// Whether an op must become its formula in `tepui_opt::lower`. That may use those that
/// [`expand`] deals with.
pub fn needs_formula(dialect: &Dialect, alu: Alu, ty: Type) -> bool {
    match alu {
        Alu::Fma => !dialect.has_fma || is_missing(dialect, alu, ty),
        Alu::ModfFraction | Alu::IsNan => !dialect.is_modern,
        Alu::Clamp | Alu::Sign | Alu::Step | Alu::Mix => is_missing(dialect, alu, ty),
        _ => false,
    }
}

/// For a function that has its op's name, and that takes only floats before GLSL 1.30.
fn is_missing(dialect: &Dialect, alu: Alu, ty: Type) -> bool {
    (ty.is_integer() && !dialect.is_modern) || dialect.is_interface_name(alu.name())
}

/// `None` where the op can be written as it is.
pub fn expand(
    b: &mut Builder,
    dialect: &Dialect,
    alu: Alu,
    ty: Type,
    operands: &[Value],
) -> Option<Value> {
    let mut x = Expander { b, dialect };
    let is_missing = || is_missing(dialect, alu, ty);
    Some(match (alu, operands) {
        (Alu::And | Alu::Or, _) if ty.is_bool() && ty.is_vector() => {
            x.by_components(alu, ty, operands)
        }
        (Alu::Select, &[condition, yes, no]) if ty.is_vector() => {
            match splatted(x.b.body(), condition) {
                Some((source, component)) => {
                    let scalar = x.b.extract(source, component as u32);
                    x.b.push(Op::Alu(alu), ty, &[scalar, yes, no])
                }
                None if x.has_mix(ty) => return None,
                None => x.by_components(alu, ty, operands),
            }
        }
        (Alu::Trunc, &[p]) if !dialect.is_modern => {
            let magnitude = x.alu(Alu::Abs, ty, &[p]);
            let whole = x.alu(Alu::Floor, ty, &[magnitude]);
            let sign = x.alu(Alu::Sign, ty, &[p]);
            x.alu(Alu::Mul, ty, &[sign, whole])
        }
        (Alu::Min, &[p, q]) if is_missing() => x.if_less([q, p], [q, p]),
        (Alu::Max, &[p, q]) if is_missing() => x.if_less([p, q], [q, p]),
        (Alu::Abs, &[p]) if is_missing() => {
            let zero = x.b.splat_number(ty, 0.0);
            let negated = x.alu(Alu::Neg, ty, &[p]);
            x.if_less([p, zero], [negated, p])
        }
        _ => return None,
    })
}

struct Expander<'a, 'm> {
    b: &'a mut Builder<'m>,
    dialect: &'a Dialect,
}

impl Expander<'_, '_> {
    fn alu(&mut self, alu: Alu, ty: Type, operands: &[Value]) -> Value {
        expand(self.b, self.dialect, alu, ty, operands)
            .unwrap_or_else(|| self.b.alu(alu, ty, operands))
    }

    /// Whether `mix` can choose between the components of such vectors.
    fn has_mix(&self, ty: Type) -> bool {
        let has_mix = match ty.is_float() {
            true => self.dialect.is_modern,
            false => self.dialect.has_integer_mix,
        };
        has_mix && !self.dialect.is_interface_name("mix")
    }

    /// `left < right ? yes : no`
    fn if_less(&mut self, [left, right]: [Value; 2], [yes, no]: [Value; 2]) -> Value {
        let ty = self.b.ty(yes);
        let is_less = self.alu(Alu::Less, Type::BOOL.with_width(ty.width()), &[left, right]);
        self.alu(Alu::Select, ty, &[is_less, yes, no])
    }

    fn by_components(&mut self, alu: Alu, ty: Type, operands: &[Value]) -> Value {
        let mut components = Operands::new();
        for index in 0..ty.width() {
            let parts: Operands = operands.iter().map(|&v| self.component(v, index)).collect();
            components.push(self.b.alu(alu, ty.with_width(1), &parts));
        }
        self.b.concatenate(&components)
    }

    fn component(&mut self, vector: Value, index: usize) -> Value {
        let (source, index) = component_source(self.b, vector, index);
        self.b.extract(source, index as u32)
    }
}

/// Where one component of a scalar or vector is picked from, if it is picked at all.
pub fn component_source(b: &Builder, value: Value, component: usize) -> (Value, usize) {
    match b.body().view(value) {
        Some((Op::Shuffle(lanes), sources)) => {
            let lane = lanes.get(component);
            (sources[lane.source], lane.component)
        }
        Some((Op::Extract(index), &[whole])) if b.ty(whole).is_vector() => (whole, index as usize),
        _ => (value, component),
    }
}
