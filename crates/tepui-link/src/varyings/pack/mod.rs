//! `pack-varyings`: moves the components that are left into as few slots as possible.
//!
//! Components share a slot if they are of one class: interpolated alike, and as precise. Each slot
//! becomes a plain vector of its own on both sides, which every version of GLSL and every target
//! can declare. Flat floats travel as their bits where that lets them share a slot with integers.

mod bins;
mod variables;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use tepui_ir::{ComponentMask, GlobalId, Precision, Qualifier, Scalar};

pub use self::variables::{declare, fresh_names, place};
use super::boundary::Boundary;
use super::side::{Leaf, Side, Variable};
use super::writes::History;
use super::{Reason, trim};

/// One component of an output leaf, and of the input leaf that it feeds.
#[derive(Clone, Copy)]
pub struct Channel {
    pub output: usize,
    pub input: usize,
    pub component: usize,
}

/// What is to share one slot.
pub type Pack = Vec<Channel>;

/// Components of one class can share a slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class {
    interpolation: u32,
    /// `None` where all bits count.
    relaxed: Option<Precision>,
    /// What its components can all be carried as.
    carrier: Scalar,
}

impl Class {
    pub fn new(
        boundary: &Boundary,
        interpolation: Qualifier,
        precision: Precision,
        scalar: Scalar,
    ) -> Class {
        let relaxed = Some(precision).filter(|precision| precision.is_relaxed());
        let keeps_bits = !boundary.is_interpolated || interpolation.contains(Qualifier::FLAT);
        let carrier = match scalar {
            Scalar::U32 if relaxed.is_none() => Scalar::I32,
            Scalar::F32 if relaxed.is_none() && keeps_bits && boundary.can_cast_bits => Scalar::I32,
            own => own,
        };
        Class {
            interpolation: interpolation.bits(),
            relaxed,
            carrier,
        }
    }
}

/// The packs of a boundary. There are none if they would gain nothing.
pub fn choose(boundary: &Boundary) -> Vec<Pack> {
    let mut classes: BTreeMap<Class, Vec<Pack>> = BTreeMap::new();
    let mut has_idle_leaves = false;
    for (output, input) in movable(boundary) {
        let channel = |component| Channel {
            output,
            input,
            component,
        };
        let channels: Pack = live(boundary, output, input).iter().map(channel).collect();
        match channels.is_empty() {
            true => has_idle_leaves = true,
            false => classes
                .entry(class(boundary, input))
                .or_default()
                .push(channels),
        }
    }
    let mut packs: Vec<Pack> = classes
        .into_values()
        .flat_map(|leaves| fill_class(boundary, leaves))
        .collect();
    packs.retain(|pack| !is_plain_variable(boundary, pack));

    let [before, after] = [&[][..], &packs].map(|packs| slots_with(boundary, packs));
    // An array or block takes up room even with the elements or members that nothing reads.
    if after < before || (after == before && has_idle_leaves) {
        packs
    } else {
        Vec::new()
    }
}

/// How many slots the consumer reads once these packs are made.
pub fn slots_with(boundary: &Boundary, packs: &[Pack]) -> usize {
    let channels = packs.iter().flatten();
    let moved: FxHashSet<usize> = channels.map(|channel| channel.input).collect();
    boundary.inputs.slots_read(|leaf| !moved.contains(&leaf)) + packs.len()
}

/// For each input leaf, whether it has an output, and both their variables can be given up.
pub fn free_inputs(boundary: &Boundary) -> Vec<bool> {
    let free_variables = |side: &Side| -> Vec<bool> {
        let is_free = |variable| {
            side.leaves_of(variable)
                .iter()
                .all(|leaf| leaf.pin.is_none())
        };
        side.variables.iter().map(is_free).collect()
    };
    let (outputs, inputs) = (&boundary.outputs, &boundary.inputs);
    let (can_leave, can_arrive) = (free_variables(outputs), free_variables(inputs));
    let is_free = |(input, source): (&Leaf, &Option<usize>)| {
        can_arrive[input.variable]
            && source.is_some_and(|output| can_leave[outputs.leaves[output].variable])
    };
    inputs
        .leaves
        .iter()
        .zip(&boundary.sources)
        .map(is_free)
        .collect()
}

/// The variables that leave room in their slots, and that only a variable index keeps in place.
pub fn held_back_by_indices(side: &Side) -> Vec<GlobalId> {
    let is_held_back = |variable: &&Variable| {
        let leaves = || side.leaves_of(variable).iter();
        let mut pins = leaves().filter_map(|leaf| leaf.pin).peekable();
        pins.peek().is_some()
            && pins.all(|pin| pin == Reason::Indirect)
            && leaves().any(|leaf| !leaf.ty.width().is_multiple_of(leaf.slot_width()))
    };
    let variables = side.variables.iter().filter(is_held_back);
    variables.map(|variable| variable.global).collect()
}

/// The links whose two variables can both be given up, and leave something to gain.
fn movable(boundary: &Boundary) -> impl Iterator<Item = (usize, usize)> + '_ {
    let inputs = &boundary.inputs;
    let is_worth_moving = |variable: &Variable| {
        let leaves = || inputs.leaves_of(variable).iter();
        let is_full = |leaf: &Leaf| {
            leaf.read == leaf.components() && leaf.read.count().is_multiple_of(leaf.slot_width())
        };
        leaves().any(|leaf| !leaf.read.is_empty()) && !leaves().all(is_full)
    };
    let is_worth: Vec<bool> = inputs.variables.iter().map(is_worth_moving).collect();
    let is_free = free_inputs(boundary);
    let links = boundary.links();
    links.filter(move |&(_, input)| is_free[input] && is_worth[inputs.leaves[input].variable])
}

/// The components of a link that need room. After `trim-varyings`, all of them are read.
fn live(boundary: &Boundary, output: usize, input: usize) -> ComponentMask {
    let input = &boundary.inputs.leaves[input];
    let written = boundary.writes.select(output, History::is_defined);
    match trim::constant(input, &History::default()) {
        Some(_) => written,
        None => written | input.read,
    }
}

fn class(boundary: &Boundary, input: usize) -> Class {
    let leaf = &boundary.inputs.leaves[input];
    Class::new(
        boundary,
        boundary.interpolation(leaf),
        leaf.precision,
        leaf.scalar(),
    )
}

/// Scalar types are mixed only where that saves a slot.
fn fill_class(boundary: &Boundary, leaves: Vec<Pack>) -> Vec<Pack> {
    let leaf_of = |channels: &Pack| &boundary.inputs.leaves[channels[0].input];
    let capacity = leaf_of(&leaves[0]).slot_width();
    let mut by_scalar: BTreeMap<Scalar, Vec<Pack>> = BTreeMap::new();
    for channels in &leaves {
        by_scalar
            .entry(leaf_of(channels).scalar())
            .or_default()
            .push(channels.clone());
    }
    let apart: Vec<Pack> = by_scalar
        .into_values()
        .flat_map(|alike| bins::fill(alike, capacity))
        .collect();
    let mixed = bins::fill(leaves, capacity);
    if mixed.len() < apart.len() {
        mixed
    } else {
        apart
    }
}

/// Whether a pack would only give a new name to a variable that takes one slot.
fn is_plain_variable(boundary: &Boundary, pack: &Pack) -> bool {
    let Channel { output, input, .. } = pack[0];
    let leaves = [
        &boundary.outputs.leaves[output],
        &boundary.inputs.leaves[input],
    ];
    pack.iter().all(|channel| channel.input == input)
        && pack.len() == live(boundary, output, input).count()
        && leaves
            .iter()
            .all(|leaf| leaf.path.is_empty() && leaf.ty.width() <= leaf.slot_width())
}
