//! The order of the steps that make one kernel, and what is given up when registers run short.

use tepui_ir::Module;
use tepui_opt::{Options, Pass};
use tepui_source::{Diagnostic, Span};

use crate::allocate::{self, Lifetimes};
use crate::build::Builder;
use crate::code::{Code, GRF_COUNT};
use crate::passes::combine_constants::{self, Sharing};
use crate::passes::{dead_code, flags, fuse, place, reassociate, scalars, schedule};
use crate::select::{self, Survey};
use crate::state::State;
use crate::{Device, finish, too_many, write};

/// Coalescing has never saved so much that more live words than this could be allocated.
const HOPELESS_WORDS: u32 = 8 * 2 * GRF_COUNT;
/// The registers that each attempt at spilling leaves to values that are not spilled. The last
/// are so few because a value that lies in a message's payload holds the room for all of that.
const SPILL_LIMITS: [u32; 6] = [116, 104, 84, 48, 20, 6];

/// How much of a value's life an attempt may trade for fewer instructions.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ambition {
    /// Sums are regrouped, branches share values, and loops lose what they do not change.
    High,
    Modest,
    /// Nor are there scalars, which cannot be spilled.
    Spilling,
}

pub struct Job<'a> {
    pub module: &'a Module,
    pub survey: &'a Survey<'a>,
    pub device: &'static Device,
    pub options: &'a Options,
    pub width: u8,
}

impl Job<'_> {
    /// `None` where the registers do not suffice, and the kernel may not spill.
    pub fn run(&self, may_spill: bool) -> Result<Option<(Code, State)>, Diagnostic> {
        for ambition in [Ambition::High, Ambition::Modest] {
            let (code, state) = self.prepare(ambition)?;
            if let Some(code) = self.fit(code) {
                return Ok(Some((code, state)));
            }
        }
        if !may_spill {
            return Ok(None);
        }
        let (mut code, state) = self.prepare(Ambition::Spilling)?;
        self.lower_pressure(&mut code);
        let spilled = |limit| self.attempt(code.clone(), Sharing::Nearby, Some(limit));
        match SPILL_LIMITS.into_iter().find_map(spilled) {
            Some(code) => Ok(Some((code, state))),
            None => Err(too_many(self.main(), "live values")),
        }
    }

    fn main(&self) -> Span {
        self.module
            .entry
            .map_or(Span::NONE, |main| self.module.function(main).span)
    }

    fn has(&self, pass: Pass) -> bool {
        self.options.passes.contains(pass)
    }

    /// Runs a step that is timed and printed under the name of a pass.
    fn step(&self, pass: Pass, code: &mut Code, run: impl FnOnce(&mut Code)) {
        self.options.timed(pass.name(), || run(code));
        let listing = || write::listing(code, self.device, &|_| None);
        self.options.print_after(pass, listing);
    }

    /// All that does not depend on the order of the instructions.
    fn prepare(&self, ambition: Ambition) -> Result<(Code, State), Diagnostic> {
        let is_high = ambition == Ambition::High;
        let hoists = is_high && self.has(Pass::Place);
        let builder = Builder::new(self.width, self.device, self.options.passes, hoists);
        let select = || select::select(self.module, self.survey, builder);
        let (mut code, mut state) = self.options.timed("selection", select)?;
        dead_code::run(&mut code, self.device);
        if is_high && self.has(Pass::Reassociate) {
            self.step(Pass::Reassociate, &mut code, |code| {
                reassociate::run(code);
                dead_code::run(code, self.device);
            });
        }
        if self.has(Pass::Fuse) {
            self.step(Pass::Fuse, &mut code, |code| {
                fuse::run(code);
                dead_code::run(code, self.device);
            });
        }
        if self.has(Pass::Place) {
            self.step(Pass::Place, &mut code, |code| place::run(code, hoists));
        }
        let is_wanted = self.has(Pass::Scalars) && ambition != Ambition::Spilling;
        self.step(Pass::Scalars, &mut code, |code| {
            scalars::run(code, is_wanted)
        });
        if state.lay_out_payload(&mut code, self.module.stage) > GRF_COUNT {
            return Err(too_many(self.main(), "inputs"));
        }
        Ok((code, state))
    }

    /// Tries the fastest order first, and the least sharing of constants last.
    fn fit(&self, mut code: Code) -> Option<Code> {
        let peak = Lifetimes::new(&code).peak(&code);
        if peak <= HOPELESS_WORDS {
            let mut early = code.clone();
            if self.has(Pass::Schedule) {
                self.step(Pass::Schedule, &mut early, schedule::for_latency);
            }
            if let Some(code) = self.attempt(early, Sharing::All, None) {
                return Some(code);
            }
        }
        if self.lower_pressure(&mut code) > HOPELESS_WORDS {
            return None;
        }
        let mut sharings = [Sharing::All, Sharing::Nearby, Sharing::None].into_iter();
        sharings.find_map(|sharing| self.attempt(code.clone(), sharing, None))
    }

    /// Gives the most words that are then live.
    fn lower_pressure(&self, code: &mut Code) -> u32 {
        let before = Lifetimes::new(code).peak(code);
        if !self.has(Pass::Schedule) {
            return before;
        }
        let mut reordered = code.clone();
        self.step(Pass::Schedule, &mut reordered, schedule::for_pressure);
        let after = Lifetimes::new(&reordered).peak(&reordered);
        if after < before {
            *code = reordered;
        }
        after.min(before)
    }

    fn attempt(&self, mut code: Code, sharing: Sharing, spill_limit: Option<u32>) -> Option<Code> {
        let sharing = match self.has(Pass::CombineConstants) {
            true => sharing,
            false => Sharing::None,
        };
        self.step(Pass::CombineConstants, &mut code, |code| {
            combine_constants::run(code, self.device, sharing);
        });
        flags::run(&mut code);
        let fits = self.options.timed("allocation", || {
            spill_limit.is_none_or(|limit| allocate::spill::run(&mut code, limit))
                && allocate::run(&mut code, self.device)
        });
        fits.then(|| {
            finish::run(&mut code, self.device, self.has(Pass::Flatten));
            code
        })
    }
}
