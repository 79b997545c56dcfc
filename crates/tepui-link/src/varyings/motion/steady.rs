//! Finds the varyings that are the same at every vertex, since they depend on uniforms alone.

use rustc_hash::FxHashMap;
use tepui_ir::{AddressSpace, Body, Module, Op, Qualifier, Value};

use super::uniforms::{self, Place};
use crate::varyings::boundary::Boundary;
use crate::varyings::homes::{Cell, Home, Homes};
use crate::varyings::pack;

pub enum Steady {
    /// A component of a loose uniform, as the vertex stage names it.
    Copy(Place),
    Computed,
}

/// By input leaf and component.
pub type Steadiness = FxHashMap<(usize, usize), Steady>;

pub fn find(boundary: &Boundary, vertex: &Module, fragment: &Module) -> Steadiness {
    let mut found = Steadiness::default();
    let mut bodies = vertex.functions.iter().filter_map(|one| one.body.as_ref());
    // A history does not tell which function its values are of.
    let (Some(body), None) = (bodies.next(), bodies.next()) else {
        return found;
    };
    let (is_uniform, is_free) = (uniform_values(vertex, body), pack::free_inputs(boundary));
    for (output, input) in boundary.links() {
        let leaf = &boundary.inputs.leaves[input];
        // Reading a `sample` input makes the shader run for each sample.
        if !is_free[input] || leaf.has(Qualifier::SAMPLE) {
            continue;
        }
        for component in leaf.read.iter() {
            let Some((value, path, picked)) =
                boundary.writes.histories[output][component].only_value()
            else {
                continue;
            };
            if is_uniform.get(value.index()) != Some(&true) {
                continue;
            }
            let place = match body.view(value) {
                Some((Op::Load, &[pointer])) => uniforms::find(fragment, vertex, body, pointer),
                _ => None,
            };
            let steady = place.map_or(Steady::Computed, |mut place| {
                place.path.extend_from_slice(path);
                place.component += picked;
                Steady::Copy(place)
            });
            found.insert((input, component), steady);
        }
    }
    found
}

/// For each value, whether it depends on constants and uniforms alone.
fn uniform_values(module: &Module, body: &Body) -> Vec<bool> {
    let mut is_uniform = vec![false; body.value_count()];
    body.walk(Body::ROOT, &mut |value, inst| {
        let holds = |&operand: &Value| match operand.as_global().map(|id| module.global(id).space) {
            Some(space) => matches!(space, AddressSpace::Uniform | AddressSpace::UniformBlock),
            None => is_uniform.get(operand.index()) != Some(&false),
        };
        is_uniform[value.index()] =
            (inst.op.is_pure() || inst.op == Op::Load) && body.operands(inst).iter().all(holds);
    });
    is_uniform
}

/// Gives each input that only copies a uniform a home in that uniform, which the fragment stage gains.
pub fn read_uniforms_directly(
    boundary: &Boundary,
    vertex: &Module,
    fragment: &mut Module,
) -> Option<Homes> {
    let found = find(boundary, vertex, fragment);
    let mut homes = Homes::new(&boundary.inputs);
    for (input, leaf) in boundary.inputs.leaves.iter().enumerate() {
        let copied = |component| match found.get(&(input, component)) {
            Some(Steady::Copy(place)) => Some(place),
            _ => None,
        };
        if leaf
            .read
            .iter()
            .all(|component| copied(component).is_none())
        {
            continue;
        }
        for component in leaf.read.iter() {
            let (cell, component_there) = copied(component).map_or((input, component), |place| {
                (
                    homes.add_cell(cell(vertex, fragment, place)),
                    place.component,
                )
            });
            homes.set(
                input,
                component,
                Home::Lane {
                    cell,
                    component: component_there,
                },
            );
        }
    }
    homes.unless_unchanged()
}

fn cell(vertex: &Module, fragment: &mut Module, place: &Place) -> Cell {
    let global = uniforms::share(fragment, vertex, place.global);
    let declared = fragment.global(global);
    Cell {
        global,
        path: place.path.clone(),
        ty: place
            .path
            .iter()
            .fold(declared.ty, |ty, &index| fragment.types.part(ty, index)),
        precision: declared.qualifiers.precision,
    }
}
