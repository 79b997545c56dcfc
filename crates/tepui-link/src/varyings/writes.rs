//! Finds what a stage stores in each component of its outputs.
//!
//! An output that is not written is undefined, so it may be taken to hold anything. That is why
//! no order of stores, and no path through the code, needs to be followed.

use std::ops::Range;

use smallvec::SmallVec;
use tepui_ir::{Body, ComponentMask, ConstData, Effects, Inst, Module, Op, Value};

use super::side::{Path, Side, Target};

/// How many shuffles a component is traced through. Optimised code needs one.
const MAX_TRACE: usize = 4;

/// Where a stored component comes from.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Origin {
    Undefined,
    Bits(u64),
    /// A component of a part of a value.
    Computed(Value, Path, usize),
}

/// What each stretch of straight code leaves in one component. Nothing inside a stretch shows the
/// outputs to others, so components with equal histories are equal whenever that happens.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct History(SmallVec<[(u32, Origin); 1]>);

impl History {
    pub fn is_stored(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn is_defined(&self) -> bool {
        self.defined().next().is_some()
    }

    /// The bits that every store leaves. Where none leaves any, zero serves.
    pub fn constant(&self) -> Option<u64> {
        match self.defined().next() {
            None => Some(0),
            Some(first @ Origin::Bits(bits)) => self
                .defined()
                .all(|origin| origin == first)
                .then_some(*bits),
            Some(_) => None,
        }
    }

    /// The value, the path into it and the component that every store leaves.
    pub fn only_value(&self) -> Option<(Value, &Path, usize)> {
        match self.defined().next()? {
            first @ Origin::Computed(value, path, component) => {
                (self.defined().all(|origin| origin == first)).then_some((*value, path, *component))
            }
            _ => None,
        }
    }

    fn defined(&self) -> impl Iterator<Item = &Origin> {
        let origins = self.0.iter().map(|(_, origin)| origin);
        origins.filter(|&origin| *origin != Origin::Undefined)
    }

    fn record(&mut self, stretch: u32, origin: Origin) {
        if self.0.last().is_some_and(|last| last.0 == stretch) {
            self.0.pop();
        }
        self.0.push((stretch, origin));
    }
}

pub struct Writes {
    /// For each component of each leaf.
    pub histories: Vec<[History; 4]>,
    /// The leaves that each store with a variable index may write.
    pub indirect: Vec<Range<usize>>,
}

impl Writes {
    pub fn new(module: &Module, outputs: &Side) -> Writes {
        let mut writes = Writes {
            histories: vec![Default::default(); outputs.leaves.len()],
            indirect: Vec::new(),
        };
        let mut stretch = 0;
        for body in module
            .functions
            .iter()
            .filter_map(|function| function.body.as_ref())
        {
            body.walk(
                Body::ROOT,
                &mut |value, inst| match (inst.op, body.operands(inst)) {
                    (Op::Store | Op::StoreMasked(_) | Op::Copy, &[pointer, _]) => {
                        if let Some(target) = outputs.target(module, body, pointer) {
                            let store = Store {
                                module,
                                body,
                                value,
                                inst,
                                stretch,
                            };
                            writes.add(outputs, &store, &target);
                        }
                    }
                    (op, _) => {
                        let is_seen = op.effects().contains(Effects::SYNCHRONISES);
                        stretch +=
                            u32::from(is_seen || op.is_terminator() || op.control().is_some());
                    }
                },
            );
        }
        writes
    }

    /// The components of a leaf that `holds` for.
    pub fn select(&self, leaf: usize, holds: impl Fn(&History) -> bool) -> ComponentMask {
        (0..4)
            .filter(|&component| holds(&self.histories[leaf][component]))
            .collect()
    }

    fn add(&mut self, outputs: &Side, store: &Store, target: &Target) {
        if !target.is_exact {
            self.indirect.push(target.leaves.clone());
        }
        for index in target.leaves.clone() {
            let leaf = &outputs.leaves[index];
            let rest = &leaf.path[target.depth..];
            let mask = match target.is_exact {
                true => written_components(store.inst.op, target, leaf.components()),
                false => leaf.components(),
            };
            for component in mask.iter() {
                let origin = match target.is_exact && store.inst.op != Op::Copy {
                    true => store.origin(rest, mask.rank(component)),
                    false => Origin::Computed(store.value, rest.into(), component),
                };
                self.histories[index][component].record(store.stretch, origin);
            }
        }
    }
}

/// Of the components of one of its leaves, those that a store through an exact pointer writes.
pub fn written_components(op: Op, target: &Target, all: ComponentMask) -> ComponentMask {
    match (op, target.component) {
        (Op::StoreMasked(mask), _) => mask,
        (_, Some(component)) => ComponentMask::only(component),
        _ => all,
    }
}

struct Store<'a> {
    module: &'a Module,
    body: &'a Body,
    value: Value,
    inst: &'a Inst,
    stretch: u32,
}

impl Store<'_> {
    /// The origin of a component of the part of the stored value that `path` names.
    fn origin(&self, mut path: &[u32], mut component: usize) -> Origin {
        let mut value = self.body.operands(self.inst)[1];
        while let Some((&index, rest)) = path.split_first()
            && let Some(part) = self.part(value, index as usize)
        {
            (value, path) = (part, rest);
        }
        for _ in 0..if path.is_empty() { MAX_TRACE } else { 0 } {
            (value, component) = match (self.body.view(value), self.part(value, component)) {
                (Some((Op::Shuffle(lanes), sources)), _) => {
                    let lane = lanes.get(component);
                    (sources[lane.source], lane.component)
                }
                (Some((Op::Extract(index), &[whole])), _)
                    if self.module.type_of(self.body, whole).is_vector() =>
                {
                    (whole, index as usize)
                }
                (_, Some(scalar)) => (scalar, 0),
                _ => break,
            };
        }
        match value
            .as_const()
            .map(|constant| self.module.constants.data(constant))
        {
            Some(ConstData::Undefined) => Origin::Undefined,
            Some(ConstData::Bits(bits)) => Origin::Bits(bits[component]),
            _ => Origin::Computed(value, path.into(), component),
        }
    }

    /// A part of a value that lists its parts.
    fn part(&self, whole: Value, index: usize) -> Option<Value> {
        let constant = whole
            .as_const()
            .map(|constant| self.module.constants.data(constant));
        match (constant, self.body.view(whole)) {
            (Some(ConstData::Composite(parts)), _) => Some(parts[index].into()),
            (_, Some((Op::Construct, parts))) => Some(parts[index]),
            _ => None,
        }
    }
}
