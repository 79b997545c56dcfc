//! Makes the old varyings between two stages match by name, and gives each input an output.

use rustc_hash::FxHashSet;
use tepui_ir::{
    AddressSpace, Alu, ArrayLength, Builtin, Global, GlobalId, Intrinsic, LayoutId, Module, Op,
    Type,
};
use tepui_source::Diagnostic;

use super::{fixed_location, make_plain};
use crate::declared::Declared;
use crate::interface::connect;
use crate::relaxed::conventions::{adjust_input, declare_builtin, find};
use crate::relaxed::edit::{self, find_or_declare};

pub fn join(producer: &mut Module, consumer: &mut Module) -> Result<(), Diagnostic> {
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
