//! `move-to-vertex`: computes for each vertex what the fragment stage would for each fragment.
//!
//! Interpolation is linear, so `a * 0.5 + b` may be interpolated in place of `a` and `b`, and any
//! function of flat inputs may be passed flat. `graph` finds such expressions, a component at a
//! time, and `choice` picks those that pay on a scalar GPU and fit the slots. Each becomes a scalar
//! varying. `trim-varyings` then drops the inputs that they replace, and `pack-varyings` packs them.
//!
//! A varying that is `steady` goes the other way, as the uniform that it copies, or becomes flat.

mod choice;
mod fragment;
mod graph;
mod steady;
mod steps;
mod trace;
mod uniforms;
mod vertex;

use rustc_hash::FxHashMap;
use tepui_ir::{AddressSpace, Global, GlobalId, Module};

use self::graph::{Node, NodeId};
use super::boundary::Boundary;
use super::pack;

/// The varying that carries each moved node, in one of the two stages.
type Carriers = FxHashMap<NodeId, GlobalId>;

/// What is to move from a fragment stage to the vertex stage before it.
struct Plan {
    trace: trace::Trace,
    moved: Vec<NodeId>,
}

impl Plan {
    /// `None` if nothing is worth moving.
    fn new(boundary: &Boundary, vertex: &Module, fragment: &Module) -> Option<Plan> {
        let trace = trace::Trace::new(boundary, vertex, fragment)?;
        let moved = choice::choose(boundary, &trace);
        (!moved.is_empty()).then_some(Plan { trace, moved })
    }

    /// Gives the names of the new varyings. Both stages are left with dead code.
    fn apply(
        &self,
        boundary: &Boundary,
        vertex: &mut Module,
        fragment: &mut Module,
    ) -> Vec<String> {
        let names = pack::fresh_names("moved", self.moved.len(), [vertex, fragment]);
        let carriers = |module: &mut Module, space| {
            let declare = |(&id, name): (&NodeId, &String)| {
                (id, declare(module, space, name, &self.trace.graph[id]))
            };
            self.moved.iter().zip(&names).map(declare).collect()
        };
        let outputs: Carriers = carriers(vertex, AddressSpace::Output);
        let inputs: Carriers = carriers(fragment, AddressSpace::Input);
        vertex::compute(vertex, fragment, boundary, &self.trace.graph, &outputs);
        fragment::read(fragment, &self.trace, &inputs);
        names
    }
}

fn declare(module: &mut Module, space: AddressSpace, name: &str, node: &Node) -> GlobalId {
    let mut global = Global::new(module.names.intern(name), node.ty, space);
    (global.is_mentioned, global.is_written) = (true, space == AddressSpace::Output);
    global.qualifiers.flags = node.rate.interpolation();
    global.qualifiers.precision = node.precision;
    module.add_global(global)
}
