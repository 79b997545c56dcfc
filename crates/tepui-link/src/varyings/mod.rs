//! `trim-varyings`, `move-to-vertex` and `pack-varyings`: what passes between stages.
//!
//! The passes look at one `boundary` at a time, whose two `side`s are flat lists of scalars and
//! vectors. `reads` and `writes` find what the code does with each component. Trimming and packing
//! then only give each component a new home, and `rewrite` makes the loads and stores follow.
//!
//! Code crosses a boundary only in `motion`, which the target must allow. Otherwise no stage comes
//! to use a resource that it did not use before.

mod boundary;
mod homes;
mod indices;
mod motion;
mod pack;
mod reads;
mod report;
mod rewrite;
mod side;
mod trim;
mod unused;
mod writes;

use tepui_ir::{Module, Stage};
use tepui_opt::Pass;

use self::boundary::Boundary;
use self::homes::Homes;
use self::report::Reason;
pub use self::report::{Report, slots_read};
use crate::{Options, Separation};

/// The most times that the boundaries are trimmed. Dead outputs cross a whole pipeline in one
/// sweep, but a constant crosses only one boundary in each.
const MAX_SWEEPS: usize = 8;

/// Trims and packs the varyings of a linked program, whose stages have each been optimised.
///
/// Run it before [`assign_locations`](crate::assign_locations), which then leaves no gaps.
pub fn optimise(
    stages: &mut [Module],
    options: &Options,
    optimiser: &tepui_opt::Options,
) -> Report {
    let mut program = Program {
        report: Report::before(stages, options.separation),
        stages,
        options,
        // The budget for inlining has been spent.
        optimiser: tepui_opt::Options {
            passes: optimiser.passes.without(Pass::Inline),
            ..optimiser.clone()
        },
    };
    if optimiser.passes.contains(Pass::PackVaryings) {
        for consumer in program.consumers() {
            program.remove_indices(consumer);
        }
    }
    if optimiser.passes.contains(Pass::TrimVaryings) {
        optimiser.timed(Pass::TrimVaryings.name(), || program.trim());
        optimiser.print_after(Pass::TrimVaryings, || program.to_text());
    }
    let mut moved = Vec::new();
    if options.may_move_uniforms && optimiser.passes.contains(Pass::MoveToVertex) {
        moved = optimiser.timed(Pass::MoveToVertex.name(), || program.move_to_vertex());
        optimiser.print_after(Pass::MoveToVertex, || program.to_text());
    }
    for consumer in program.consumers() {
        optimiser.timed(Pass::PackVaryings.name(), || program.pack(consumer));
    }
    if optimiser.passes.contains(Pass::PackVaryings) {
        optimiser.print_after(Pass::PackVaryings, || program.to_text());
    }
    program.place_unpacked(moved);
    program.report.after(program.stages)
}

struct Program<'a> {
    stages: &'a mut [Module],
    options: &'a Options<'a>,
    optimiser: tepui_opt::Options,
    report: Report,
}

impl Program<'_> {
    fn to_text(&self) -> String {
        let stages: Vec<String> = self.stages.iter().map(tepui_ir::text::print).collect();
        stages.join("\n")
    }

    /// The stages that have one before them, from the last to the second.
    fn consumers(&self) -> impl Iterator<Item = usize> + use<> {
        (1..self.stages.len()).rev()
    }

    fn boundary(&self, consumer: usize) -> Result<Boundary, Reason> {
        if self.options.separation == Separation::Stages {
            return Err(Reason::Separable);
        }
        let captured = match self.stages[consumer].stage {
            Stage::Fragment => self.options.captured,
            _ => &[],
        };
        Boundary::new(&self.stages[consumer - 1], &self.stages[consumer], captured)
    }

    fn trim(&mut self) {
        // For each stage, whether it or the one before it has changed since their last trim.
        let mut is_stale = vec![true; self.stages.len() + 1];
        for _ in 0..MAX_SWEEPS {
            for consumer in self.consumers() {
                if std::mem::take(&mut is_stale[consumer]) && self.trim_before(consumer) {
                    is_stale[consumer - 1..=consumer + 1].fill(true);
                }
            }
        }
    }

    /// Tells whether any code has changed.
    fn trim_before(&mut self, consumer: usize) -> bool {
        let Ok(boundary) = self.boundary(consumer) else {
            return false;
        };
        let homes = trim::plan(&boundary, &mut self.stages[consumer - 1]);
        let is_changed = homes.iter().any(Option::is_some);
        self.apply(consumer, &boundary, homes);
        is_changed
    }

    fn pack(&mut self, consumer: usize) {
        let boundary = match self.boundary(consumer) {
            Ok(boundary) => boundary,
            Err(reason) => return self.report.leave_all(&self.stages[consumer - 1], reason),
        };
        let (packs, otherwise) = match self.optimiser.passes.contains(Pass::PackVaryings) {
            true => (pack::choose(&boundary), Reason::NoGain),
            false => (Vec::new(), Reason::Disabled),
        };
        self.report.leave_unpacked(
            self.stages[consumer - 1].stage,
            &boundary,
            &packs,
            otherwise,
        );
        if packs.is_empty() {
            return;
        }
        let (before, after) = self.stages.split_at_mut(consumer);
        let (homes, names) =
            pack::declare(&boundary, &packs, &mut before[consumer - 1], &mut after[0]);
        self.apply(consumer, &boundary, homes.map(Some));
        pack::place(&names, &mut self.stages[consumer - 1..=consumer]);
    }

    /// Moves the outputs and the inputs of a boundary, and clears up after that.
    fn apply(
        &mut self,
        consumer: usize,
        boundary: &Boundary,
        [outputs, inputs]: [Option<Homes>; 2],
    ) {
        let sides = [
            (consumer, &boundary.inputs, inputs),
            (consumer - 1, &boundary.outputs, outputs),
        ];
        for (stage, side, homes) in sides {
            if let Some(homes) = homes {
                rewrite::accesses(&mut self.stages[stage], side, &homes);
                tepui_opt::optimise_again(&mut self.stages[stage], &self.optimiser, &[]);
            }
        }
        let (before, after) = self.stages.split_at_mut(consumer);
        unused::remove(boundary, &mut before[consumer - 1], &mut after[0]);
    }
}
