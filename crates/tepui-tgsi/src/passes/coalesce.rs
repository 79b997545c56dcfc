//! Removes a move by making its two temporaries one, so that vectors are built by write masks and
//! the arms of a branch compute their results in place.
//!
//! Two channels can be one unless either is written while the other is live, a copy from one to
//! the other aside. The channels that the move does not touch must find room too.

use smallvec::SmallVec;
use tepui_ir::ComponentMask;

use super::liveness::{Point, Stretch, Stretches, live_stretches, write_point};
use super::rename::Unions;
use super::usage::{pinned, remove_self_copies};
use crate::code::{Code, IDENTITY, Instruction};

pub fn run(code: &mut Code) {
    let is_candidate = |i: &Instruction| {
        i.is_copy() && i.written().is_some() && i.sources[0].register.temporary().is_some()
    };
    if !code.instructions.iter().any(is_candidate) {
        return;
    }
    let mut coalescer = Coalescer {
        channels: channels(code),
        is_pinned: pinned(code),
        unions: Unions::new(code.temporaries),
    };
    for copy in code.instructions.iter().filter(|i| is_candidate(i)) {
        let mut copy = copy.clone();
        coalescer.unions.apply(&mut copy);
        coalescer.join(&copy);
    }
    code.instructions
        .iter_mut()
        .for_each(|instruction| coalescer.unions.apply(instruction));
    remove_self_copies(code);
}

#[derive(Clone, Copy)]
struct Write {
    point: Point,
    /// The temporary and channel that it copies, as they were first named.
    copied: Option<(u32, u8)>,
}

#[derive(Default)]
struct Channel {
    live: Stretches,
    /// In order.
    writes: SmallVec<[Write; 1]>,
}

impl Channel {
    fn size(&self) -> usize {
        self.live.len() + self.writes.len()
    }

    fn is_live_at(&self, point: Point) -> bool {
        let next = self.live.partition_point(|stretch| stretch.end < point);
        self.live
            .get(next)
            .is_some_and(|stretch| stretch.start <= point)
    }

    fn writes_in(&self, stretch: Stretch) -> impl Iterator<Item = &Write> {
        let first = self
            .writes
            .partition_point(|write| write.point < stretch.start);
        self.writes[first..]
            .iter()
            .take_while(move |write| write.point <= stretch.end)
    }

    /// It costs what the smaller of the two has.
    fn absorb(&mut self, mut other: Channel) {
        if other.size() > self.size() {
            std::mem::swap(self, &mut other);
        }
        for write in other.writes {
            let place = self
                .writes
                .partition_point(|earlier| earlier.point < write.point);
            self.writes.insert(place, write);
        }
        for mut new in other.live {
            let first = self
                .live
                .partition_point(|stretch| stretch.end + 1 < new.start);
            let end = self
                .live
                .partition_point(|stretch| stretch.start <= new.end + 1);
            for old in self.live.drain(first..end) {
                (new.start, new.end) = (new.start.min(old.start), new.end.max(old.end));
            }
            self.live.insert(first, new);
        }
    }
}

/// Channel `c` of temporary `t` is at `4 * t + c`.
fn channels(code: &Code) -> Vec<Channel> {
    let with_no_writes = |live| Channel {
        live,
        ..Channel::default()
    };
    let mut channels: Vec<Channel> = live_stretches(code)
        .into_iter()
        .map(with_no_writes)
        .collect();
    for (position, instruction) in code.instructions.iter().enumerate() {
        let Some((temporary, mask)) = instruction.written() else {
            continue;
        };
        let source = instruction
            .sources
            .first()
            .filter(|_| instruction.is_copy());
        for channel in mask.iter() {
            let copied =
                source.and_then(|s| Some((s.register.temporary()? as u32, s.swizzle[channel])));
            let point = write_point(position);
            channels[4 * temporary + channel]
                .writes
                .push(Write { point, copied });
        }
    }
    channels
}

struct Coalescer {
    channels: Vec<Channel>,
    is_pinned: Vec<bool>,
    unions: Unions,
}

impl Coalescer {
    fn join(&mut self, copy: &Instruction) -> Option<()> {
        let (source, (target, mask)) = (copy.sources[0], copy.written()?);
        let origin = source
            .register
            .temporary()
            .filter(|&origin| origin != target)?;
        if source.channels(mask).count() != mask.count() {
            return None;
        }
        let pairs = mask
            .iter()
            .map(|channel| (usize::from(source.swizzle[channel]), channel));
        let is_reversed = self.is_pinned[origin] && !self.is_pinned[target];
        let (moved, kept) = if is_reversed {
            (target, origin)
        } else {
            (origin, target)
        };
        let mut wanted = [None; 4];
        for (from, to) in pairs {
            let (from, to) = if is_reversed { (to, from) } else { (from, to) };
            wanted[from] = Some(to);
        }
        let map = self.placement(moved, kept, wanted)?;
        for (from, to) in map.into_iter().enumerate() {
            let channel = std::mem::take(&mut self.channels[4 * moved + from]);
            self.channels[4 * kept + usize::from(to)].absorb(channel);
        }
        self.unions.link(moved, (kept, map));
        Some(())
    }

    /// Finds each channel of `moved` a channel of `kept`: the wanted one, if it has one.
    fn placement(
        &mut self,
        moved: usize,
        kept: usize,
        wanted: [Option<usize>; 4],
    ) -> Option<[u8; 4]> {
        let mut taken: ComponentMask = wanted.into_iter().flatten().collect();
        let mut map = IDENTITY;
        for from in 0..4 {
            if self.channels[4 * moved + from].size() == 0 {
                continue;
            }
            let is_pinned = self.is_pinned[moved];
            // Sharing a channel leaves the empty ones to later moves.
            let mut options = [0, 1, 2, 3];
            options.sort_by_key(|&to| self.channels[4 * kept + to].size() == 0);
            let to = options.into_iter().find(|&to| {
                wanted[from].map_or(!taken.contains(to), |wanted| wanted == to)
                    && (!is_pinned || from == to)
                    && !self.interfere(4 * moved + from, 4 * kept + to)
            })?;
            taken = taken | ComponentMask::only(to);
            map[from] = to as u8;
        }
        Some(map)
    }

    fn interfere(&mut self, mut small: usize, mut large: usize) -> bool {
        if self.channels[small].size() > self.channels[large].size() {
            std::mem::swap(&mut small, &mut large);
        }
        let mut disturbs = |write: &Write, other: usize| {
            write.copied.is_none_or(|(temporary, channel)| {
                let (home, map) = self.unions.find(temporary as usize);
                4 * home + usize::from(map[usize::from(channel)]) != other
            })
        };
        let (few, many) = (&self.channels[small], &self.channels[large]);
        few.writes
            .iter()
            .any(|write| many.is_live_at(write.point) && disturbs(write, large))
            || few
                .live
                .iter()
                .flat_map(|&stretch| many.writes_in(stretch))
                .any(|write| disturbs(write, small))
    }
}
