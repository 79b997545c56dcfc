//! Gathers the loose uniforms and built-in state of all stages into one `std140` block.
//!
//! Each stage that has any declares the whole block, so one buffer serves the program. The
//! uniforms' initialisers become the block's, which reflection hands to the application.

use rustc_hash::FxHashMap;
use tepui_ir::layout::{Layout, Packing, align_up};
use tepui_ir::{
    AddressSpace, BlockPacking, ConstData, Global, GlobalId, LayoutId, Member, Module, Qualifiers,
    Struct,
};
use tepui_source::{Diagnostic, Name};

use super::edit;
use crate::copy::{self, Copier};

/// The name that glslang gives it.
const BLOCK_NAME: &str = "gl_DefaultUniformBlock";
const STD140: Layout = Layout::new(Packing::Std140);
const MAX_BLOCK_BYTES: u64 = 1 << 31;

/// A member of the block, by its largest declaration. Stages may give an array different lengths.
struct Field {
    stage: usize,
    global: GlobalId,
    size: u64,
    offset: u32,
}

pub(super) fn gather(stages: &mut [Module]) -> Result<(), Diagnostic> {
    let fields = lay_out(stages)?;
    let mut homes = Vec::new();
    for stage in 0..stages.len() {
        let has_any = loose_uniforms(&stages[stage]).next().is_some();
        homes.push(has_any.then(|| declare_block(stages, stage, &fields)));
    }
    for (module, homes) in stages.iter_mut().zip(homes) {
        let Some((block, members)) = homes else {
            continue;
        };
        edit::redirect(module, |out, id, indices| {
            let member = out.raw.int(*members.get(&id)?);
            Some(out.access(block.into(), &[&[member], indices].concat()))
        });
        module.retain_globals(|id| !members.contains_key(&id));
    }
    Ok(())
}

fn loose_uniforms(module: &Module) -> impl Iterator<Item = (GlobalId, &Global)> {
    module.global_ids().zip(&module.globals).filter(|(_, one)| {
        one.space == AddressSpace::Uniform && !module.types.contents(one.ty).has_opaque
    })
}

/// In the order of declaration, a stage after another.
fn lay_out(stages: &[Module]) -> Result<Vec<Field>, Diagnostic> {
    let mut fields: Vec<Field> = Vec::new();
    let mut positions: FxHashMap<&str, usize> = FxHashMap::default();
    for (stage, module) in stages.iter().enumerate() {
        for (global, uniform) in loose_uniforms(module) {
            let field = Field {
                stage,
                global,
                size: STD140.extent(&module.types, uniform.ty).size,
                offset: 0,
            };
            let name = module.names.text(uniform.name);
            let position = *positions.entry(name).or_insert(fields.len());
            match fields.get_mut(position) {
                Some(known) if known.size < field.size => *known = field,
                Some(_) => {}
                None => fields.push(field),
            }
        }
    }
    let mut end = 0;
    for field in &mut fields {
        let module = &stages[field.stage];
        let uniform = module.global(field.global);
        let offset = align_up(end, STD140.extent(&module.types, uniform.ty).alignment);
        end = offset.saturating_add(field.size);
        if end > MAX_BLOCK_BYTES {
            let message = format!("the uniforms take more than {MAX_BLOCK_BYTES} bytes");
            return Err(Diagnostic::error(uniform.span, message));
        }
        field.offset = offset as u32;
    }
    Ok(fields)
}

/// Gives the block, and the member that each of the stage's uniforms becomes.
fn declare_block(
    stages: &mut [Module],
    stage: usize,
    fields: &[Field],
) -> (GlobalId, FxHashMap<GlobalId, i32>) {
    let uniforms = loose_uniforms(&stages[stage]);
    let own: FxHashMap<Name, GlobalId> = uniforms.map(|(id, one)| (one.name, id)).collect();
    let (mut members, mut values, mut homes) = (Vec::new(), Vec::new(), FxHashMap::default());
    let mut imported = vec![FxHashMap::default(); stages.len()];
    for (index, field) in (0..).zip(fields) {
        let owner = &stages[field.stage];
        let name = owner.names.text(owner.global(field.global).name);
        let id = stages[stage]
            .names
            .find(name)
            .and_then(|name| own.get(&name));
        homes.extend(id.map(|&id| (id, index)));
        let uniform = match (id, stages.get_disjoint_mut([field.stage, stage])) {
            (None, Ok([from, to])) => {
                let structs = &mut imported[field.stage];
                copy_uniform(Copier { from, to, structs }, field.global)
            }
            _ => stages[stage].global(*id.unwrap_or(&field.global)).clone(),
        };
        let mut qualifiers = Qualifiers::default();
        qualifiers.precision = uniform.qualifiers.precision;
        qualifiers.resolve(LayoutId::Offset, field.offset);
        members.push(Member {
            name: uniform.name,
            span: uniform.span,
            ty: uniform.ty,
            qualifiers,
            builtin: None,
        });
        let undefined = || stages[stage].constants.undefined(uniform.ty);
        values.push(uniform.initialiser.unwrap_or_else(undefined));
    }

    let module = &mut stages[stage];
    let ty = module.types.add_struct(Struct {
        name: module.names.intern(BLOCK_NAME),
        span: members[0].span,
        members,
        is_block: true,
    });
    let mut block = Global::new(Name::NONE, ty, AddressSpace::UniformBlock);
    block.qualifiers.packing = Some(BlockPacking::Std140);
    block.is_mentioned = own.values().any(|&id| module.global(id).is_mentioned);
    if values
        .iter()
        .any(|&one| !module.constants.is_undefined(one))
    {
        let values = ConstData::Composite(values.into());
        block.initialiser = Some(module.constants.intern(ty, values));
    }
    (module.add_global(block), homes)
}

/// A uniform, for a stage that does not declare it.
fn copy_uniform(mut copier: Copier, id: GlobalId) -> Global {
    let old = copier.from.global(id);
    let mut new = Global::new(copier.name(old.name), copier.ty(old.ty), old.space);
    new.qualifiers.precision = old.qualifiers.precision;
    new.initialiser =
        (old.initialiser).and_then(|value| copy::constant(copier.to, new.ty, copier.from, value));
    new
}
