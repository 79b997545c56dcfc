//! Reads a kernel's side-car, which `docs/intel-state.md` specifies, and finds what its names mean
//! in the module's interface.

mod json;
mod limits;
mod slots;
mod surfaces;
mod uniforms;

use serde_json::Value;
use tepui_eu::Device;
use tepui_ir::{Module, Stage};

use self::json::{flag, list, number, text};
pub(super) use self::slots::{Component, Slot};
pub(super) use self::surfaces::{Buffer, Surface};
pub(super) use self::uniforms::Constant;
use self::uniforms::Names;
use super::{Outcome, require};
use crate::executor::Interface;

const BARYCENTRICS: [&str; 6] = [
    "perspective_pixel",
    "perspective_centroid",
    "perspective_sample",
    "linear_pixel",
    "linear_centroid",
    "linear_sample",
];

/// All that the driver programs for a kernel.
pub(super) struct State {
    pub device: Device,
    pub stage: Stage,
    pub width: usize,
    pub scratch_bytes: usize,
    pub push: Push,
    pub surfaces: Vec<Surface>,
    /// For each sampler state, the uniform word that holds its unit.
    pub samplers: Vec<usize>,
    /// The number that chooses each function of the module.
    pub subroutines: Vec<u32>,
    /// Before GLSL 1.30, a shadow lookup obeys the texture's depth mode.
    pub has_scalar_shadows: bool,
    pub inputs: Vec<Slot>,
    pub outputs: Vec<Slot>,
    pub fragment: Fragment,
    pub compute: Compute,
}

pub(super) struct Push {
    /// Zero if the side-car does not say.
    pub first_register: usize,
    pub words: Vec<Constant>,
    /// Each has its surface, its first byte and its size.
    pub ranges: Vec<[usize; 3]>,
    pub per_thread: Vec<PerThread>,
}

#[derive(Clone, Copy)]
pub(super) enum PerThread {
    ThreadIndex,
    /// With the axis.
    Local(usize),
    LocalIndex,
}

pub(super) struct Fragment {
    /// For each enabled mode, whether it is without perspective.
    pub barycentrics: Vec<bool>,
    pub source_depth: bool,
    pub source_w: bool,
    pub position_offset: bool,
    pub coverage_mask: bool,
    pub kills: bool,
    pub computed_depth: bool,
    pub writes_sample_mask: bool,
    pub dual_source: bool,
    pub has_side_effects: bool,
    /// The output word of `gl_FragDepth`.
    pub depth: Option<usize>,
}

pub(super) struct Compute {
    pub local_size: [usize; 3],
    pub threads: usize,
    pub shared_bytes: usize,
    pub uses_barrier: bool,
}

impl State {
    pub fn new(module: &Module, interface: &Interface, side_car: &str) -> Outcome<State> {
        let json: Value = serde_json::from_str(side_car).map_err(|error| error.to_string())?;
        require(number(&json["format"]) == 1, "the format is not 1")?;
        require(
            text(&json["stage"]) == module.stage.short_name(),
            "the stage is another",
        )?;
        let names = Names::new(module, interface);
        let surface = |entry| surfaces::surface(&names, &json, entry);
        let sampler = |entry| Ok(names.element(entry)?.word);
        let function_number = |name| number(&json["subroutines"][module.names.text(name)]) as u32;
        let state = State {
            device: Device::from_name(text(&json["device"])).ok_or("the device is unknown")?,
            stage: module.stage,
            width: number(&json["width"]),
            scratch_bytes: number(&json["scratch_bytes"]),
            push: push(&names, &json["push"])?,
            surfaces: list(&json["surfaces"])
                .map(surface)
                .collect::<Outcome<_>>()?,
            samplers: list(&json["samplers"])
                .map(sampler)
                .collect::<Outcome<_>>()?,
            subroutines: module
                .functions
                .iter()
                .map(|it| function_number(it.name))
                .collect(),
            has_scalar_shadows: module.version.at_least(130, 100),
            inputs: slots::inputs(module, interface, &json),
            outputs: slots::outputs(interface, &json),
            fragment: fragment(interface, &json["fragment"])?,
            compute: Compute {
                local_size: [0, 1, 2]
                    .map(|axis| number(&json["compute"]["local_size"][axis]).max(1)),
                threads: number(&json["compute"]["threads"]),
                shared_bytes: number(&json["compute"]["shared_bytes"]),
                uses_barrier: flag(&json["compute"]["uses_barrier"]),
            },
        };
        state.check_limits()?;
        Ok(state)
    }
}

fn push(names: &Names, json: &Value) -> Outcome<Push> {
    let per_thread = |entry| match text(entry) {
        "thread_index" => Ok(PerThread::ThreadIndex),
        "local_x" => Ok(PerThread::Local(0)),
        "local_y" => Ok(PerThread::Local(1)),
        "local_z" => Ok(PerThread::Local(2)),
        "local_index" => Ok(PerThread::LocalIndex),
        _ => Err(format!("{entry} is not known in `per_thread`")),
    };
    let range = |entry: &Value| ["surface", "offset", "size"].map(|key| number(&entry[key]));
    Ok(Push {
        first_register: number(&json["first_register"]),
        words: list(&json["words"])
            .map(|entry| names.pushed(entry))
            .collect::<Outcome<_>>()?,
        ranges: list(&json["ranges"]).map(range).collect(),
        per_thread: list(&json["per_thread"])
            .map(per_thread)
            .collect::<Outcome<_>>()?,
    })
}

fn fragment(interface: &Interface, json: &Value) -> Outcome<Fragment> {
    let modes = list(&json["barycentrics"])
        .map(|mode| BARYCENTRICS.iter().position(|it| *it == text(mode)));
    let modes: Vec<usize> = modes
        .collect::<Option<_>>()
        .ok_or("a barycentric mode is unknown")?;
    require(
        modes.is_sorted_by(|a, b| a < b),
        "the barycentric modes are not in the payload's order",
    )?;
    let depth = interface
        .outputs
        .builtin(tepui_ir::Builtin::FragDepth)
        .next();
    Ok(Fragment {
        barycentrics: modes
            .iter()
            .map(|&mode| BARYCENTRICS[mode].starts_with("linear"))
            .collect(),
        source_depth: flag(&json["source_depth"]),
        source_w: flag(&json["source_w"]),
        position_offset: flag(&json["position_offset"]),
        coverage_mask: flag(&json["coverage_mask"]),
        kills: flag(&json["kills"]),
        computed_depth: flag(&json["computed_depth"]),
        writes_sample_mask: flag(&json["writes_sample_mask"]),
        dual_source: flag(&json["dual_source"]),
        has_side_effects: flag(&json["has_side_effects"]),
        depth: depth.map(|leaf| leaf.word),
    })
}
