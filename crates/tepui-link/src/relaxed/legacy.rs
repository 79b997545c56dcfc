//! Turns the fixed-function pipeline's attributes, varyings and colour outputs into declared
//! variables, which keep their names.

use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::{
    AddressSpace, Alu, ArrayLength, Builtin, Global, GlobalId, Intrinsic, LayoutId, Module, Op,
    Qualifier, Stage, Type,
};
use tepui_source::Diagnostic;

use super::conventions::{adjust_input, declare_builtin, find};
use super::edit::{self, find_or_declare};
use crate::Separation;
use crate::declared::Declared;
use crate::interface::{connect, location_count, ports};
use crate::usage::Usage;

/// Where drivers have always put the attributes, with `gl_MultiTexCoord0` to `7` from 8 on.
const ATTRIBUTES: [(&str, u32); 5] = [
    ("gl_Vertex", 0),
    ("gl_Normal", 2),
    ("gl_Color", 3),
    ("gl_SecondaryColor", 4),
    ("gl_FogCoord", 5),
];
const FIRST_TEXTURE_ATTRIBUTE: u32 = 8;

/// The location of a varying whose other end is not in the program. These lie past the 16 that
/// every device has, where the shader's own varyings seldom reach.
fn fixed_location(builtin: Builtin) -> Option<u32> {
    Some(match builtin {
        Builtin::FrontColor | Builtin::Color => 16,
        Builtin::FrontSecondaryColor | Builtin::SecondaryColor => 17,
        Builtin::BackColor => 18,
        Builtin::BackSecondaryColor => 19,
        Builtin::FogFragCoord => 20,
        Builtin::ClipVertex => 21,
        Builtin::TexCoord => 22,
        _ => return None,
    })
}

/// Gives each old member of `gl_in` and `gl_out` that is used an array of its own.
pub(super) fn separate_from_blocks(module: &mut Module) {
    if matches!(
        module.stage,
        Stage::Vertex | Stage::Fragment | Stage::Compute
    ) {
        return;
    }
    let mut arrays: FxHashMap<(GlobalId, Builtin), GlobalId> = FxHashMap::default();
    edit::redirect(module, |out, block, indices| {
        let &[vertex, member, ref rest @ ..] = indices else {
            return None;
        };
        let module = &mut *out.raw.module;
        let (element, vertices) = module.types.as_array(module.global(block).ty)?;
        let members = &module.types.as_struct(element)?.members;
        let member = members.get(module.as_integer(member)? as usize)?.clone();
        let builtin = member
            .builtin
            .filter(|&one| fixed_location(one).is_some())?;
        let array = *arrays.entry((block, builtin)).or_insert_with(|| {
            let array = Global {
                name: member.name,
                ty: module.types.array(member.ty, vertices),
                qualifiers: member.qualifiers,
                builtin: Some(builtin),
                ..module.global(block).clone()
            };
            module.add_global(array)
        });
        Some(out.access(array.into(), &[&[vertex], rest].concat()))
    });
}

pub(super) fn declare(stages: &mut [Module], separation: Separation) -> Result<(), Diagnostic> {
    let is_joined = separation != Separation::Stages;
    for module in stages.iter_mut() {
        drop_unused(module);
        match module.stage {
            Stage::Vertex => declare_attributes(module)?,
            Stage::Fragment => declare_colour_outputs(module),
            _ => {}
        }
    }
    for consumer in (1..stages.len()).filter(|_| is_joined) {
        let (before, after) = stages.split_at_mut(consumer);
        join(&mut before[consumer - 1], &mut after[0])?;
    }
    for global in stages.iter_mut().flat_map(|module| &mut module.globals) {
        if let Some(location) = global.builtin.and_then(fixed_location) {
            make_plain(global, Some(location));
        }
    }
    Ok(())
}

fn make_plain(global: &mut Global, location: Option<u32>) {
    global.builtin = None;
    let flags = &mut global.qualifiers.flags;
    flags.remove(Qualifier::REDECLARED | Qualifier::REDECLARED_IN_BLOCK);
    if let Some(location) = location {
        global.qualifiers.resolve(LayoutId::Location, location);
    }
}

/// Drops the old built-ins that are only redeclared.
fn drop_unused(module: &mut Module) {
    let usage = Usage::new(module);
    let stays = |id| {
        let global = module.global(id);
        let is_old = global.builtin.and_then(fixed_location).is_some();
        let is_captured = global.qualifiers.get(LayoutId::XfbOffset).is_some();
        !is_old || global.is_mentioned || is_captured || usage.is_active(id)
    };
    let stays: Vec<bool> = module.global_ids().map(stays).collect();
    module.retain_globals(|id| stays[id.index()]);
}

fn declare_attributes(module: &mut Module) -> Result<(), Diagnostic> {
    let taken = locations_of_attributes(module)?;
    for id in module.global_ids() {
        let global = module.global(id);
        let is_old = matches!(
            global.builtin,
            Some(Builtin::FixedAttribute | Builtin::Color | Builtin::SecondaryColor)
        );
        if is_old {
            let name = module.names.text(global.name);
            let unit = name.strip_prefix("gl_MultiTexCoord");
            let usual = match unit.and_then(|unit| unit.parse::<u32>().ok()) {
                Some(unit) => Some(FIRST_TEXTURE_ATTRIBUTE + unit),
                None => ATTRIBUTES.iter().find(|row| row.0 == name).map(|row| row.1),
            };
            let is_free = |&location: &u32| (0..4).all(|c| !taken.contains(&(location, c)));
            make_plain(module.global_mut(id), usual.filter(is_free));
        }
    }
    Ok(())
}

/// Each location and component that the source has taken. OpenGL lets attributes share
/// those, and gives a `dvec4` only one location.
fn locations_of_attributes(module: &Module) -> Result<FxHashSet<(u32, u32)>, Diagnostic> {
    /// No device has more.
    const MAX_ATTRIBUTES: usize = 256;
    let mut taken = FxHashSet::default();
    for port in ports(module, AddressSpace::Input) {
        let attribute = port.declared(module);
        let Some(first) = attribute.layout(LayoutId::Location) else {
            continue;
        };
        let component = attribute.layout(LayoutId::Component).unwrap_or(0);
        let count = MAX_ATTRIBUTES.min(location_count(attribute) as usize);
        let element = attribute.innermost();
        let words = element
            .component()
            .map_or(1, |scalar| scalar.bits().div_ceil(32));
        let components = component..4.min(component + words * element.width() as u32);
        let locations = (first..=u32::MAX).take(count);
        let mut places = locations.flat_map(|at| components.clone().map(move |one| (at, one)));
        if !places.all(|place| taken.insert(place)) {
            return Err(attribute.error(format!(
                "{attribute} shares a location with another attribute, which is not supported in Vulkan"
            )));
        }
    }
    Ok(taken)
}

fn declare_colour_outputs(module: &mut Module) {
    for id in module.global_ids() {
        let global = module.global(id);
        let is_old = matches!(global.builtin, Some(Builtin::FragColor | Builtin::FragData));
        if !is_old || !global.is_mentioned {
            continue;
        }
        if let Some(length) = elements_in_use(module, id) {
            module.global_mut(id).ty = module.types.array(Type::VEC4, ArrayLength::Literal(length));
        }
        make_plain(module.global_mut(id), Some(0));
    }
}

/// One more than the highest index into an array, if only constants index it.
pub(super) fn elements_in_use(module: &Module, array: GlobalId) -> Option<u32> {
    let mut length = module.types.as_array(module.global(array).ty).map(|_| 1);
    edit::for_each_inst(module, |_, inst, operands| {
        if operands.contains(&array.into()) {
            let index = operands.get(1).filter(|_| inst.op == Op::Access);
            let index = index.and_then(|&index| module.as_integer(index));
            length = length
                .zip(index)
                .map(|(old, at)| old.max((at as u32).saturating_add(1)));
        }
    });
    length
}

/// Makes the old varyings between two stages match by name, and gives each input an output.
fn join(producer: &mut Module, consumer: &mut Module) -> Result<(), Diagnostic> {
    let sides = [
        (Builtin::Color, Builtin::FrontColor, Builtin::BackColor),
        (
            Builtin::SecondaryColor,
            Builtin::FrontSecondaryColor,
            Builtin::BackSecondaryColor,
        ),
    ];
    for (visible, front, back) in sides {
        if let Some(input) = find(consumer, visible, AddressSpace::Input) {
            consumer.global_mut(input).name = consumer.names.intern(front.name());
            if find(producer, back, AddressSpace::Output).is_some() {
                choose_side(consumer, input, back)?;
            }
        }
    }
    let coordinates = find(producer, Builtin::TexCoord, AddressSpace::Output).zip(find(
        consumer,
        Builtin::TexCoord,
        AddressSpace::Input,
    ));
    for (module, space) in [
        (&mut *producer, AddressSpace::Output),
        (&mut *consumer, AddressSpace::Input),
    ] {
        let is_old = |one: &&mut Global| one.builtin.and_then(fixed_location).is_some();
        let side = module.globals.iter_mut().filter(|one| one.space == space);
        side.filter(is_old).for_each(|one| make_plain(one, None));
    }
    if let Some((output, input)) = coordinates {
        let length = coordinate_count(producer, output).max(coordinate_count(consumer, input));
        grow_coordinates(producer, output, length)?;
        grow_coordinates(consumer, input, length)?;
    }
    drop_unfed_inputs(producer, consumer);
    Ok(())
}

/// Two-sided colours are state, which a uniform now holds.
fn choose_side(module: &mut Module, front: GlobalId, back: Builtin) -> Result<(), Diagnostic> {
    if interpolated_inputs(module).contains(&front) {
        let message = "`interpolateAt` on a two-sided colour is not supported with `--relaxed`";
        return Err(Diagnostic::error(module.global(front).span, message));
    }
    let back = Global {
        name: module.names.intern(back.name()),
        ..module.global(front).clone()
    };
    let back = module.add_global(back);
    let faces_front = declare_builtin(
        module,
        Builtin::FrontFacing,
        Type::BOOL,
        AddressSpace::Input,
    );
    let is_two_sided = find_or_declare(module, "gl_TwoSide", Type::BOOL, AddressSpace::Uniform);
    adjust_input(module, front, |out, front| {
        let [back, faces_front, is_two_sided] =
            [back, faces_front, is_two_sided].map(|id| out.load(id.into()));
        let faces_back = out.alu(Alu::Not, Type::BOOL, &[faces_front]);
        let shows_back = out.alu(Alu::And, Type::BOOL, &[faces_back, is_two_sided]);
        let shows_back = out.splat(shows_back, 4);
        out.alu(Alu::Select, Type::VEC4, &[shows_back, back, front])
    });
    Ok(())
}

fn coordinate_count(module: &Module, id: GlobalId) -> u32 {
    let coordinates = Declared::new(module, module.global(id));
    coordinates.of_one_vertex().element_count()
}

/// Vulkan wants the same type on both sides.
fn grow_coordinates(module: &mut Module, id: GlobalId, length: u32) -> Result<(), Diagnostic> {
    if coordinate_count(module, id) == length {
        return Ok(());
    }
    let (old, mut is_used_whole) = (module.global(id).ty, false);
    edit::for_each_inst(module, |body, inst, operands| {
        is_used_whole |= inst.op != Op::Access
            && operands.iter().any(|&operand| {
                body.path(operand).0 == id.into()
                    && !module.type_of(body, operand).pointee().is_numeric()
            });
    });
    if is_used_whole {
        let message = "using all of a `gl_TexCoord` whose length differs between stages \
            is not supported with `--relaxed`";
        return Err(Diagnostic::error(module.global(id).span, message));
    }
    let mut ty = module.types.array(Type::VEC4, ArrayLength::Literal(length));
    if module.is_per_vertex(module.global(id))
        && let Some((_, vertices)) = module.types.as_array(old)
    {
        ty = module.types.array(ty, vertices);
    }
    module.global_mut(id).ty = ty;
    edit::retype(module);
    Ok(())
}

/// In OpenGL an input without an output is undefined. In Vulkan it is forbidden.
fn drop_unfed_inputs(producer: &Module, consumer: &mut Module) {
    let mut stays = interpolated_inputs(consumer);
    let connections = connect(producer, consumer);
    for connection in &connections {
        let is_placed = connection
            .input
            .declared(consumer)
            .layout(LayoutId::Location);
        if connection.output.is_some() || is_placed.is_some() {
            stays.insert(connection.input.global);
        }
    }
    let inputs = connections.iter().map(|one| one.input.global);
    if inputs.clone().all(|id| stays.contains(&id)) {
        return;
    }
    for id in inputs.filter(|id| !stays.contains(id)) {
        let global = consumer.global_mut(id);
        *global = Global::new(global.name, global.ty, AddressSpace::Private);
    }
    edit::retype(consumer);
}

/// The inputs that an `interpolateAt` function is given.
fn interpolated_inputs(module: &Module) -> FxHashSet<GlobalId> {
    use Intrinsic::{InterpolateAtCentroid, InterpolateAtOffset, InterpolateAtSample};
    let mut inputs = FxHashSet::default();
    edit::for_each_inst(module, |body, inst, operands| {
        if let Op::Intrinsic(InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset) =
            inst.op
        {
            inputs.extend(body.path(operands[0]).0.as_global());
        }
    });
    inputs
}
