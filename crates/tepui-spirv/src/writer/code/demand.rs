//! Finds the values that need no instruction of their own.
//!
//! Some SPIR-V instructions do the work of an operand's too: `OpVectorTimesScalar` splats, and a
//! branch negates by swapping its targets. One backward walk finds the values that have only such
//! users. The writer skips those, and each user then looks through them.

use tepui_ir::{Alu, Body, Inst, Module, Op, Region, TextureKind, TextureOperands, Value};

use crate::Version;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Unused,
    /// Its users take its operands instead.
    Folded,
    Written,
}

#[derive(Default)]
pub(super) struct Demand {
    /// By local value.
    needs: Vec<Need>,
    /// The function's variables, from the last to the first.
    pub variables: Vec<Value>,
}

impl Demand {
    pub fn of(module: &Module, body: &Body, version: Version) -> Demand {
        let mut demand = Demand {
            needs: vec![Need::Unused; body.value_count()],
            variables: Vec::new(),
        };
        demand.visit(module, body, version, Body::ROOT);
        demand
    }

    #[inline]
    pub fn is_written(&self, value: Value, inst: &Inst) -> bool {
        self.needs[value.index()] == Need::Written || !can_fold(inst.op)
    }

    fn visit(&mut self, module: &Module, body: &Body, version: Version, region: Region) {
        for &value in body.insts(region).iter().rev() {
            let inst = body.inst(value);
            if let Some(control) = inst.op.control() {
                for inner in body.regions(control).rev() {
                    self.visit(module, body, version, inner);
                }
            } else if matches!(inst.op, Op::Variable) {
                self.variables.push(value);
            } else if can_fold(inst.op) && self.needs[value.index()] == Need::Unused {
                continue;
            }
            let folded = folded_operand(module, body, version, inst);
            for (position, operand) in body.operands(inst).iter().enumerate() {
                if let Some(need) = self.needs.get_mut(operand.index()) {
                    let is_folded = folded == Some(position);
                    *need = (*need).max(if is_folded {
                        Need::Folded
                    } else {
                        Need::Written
                    });
                }
            }
        }
    }
}

fn can_fold(op: Op) -> bool {
    matches!(
        op,
        Op::Shuffle(_) | Op::Extract(_) | Op::Access | Op::Alu(Alu::Not)
    )
}

/// The position of the operand that an instruction can look through.
#[inline]
fn folded_operand(module: &Module, body: &Body, version: Version, inst: &Inst) -> Option<usize> {
    let operands = body.operands(inst);
    let op_of = |position: usize| body.definition(operands[position]).map(|inst| inst.op);
    match inst.op {
        Op::Alu(Alu::Mul) if inst.ty.is_float() && !inst.ty.is_scalar() => {
            splat_factor(module, body, operands)
        }
        Op::Alu(Alu::Select) if version >= Version::V1_4 => {
            is_splat(body, operands[0]).then_some(0)
        }
        Op::Extract(_) => matches!(op_of(0), Some(Op::Extract(_))).then_some(0),
        Op::If(_) => matches!(op_of(0), Some(Op::Alu(Alu::Not))).then_some(0),
        Op::ArrayLength => Some(0),
        Op::StoreMasked(mask) if mask.count() == 1 => Some(0),
        // A coordinate may have components to spare.
        Op::Texture(texture) if texture.kind != TextureKind::QueryLod => {
            let position = texture.position(TextureOperands::COORDINATE)?;
            matches!(op_of(position), Some(Op::Shuffle(lanes)) if lanes.is_prefix())
                .then_some(position)
        }
        _ => None,
    }
}

/// The position of a factor whose components are all the same.
pub(super) fn splat_factor(module: &Module, body: &Body, factors: &[Value]) -> Option<usize> {
    let is_constant_splat = |factor: Value| {
        let constant = factor.as_const();
        constant.is_some_and(|constant| module.constants.as_splat_bits(constant).is_some())
    };
    let local = factors.iter().rposition(|&factor| is_splat(body, factor));
    local.or_else(|| {
        factors
            .iter()
            .rposition(|&factor| is_constant_splat(factor))
    })
}

fn is_splat(body: &Body, value: Value) -> bool {
    matches!(body.view(value), Some((Op::Shuffle(lanes), _)) if lanes.is_splat())
}
