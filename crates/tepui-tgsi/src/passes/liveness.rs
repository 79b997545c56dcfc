//! Where each channel of each temporary holds a value that is yet to be read.
//!
//! One walk goes backwards with the set of live channels, and a log of its changes. So a branch
//! costs what changes inside it, not what is live across it. What is live where a loop begins is
//! live where it ends, so the walk is repeated until no loop learns more: usually once.

use smallvec::SmallVec;
use tepui_ir::ComponentMask;

use crate::code::{Code, File, Instruction, Opcode, Register};

/// A point in the code. Instruction `i` reads at `2 * i`, and writes at `2 * i + 1`.
pub type Point = u32;

const fn read_point(position: usize) -> Point {
    2 * position as Point
}

pub const fn write_point(position: usize) -> Point {
    read_point(position) + 1
}

/// From one point to another, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub start: Point,
    pub end: Point,
}

/// In order, and apart from one another.
pub type Stretches = SmallVec<[Stretch; 2]>;

/// Numbers the temporaries, and after them the arrays.
pub fn unit(code: &Code, register: &Register) -> Option<usize> {
    match register.array {
        _ if register.file != File::Temporary => None,
        0 => register.temporary(),
        array => Some((code.temporaries + array - 1) as usize),
    }
}

/// The stretches of channel `c` of unit `u` are at `4 * u + c`. A channel of an array stands for
/// that of every element, so no write to it ends its life.
pub fn live_stretches(code: &Code) -> Vec<Stretches> {
    let count = 4 * (code.temporaries as usize + code.arrays.len());
    let mut walk = Walk {
        code,
        stretches: Vec::new(),
        live_until: vec![None; count],
        log: Vec::new(),
        seen_at: vec![0; count],
        clock: 0,
        frames: Vec::new(),
        loops: find_loops(code),
        has_learned: true,
    };
    while std::mem::take(&mut walk.has_learned) {
        walk.stretches = vec![Stretches::new(); count];
        walk.run();
    }
    walk.stretches
        .iter_mut()
        .for_each(|stretches| stretches.reverse());
    walk.stretches
}

type Channel = u32;

fn channels(unit: usize, mask: ComponentMask) -> impl Iterator<Item = Channel> {
    mask.iter()
        .map(move |channel| (4 * unit + channel) as Channel)
}

struct Loop {
    start: usize,
    /// What is known to be live where it begins, and was not otherwise where it ends.
    carried: Vec<Channel>,
}

/// The loops, from the one that ends last.
fn find_loops(code: &Code) -> Vec<Loop> {
    let (mut open, mut loops) = (Vec::new(), Vec::new());
    for (position, instruction) in code.instructions.iter().enumerate() {
        match instruction.opcode {
            Opcode::Bgnloop => open.push(position),
            Opcode::Endloop => loops.extend(open.pop().map(|start| Loop {
                start,
                carried: Vec::new(),
            })),
            _ => {}
        }
    }
    loops.reverse();
    loops
}

/// A branch or loop that the walk is in.
struct Frame {
    log_start: usize,
    kind: FrameKind,
}

enum FrameKind {
    /// With what the `ELSE` arm changed, and whether that is live where the arm begins.
    Branch(Vec<(Channel, bool)>),
    Loop {
        /// Its place among the loops, if it can repeat.
        number: Option<usize>,
        /// What it writes that is live after it.
        results: Vec<Channel>,
    },
}

struct Walk<'a> {
    code: &'a Code,
    stretches: Vec<Stretches>,
    /// For each live channel, the end of its stretch.
    live_until: Vec<Option<Point>>,
    /// Each change to the set, with whether the channel was live before.
    log: Vec<(Channel, bool)>,
    seen_at: Vec<u32>,
    clock: u32,
    frames: Vec<Frame>,
    loops: Vec<Loop>,
    has_learned: bool,
}

impl Walk<'_> {
    fn run(&mut self) {
        let mut next_loop = 0;
        for (position, instruction) in self.code.instructions.iter().enumerate().rev() {
            match instruction.opcode {
                Opcode::Endif => self.enter(FrameKind::Branch(Vec::new())),
                Opcode::Else => self.switch_arms(position),
                Opcode::Uif => self.join_arms(position),
                Opcode::Endloop => {
                    self.enter_loop(next_loop, position);
                    next_loop += 1;
                }
                Opcode::Brk => self.exit(position),
                Opcode::Bgnloop => self.leave_loop(),
                _ => {}
            }
            self.step(position, instruction);
        }
        (0..self.live_until.len()).for_each(|channel| self.kill(channel as Channel, 0));
        self.log.clear();
    }

    fn step(&mut self, position: usize, instruction: &Instruction) {
        let (read, write) = (read_point(position), write_point(position));
        if let Some(to) = instruction.destination
            && let Some(unit) = unit(self.code, &to.register)
        {
            let is_real = instruction.opcode != Opcode::Undefine;
            for channel in channels(unit, to.mask) {
                // Even a result that nothing reads needs a place.
                if is_real {
                    self.revive(channel, write);
                }
                if !is_real || to.register.array == 0 {
                    self.kill(channel, write);
                }
            }
        }
        let code = self.code;
        let mut use_all = |unit, mask| channels(unit, mask).for_each(|c| self.revive(c, read));
        instruction.for_each_read(&mut use_all);
        for source in instruction
            .sources
            .iter()
            .filter(|source| source.register.array > 0)
        {
            let array = unit(code, &source.register).into_iter();
            array.for_each(|array| use_all(array, source.channels(instruction.places())));
        }
    }

    fn is_live(&self, channel: Channel) -> bool {
        self.live_until[channel as usize].is_some()
    }

    fn revive(&mut self, channel: Channel, end: Point) {
        if !self.is_live(channel) {
            self.live_until[channel as usize] = Some(end);
            self.log.push((channel, false));
        }
    }

    fn kill(&mut self, channel: Channel, start: Point) {
        if let Some(end) = self.live_until[channel as usize].take() {
            self.stretches[channel as usize].push(Stretch { start, end });
            self.log.push((channel, true));
        }
    }

    fn enter(&mut self, kind: FrameKind) {
        let log_start = self.log.len();
        self.frames.push(Frame { log_start, kind });
    }

    /// Shortens the log since `start` to the channels that are not as they were, and gives those.
    fn changes_since(&mut self, start: usize) -> Vec<(Channel, bool)> {
        self.clock += 1;
        let mut changes = self.log.split_off(start);
        changes.retain(|&(channel, was_live)| {
            let is_first =
                std::mem::replace(&mut self.seen_at[channel as usize], self.clock) != self.clock;
            is_first && was_live != self.is_live(channel)
        });
        self.log.extend_from_slice(&changes);
        changes
    }

    /// Goes back to what is live after the branch.
    fn switch_arms(&mut self, position: usize) {
        let Some(Frame { log_start, .. }) = self.frames.pop() else {
            return;
        };
        let mut changes = self.changes_since(log_start);
        for (channel, is_live) in &mut changes {
            match is_live {
                true => self.revive(*channel, read_point(position)),
                false => self.kill(*channel, write_point(position)),
            }
            *is_live = !*is_live;
        }
        self.log.truncate(log_start);
        self.enter(FrameKind::Branch(changes));
    }

    /// Adds what is live on the way that skips the first arm.
    fn join_arms(&mut self, position: usize) {
        let Some(Frame {
            log_start,
            kind: FrameKind::Branch(other_arm),
        }) = self.frames.pop()
        else {
            return;
        };
        let mut first_arm = self.changes_since(log_start);
        self.clock += 1;
        other_arm
            .iter()
            .for_each(|&(channel, _)| self.seen_at[channel as usize] = self.clock);
        first_arm.retain(|&(channel, _)| self.seen_at[channel as usize] != self.clock);
        for (channel, is_live) in other_arm.into_iter().chain(first_arm) {
            if is_live {
                self.revive(channel, read_point(position));
            }
        }
    }

    fn enter_loop(&mut self, number: usize, position: usize) {
        let body = &self.code.instructions[self.loops[number].start..position];
        let mut results = Vec::new();
        for to in body
            .iter()
            .filter_map(|instruction| instruction.destination)
        {
            let written = unit(self.code, &to.register).into_iter();
            for channel in written.flat_map(|unit| channels(unit, to.mask)) {
                results.extend(self.is_live(channel).then_some(channel));
                self.kill(channel, write_point(position));
            }
        }
        for index in 0..self.loops[number].carried.len() {
            self.revive(self.loops[number].carried[index], read_point(position));
        }
        let repeats = body.last().is_some_and(|last| last.opcode != Opcode::Brk);
        self.enter(FrameKind::Loop {
            number: repeats.then_some(number),
            results,
        });
    }

    /// What is live after the branch around a `BRK` stays so, which only errs on the safe side.
    fn exit(&mut self, position: usize) {
        let results = self
            .frames
            .iter()
            .rev()
            .find_map(|frame| match &frame.kind {
                FrameKind::Loop { results, .. } => Some(results.clone()),
                FrameKind::Branch(_) => None,
            });
        for channel in results.unwrap_or_default() {
            self.revive(channel, read_point(position));
        }
    }

    fn leave_loop(&mut self) {
        if let Some(Frame {
            log_start,
            kind:
                FrameKind::Loop {
                    number: Some(number),
                    ..
                },
        }) = self.frames.pop()
        {
            for (channel, _) in self
                .changes_since(log_start)
                .into_iter()
                .filter(|change| !change.1)
            {
                self.loops[number].carried.push(channel);
                self.has_learned = true;
            }
        }
    }
}
