//! The tree of regions that the brackets of `if`s and loops make.

use super::{Effect, Inst, Opcode};

#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub parent: u32,
    pub depth: u32,
    /// The place of the `If` or `Do` that it belongs to.
    pub opener: u32,
    /// The place of the instruction that closes it.
    pub end: u32,
    /// The innermost loop that can repeat it, which may be itself, or [`Nesting::ROOT`].
    pub in_loop: u32,
    pub loop_depth: u32,
}

/// A point in the code: before the instruction at `place`, which stands in `region` itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub region: u32,
    pub place: u32,
}

pub struct Nesting {
    scopes: Vec<Scope>,
    /// The last point at which a source of each instruction can be computed.
    spots: Vec<Spot>,
}

impl Nesting {
    pub const ROOT: u32 = 0;

    pub fn new(insts: &[Inst]) -> Nesting {
        let mut scopes = vec![Scope {
            parent: Nesting::ROOT,
            depth: 0,
            opener: 0,
            end: insts.len() as u32,
            in_loop: Nesting::ROOT,
            loop_depth: 0,
        }];
        let mut spots: Vec<Spot> = Vec::with_capacity(insts.len());
        let (mut region, mut passing_from) = (Nesting::ROOT, None);
        for (place, inst) in (0..).zip(insts) {
            // The moves of an exit overwrite parameters, so nothing may come between them.
            passing_from = (inst.effect == Effect::Passes).then(|| passing_from.unwrap_or(place));
            spots.push(Spot {
                region,
                place: passing_from.unwrap_or(place),
            });
            if !inst.op.is_control() {
                continue;
            }
            let (current, new) = (scopes[region as usize], scopes.len() as u32);
            let inner = Scope {
                parent: region,
                depth: current.depth + 1,
                opener: place,
                ..current
            };
            if matches!(inst.op, Opcode::Else | Opcode::EndIf | Opcode::While) {
                scopes[region as usize].end = place;
                region = current.parent;
            }
            scopes.push(match inst.op {
                Opcode::If | Opcode::DoOnce => inner,
                Opcode::Else => current,
                Opcode::Do => Scope {
                    in_loop: new,
                    loop_depth: current.loop_depth + 1,
                    ..inner
                },
                _ => continue,
            });
            region = new;
        }
        Nesting { scopes, spots }
    }

    fn scope(&self, region: u32) -> &Scope {
        &self.scopes[region as usize]
    }

    pub fn spot(&self, place: u32) -> Spot {
        self.spots[place as usize]
    }

    /// The region of the instruction at a place.
    pub fn scope_at(&self, place: u32) -> &Scope {
        self.scope(self.spot(place).region)
    }

    /// The point just before the construct that a region belongs to.
    fn before(&self, region: u32) -> Spot {
        self.spot(self.scope(region).opener)
    }

    /// The last point that comes before both, on every path.
    pub fn dominator(&self, mut first: Spot, mut second: Spot) -> Spot {
        while first.region != second.region {
            if self.scope(first.region).depth < self.scope(second.region).depth {
                second = self.before(second.region);
            } else {
                first = self.before(first.region);
            }
        }
        Spot {
            place: first.place.min(second.place),
            ..first
        }
    }

    /// The point before the outermost construct around this one.
    pub fn outside_all(&self, mut spot: Spot) -> Spot {
        while spot.region != Nesting::ROOT {
            spot = self.before(spot.region);
        }
        spot
    }

    /// Leaves each loop around a point that starts at `earliest` or later.
    pub fn outside_loops(&self, mut spot: Spot, earliest: u32) -> Spot {
        loop {
            let in_loop = self.scope(spot.region).in_loop;
            if in_loop == Nesting::ROOT || self.scope(in_loop).opener < earliest {
                return spot;
            }
            spot = self.before(in_loop);
        }
    }

    /// The loops that can repeat the instruction at a place, from the innermost.
    pub fn loops_at(&self, place: u32) -> impl Iterator<Item = &Scope> {
        let innermost = self.scope_at(place).in_loop;
        let outer = |&region: &u32| Some(self.scope(self.scope(region).parent).in_loop);
        std::iter::successors(Some(innermost), outer)
            .take_while(|&region| region != Nesting::ROOT)
            .map(|region| self.scope(region))
    }
}
