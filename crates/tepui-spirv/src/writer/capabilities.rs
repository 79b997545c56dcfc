//! The capabilities that a module needs, and the extensions that bring them.

use spirv::{Capability, Op as Spv};
use tepui_ir::Stage;

use super::{Section, Writer};
use crate::Version;

/// Each implies `Shader`.
pub(super) fn of_stage(stage: Stage) -> Capability {
    match stage {
        Stage::Vertex | Stage::Fragment | Stage::Compute => Capability::Shader,
        Stage::TessControl | Stage::TessEvaluation => Capability::Tessellation,
        Stage::Geometry => Capability::Geometry,
        Stage::Task | Stage::Mesh => Capability::MeshShadingEXT,
        _ => Capability::RayTracingKHR,
    }
}

/// The extension that a capability needs in this version.
fn extension(capability: Capability, version: Version) -> Option<&'static str> {
    use Capability::*;
    match capability {
        DrawParameters if version < Version::V1_3 => Some("SPV_KHR_shader_draw_parameters"),
        _ if (ShaderNonUniform as u32..=StorageTexelBufferArrayNonUniformIndexing as u32)
            .contains(&(capability as u32)) =>
        {
            (version < Version::V1_5).then_some("SPV_EXT_descriptor_indexing")
        }
        MultiView if version < Version::V1_3 => Some("SPV_KHR_multiview"),
        DeviceGroup if version < Version::V1_3 => Some("SPV_KHR_device_group"),
        VulkanMemoryModel if version < Version::V1_5 => Some("SPV_KHR_vulkan_memory_model"),
        PhysicalStorageBufferAddresses if version < Version::V1_5 => {
            Some("SPV_KHR_physical_storage_buffer")
        }
        DemoteToHelperInvocation if version < Version::V1_6 => {
            Some("SPV_EXT_demote_to_helper_invocation")
        }
        DotProduct if version < Version::V1_6 => Some("SPV_KHR_integer_dot_product"),
        SubgroupBallotKHR => Some("SPV_KHR_shader_ballot"),
        GroupNonUniformRotateKHR => Some("SPV_KHR_subgroup_rotate"),
        QuadControlKHR => Some("SPV_KHR_quad_control"),
        MeshShadingEXT => Some("SPV_EXT_mesh_shader"),
        RayTracingKHR => Some("SPV_KHR_ray_tracing"),
        RayQueryKHR => Some("SPV_KHR_ray_query"),
        RayCullMaskKHR => Some("SPV_KHR_ray_cull_mask"),
        RayTracingPositionFetchKHR | RayQueryPositionFetchKHR => {
            Some("SPV_KHR_ray_tracing_position_fetch")
        }
        CooperativeMatrixKHR => Some("SPV_KHR_cooperative_matrix"),
        ShaderClockKHR => Some("SPV_KHR_shader_clock"),
        ExpectAssumeKHR => Some("SPV_KHR_expect_assume"),
        StencilExportEXT => Some("SPV_EXT_shader_stencil_export"),
        SampleMaskPostDepthCoverage => Some("SPV_KHR_post_depth_coverage"),
        FragmentDensityEXT => Some("SPV_EXT_fragment_invocation_density"),
        FragmentShadingRateKHR => Some("SPV_KHR_fragment_shading_rate"),
        FragmentBarycentricKHR => Some("SPV_KHR_fragment_shader_barycentric"),
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT => {
            Some("SPV_EXT_fragment_shader_interlock")
        }
        ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR => {
            Some("SPV_KHR_compute_shader_derivatives")
        }
        WorkgroupMemoryExplicitLayoutKHR => Some("SPV_KHR_workgroup_memory_explicit_layout"),
        Int64ImageEXT => Some("SPV_EXT_shader_image_int64"),
        AtomicFloat16AddEXT => Some("SPV_EXT_shader_atomic_float16_add"),
        AtomicFloat16MinMaxEXT | AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => {
            Some("SPV_EXT_shader_atomic_float_min_max")
        }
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

/// The first version that can have a capability, and what a message calls it.
fn first_version(capability: Capability) -> Option<(Version, &'static str)> {
    use Capability::*;
    Some(match capability {
        GroupNonUniform => (Version::V1_3, "a subgroup operation"),

        MeshShadingEXT => (Version::V1_4, "mesh shading"),
        RayTracingKHR => (Version::V1_4, "ray tracing"),
        WorkgroupMemoryExplicitLayoutKHR => (Version::V1_4, "a `shared` block"),
        _ => return None,
    })
}

impl<'a> Writer<'a> {
    pub(super) fn require_extension(&mut self, name: &'a str) {
        if !self.extensions.contains(&name) {
            self.extensions.push(name);
        }
    }

    /// The id of an extended instruction set.
    pub(super) fn import(&mut self, name: &'a str) -> super::Id {
        if let Some(&(_, known)) = self.imports.iter().find(|entry| entry.0 == name) {
            return known;
        }
        if name.starts_with("NonSemantic.") && self.options.version < Version::V1_6 {
            self.require_extension("SPV_KHR_non_semantic_info");
        }
        let id = self.fresh_id();
        self.imports.push((name, id));
        id
    }

    /// Refuses a capability that the chosen version of SPIR-V cannot have.
    pub(super) fn check_version(&mut self, capability: Capability) {
        if let Some((first, what)) =
            first_version(capability).filter(|needs| self.options.version < needs.0)
        {
            let target = if first == Version::V1_3 {
                "vulkan1.1"
            } else {
                "vulkan1.2"
            };
            let message = format!(
                "{what} needs SPIR-V 1.{}: use `--target-env={target}`",
                first.minor()
            );
            self.fail(tepui_source::Span::NONE, message);
        }
    }
    pub(super) fn require(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    /// Requires a capability, and refuses it where the chosen version is too old.
    pub(super) fn require_in_version(&mut self, capability: Capability) {
        self.check_version(capability);
        self.require(capability);
    }

    /// The version in the header. glslc accepts a few features for SPIR-V 1.0 that no module
    /// before 1.3 may have; stating 1.3 keeps such builds working and their modules valid.
    pub(super) fn stated_version(&self) -> Version {
        use Capability::{GroupNonUniform, VulkanMemoryModel};
        let needs_1_3 = |one: &Capability| matches!(one, GroupNonUniform | VulkanMemoryModel);
        if self.capabilities.iter().any(needs_1_3) {
            self.options.version.max(Version::V1_3)
        } else {
            self.options.version
        }
    }

    pub(super) fn write_capabilities(&self, section: &mut Section) {
        let mut extensions = self.extensions.clone();
        extensions.extend(self.module.raw.extensions.iter().map(String::as_str));
        let mut stated: Vec<u32> = self.capabilities.iter().map(|&one| one as u32).collect();
        for &capability in &self.module.raw.capabilities {
            if !stated.contains(&capability) {
                stated.push(capability);
                section.push(Spv::Capability, &[capability]);
            }
        }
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
