//! One stage's loose uniforms and uniform blocks.

use tepui_ir::{
    AddressSpace, FunctionId, Global, GlobalId, LayoutId, Module, Opaque, Scalar, Type, Types,
};

use super::{COUNTER_BYTES, Place, write_scalar};
use crate::Stop;
use crate::executor::{Interface, Leaf, constant_words};

/// The most bytes that one stage's uniform blocks may have together.
const MAX_BLOCK_BYTES: u64 = 1 << 28;

#[derive(Debug, Default)]
pub struct Uniforms {
    /// As the [`Interface`] lays them out. A sampler or image holds its unit, a subroutine uniform
    /// its function, and a counter its binding in the upper half and its offset in the lower.
    pub words: Vec<u64>,
    /// One for each block, and for each element of an array of blocks, in order.
    buffers: Vec<Vec<u8>>,
}

/// How many blocks a block, or an array of them, has.
pub fn block_count(types: &Types, ty: Type) -> u32 {
    let arrays = std::iter::successors(types.as_array(ty), |array| types.as_array(array.0));
    arrays.fold(1, |count, array| count.saturating_mul(array.1.for_layout()))
}

/// The number, for [`Uniforms::buffer`], of a uniform block or the first of an array of them.
pub fn first_uniform_buffer(module: &Module, block: GlobalId) -> u32 {
    let earlier = module.globals[..block.index()].iter();
    let blocks = earlier.filter(|global| global.space == AddressSpace::UniformBlock);
    let counts = blocks.map(|global| block_count(&module.types, global.ty));
    counts.fold(0, u32::saturating_add)
}

impl Uniforms {
    /// What the uniforms hold after linking.
    pub(crate) fn new(module: &Module, interface: &Interface) -> Result<Uniforms, Stop> {
        let mut uniforms = Uniforms::default();
        for leaves in (interface.uniforms.leaves).chunk_by(|a, b| a.global == b.global) {
            let global = module.global(leaves[0].global);
            if let Some(initialiser) = global.initialiser {
                constant_words(module, initialiser, |_| 0, &mut uniforms.words)?;
                continue;
            }
            for (leaf, position) in leaves.iter().zip(0..) {
                let word = initial_word(module, global, leaf.ty, position);
                uniforms.words.resize(leaf.words().end, word);
            }
        }
        let mut total = 0u64;
        for global in &module.globals {
            if global.space == AddressSpace::UniformBlock {
                let (types, layout) = (&module.types, global.pointer_type().layout());
                let size = layout.extent(types, types.innermost(global.ty)).size;
                let count = block_count(types, global.ty);
                total = total.saturating_add(size.saturating_mul(count.into()));
                if total > MAX_BLOCK_BYTES {
                    let what = format!("more than {MAX_BLOCK_BYTES} bytes of uniform blocks");
                    return Err(Stop::Unsupported(what));
                }
                let buffers = (0..count).map(|_| vec![0; size as usize]);
                uniforms.buffers.extend(buffers);
            }
        }
        Ok(uniforms)
    }

    pub fn buffer(&self, number: u32) -> &[u8] {
        self.buffers.get(number as usize).map_or(&[], |b| b)
    }

    /// Sets a loose uniform to a value of type `given`, as `glUniform` does.
    pub(crate) fn set(&mut self, leaf: &Leaf, given: Type, words: &[u64]) -> Result<(), Stop> {
        let scalar = given.component().unwrap_or(Scalar::I32);
        let fits = match leaf.ty.component() {
            Some(Scalar::Bool) => given == leaf.ty.with_component(scalar),
            Some(_) => given == leaf.ty,
            None => given == Type::I32,
        };
        if !fits {
            let message = format!("the uniform `{}` has another type", leaf.name);
            return Err(Stop::Failed(message));
        }
        for (slot, &bits) in self.words[leaf.words()].iter_mut().zip(words) {
            *slot = match leaf.ty.is_bool() {
                true => (scalar.decode(bits) != 0.0).into(),
                false => bits,
            };
        }
        Ok(())
    }

    /// Sets a member of a block, or of this element of an array of blocks. Tells if there is one.
    pub(crate) fn set_in_block(
        &mut self,
        module: &Module,
        (name, element): (&str, u32),
        words: &[u64],
    ) -> bool {
        let found = module.global_ids().find_map(|id| {
            let place = find_member(module, module.global(id), name)?;
            let last = block_count(&module.types, module.global(id).ty).checked_sub(1)?;
            Some((first_uniform_buffer(module, id) + element.min(last), place))
        });
        let Some((buffer, place)) = found else {
            return false;
        };
        let (buffer, mut words) = (&mut self.buffers[buffer as usize], words.iter());
        place.for_each_scalar(&module.types, &mut |offset, scalar| {
            if let Some(&bits) = words.next() {
                write_scalar(buffer, offset, scalar, bits);
            }
        });
        true
    }
}

/// The word of the leaf at `position` in a uniform without an initialiser.
fn initial_word(module: &Module, global: &Global, ty: Type, position: u64) -> u64 {
    let value = |id| global.qualifiers.get(id).map(u64::from);
    match module.types.as_opaque(ty) {
        Some(Opaque::AtomicCounter) => {
            let offset = value(LayoutId::Offset).unwrap_or(0) + COUNTER_BYTES * position;
            value(LayoutId::Binding).unwrap_or(0) << 32 | offset
        }
        Some(Opaque::Subroutine(_)) => {
            let implements = |id: &FunctionId| {
                let subroutine = module.function(*id).subroutine.as_ref();
                subroutine.is_some_and(|subroutine| subroutine.types.contains(&ty))
            };
            let first = module.function_ids().find(implements);
            first.map_or(u64::MAX, |id| id.index() as u64)
        }
        Some(_) => value(LayoutId::Binding).map_or(0, |binding| binding + position),
        None => 0,
    }
}

/// Follows a name such as `Block.lights[1].colour` into a uniform block. The block's name comes
/// first only if the block has an instance name.
fn find_member(module: &Module, global: &Global, name: &str) -> Option<Place> {
    let types = &module.types;
    let mut place = Place::new(global.pointer_type());
    place.ty = types.innermost(place.ty);
    let block = types.as_struct(place.ty)?;
    let mut steps = name.split(['.', '[']);
    let is_inside = global.name.is_none() || steps.next()? == module.names.text(block.name);
    if global.space != AddressSpace::UniformBlock || !is_inside {
        return None;
    }
    for step in steps {
        let index = match types.as_struct(place.ty) {
            Some(definition) => {
                let mut names = definition.members.iter().map(|m| module.names.text(m.name));
                names.position(|name| name == step)? as u32
            }
            None => step.strip_suffix(']')?.parse().ok()?,
        };
        (index < types.part_count(place.ty)?).then_some(())?;
        place = place.part(types, index);
    }
    Some(place)
}
