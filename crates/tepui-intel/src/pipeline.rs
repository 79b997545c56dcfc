//! The order of the steps that make one kernel, and what is given up when registers run short.

use tepui_ir::Module;
use tepui_opt::lower::lowered::main_span;
use tepui_opt::{Options, Pass};
use tepui_source::Diagnostic;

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

/// Code that has been through all that does not depend on the order of its instructions.
struct Prepared {
    code: Code,
    state: State,
    /// If not, it serves the other width too.
    depends_on_width: bool,
}

/// Makes the kernels of one lowered stage.
pub struct Job<'a> {
    module: &'a Module,
    survey: Survey<'a>,
    device: &'static Device,
    options: &'a Options,
    /// The last code of each ambition.
    prepared: [Option<Prepared>; 3],
}

impl<'a> Job<'a> {
    pub fn new(
        module: &'a Module,
        options: &'a Options,
        device: &'static Device,
    ) -> Result<Job<'a>, Diagnostic> {
        Ok(Job {
            module,
            survey: Survey::new(module)?,
            device,
            options,
            prepared: Default::default(),
        })
    }

    /// `None` where the registers do not suffice for sixteen lanes. Only eight may spill.
    pub fn run(&mut self, width: u8) -> Result<Option<(Code, State)>, Diagnostic> {
        for ambition in [Ambition::High, Ambition::Modest] {
            let (code, state) = self.laid_out(ambition, width)?;
            if let Some(code) = self.fit_for_latency(code) {
                return Ok(Some((code, state)));
            }
            let (code, state) = self.laid_out(ambition, width)?;
            if let Some(code) = self.fit_for_pressure(code) {
                return Ok(Some((code, state)));
            }
        }
        if width > 8 {
            return Ok(None);
        }
        let (mut code, state) = self.laid_out(Ambition::Spilling, width)?;
        self.lower_pressure(&mut code);
        let spilled = |limit| self.attempt(code.clone(), Sharing::Nearby, Some(limit));
        match SPILL_LIMITS.into_iter().find_map(spilled) {
            Some(code) => Ok(Some((code, state))),
            None => Err(too_many(main_span(self.module), "live values")),
        }
    }

    /// A copy of the prepared code, with the payload of this width.
    fn laid_out(&mut self, ambition: Ambition, width: u8) -> Result<(Code, State), Diagnostic> {
        let serves = |old: &Prepared| !old.depends_on_width || old.code.width == width;
        let prepared = match self.prepared[ambition as usize].take().filter(serves) {
            Some(prepared) => prepared,
            None => self.prepare(ambition, width)?,
        };
        let (mut code, mut state) = (prepared.code.clone(), prepared.state.clone());
        self.prepared[ambition as usize] = Some(prepared);
        code.width = width;
        if state.lay_out_payload(&mut code, self.module.stage) > GRF_COUNT {
            return Err(too_many(main_span(self.module), "inputs"));
        }
        Ok((code, state))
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

    fn prepare(&self, ambition: Ambition, width: u8) -> Result<Prepared, Diagnostic> {
        let is_high = ambition == Ambition::High;
        let hoists = is_high && self.has(Pass::Place);
        let mut builder = Builder::new(width, self.device, self.options.passes, hoists);
        if ambition == Ambition::Spilling
            && let Some(modest) = &self.prepared[Ambition::Modest as usize]
        {
            allocate::spill::reserve(&mut builder.code, modest.code.scratch_bytes);
        }
        let select = || select::select(self.module, &self.survey, builder);
        let (builder, state) = self.options.timed("selection", select)?;
        let mut code = builder.code;
        dead_code::run(&mut code, self.device);
        if is_high && self.has(Pass::Reassociate) {
            self.step(Pass::Reassociate, &mut code, |code| {
                reassociate::run(code, hoists);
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
        Ok(Prepared {
            code,
            state,
            depends_on_width: builder.depends_on_width,
        })
    }

    /// Tries the fastest order, with all constants shared.
    fn fit_for_latency(&self, mut code: Code) -> Option<Code> {
        let pressure = Lifetimes::new(&code).pressure(&code);
        if peak(&pressure) > HOPELESS_WORDS {
            return None;
        }
        if self.has(Pass::Schedule) {
            self.step(Pass::Schedule, &mut code, |code| {
                schedule::for_latency(code, &pressure)
            });
        }
        self.attempt(code, Sharing::All, None)
    }

    /// Tries the order that needs the fewest registers, with less and less sharing of constants.
    fn fit_for_pressure(&self, mut code: Code) -> Option<Code> {
        if self.lower_pressure(&mut code) > HOPELESS_WORDS {
            return None;
        }
        let mut sharings = [Sharing::All, Sharing::Nearby, Sharing::None].into_iter();
        sharings.find_map(|sharing| self.attempt(code.clone(), sharing, None))
    }

    /// Gives the most words that are then live.
    fn lower_pressure(&self, code: &mut Code) -> u32 {
        let lifetimes = Lifetimes::new(code);
        let before = peak(&lifetimes.pressure(code));
        if !self.has(Pass::Schedule) {
            return before;
        }
        let mut reordered = code.clone();
        self.step(Pass::Schedule, &mut reordered, |code| {
            schedule::for_pressure(code, &lifetimes)
        });
        let after = peak(&Lifetimes::new(&reordered).pressure(&reordered));
        if after < before {
            *code = reordered;
        }
        after.min(before)
    }

    /// All the steps from scheduled code to finished code, if the registers suffice.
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

fn peak(pressure: &[u32]) -> u32 {
    pressure.iter().copied().max().unwrap_or(0)
}
