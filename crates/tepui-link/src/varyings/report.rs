//! What the passes did to a program, and what kept them from doing more.

use std::fmt::{self, Display};

use tepui_ir::{AddressSpace, Module, Stage, layout};

use super::boundary::Boundary;
use super::pack::Pack;
use super::reads;
use super::side::Side;
use crate::Separation;
use crate::declared::Declared;

/// Why a varying keeps its declaration and its slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Captured,
    Separable,
    Indirect,
    Interpolated,
    PerVertex,
    Legacy,
    /// The boundary has an array of a specialised length, or more slots than any device.
    Size,
    /// The two sides do not divide their locations alike.
    Mismatch,
    NoGain,
    Disabled,
}

impl Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Reason::Captured => "transform feedback captures it",
            Reason::Separable => "it is on the outside of a separable program",
            Reason::Indirect => "it is indexed indirectly",
            Reason::Interpolated => "it is an operand of `interpolateAt*`",
            Reason::PerVertex => "it is read as `pervertexEXT`, and not interpolated",
            Reason::Legacy => "it is a legacy varying, which fixed-function state can change",
            Reason::Size => {
                "a varying between these stages has a specialised length, or is too large"
            }
            Reason::Mismatch => "the outputs and inputs of these stages do not pair up",
            Reason::NoGain => "packing it would save no slot",
            Reason::Disabled => "`pack-varyings` is off",
        })
    }
}

/// What passes from one stage to the next. In a separable program, one of them may be another's.
#[derive(Clone, Debug)]
struct Crossing {
    producer: Option<Stage>,
    consumer: Option<Stage>,
    /// The slots that the consumer reads, before and after.
    slots: Option<[usize; 2]>,
    left_alone: Vec<(String, Reason)>,
}

/// It displays as `--verbose` prints it.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// In the pipeline's order.
    crossings: Vec<Crossing>,
}

/// How many vec4 slots a stage reads from the one before it: its own varyings, and the legacy ones.
pub fn slots_read(module: &Module) -> usize {
    if matches!(module.stage, Stage::Vertex | Stage::Compute) {
        return 0;
    }
    let Ok(mut inputs) = Side::new(module, AddressSpace::Input) else {
        let locations = |input: Declared| {
            layout::location_count(&module.types, input.of_one_vertex().ty) as usize
        };
        return own_varyings(module, AddressSpace::Input)
            .map(locations)
            .sum();
    };
    reads::mark(module, &mut inputs);
    inputs.slots_read(|_| true)
}

fn own_varyings(module: &Module, space: AddressSpace) -> impl Iterator<Item = Declared<'_>> {
    Declared::all_in(module, space).filter(|varying| !varying.is_builtin())
}

fn all_left_alone(module: &Module, space: AddressSpace, reason: Reason) -> Vec<(String, Reason)> {
    own_varyings(module, space)
        .map(|varying| (varying.name.to_owned(), reason))
        .collect()
}

impl Report {
    pub(super) fn before(stages: &[Module], separation: Separation) -> Report {
        let is_open = |module: &&Module, end| {
            separation != Separation::None && ![end, Stage::Compute].contains(&module.stage)
        };
        let first = stages
            .first()
            .filter(|module| is_open(module, Stage::Vertex))
            .map(|module| Crossing {
                producer: None,
                consumer: Some(module.stage),
                slots: None,
                left_alone: all_left_alone(module, AddressSpace::Input, Reason::Separable),
            });
        let inner = stages.windows(2).map(|pair| Crossing {
            producer: Some(pair[0].stage),
            consumer: Some(pair[1].stage),
            slots: Some([slots_read(&pair[1]); 2]),
            left_alone: Vec::new(),
        });
        let last = stages
            .last()
            .filter(|module| is_open(module, Stage::Fragment))
            .map(|module| Crossing {
                producer: Some(module.stage),
                consumer: None,
                slots: None,
                left_alone: all_left_alone(module, AddressSpace::Output, Reason::Separable),
            });
        Report {
            crossings: first.into_iter().chain(inner).chain(last).collect(),
        }
    }

    pub(super) fn leave_all(&mut self, producer: &Module, reason: Reason) {
        self.leave(
            producer.stage,
            all_left_alone(producer, AddressSpace::Output, reason),
        );
    }

    /// Notes the outputs that are in use and in none of the `packs`.
    pub(super) fn leave_unpacked(
        &mut self,
        producer: Stage,
        boundary: &Boundary,
        packs: &[Pack],
        otherwise: Reason,
    ) {
        let (outputs, wanted) = (&boundary.outputs, boundary.wanted());
        let mut is_left: Vec<bool> = outputs
            .variables
            .iter()
            .map(|variable| variable.leaves.clone().any(|leaf| !wanted[leaf].is_empty()))
            .collect();
        for channel in packs.iter().flatten() {
            is_left[outputs.leaves[channel.output].variable] = false;
        }
        let left = outputs
            .variables
            .iter()
            .zip(is_left)
            .filter(|&(_, is_left)| is_left)
            .map(|(variable, _)| {
                let pin = outputs.leaves_of(variable).iter().find_map(|leaf| leaf.pin);
                (variable.name.clone(), pin.unwrap_or(otherwise))
            });
        self.leave(producer, left.collect());
    }

    fn leave(&mut self, producer: Stage, varyings: Vec<(String, Reason)>) {
        if let Some(crossing) = self
            .crossings
            .iter_mut()
            .find(|one| one.producer == Some(producer))
        {
            crossing.left_alone = varyings;
        }
    }

    pub(super) fn after(mut self, stages: &[Module]) -> Report {
        let counts = self
            .crossings
            .iter_mut()
            .filter_map(|crossing| crossing.slots.as_mut());
        for ([_, after], consumer) in counts.zip(stages.iter().skip(1)) {
            *after = slots_read(consumer);
        }
        self
    }
}

impl Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for crossing in &self.crossings {
            let [from, to] = [crossing.producer, crossing.consumer]
                .map(|stage| stage.map_or("another program", Stage::description));
            write!(formatter, "{from} to {to}:")?;
            if let Some([before, after]) = crossing.slots {
                write!(
                    formatter,
                    " {before} slot{} before, {after} after",
                    if before == 1 { "" } else { "s" }
                )?;
            }
            writeln!(formatter)?;
            for (name, reason) in &crossing.left_alone {
                writeln!(formatter, "  `{name}` is left alone: {reason}")?;
            }
        }
        Ok(())
    }
}
