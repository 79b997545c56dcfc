//! Copies each part of a message into consecutive registers, and the base of each partial write
//! into its destination. Coalescing then does away with the copies that it can.

use smallvec::SmallVec;

use crate::Device;
use crate::code::{Class, Code, Effect, GRF_BYTES, Inst, Lanes, Message, Opcode, Operand, Reg};

/// Registers with consecutive numbers, which must lie one after another.
#[derive(Clone, Copy)]
pub struct Tuple {
    pub first: Reg,
    pub count: u32,
    /// It is a payload of the thread's last message, which must come from r112 or above.
    pub is_last: bool,
}

#[derive(Default)]
pub struct Gathered {
    pub tuples: Vec<Tuple>,
    /// Parts of payloads, each with the register whose value it has as long as it lives.
    pub twins: Vec<(Reg, Reg)>,
}

/// The tuple that a register is likely to end up in, by its first register, and its place there.
type Home = Option<(Reg, i32)>;

struct Gatherer<'a> {
    code: &'a mut Code,
    homes: Vec<Home>,
    gathered: Gathered,
    copies: Vec<(u32, Inst)>,
}

pub fn run(code: &mut Code, device: &Device) -> Gathered {
    let header = code.header;
    let fixed = code
        .regs
        .iter()
        .map(|info| Some((header, i32::from(info.fixed?) / GRF_BYTES as i32)));
    let mut insts = std::mem::take(&mut code.insts);
    let mut gatherer = Gatherer {
        homes: fixed.collect(),
        code,
        gathered: Gathered::default(),
        copies: Vec::with_capacity(insts.iter().map(copy_count).sum()),
    };
    for (place, inst) in (0..).zip(&mut insts) {
        if inst.message.is_some() {
            gatherer.message(place, inst, device);
        } else if !inst.base.is_null() {
            gatherer.base(place, inst);
        }
    }
    gatherer.code.insts = insts;
    gatherer.code.insert(gatherer.copies);
    gatherer.gathered
}

fn copy_count(inst: &Inst) -> usize {
    match &inst.message {
        Some(message) => message.payload.len(),
        None => usize::from(!inst.base.is_null()),
    }
}

impl Gatherer<'_> {
    fn copy(&mut self, place: u32, user: &Inst, to: Reg, from: Operand) {
        let lanes = match self.code.class(to) {
            Class::Block(count) => Lanes::Unmasked(8 * count),
            Class::Half => user.lanes,
            _ => Lanes::Enabled,
        };
        let copy = Inst::writing(Opcode::Mov, Operand::of(to, from.ty), &[from]);
        self.copies.push((
            place,
            copy.with_lanes(lanes)
                .with_effect(Effect::Pinned)
                .at(user.location),
        ));
    }

    fn base(&mut self, place: u32, inst: &mut Inst) {
        let Some(result) = inst.dst.reg() else { return };
        let base = inst.base;
        self.copy(place, inst, result, base);
        inst.base = Operand::of(result, base.ty);
        // Reading the copy lets the original die.
        let original = base
            .plain_reg()
            .filter(|&reg| self.code.class(reg) == self.code.class(result));
        for source in inst
            .sources
            .iter_mut()
            .filter(|s| original.is_some() && s.reg() == original)
        {
            source.storage = inst.base.storage;
        }
    }

    fn message(&mut self, place: u32, inst: &mut Inst, device: &Device) {
        let Some(mut message) = inst.message.take() else {
            return;
        };
        let count = message.payload.len();
        let split = match usize::from(message.wholes) {
            _ if !device.has_split_send => count,
            0 => (1..count)
                .min_by_key(|&split| self.cost(&message, split))
                .unwrap_or(count),
            wholes => wholes,
        };
        message.split = split as u8;
        let mut seen: SmallVec<[Reg; 8]> = SmallVec::new();
        for range in [0..split, split..count]
            .into_iter()
            .filter(|range| !range.is_empty())
        {
            let first = Reg(self.code.regs.len() as u32);
            for index in range.clone() {
                let part = message.payload[index];
                let copy = self.code.new_reg(match inst.lanes {
                    _ if index < usize::from(message.wholes) => Class::Block(1),
                    Lanes::Half(_) => Class::Half,
                    _ => Class::Varying,
                });
                self.copy(place, inst, copy, part);
                message.payload[index] = Operand::of(copy, part.ty);
                // The two ranges may not overlap, even where they hold the same.
                if let Some(original) = part.plain_reg().filter(|reg| !seen.contains(reg)) {
                    seen.push(original);
                    self.gathered.twins.push((copy, original));
                    if range.len() > 1 {
                        self.homes[original.index()].get_or_insert((first, index as i32));
                    }
                }
            }
            let (count, is_last) = (range.len() as u32, message.ends_thread);
            self.gathered.tuples.push(Tuple {
                first,
                count,
                is_last,
            });
        }
        if let Some(first) = inst.dst.reg().filter(|_| message.replies > 1) {
            self.reply(first, message.replies.into());
        }
        inst.message = Some(message);
    }

    fn reply(&mut self, first: Reg, count: u32) {
        self.gathered.tuples.push(Tuple {
            first,
            count,
            is_last: false,
        });
        for index in 0..count {
            self.homes[first.index() + index as usize] = Some((first, index as i32));
        }
    }

    /// How many half moves a split is likely to leave. A part that lies elsewhere than its
    /// neighbours needs one, and one that has no place yet may find that beside them taken.
    fn cost(&self, message: &Message, split: usize) -> usize {
        let cost = |parts: &[Operand]| {
            let start = |(index, part): (i32, &Operand)| {
                let (tuple, place) = self.homes[part.plain_reg()?.index()]?;
                Some((tuple, place - index))
            };
            let starts: SmallVec<[(Reg, i32); 8]> = (0..).zip(parts).filter_map(start).collect();
            let agreeing = starts
                .iter()
                .map(|one| starts.iter().filter(|other| one == *other).count());
            agreeing
                .max()
                .map_or(0, |most| starts.len() + parts.len() - 2 * most)
        };
        let (first, second) = message.payload.split_at(split);
        cost(first) + cost(second)
    }
}
