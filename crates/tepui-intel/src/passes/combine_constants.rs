//! `combine-constants`: loads into registers the immediates that the hardware cannot take.
//!
//! Until here a `mad` or `lrp` has immediates like any other instruction, so that algebra sees
//! them. Now each magnitude is loaded once, before all its uses and outside their loops, and read
//! as a scalar, with its sign as a modifier. Eight share a register, and four that fit in eight
//! bits each share a load too. On a device that issues two instructions together unless one has an
//! immediate, a constant that enough of them use is loaded as well.
//!
//! It runs after scheduling. If the registers do not suffice, it runs again with less sharing.

use rustc_hash::FxHashMap;

use crate::Device;
use crate::code::{Class, Code, DataType, Inst, Lanes, Nesting, Opcode, Operand, Spot};

/// So many instructions must gain from a load that none of them needs.
const MIN_CO_ISSUED_USES: usize = 4;
/// The instructions that share a load, where sharing is only with those nearby.
const NEIGHBOURHOOD: u32 = 48;

/// Which uses of a constant share a load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    All,
    Nearby,
    /// This is what switching the pass off gives.
    None,
}

#[derive(Clone, Copy)]
struct Use {
    place: u32,
    source: usize,
    is_negated: bool,
    is_illegal: bool,
}

struct Constant {
    bits: u32,
    uses: Vec<Use>,
}

pub fn run(code: &mut Code, device: &Device, sharing: Sharing) {
    let mut constants = collect(code, device, sharing);
    if sharing != Sharing::None && split_lonely_mads(code, &constants) {
        constants = collect(code, device, sharing);
    }
    if constants.is_empty() {
        return;
    }
    let nesting = Nesting::new(&code.insts);
    let packs =
        |constant: &&Constant| sharing == Sharing::All && small_float(constant.bits).is_some();
    let (packed, single): (Vec<&Constant>, Vec<&Constant>) = constants.iter().partition(packs);
    let groups = packed.chunks(4).chain(single.chunks(1));
    let load = |group: &[&Constant]| {
        let uses = group.iter().flat_map(|constant| &constant.uses);
        let spots = uses.map(|one| nesting.spot(one.place));
        let first = spots.reduce(|so_far, spot| nesting.dominator(so_far, spot))?;
        let Spot { place, .. } = match sharing {
            Sharing::All => nesting.outside_loops(first, 0),
            _ => first,
        };
        Some((place, promote(code, group)))
    };
    let loads = groups.filter_map(load).collect();
    code.insert(loads);
}

/// Whether an instruction can encode an immediate as one of its sources.
pub fn takes_immediate(inst: &Inst, source: usize, device: &Device) -> bool {
    match inst.op.source_count() {
        3 => false,
        _ if inst.op.is_math() => source == 1 && device.has_math_immediate,
        count => source + 1 == count,
    }
}

/// Whether only its immediate keeps an instruction from issuing together with another.
fn could_co_issue(inst: &Inst) -> bool {
    matches!(
        inst.op,
        Opcode::Mov | Opcode::Add | Opcode::Mul | Opcode::Cmp
    ) && (inst.dst.ty, inst.sources[0].ty) == (DataType::F, DataType::F)
}

/// The constants to load, in the order of their first uses.
fn collect(code: &Code, device: &Device, sharing: Sharing) -> Vec<Constant> {
    let mut constants: Vec<Constant> = Vec::new();
    let mut numbers = FxHashMap::default();
    for (place, inst) in (0..).zip(&code.insts) {
        for (source, &operand) in inst
            .sources()
            .iter()
            .enumerate()
            .filter(|s| s.1.is_immediate())
        {
            let is_illegal = !takes_immediate(inst, source, device);
            let gains = device.co_issues && sharing != Sharing::None && could_co_issue(inst);
            let (magnitude, is_negated) = match inst.op.takes_modifiers() {
                true => operand.split_sign(),
                false => (operand, false),
            };
            let Some(bits) = magnitude.bits().filter(|_| is_illegal || gains) else {
                continue;
            };
            let group = match sharing {
                Sharing::All => 0,
                Sharing::Nearby => place / NEIGHBOURHOOD,
                Sharing::None => 3 * place + source as u32,
            };
            let number = *numbers.entry((bits, group)).or_insert_with(|| {
                constants.push(Constant {
                    bits,
                    uses: Vec::new(),
                });
                constants.len() - 1
            });
            constants[number].uses.push(Use {
                place,
                source,
                is_negated,
                is_illegal,
            });
        }
    }
    constants.retain(|constant| {
        constant.uses.len() >= MIN_CO_ISSUED_USES || constant.uses.iter().any(|one| one.is_illegal)
    });
    constants
}

/// A `mad` that alone needs two loads is cheaper as a `mul` and an `add`. Tells whether any was.
fn split_lonely_mads(code: &mut Code, constants: &[Constant]) -> bool {
    let lonely = constants
        .iter()
        .filter(|c| c.uses.len() == 1 && small_float(c.bits).is_none());
    let mut places: Vec<u32> = lonely.map(|constant| constant.uses[0].place).collect();
    places.sort_unstable();
    let mut products = Vec::new();
    for place in places
        .chunk_by(|a, b| a == b)
        .filter(|run| run.len() == 2)
        .map(|run| run[0])
    {
        let inst = &code.insts[place as usize];
        let [addend, x, y] = inst.sources;
        if inst.op == Opcode::Mad && inst.is_lane_wise() && !inst.is_exact && addend.is_immediate()
        {
            let factors = if x.is_immediate() { [y, x] } else { [x, y] };
            let location = inst.location;
            let product = Operand::of(code.new_reg(Class::Varying), DataType::F);
            products.push((
                place,
                Inst::writing(Opcode::Mul, product, &factors).at(location),
            ));
            let inst = &mut code.insts[place as usize];
            (inst.op, inst.sources) = (Opcode::Add, [product, addend, Operand::NULL]);
        }
    }
    let is_changed = !products.is_empty();
    code.insert(products);
    is_changed
}

/// Has the uses of up to four constants read a new register, and gives the load that fills it.
fn promote(code: &mut Code, group: &[&Constant]) -> Inst {
    let reg = code.new_reg(if group.len() == 1 {
        Class::Scalar
    } else {
        Class::Block(1)
    });
    let mut vector = 0;
    for (element, constant) in (0..).zip(group) {
        vector |= u32::from(small_float(constant.bits).unwrap_or(0)) << (8 * element);
        for one in &constant.uses {
            let source = &mut code.insts[one.place as usize].sources[one.source];
            *source = Operand::of(reg, source.ty)
                .element(source.ty, element)
                .negated_if(one.is_negated);
        }
    }
    let (value, count) = match group {
        [only] => (Operand::immediate(only.bits, DataType::F), 1),
        _ => (Operand::immediate(vector, DataType::Vf), 4),
    };
    let location = code.insts[group[0].uses[0].place as usize].location;
    let load = Inst::writing(Opcode::Mov, Operand::of(reg, DataType::F), &[value]);
    load.with_lanes(Lanes::Unmasked(count)).at(location)
}

/// A positive float in the eight bits of a `vf` immediate: three of exponent and four of fraction.
fn small_float(bits: u32) -> Option<u8> {
    const DROPPED_BITS: u32 = 19;
    /// The bits of 0.125, whose code would be that of zero.
    const ORIGIN: u32 = 0x3E00_0000;
    let code = bits.wrapping_sub(ORIGIN) >> DROPPED_BITS;
    let fits = bits.trailing_zeros() >= DROPPED_BITS && (1..128).contains(&code);
    if bits == 0 {
        Some(0)
    } else {
        fits.then_some(code as u8)
    }
}
