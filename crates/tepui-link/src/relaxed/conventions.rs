//! What OpenGL does around a shader and Vulkan does not, or does in another way.

use tepui_ir::{
    AddressSpace, Alu, ArrayLength, Builtin, GlobalId, Intrinsic, Module, Op, Qualifier, Type,
    Value,
};
use tepui_opt::rebuild::Folder;

use super::Options;
use super::edit::{self, find_or_declare};

const COLOURS: [Builtin; 4] = [
    Builtin::FrontColor,
    Builtin::BackColor,
    Builtin::FrontSecondaryColor,
    Builtin::BackSecondaryColor,
];

/// A built-in that the source mentions.
pub(super) fn find(module: &Module, builtin: Builtin, space: AddressSpace) -> Option<GlobalId> {
    module.global_ids().find(|&id| {
        let global = module.global(id);
        (global.builtin, global.space) == (Some(builtin), space) && global.is_mentioned
    })
}

pub(super) fn declare_builtin(
    module: &mut Module,
    builtin: Builtin,
    ty: Type,
    space: AddressSpace,
) -> GlobalId {
    let id = find_or_declare(module, builtin.name(), ty, space);
    module.global_mut(id).builtin = Some(builtin);
    id
}

/// Has the code read what `compute` makes of an input's value.
pub(super) fn adjust_input(
    module: &mut Module,
    input: GlobalId,
    compute: impl FnOnce(&mut Folder, Value) -> Value,
) {
    let private = edit::shadow(module, input);
    edit::on_entry(module, |out| {
        let given = out.load(input.into());
        let adjusted = compute(out, given);
        out.raw.store(private.into(), adjusted);
    });
}

pub(super) fn translate_inputs(module: &mut Module, options: &Options) {
    for id in module.global_ids() {
        match module.global(id).builtin {
            Some(Builtin::VertexId) => rename(module, id, Builtin::VertexIndex),
            Some(Builtin::InstanceId) => count_instances_from_zero(module, id),
            Some(Builtin::FragCoord) => move_fragment_origin(module, id, options),
            // OpenGL counts from the edge at which `gl_FragCoord.y` is greatest.
            Some(Builtin::PointCoord) if !options.invert_y => {
                adjust_input(module, id, |out, given| {
                    let one = out.raw.splat_number(Type::F32, 1.0);
                    flip_y(out, given, one)
                });
            }
            // It is only a hint.
            Some(Builtin::BoundingBox) => drop(edit::shadow(module, id)),
            _ => {}
        }
    }
    if find(module, Builtin::FixedAttribute, AddressSpace::Input).is_some() {
        edit::rewrite(module, |out, inst, operands| {
            let is_transform = inst.op == Op::Intrinsic(Intrinsic::FixedTransform);
            is_transform.then(|| out.alu(Alu::MatrixMul, inst.ty, operands))
        });
    }
}

fn rename(module: &mut Module, id: GlobalId, builtin: Builtin) {
    module.global_mut(id).name = module.names.intern(builtin.name());
    module.global_mut(id).builtin = Some(builtin);
}

fn count_instances_from_zero(module: &mut Module, id: GlobalId) {
    // Extensions give both a second name, but SPIR-V takes only one variable for each.
    let Some(index) = find(module, Builtin::InstanceIndex, AddressSpace::Input) else {
        rename(module, id, Builtin::InstanceIndex);
        let base = find(module, Builtin::BaseInstance, AddressSpace::Input).unwrap_or_else(|| {
            declare_builtin(
                module,
                Builtin::BaseInstance,
                Type::I32,
                AddressSpace::Input,
            )
        });
        module.global_mut(id).is_mentioned = true;
        return adjust_input(module, id, |out, index| subtract_base(out, index, base));
    };
    if let Some(base) = find(module, Builtin::BaseInstance, AddressSpace::Input) {
        let private = edit::shadow(module, id);
        edit::on_entry(module, |out| {
            let index = out.load(index.into());
            let instance = subtract_base(out, index, base);
            out.raw.store(private.into(), instance);
        });
    }
}

fn subtract_base(out: &mut Folder, index: Value, base: GlobalId) -> Value {
    let base = out.load(base.into());
    out.alu(Alu::Sub, Type::I32, &[index, base])
}

/// Vulkan has neither `origin_upper_left`, in OpenGL's sense, nor `pixel_center_integer`.
fn move_fragment_origin(module: &mut Module, id: GlobalId, options: &Options) {
    // In a picture that has been turned over, rows count from the top already.
    let is_flipped = std::mem::take(&mut module.modes.origin_upper_left) && !options.invert_y;
    let is_integer = std::mem::take(&mut module.modes.pixel_center_integer);
    if !is_flipped && !is_integer {
        return;
    }
    let name = "gl_FramebufferHeight";
    let height =
        is_flipped.then(|| find_or_declare(module, name, Type::F32, AddressSpace::Uniform));
    adjust_input(module, id, |out, mut position| {
        if let Some(height) = height {
            let height = out.load(height.into());
            position = flip_y(out, position, height);
        }
        if is_integer {
            let half = u64::from(0.5f32.to_bits());
            let half = out.constants().vector(Type::VEC4, &[half, half, 0, 0]);
            position = out.alu(Alu::Sub, Type::VEC4, &[position, half.into()]);
        }
        position
    });
}

fn flip_y(out: &mut Folder, vector: Value, extent: Value) -> Value {
    let y = out.extract(vector, 1);
    let flipped = out.alu(Alu::Sub, Type::F32, &[extent, y]);
    replace(out, vector, 1, flipped)
}

fn replace(out: &mut Folder, vector: Value, component: usize, scalar: Value) -> Value {
    let mut lanes: Vec<_> = (0..out.ty(vector).width()).map(|c| (vector, c)).collect();
    lanes[component] = (scalar, 0);
    out.raw.gather(&lanes)
}

/// For the last stage before the rasteriser.
pub(super) fn finish_vertices(module: &mut Module, options: &Options) {
    for colour in COLOURS {
        adjust_output(module, colour, |out, colour| {
            let [low, high] = [0.0, 1.0].map(|bound| out.raw.splat_number(Type::VEC4, bound));
            out.alu(Alu::Clamp, Type::VEC4, &[colour, low, high])
        });
    }
    if options.remap_depth {
        adjust_output(module, Builtin::Position, |out, position| {
            let [z, w] = [2, 3].map(|component| out.extract(position, component));
            let sum = out.alu(Alu::Add, Type::F32, &[z, w]);
            let half = out.raw.splat_number(Type::F32, 0.5);
            let depth = out.alu(Alu::Mul, Type::F32, &[sum, half]);
            replace(out, position, 2, depth)
        });
    }
    if let Some(vertex) = find(module, Builtin::ClipVertex, AddressSpace::Output) {
        clip_by_distances(module, vertex, options.clip_planes.max(1));
    }
}

fn adjust_output(
    module: &mut Module,
    builtin: Builtin,
    compute: impl Fn(&mut Folder, Value) -> Value,
) {
    let Some(output) = find(module, builtin, AddressSpace::Output) else {
        return;
    };
    let private = edit::shadow(module, output);
    edit::on_each_vertex(module, |out| {
        let written = out.load(private.into());
        let adjusted = compute(out, written);
        out.raw.store(output.into(), adjusted);
    });
}

/// A plane of zeros clips nothing, and so stands for one that is disabled.
fn clip_by_distances(module: &mut Module, vertex: GlobalId, count: u32) {
    let private = edit::shadow(module, vertex);
    module.global_mut(vertex).is_mentioned = false;
    let [planes, distances] =
        [Type::VEC4, Type::F32].map(|ty| module.types.array(ty, ArrayLength::Literal(count)));
    let planes = find_or_declare(module, "gl_ClipPlane", planes, AddressSpace::Uniform);
    let output = declare_builtin(
        module,
        Builtin::ClipDistance,
        distances,
        AddressSpace::Output,
    );
    let global = module.global_mut(output);
    (global.ty, global.is_written) = (distances, true);
    global.qualifiers.flags.remove(Qualifier::IMPLICIT_LENGTH);
    edit::on_each_vertex(module, |out| {
        let vertex = out.load(private.into());
        for index in 0..count {
            let plane = out.access_part(planes.into(), index);
            let plane = out.load(plane);
            let distance = out.alu(Alu::Dot, Type::F32, &[vertex, plane]);
            let target = out.access_part(output.into(), index);
            out.raw.store(target, distance);
        }
    });
}
