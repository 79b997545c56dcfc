/* tepui behind the names and numbers of libshaderc's C interface.
 *
 * Any handle may be null. Threads may share a compiler, and options that none of them changes.
 * SPDX-License-Identifier: MIT OR Apache-2.0 */

#ifndef SHADERC_SHADERC_H_
#define SHADERC_SHADERC_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Numbers */

/* A `default` kind yields to `#pragma shader_stage`, and the others override it. */
typedef enum {
    shaderc_vertex_shader = 0,
    shaderc_fragment_shader = 1,
    shaderc_compute_shader = 2,
    shaderc_geometry_shader = 3,
    shaderc_tess_control_shader = 4,
    shaderc_tess_evaluation_shader = 5,
    shaderc_glsl_vertex_shader = 0,
    shaderc_glsl_fragment_shader = 1,
    shaderc_glsl_compute_shader = 2,
    shaderc_glsl_geometry_shader = 3,
    shaderc_glsl_tess_control_shader = 4,
    shaderc_glsl_tess_evaluation_shader = 5,
    shaderc_glsl_default_vertex_shader = 7,
    shaderc_glsl_default_fragment_shader = 8,
    shaderc_glsl_default_compute_shader = 9,
    shaderc_glsl_default_geometry_shader = 10,
    shaderc_glsl_default_tess_control_shader = 11,
    shaderc_glsl_default_tess_evaluation_shader = 12,

    shaderc_raygen_shader = 14,
    shaderc_anyhit_shader = 15,
    shaderc_closesthit_shader = 16,
    shaderc_miss_shader = 17,
    shaderc_intersection_shader = 18,
    shaderc_callable_shader = 19,
    shaderc_glsl_raygen_shader = 14,
    shaderc_glsl_anyhit_shader = 15,
    shaderc_glsl_closesthit_shader = 16,
    shaderc_glsl_miss_shader = 17,
    shaderc_glsl_intersection_shader = 18,
    shaderc_glsl_callable_shader = 19,
    shaderc_glsl_default_raygen_shader = 20,
    shaderc_glsl_default_anyhit_shader = 21,
    shaderc_glsl_default_closesthit_shader = 22,
    shaderc_glsl_default_miss_shader = 23,
    shaderc_glsl_default_intersection_shader = 24,
    shaderc_glsl_default_callable_shader = 25,

    shaderc_task_shader = 26,
    shaderc_mesh_shader = 27,
    shaderc_glsl_task_shader = 26,
    shaderc_glsl_mesh_shader = 27,
    shaderc_glsl_default_task_shader = 28,
    shaderc_glsl_default_mesh_shader = 29,

    /* By the pragma, or else by the extension of the shader's name. */
    shaderc_glsl_infer_from_source = 6,
    /* Not supported. */
    shaderc_spirv_assembly = 13,
} shaderc_shader_kind;

typedef enum {
    shaderc_source_language_glsl = 0,
    shaderc_source_language_hlsl = 1, /* Not supported. */
} shaderc_source_language;

typedef enum {
    shaderc_profile_none = 0,
    shaderc_profile_core = 1,
    shaderc_profile_compatibility = 2,
    shaderc_profile_es = 3,
} shaderc_profile;

typedef enum {
    shaderc_target_env_default = 0,
    shaderc_target_env_vulkan = 0,
    shaderc_target_env_opengl = 1,
    shaderc_target_env_opengl_compat = 2, /* Not supported. */
    shaderc_target_env_webgpu = 3,        /* Not supported. */
} shaderc_target_env;

typedef enum {
    shaderc_env_version_vulkan_1_0 = 0x400000,
    shaderc_env_version_vulkan_1_1 = 0x401000,
    shaderc_env_version_vulkan_1_2 = 0x402000,
    shaderc_env_version_vulkan_1_3 = 0x403000,
    shaderc_env_version_vulkan_1_4 = 0x404000,
    shaderc_env_version_opengl_4_5 = 450,
    shaderc_env_version_webgpu = 451,
} shaderc_env_version;

typedef enum {
    shaderc_spirv_version_1_0 = 0x10000,
    shaderc_spirv_version_1_1 = 0x10100,
    shaderc_spirv_version_1_2 = 0x10200,
    shaderc_spirv_version_1_3 = 0x10300,
    shaderc_spirv_version_1_4 = 0x10400,
    shaderc_spirv_version_1_5 = 0x10500,
    shaderc_spirv_version_1_6 = 0x10600,
} shaderc_spirv_version;

/* The last two are the same. Without a level, shaders are optimised. */
typedef enum {
    shaderc_optimization_level_zero = 0,
    shaderc_optimization_level_size = 1,
    shaderc_optimization_level_performance = 2,
} shaderc_optimization_level;

typedef enum {
    shaderc_uniform_kind_image = 0,
    shaderc_uniform_kind_sampler = 1,
    shaderc_uniform_kind_texture = 2,
    shaderc_uniform_kind_buffer = 3,
    shaderc_uniform_kind_storage_buffer = 4,
    shaderc_uniform_kind_unordered_access_view = 5, /* GLSL has none. */
} shaderc_uniform_kind;

typedef enum {
    shaderc_compilation_status_success = 0,
    shaderc_compilation_status_invalid_stage = 1,
    shaderc_compilation_status_compilation_error = 2,
    shaderc_compilation_status_internal_error = 3,      /* A bug in the compiler. */
    shaderc_compilation_status_null_result_object = 4,
    shaderc_compilation_status_invalid_assembly = 5,     /* Never given. */
    shaderc_compilation_status_validation_error = 6,     /* Never given. */
    shaderc_compilation_status_transformation_error = 7, /* Never given. */
    shaderc_compilation_status_configuration_error = 8,  /* An option is wrong or not supported. */
} shaderc_compilation_status;

/* What the `gl_Max` constants tell. */
typedef enum {
    shaderc_limit_max_lights,
    shaderc_limit_max_clip_planes,
    shaderc_limit_max_texture_units,
    shaderc_limit_max_texture_coords,
    shaderc_limit_max_vertex_attribs,
    shaderc_limit_max_vertex_uniform_components,
    shaderc_limit_max_varying_floats,
    shaderc_limit_max_vertex_texture_image_units,
    shaderc_limit_max_combined_texture_image_units,
    shaderc_limit_max_texture_image_units,
    shaderc_limit_max_fragment_uniform_components,
    shaderc_limit_max_draw_buffers,
    shaderc_limit_max_vertex_uniform_vectors,
    shaderc_limit_max_varying_vectors,
    shaderc_limit_max_fragment_uniform_vectors,
    shaderc_limit_max_vertex_output_vectors,
    shaderc_limit_max_fragment_input_vectors,
    shaderc_limit_min_program_texel_offset,
    shaderc_limit_max_program_texel_offset,
    shaderc_limit_max_clip_distances,
    shaderc_limit_max_compute_work_group_count_x,
    shaderc_limit_max_compute_work_group_count_y,
    shaderc_limit_max_compute_work_group_count_z,
    shaderc_limit_max_compute_work_group_size_x,
    shaderc_limit_max_compute_work_group_size_y,
    shaderc_limit_max_compute_work_group_size_z,
    shaderc_limit_max_compute_uniform_components,
    shaderc_limit_max_compute_texture_image_units,
    shaderc_limit_max_compute_image_uniforms,
    shaderc_limit_max_compute_atomic_counters,
    shaderc_limit_max_compute_atomic_counter_buffers,
    shaderc_limit_max_varying_components,
    shaderc_limit_max_vertex_output_components,
    shaderc_limit_max_geometry_input_components,
    shaderc_limit_max_geometry_output_components,
    shaderc_limit_max_fragment_input_components,
    shaderc_limit_max_image_units,
    shaderc_limit_max_combined_image_units_and_fragment_outputs,
    shaderc_limit_max_combined_shader_output_resources,
    shaderc_limit_max_image_samples,
    shaderc_limit_max_vertex_image_uniforms,
    shaderc_limit_max_tess_control_image_uniforms,
    shaderc_limit_max_tess_evaluation_image_uniforms,
    shaderc_limit_max_geometry_image_uniforms,
    shaderc_limit_max_fragment_image_uniforms,
    shaderc_limit_max_combined_image_uniforms,
    shaderc_limit_max_geometry_texture_image_units,
    shaderc_limit_max_geometry_output_vertices,
    shaderc_limit_max_geometry_total_output_components,
    shaderc_limit_max_geometry_uniform_components,
    shaderc_limit_max_geometry_varying_components,
    shaderc_limit_max_tess_control_input_components,
    shaderc_limit_max_tess_control_output_components,
    shaderc_limit_max_tess_control_texture_image_units,
    shaderc_limit_max_tess_control_uniform_components,
    shaderc_limit_max_tess_control_total_output_components,
    shaderc_limit_max_tess_evaluation_input_components,
    shaderc_limit_max_tess_evaluation_output_components,
    shaderc_limit_max_tess_evaluation_texture_image_units,
    shaderc_limit_max_tess_evaluation_uniform_components,
    shaderc_limit_max_tess_patch_components,
    shaderc_limit_max_patch_vertices,
    shaderc_limit_max_tess_gen_level,
    shaderc_limit_max_viewports,
    shaderc_limit_max_vertex_atomic_counters,
    shaderc_limit_max_tess_control_atomic_counters,
    shaderc_limit_max_tess_evaluation_atomic_counters,
    shaderc_limit_max_geometry_atomic_counters,
    shaderc_limit_max_fragment_atomic_counters,
    shaderc_limit_max_combined_atomic_counters,
    shaderc_limit_max_atomic_counter_bindings,
    shaderc_limit_max_vertex_atomic_counter_buffers,
    shaderc_limit_max_tess_control_atomic_counter_buffers,
    shaderc_limit_max_tess_evaluation_atomic_counter_buffers,
    shaderc_limit_max_geometry_atomic_counter_buffers,
    shaderc_limit_max_fragment_atomic_counter_buffers,
    shaderc_limit_max_combined_atomic_counter_buffers,
    shaderc_limit_max_atomic_counter_buffer_size,
    shaderc_limit_max_transform_feedback_buffers,
    shaderc_limit_max_transform_feedback_interleaved_components,
    shaderc_limit_max_cull_distances,
    shaderc_limit_max_combined_clip_and_cull_distances,
    shaderc_limit_max_samples,
    shaderc_limit_max_mesh_output_vertices_nv,
    shaderc_limit_max_mesh_output_primitives_nv,
    shaderc_limit_max_mesh_work_group_size_x_nv,
    shaderc_limit_max_mesh_work_group_size_y_nv,
    shaderc_limit_max_mesh_work_group_size_z_nv,
    shaderc_limit_max_task_work_group_size_x_nv,
    shaderc_limit_max_task_work_group_size_y_nv,
    shaderc_limit_max_task_work_group_size_z_nv,
    shaderc_limit_max_mesh_view_count_nv,
    shaderc_limit_max_mesh_output_vertices_ext,
    shaderc_limit_max_mesh_output_primitives_ext,
    shaderc_limit_max_mesh_work_group_size_x_ext,
    shaderc_limit_max_mesh_work_group_size_y_ext,
    shaderc_limit_max_mesh_work_group_size_z_ext,
    shaderc_limit_max_task_work_group_size_x_ext,
    shaderc_limit_max_task_work_group_size_y_ext,
    shaderc_limit_max_task_work_group_size_z_ext,
    shaderc_limit_max_mesh_view_count_ext,
    shaderc_limit_max_dual_source_draw_buffers_ext,
} shaderc_limit;

/* ---- Includes */

enum shaderc_include_type {
    shaderc_include_type_relative = 0, /* "name" */
    shaderc_include_type_standard = 1, /* <name> */
};

/* A file, or with an empty name, why there is none. `#pragma once` compares the names. */
typedef struct shaderc_include_result {
    const char *source_name;
    size_t source_name_length;
    const char *content;
    size_t content_length;
    void *user_data;
} shaderc_include_result;

/* `depth` is 1 for what the shader itself includes. Neither callback may throw or `longjmp`. */
typedef shaderc_include_result *(*shaderc_include_resolve_fn)(
    void *user_data, const char *path, int type, const char *includer, size_t depth);
/* Called once for each result, as soon as that has been copied. */
typedef void (*shaderc_include_result_release_fn)(void *user_data, shaderc_include_result *result);

/* ---- Options. A wrong value fails each compilation that uses them, with a message. */

typedef struct shaderc_compile_options *shaderc_compile_options_t;

shaderc_compile_options_t shaderc_compile_options_initialize(void);
shaderc_compile_options_t shaderc_compile_options_clone(shaderc_compile_options_t options);
void shaderc_compile_options_release(shaderc_compile_options_t options);

/* Copies both texts. A null body is empty, and the last definition of a name wins. */
void shaderc_compile_options_add_macro_definition(
    shaderc_compile_options_t options, const char *name, size_t name_length, const char *body,
    size_t body_length);
void shaderc_compile_options_set_include_callbacks(
    shaderc_compile_options_t options, shaderc_include_resolve_fn resolve,
    shaderc_include_result_release_fn release, void *user_data);
/* Overrides `#version`. */
void shaderc_compile_options_set_forced_version_profile(
    shaderc_compile_options_t options, int version, shaderc_profile profile);
void shaderc_compile_options_set_limit(
    shaderc_compile_options_t options, shaderc_limit limit, int value);

/* `version` is a `shaderc_env_version`, or 0 for the lowest. */
void shaderc_compile_options_set_target_env(
    shaderc_compile_options_t options, shaderc_target_env api, uint32_t version);
void shaderc_compile_options_set_target_spirv(
    shaderc_compile_options_t options, shaderc_spirv_version version);
void shaderc_compile_options_set_optimization_level(
    shaderc_compile_options_t options, shaderc_optimization_level level);
void shaderc_compile_options_set_generate_debug_info(shaderc_compile_options_t options);
/* A module that needs more ids fails. */
void shaderc_compile_options_set_max_id_bound(shaderc_compile_options_t options, uint32_t bound);
void shaderc_compile_options_set_invert_y(shaderc_compile_options_t options, bool is_on);
void shaderc_compile_options_set_nan_clamp(shaderc_compile_options_t options, bool is_on);
/* As `tepui --relaxed`: the source follows OpenGL's rules. */
void shaderc_compile_options_set_vulkan_rules_relaxed(
    shaderc_compile_options_t options, bool is_on);

void shaderc_compile_options_set_warnings_as_errors(shaderc_compile_options_t options);
/* It outranks the above. */
void shaderc_compile_options_set_suppress_warnings(shaderc_compile_options_t options);

void shaderc_compile_options_set_auto_map_locations(shaderc_compile_options_t options, bool is_on);
void shaderc_compile_options_set_auto_bind_uniforms(shaderc_compile_options_t options, bool is_on);
void shaderc_compile_options_set_binding_base(
    shaderc_compile_options_t options, shaderc_uniform_kind kind, uint32_t base);
void shaderc_compile_options_set_binding_base_for_stage(
    shaderc_compile_options_t options, shaderc_shader_kind stage, shaderc_uniform_kind kind,
    uint32_t base);
/* They are always preserved. */
void shaderc_compile_options_set_preserve_bindings(shaderc_compile_options_t options, bool is_on);

/* HLSL, and switching on any of the next three, is not supported. */
void shaderc_compile_options_set_source_language(
    shaderc_compile_options_t options, shaderc_source_language language);
void shaderc_compile_options_set_auto_combined_image_sampler(
    shaderc_compile_options_t options, bool is_on);
void shaderc_compile_options_set_hlsl_io_mapping(shaderc_compile_options_t options, bool is_on);
void shaderc_compile_options_set_hlsl_offsets(shaderc_compile_options_t options, bool is_on);

/* These four have no effect on GLSL. */
void shaderc_compile_options_set_hlsl_functionality1(shaderc_compile_options_t options, bool is_on);
void shaderc_compile_options_set_hlsl_16bit_types(shaderc_compile_options_t options, bool is_on);
void shaderc_compile_options_set_hlsl_register_set_and_binding(
    shaderc_compile_options_t options, const char *reg, const char *set, const char *binding);
void shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(
    shaderc_compile_options_t options, shaderc_shader_kind stage, const char *reg, const char *set,
    const char *binding);

/* ---- Compiling */

typedef struct shaderc_compiler *shaderc_compiler_t;
typedef struct shaderc_compilation_result *shaderc_compilation_result_t;

shaderc_compiler_t shaderc_compiler_initialize(void);
void shaderc_compiler_release(shaderc_compiler_t compiler);

/* Each gives a result, which the caller releases. `name` is for messages and includes.
 * `entry_point` is not used: that of GLSL is `main`. */
shaderc_compilation_result_t shaderc_compile_into_spv(
    shaderc_compiler_t compiler, const char *text, size_t length, shaderc_shader_kind kind,
    const char *name, const char *entry_point, shaderc_compile_options_t options);
shaderc_compilation_result_t shaderc_compile_into_spv_assembly(
    shaderc_compiler_t compiler, const char *text, size_t length, shaderc_shader_kind kind,
    const char *name, const char *entry_point, shaderc_compile_options_t options);
shaderc_compilation_result_t shaderc_compile_into_preprocessed_text(
    shaderc_compiler_t compiler, const char *text, size_t length, shaderc_shader_kind kind,
    const char *name, const char *entry_point, shaderc_compile_options_t options);
/* Not supported: it gives a failure. */
shaderc_compilation_result_t shaderc_assemble_into_spv(
    shaderc_compiler_t compiler, const char *text, size_t length,
    shaderc_compile_options_t options);

/* ---- Results. What they point to lasts until the release. */

void shaderc_result_release(shaderc_compilation_result_t result);
shaderc_compilation_status shaderc_result_get_compilation_status(
    shaderc_compilation_result_t result);
/* Aligned for `uint32_t`. Text has a NUL after its length. */
const char *shaderc_result_get_bytes(shaderc_compilation_result_t result);
size_t shaderc_result_get_length(shaderc_compilation_result_t result);
/* The errors and warnings, as the command prints them. */
const char *shaderc_result_get_error_message(shaderc_compilation_result_t result);
size_t shaderc_result_get_num_errors(shaderc_compilation_result_t result);
size_t shaderc_result_get_num_warnings(shaderc_compilation_result_t result);

/* ---- Versions */

/* The latest SPIR-V that can be written, as a `shaderc_spirv_version`. */
void shaderc_get_spv_version(unsigned int *version, unsigned int *revision);
/* Reads a text such as "450core", or gives false. */
bool shaderc_parse_version_profile(const char *text, int *version, shaderc_profile *profile);

#ifdef __cplusplus
}
#endif

#endif
