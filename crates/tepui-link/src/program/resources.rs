//! The limits on what a program uses. Only what code that can run refers to is counted.

use tepui_ir::layout::{Layout, Packing};
use tepui_ir::{AddressSpace, LayoutId, Limit, Opaque, Stage, Type, TypeData, Types};

use super::Linker;
use super::pipeline::error_at_main;
use crate::declared::{Declared, the_shader};
use crate::interface::location_count;

/// Something of which each stage may use so much.
struct Resource {
    /// In the plural.
    name: &'static str,
    amount: fn(Declared) -> u64,
    /// In the order of [`Stage::ALL`]. A stage without one has no limit.
    per_stage: [Option<Limit>; 6],
    combined: Option<Limit>,
}

const fn each(limits: [Limit; 6]) -> [Option<Limit>; 6] {
    let [a, b, c, d, e, f] = limits;
    [Some(a), Some(b), Some(c), Some(d), Some(e), Some(f)]
}

const fn only(stage: Stage, limit: Limit) -> [Option<Limit>; 6] {
    let mut limits = [None; 6];
    limits[stage as usize] = Some(limit);
    limits
}

const RESOURCES: &[Resource] = {
    use Limit::*;
    &[
        Resource {
            name: "samplers",
            amount: |one| handles(one, |opaque| matches!(opaque, Opaque::Combined(_))),
            per_stage: each([
                MaxVertexTextureImageUnits,
                MaxTessControlTextureImageUnits,
                MaxTessEvaluationTextureImageUnits,
                MaxGeometryTextureImageUnits,
                MaxTextureImageUnits,
                MaxComputeTextureImageUnits,
            ]),
            combined: Some(MaxCombinedTextureImageUnits),
        },
        Resource {
            name: "images",
            amount: |one| handles(one, |opaque| matches!(opaque, Opaque::Storage(_))),
            per_stage: each([
                MaxVertexImageUniforms,
                MaxTessControlImageUniforms,
                MaxTessEvaluationImageUniforms,
                MaxGeometryImageUniforms,
                MaxFragmentImageUniforms,
                MaxComputeImageUniforms,
            ]),
            combined: Some(MaxCombinedImageUniforms),
        },
        Resource {
            name: "atomic counters",
            amount: |one| handles(one, |opaque| opaque == Opaque::AtomicCounter),
            per_stage: each([
                MaxVertexAtomicCounters,
                MaxTessControlAtomicCounters,
                MaxTessEvaluationAtomicCounters,
                MaxGeometryAtomicCounters,
                MaxFragmentAtomicCounters,
                MaxComputeAtomicCounters,
            ]),
            combined: Some(MaxCombinedAtomicCounters),
        },
        Resource {
            name: "uniform components",
            amount: |one| within(one, AddressSpace::Uniform, component_count),
            per_stage: each([
                MaxVertexUniformComponents,
                MaxTessControlUniformComponents,
                MaxTessEvaluationUniformComponents,
                MaxGeometryUniformComponents,
                MaxFragmentUniformComponents,
                MaxComputeUniformComponents,
            ]),
            combined: None,
        },
        Resource {
            name: "uniform blocks",
            amount: |one| within(one, AddressSpace::UniformBlock, Declared::element_count),
            per_stage: each([MaxStageUniformBlocks; 6]),
            combined: Some(MaxCombinedUniformBlocks),
        },
        Resource {
            name: "storage blocks",
            amount: |one| within(one, AddressSpace::StorageBlock, Declared::element_count),
            per_stage: each([MaxStageShaderStorageBlocks; 6]),
            combined: Some(MaxCombinedShaderStorageBlocks),
        },
        Resource {
            name: "bytes of `shared` memory",
            amount: |one| {
                within(one, AddressSpace::Workgroup, |one| {
                    Layout::new(Packing::Std430)
                        .extent(&one.module.types, one.ty)
                        .size
                })
            },
            per_stage: only(Stage::Compute, MaxComputeSharedMemorySize),
            combined: None,
        },
        Resource {
            name: "attribute locations",
            amount: |one| within(one, AddressSpace::Input, unplaced_locations),
            per_stage: only(Stage::Vertex, MaxVertexAttribs),
            combined: None,
        },
        Resource {
            name: "output locations",
            amount: |one| within(one, AddressSpace::Output, unplaced_locations),
            per_stage: only(Stage::Fragment, MaxDrawBuffers),
            combined: None,
        },
    ]
};

impl Linker<'_> {
    pub(super) fn check_resources(&mut self) {
        let active: Vec<Vec<Declared>> = self
            .stages
            .iter()
            .map(|stage| stage.active().collect())
            .collect();
        for resource in RESOURCES {
            let mut combined = 0u64;
            for (module, active) in self.modules().zip(&active) {
                let Some(limit) = resource
                    .per_stage
                    .get(module.stage as usize)
                    .copied()
                    .flatten()
                else {
                    continue;
                };
                let total = active
                    .iter()
                    .map(|&one| (resource.amount)(one))
                    .fold(0, u64::saturating_add);
                combined = combined.saturating_add(total);
                let limits = self.options.limits;
                let (user, total, most) = match resource.combined.map(|limit| limits.count(limit)) {
                    _ if total > limits.count(limit).into() => {
                        (the_shader(module), total, limits.count(limit))
                    }
                    Some(most) if combined > most.into() => {
                        ("the program".to_owned(), combined, most)
                    }
                    _ => continue,
                };
                let message = format!(
                    "{user} uses {total} {}, but the limit is {most}",
                    resource.name
                );
                self.diagnostics.report(error_at_main(module, message));
                break;
            }
        }
        active
            .iter()
            .flatten()
            .for_each(|&one| self.check_block_size(one));
    }

    fn check_block_size(&mut self, block: Declared) {
        let limit = match block.space {
            AddressSpace::UniformBlock => Limit::MaxUniformBlockSize,
            AddressSpace::StorageBlock => Limit::MaxShaderStorageBlockSize,
            _ => return,
        };
        let layout = block.global.pointer_type().layout();
        let size = layout.extent(&block.module.types, block.innermost()).size;
        self.check_end(block, "byte", size, limit);
    }

    /// Reports a declaration that takes units up to `end`, where the limit has fewer.
    pub(super) fn check_end(&mut self, owner: Declared, unit: &str, end: u64, limit: Limit) {
        let available = self.options.limits.count(limit);
        if end > available.into() {
            let message = format!(
                "{owner} reaches {unit} {}, but there are only {available}",
                end - 1
            );
            self.diagnostics.report(owner.error(message));
        }
    }
}

fn within<'a, N: Into<u64>>(
    one: Declared<'a>,
    space: AddressSpace,
    amount: impl Fn(Declared<'a>) -> N,
) -> u64 {
    if one.space == space {
        amount(one).into()
    } else {
        0
    }
}

/// Those with a location may share it, and are checked by their place.
fn unplaced_locations(port: Declared) -> u32 {
    match port.layout(LayoutId::Location) {
        Some(_) => 0,
        None => location_count(port),
    }
}

fn handles(declared: Declared, is_counted: fn(Opaque) -> bool) -> u64 {
    let types = &declared.module.types;
    if !types.contents(declared.ty).has_opaque {
        return 0;
    }
    sum_over_leaves(types, declared.ty, &|leaf| {
        types.as_opaque(leaf).is_some_and(is_counted).into()
    })
}

/// The 32-bit components of a variable, without padding.
pub(super) fn component_count(declared: Declared) -> u64 {
    sum_over_leaves(&declared.module.types, declared.ty, &|leaf| {
        let words = leaf
            .component()
            .map_or(0, |scalar| scalar.bits().div_ceil(32));
        u64::from(words) * (leaf.width() * leaf.columns()) as u64
    })
}

fn sum_over_leaves(types: &Types, ty: Type, amount: &dyn Fn(Type) -> u64) -> u64 {
    match types.data(ty) {
        Some(TypeData::Array(element, length)) => {
            sum_over_leaves(types, *element, amount).saturating_mul(length.for_layout().into())
        }
        Some(TypeData::Struct(definition)) => {
            let amounts = definition
                .members
                .iter()
                .map(|member| sum_over_leaves(types, member.ty, amount));
            amounts.fold(0, u64::saturating_add)
        }
        _ => amount(ty),
    }
}
