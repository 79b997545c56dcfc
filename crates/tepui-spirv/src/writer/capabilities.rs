//! The capabilities that a module needs, and the extensions that bring them.

use spirv::{Capability, Op as Spv};
use tepui_ir::Stage;

use super::{Section, Writer};
use crate::Version;

/// The last two imply `Shader`.
pub(super) fn of_stage(stage: Stage) -> Capability {
    match stage {
        Stage::Vertex | Stage::Fragment | Stage::Compute => Capability::Shader,
        Stage::TessControl | Stage::TessEvaluation => Capability::Tessellation,
        Stage::Geometry => Capability::Geometry,
    }
}

/// The extension that a capability needs in this version.
fn extension(capability: Capability, version: Version) -> Option<&'static str> {
    use Capability::*;
    match capability {
        DrawParameters if version < Version::V1_3 => Some("SPV_KHR_shader_draw_parameters"),
        RuntimeDescriptorArray if version < Version::V1_5 => Some("SPV_EXT_descriptor_indexing"),
        ShaderViewportIndexLayerEXT => Some("SPV_EXT_shader_viewport_index_layer"),
        StorageBuffer8BitAccess | UniformAndStorageBuffer8BitAccess | StoragePushConstant8
            if version < Version::V1_5 =>
        {
            Some("SPV_KHR_8bit_storage")
        }
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16
            if version < Version::V1_3 =>
        {
            Some("SPV_KHR_16bit_storage")
        }
        AtomicStorageOps => Some("SPV_KHR_shader_atomic_counter_ops"),
        SubgroupVoteKHR => Some("SPV_KHR_subgroup_vote"),
        _ => None,
    }
}

impl Writer<'_> {
    pub(super) fn require(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    pub(super) fn write_capabilities(&self, section: &mut Section) {
        let mut extensions = Vec::new();
        for &capability in &self.capabilities {
            section.push(Spv::Capability, &[capability as u32]);
            extensions.extend(extension(capability, self.options.version));
        }
        extensions.sort_unstable();
        extensions.dedup();
        for extension in extensions {
            section.push_with_text(Spv::Extension, &[], extension, &[]);
        }
    }
}
