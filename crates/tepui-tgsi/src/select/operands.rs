//! Makes operands of lists of lanes, by a swizzle where they lie in one register and else by a copy.

use smallvec::SmallVec;
use tepui_ir::ComponentMask;

use super::Selector;
use super::lanes::{Lane, Lanes, lanes_of};
use crate::code::{Opcode, Operands, Register, Source};

/// A vector of several registers' channels is copied into one if it has this many uses.
const USES_WORTH_A_COPY: u32 = 3;

/// Splits some places into sets, in each of which every operand needs only one register.
fn partition(operands: &[&[Lane]], places: ComponentMask) -> SmallVec<[ComponentMask; 4]> {
    let mut sets = SmallVec::<[ComponentMask; 4]>::new();
    for place in places.iter() {
        let agrees = |other: usize| operands.iter().all(|o| o[place].goes_with(&o[other]));
        match sets.iter_mut().find(|set| set.iter().all(agrees)) {
            Some(set) => *set = *set | ComponentMask::only(place),
            None => sets.push(ComponentMask::only(place)),
        }
    }
    sets
}

fn defined(lanes: &[Lane]) -> ComponentMask {
    (0..lanes.len())
        .filter(|&place| lanes[place] != Lane::Undefined)
        .collect()
}

/// The sets of places that each come from one register.
fn groups(lanes: &[Lane]) -> SmallVec<[ComponentMask; 4]> {
    partition(&[lanes], defined(lanes))
}

impl Selector<'_, '_> {
    /// The operand that gives these places of a list, which must go with one another. Every other
    /// place repeats one of them.
    fn source(&mut self, lanes: &[Lane], places: ComponentMask) -> Source {
        let is_wanted = |place: usize| places.contains(place) && lanes[place] != Lane::Undefined;
        let filler = (0..4)
            .find(|&place| is_wanted(place))
            .map_or(Lane::Bits(0), |p| lanes[p]);
        let picked = [0, 1, 2, 3].map(|place| {
            if is_wanted(place) {
                lanes[place]
            } else {
                filler
            }
        });
        let words = picked.map(|lane| match lane {
            Lane::Read(source) => source.swizzle[0].into(),
            Lane::Bits(bits) => bits,
            Lane::Undefined => 0,
        });
        match filler {
            Lane::Read(source) => Source {
                swizzle: words.map(|channel| channel as u8),
                ..source
            },
            _ => self.code.immediate(words),
        }
    }

    /// Writes each lane that is defined to the channel of its place.
    pub(super) fn write(&mut self, opcode: Opcode, register: Register, lanes: &[Lane]) {
        for places in groups(lanes) {
            let source = self.source(lanes, places);
            self.push(opcode, Some(register.masked(places)), &[source]);
        }
    }

    /// Copies up to four lanes into a temporary, unless an earlier copy is in scope.
    pub(super) fn gather(&mut self, lanes: &[Lane]) -> Source {
        let key = Lanes::from_slice(lanes);
        self.gathered.get(&key).unwrap_or_else(|| {
            let register = self.temporary(lanes.len());
            self.write(Opcode::Mov, register, lanes);
            let source = self.source(&lanes_of(register, lanes.len()), defined(lanes));
            self.gathered.insert(key, source);
            source
        })
    }

    fn gathered_lanes(&mut self, lanes: &[Lane]) -> Lanes {
        let source = self.gather(lanes);
        let lane = |place: usize| match lanes[place] {
            Lane::Undefined => Lane::Undefined,
            _ => Lane::of(source.register, place),
        };
        (0..lanes.len()).map(lane).collect()
    }

    pub(super) fn gathered_if_worthwhile(&mut self, lanes: Lanes, uses: u32) -> Lanes {
        match uses >= USES_WORTH_A_COPY && lanes.len() <= 4 && groups(&lanes).len() > 1 {
            true => self.gathered_lanes(&lanes),
            false => lanes,
        }
    }

    /// One operand whose swizzle gives up to four lanes in order.
    pub(super) fn operand(&mut self, lanes: &[Lane], kind: Operands) -> Source {
        let is_refused = kind != Operands::Floats && lanes.iter().any(Lane::has_modifier);
        match is_refused || groups(lanes).len() > 1 {
            true => self.gather(lanes),
            false => self.source(lanes, defined(lanes)),
        }
    }

    /// An operand without modifiers that repeats one lane.
    pub(super) fn word(&mut self, lane: Lane) -> Source {
        self.operand(&[lane], Operands::Words)
    }

    /// How many moves are likely to be left of gathering a list. Those from temporaries that
    /// hold nothing else go away, since their instructions can write in place.
    fn gathering_cost(&self, lanes: &[Lane]) -> usize {
        let groups = groups(lanes);
        if groups.len() < 2 || self.gathered.get(&lanes.into()).is_some() {
            return 0;
        }
        let is_free = |places: &ComponentMask| {
            let sources = places.iter().filter_map(|place| match lanes[place] {
                Lane::Read(source) if !source.has_modifier() => Some(source),
                _ => None,
            });
            let channels: ComponentMask =
                sources.clone().map(|s| usize::from(s.swizzle[0])).collect();
            let temporary = sources
                .take(1)
                .find_map(|source| source.register.temporary());
            channels.count() == places.count()
                && temporary.is_some_and(|t| usize::from(self.widths[t]) == places.count())
        };
        groups.iter().filter(|places| !is_free(places)).count()
    }

    /// Applies a lanewise opcode. Where an operand lies in several registers, either that is
    /// gathered or the instruction is split, whichever takes fewer instructions.
    pub(super) fn lanewise(&mut self, opcode: Opcode, operands: &[&[Lane]]) -> Lanes {
        let width = operands[0].len();
        if width > 4 {
            let low: Vec<_> = operands.iter().map(|lanes| &lanes[..4]).collect();
            let high: Vec<_> = operands.iter().map(|lanes| &lanes[4..]).collect();
            return [low, high]
                .iter()
                .flat_map(|half| self.lanewise(opcode, half))
                .collect();
        }
        let all = ComponentMask::all(width);
        let moves: usize = operands
            .iter()
            .map(|lanes| self.gathering_cost(lanes))
            .sum();
        let is_split = partition(operands, all).len() <= 1 + moves;
        let prepare = |(position, &lanes): (usize, &&[Lane])| {
            let takes_modifiers =
                opcode.operands() == Operands::Floats && (opcode, position) != (Opcode::Ucmp, 0);
            let is_refused = !takes_modifiers && lanes.iter().any(Lane::has_modifier);
            match is_refused || (!is_split && groups(lanes).len() > 1) {
                true => self.gathered_lanes(lanes),
                false => lanes.into(),
            }
        };
        let operands: SmallVec<[Lanes; 3]> = operands.iter().enumerate().map(prepare).collect();
        let operands: SmallVec<[&[Lane]; 3]> = operands.iter().map(|lanes| &lanes[..]).collect();
        let result = self.temporary(width);
        for places in partition(&operands, all) {
            let sources = operands.iter().map(|lanes| self.source(lanes, places));
            let sources: SmallVec<[Source; 3]> = sources.collect();
            self.push(opcode, Some(result.masked(places)), &sources);
        }
        lanes_of(result, width)
    }

    /// Applies a lanewise opcode to single lanes.
    pub(super) fn scalar<const N: usize>(&mut self, opcode: Opcode, operands: [Lane; N]) -> Lane {
        self.lanewise(opcode, &operands.each_ref().map(std::slice::from_ref))[0]
    }

    /// Applies an opcode that computes one number, once for each place.
    pub(super) fn each_lane(&mut self, opcode: Opcode, operands: &[&[Lane]]) -> Lanes {
        let width = operands[0].len();
        let result = self.temporary(width);
        for place in 0..width {
            let sources = operands
                .iter()
                .map(|lanes| self.operand(&lanes[place..=place], opcode.operands()));
            let sources: SmallVec<[Source; 4]> = sources.collect();
            self.push(
                opcode,
                Some(result.masked(ComponentMask::only(place))),
                &sources,
            );
        }
        lanes_of(result, width)
    }

    /// Emits an instruction that writes the first `width` channels of a new temporary.
    pub(super) fn compute(&mut self, opcode: Opcode, width: usize, sources: &[Source]) -> Lanes {
        let result = self.temporary(width);
        self.push(
            opcode,
            Some(result.masked(ComponentMask::all(width))),
            sources,
        );
        lanes_of(result, width)
    }
}
