//! Reads the binding table.

use serde_json::Value;
use tepui_ir::{AddressSpace, GlobalId, Image, LayoutId, Opaque};

use super::json::{flag, list, number, text};
use super::uniforms::{Constant, Names};
use crate::executor::colour_words;
use crate::executor::intel::{Outcome, require};
use crate::resources::{BufferKind, Format, block_count, first_uniform_buffer};

const MAX_UNIFORM_BYTES: usize = 1 << 24;

pub(crate) enum Surface {
    /// The output word of each channel. The null surface has none.
    RenderTarget([Option<usize>; 4]),
    /// The uniform word that holds its unit, and the sampler's type.
    Texture(usize, Image),
    /// The uniform word that holds its unit, and the format of the view.
    Image(usize, Option<Format>),
    Buffer(Buffer),
}

pub(crate) enum Buffer {
    /// One that the driver fills.
    Constants(Vec<Constant>),
    /// With its number among the stage's uniform buffers.
    UniformBlock(u32),
    /// With its binding point.
    Bound(BufferKind, u32),
}

pub(super) fn surface(names: &Names, side_car: &Value, entry: &Value) -> Outcome<Surface> {
    let module = names.module;
    let handle = || {
        let leaf = names.element(entry)?;
        Outcome::Ok((leaf.word, module.types.as_opaque(leaf.ty)))
    };
    let element = number(&entry["element"]) as u32;
    Ok(match text(&entry["kind"]) {
        "render_target" => Surface::RenderTarget(render_target(names, entry)),
        "texture" => match handle()? {
            (word, Some(Opaque::Combined(image))) => Surface::Texture(word, image),
            _ => return Err(format!("{entry} is not a sampler")),
        },
        "image" => match handle()? {
            (word, Some(Opaque::Storage(_))) => Surface::Image(word, view(entry)?),
            _ => return Err(format!("{entry} is not an image")),
        },
        "uniforms" => Surface::Buffer(loose_uniforms(names, side_car, number(&entry["size"]))?),
        "constants" => {
            let words = list(&entry["words"]).map(|word| Constant::Literal(number(word) as u32));
            Surface::Buffer(Buffer::Constants(words.collect()))
        }
        "uniform_block" => {
            let first =
                first_uniform_buffer(module, block(names, entry, AddressSpace::UniformBlock)?);
            Surface::Buffer(Buffer::UniformBlock(first.saturating_add(element)))
        }
        "storage_block" => {
            let global = module.global(block(names, entry, AddressSpace::StorageBlock)?);
            let first = global.qualifiers.get(LayoutId::Binding).unwrap_or(0);
            Surface::Buffer(Buffer::Bound(
                BufferKind::Storage,
                first.saturating_add(element),
            ))
        }
        "atomic_counters" => Surface::Buffer(Buffer::Bound(
            BufferKind::Counters,
            number(&entry["binding"]) as u32,
        )),
        // A driver of another compiler's kernels leaves gaps.
        _ if entry.is_null() => Surface::Buffer(Buffer::Constants(Vec::new())),
        _ => return Err(format!("the surface {entry} is of an unknown kind")),
    })
}

fn view(entry: &Value) -> Outcome<Option<Format>> {
    let format = |name| {
        Format::from_name(&format!("GL_{name}")).ok_or_else(|| format!("`{name}` is not a format"))
    };
    entry["format"].as_str().map(format).transpose()
}

fn block(names: &Names, entry: &Value, space: AddressSpace) -> Outcome<GlobalId> {
    let (module, name) = (names.module, text(&entry["block"]));
    let is_meant = |id: &GlobalId| {
        let global = module.global(*id);
        global.space == space
            && module.type_name(module.types.innermost(global.ty)) == name
            && number(&entry["element"]) < block_count(&module.types, global.ty) as usize
    };
    module
        .global_ids()
        .find(is_meant)
        .ok_or_else(|| format!("there is no block {entry}"))
}

fn loose_uniforms(names: &Names, side_car: &Value, size: usize) -> Outcome<Buffer> {
    require(
        size <= MAX_UNIFORM_BYTES,
        "the surface of uniforms is over 16 MB",
    )?;
    let mut words = vec![Constant::Anything; size / 4];
    let uniforms = side_car["uniforms"].as_object().into_iter().flatten();
    for (name, uniform) in uniforms.filter(|it| it.1["offset"].is_number()) {
        for (index, scalar) in (number(&uniform["offset"]) / 4..).zip(names.scalars(name)?) {
            *words
                .get_mut(index)
                .ok_or_else(|| format!("`{name}` goes past its surface"))? = scalar;
        }
    }
    Ok(Buffer::Constants(words))
}

fn render_target(names: &Names, entry: &Value) -> [Option<usize>; 4] {
    let target = (entry["location"].as_u64()).or(flag(&entry["all"]).then_some(0));
    let words = |target| colour_words(names.module, names.interface, target as usize);
    target.map_or([None; 4], words)
}
