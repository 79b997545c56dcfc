//! Samplers, images, blocks, counters and shared memory.

use serde_json::json;
use tepui_ir::layout::{self, Packing};
use tepui_ir::{AddressSpace, GlobalId, Image, LayoutId, Opaque, Qualifier, Scalar, Type};
use tepui_opt::analysis::interface::part_name;
use tepui_opt::lower::lowered::{block_size, element_count};
use tepui_source::Diagnostic;

use super::{Layout, take};
use crate::code::{Declaration, File, MAX_REGISTERS, Outer, Target, format_name};
use crate::{too_many, unsupported};

/// How many samplers, images or blocks of one kind Gallium has room for.
const MAX_RESOURCES: u32 = 32;
const MAX_SHARED_BYTES: u32 = 1 << 30;

pub const SHARED_LAYOUT: layout::Layout = layout::Layout::new(Packing::Std430);

impl Layout<'_> {
    /// The first register of the samplers or images that `members` lead to in a uniform. All
    /// elements of the arrays on the way follow one another, so that any of them can be indexed.
    pub fn handles(&mut self, id: GlobalId, members: Vec<u32>) -> Result<u32, Diagnostic> {
        let key = (id, members);
        if let Some(&first) = self.handles.get(&key) {
            return Ok(first);
        }
        let (types, global) = (&self.module.types, self.module.global(id));
        let (mut ty, mut count) = (global.ty, element_count(types, global.ty));
        for &member in &key.1 {
            ty = types.part(types.innermost(ty), member);
            count = count.saturating_mul(element_count(types, ty));
        }
        let (used, section, image) = match types.as_opaque(types.innermost(ty)) {
            Some(Opaque::Combined(image)) => (&mut self.used.samplers, "samplers", image),
            Some(Opaque::Storage(image)) => (&mut self.used.images, "images", image),
            _ => return Err(unsupported(global.span, "a separate texture or sampler")),
        };
        let first = take(used, count, MAX_RESOURCES);
        let first = first.ok_or_else(|| too_many(global.span, section, MAX_RESOURCES))?;
        let target =
            Target::of(image).ok_or_else(|| unsupported(global.span, "a subpass input"))?;
        for index in first..first + count as u32 {
            match section {
                "samplers" => self.declare_sampler(index, target, image),
                _ => self.declare_image(index, target, id),
            }
        }
        let mut listing = Listing {
            section,
            next: first,
            binding: global.qualifiers.get(LayoutId::Binding),
        };
        self.list_handles(
            self.module.names.text(global.name),
            global.ty,
            &key.1,
            &mut listing,
        );
        self.handles.insert(key, first);
        Ok(first)
    }

    fn declare_sampler(&mut self, index: u32, target: Target, image: Image) {
        let kind = match image.texel {
            Scalar::I32 => "SINT",
            Scalar::U32 => "UINT",
            _ => "FLOAT",
        };
        let mut view = Declaration::new(File::SamplerView, index, 1);
        view.words = vec![target.name().into(), kind.into()];
        self.declarations
            .extend([Declaration::new(File::Sampler, index, 1), view]);
    }

    fn declare_image(&mut self, index: u32, target: Target, id: GlobalId) {
        let qualifiers = &self.module.global(id).qualifiers;
        let mut image = Declaration::new(File::Image, index, 1);
        image.words = vec![target.name().into(), format_name(qualifiers.format)];
        if !qualifiers.flags.contains(Qualifier::READONLY) {
            image.words.push("WR".into());
        }
        self.declarations.push(image);
    }

    fn list_handles(&mut self, name: &str, ty: Type, members: &[u32], listing: &mut Listing) {
        let (module, types) = (self.module, &self.module.types);
        let element = types.as_array(ty).map_or(ty, |array| array.0);
        if types.as_opaque(element).is_some() {
            let length = element_count(types, ty) as u32;
            let mut entry = json!({"index": listing.next, "type": module.type_name(element)});
            if element != ty {
                entry["length"] = length.into();
            }
            if let Some(first) = &mut listing.binding {
                entry["initial"] = (*first..first.saturating_add(length)).collect();
                *first = first.saturating_add(length);
            }
            self.interface.add(listing.section, name, entry);
            listing.next += length;
            return;
        }
        let (positions, members) = match (types.as_struct(ty), members) {
            (Some(_), [member, rest @ ..]) => (*member..member + 1, rest),
            _ => (0..types.part_count(ty).unwrap_or(0), members),
        };
        for position in positions {
            let part = part_name(module, name, ty, position);
            self.list_handles(&part, types.part(ty, position), members, listing);
        }
    }

    /// The number of a uniform or storage block, or of the first in an array of them.
    pub fn block(&mut self, id: GlobalId) -> Result<u32, Diagnostic> {
        if let Some(first) = self.homes[id.index()] {
            return Ok(first);
        }
        let (module, global) = (self.module, self.module.global(id));
        let (block, count) = (
            module.types.innermost(global.ty),
            element_count(&module.types, global.ty),
        );
        let size = block_size(module, global);
        let is_uniform = global.space == AddressSpace::UniformBlock;
        // The loose uniforms are the first buffer of constants.
        let (used, reserved, section) = match is_uniform {
            true => (&mut self.used.uniform_blocks, 1, "uniform_blocks"),
            false => (&mut self.used.storage_blocks, 0, "storage_blocks"),
        };
        let limit = MAX_RESOURCES - reserved;
        let first =
            take(used, count, limit).ok_or_else(|| too_many(global.span, "blocks", limit))?;
        let (first, registers) = (first + reserved, size.div_ceil(16).max(1));
        if is_uniform && registers > MAX_REGISTERS.into() {
            return Err(too_many(global.span, "constants", MAX_REGISTERS));
        }
        for number in first..first + count as u32 {
            self.declarations.push(match is_uniform {
                true => Declaration {
                    outer: Some(Outer::Buffer(number)),
                    ..Declaration::new(File::Constant, 0, registers as u32)
                },
                false => Declaration::new(File::Buffer, number, 1),
            });
        }
        let binding = global.qualifiers.get(LayoutId::Binding).unwrap_or(0);
        let mut entry = json!({"index": first, "binding": binding, "size": size});
        if block != global.ty {
            entry["length"] = count.into();
        }
        self.interface.add(section, &module.type_name(block), entry);
        self.homes[id.index()] = Some(first);
        Ok(first)
    }

    /// The binding of an atomic counter or an array of them, and its first register there.
    pub fn counters(&mut self, id: GlobalId) -> Result<(u32, u32), Diagnostic> {
        let global = self.module.global(id);
        let [binding, offset] = [LayoutId::Binding, LayoutId::Offset]
            .map(|qualifier| global.qualifiers.get(qualifier).unwrap_or(0));
        if self.homes[id.index()].replace(offset).is_none() {
            let count = element_count(&self.module.types, global.ty);
            take(&mut (offset / 4), count, MAX_REGISTERS)
                .ok_or_else(|| too_many(global.span, "counters", MAX_REGISTERS))?;
            self.declarations.push(Declaration {
                outer: Some(Outer::Buffer(binding)),
                ..Declaration::new(File::Counter, offset / 4, count as u32)
            });
        }
        Ok((binding, offset / 4))
    }

    /// The first byte of a `shared` variable.
    pub fn shared(&mut self, id: GlobalId) -> Result<u32, Diagnostic> {
        if let Some(first) = self.homes[id.index()] {
            return Ok(first);
        }
        let global = self.module.global(id);
        let extent = SHARED_LAYOUT.extent(&self.module.types, global.ty);
        let used = &mut self.used.shared_bytes;
        *used = used.next_multiple_of(extent.alignment as u32);
        let first = take(used, extent.size, MAX_SHARED_BYTES);
        self.homes[id.index()] = first;
        first.ok_or_else(|| too_many(global.span, "bytes of shared memory", MAX_SHARED_BYTES))
    }
}

/// How far the side-car's list of some handles has come.
struct Listing {
    section: &'static str,
    next: u32,
    binding: Option<u32>,
}
