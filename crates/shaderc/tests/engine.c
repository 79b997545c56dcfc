/* Uses the library as an engine would. `.ci/c-interface` links it both ways, and runs it. */

#include <pthread.h>
#include <shaderc/shaderc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define STATUS(name) shaderc_compilation_status_##name
#define SET(name) shaderc_compile_options_set_##name

typedef shaderc_compile_options_t Options;
typedef shaderc_compilation_result_t Result;

static const char EMPTY[] = "#version 450\nvoid main() {}\n";
static shaderc_compiler_t compiler;
static int failures;

static void check(bool holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "engine.c:%d: not so: %s\n", line, condition);
        failures++;
    }
}

static Result compile(const char *text, shaderc_shader_kind kind, Options options) {
    return shaderc_compile_into_spv(compiler, text, strlen(text), kind, "shader", "main", options);
}

/* Whether a result has this status, and this text in its messages. Releases it. */
static bool ends(Result result, shaderc_compilation_status status, const char *message) {
    bool holds = shaderc_result_get_compilation_status(result) == status &&
                 strstr(shaderc_result_get_error_message(result), message);
    shaderc_result_release(result);
    return holds;
}

static bool assembly_has(const char *text, shaderc_shader_kind kind, Options options,
                         const char *part) {
    Result result = shaderc_compile_into_spv_assembly(compiler, text, strlen(text), kind, "shader",
                                                      "other", options);
    bool holds = shaderc_result_get_length(result) && strstr(shaderc_result_get_bytes(result), part);
    shaderc_result_release(result);
    return holds;
}

static uint32_t word(Result result, size_t index) {
    uint32_t found = 0;
    if (shaderc_result_get_length(result) > 4 * index)
        found = ((const uint32_t *)(const void *)shaderc_result_get_bytes(result))[index];
    shaderc_result_release(result);
    return found;
}

static void versions(void) {
    CHECK(word(compile(EMPTY, shaderc_vertex_shader, NULL), 0) == 0x07230203);
    Options options = shaderc_compile_options_initialize();
    SET(target_env)(options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    Options copy = shaderc_compile_options_clone(options);
    SET(target_spirv)(copy, shaderc_spirv_version_1_4);
    CHECK(word(compile(EMPTY, shaderc_vertex_shader, options), 1) == shaderc_spirv_version_1_5);
    CHECK(word(compile(EMPTY, shaderc_vertex_shader, copy), 1) == shaderc_spirv_version_1_4);
    SET(forced_version_profile)(options, 310, shaderc_profile_es);
    CHECK(ends(compile("#ifdef GL_ES\nvoid main() {}\n#endif\n", shaderc_vertex_shader, options),
               STATUS(success), ""));
    shaderc_compile_options_release(options);
    shaderc_compile_options_release(copy);

    int version = 0;
    shaderc_profile profile = shaderc_profile_none;
    CHECK(shaderc_parse_version_profile("310es", &version, &profile));
    CHECK(version == 310 && profile == shaderc_profile_es);
    CHECK(!shaderc_parse_version_profile("451", &version, &profile));
    CHECK(!shaderc_parse_version_profile("core", &version, &profile));
}

static void stages(void) {
    const char *marked = "#version 450\n#pragma shader_stage(compute)\nvoid main() {}\n";
    CHECK(assembly_has(marked, shaderc_fragment_shader, NULL, "OpEntryPoint Fragment"));
    CHECK(assembly_has(marked, shaderc_glsl_default_fragment_shader, NULL, "GLCompute"));
    CHECK(assembly_has(marked, shaderc_glsl_infer_from_source, NULL, "GLCompute"));
    CHECK(assembly_has(EMPTY, shaderc_glsl_default_fragment_shader, NULL, "OpEntryPoint Fragment"));
    CHECK(assembly_has(EMPTY, shaderc_vertex_shader, NULL, "\"main\""));
    CHECK(ends(compile(EMPTY, shaderc_glsl_infer_from_source, NULL), STATUS(invalid_stage), ""));
}

static void interface(void) {
    const char *text = "#version 450\n"
                       "uniform Block { vec4 v; };\n"
                       "out float count;\n"
                       "void main() { gl_Position = v * SCALE; count = gl_MaxSamples; }\n";
    Options options = shaderc_compile_options_initialize();
    shaderc_compile_options_add_macro_definition(options, "SCALEs", 5, "2.5f0", 3);
    CHECK(ends(compile(text, shaderc_vertex_shader, options), STATUS(compilation_error), "shader:"));
    SET(auto_map_locations)(options, true);
    SET(auto_bind_uniforms)(options, true);
    SET(binding_base)(options, shaderc_uniform_kind_buffer, 7);
    SET(binding_base_for_stage)(options, shaderc_fragment_shader, shaderc_uniform_kind_buffer, 9);
    SET(limit)(options, shaderc_limit_max_samples, 77);
    CHECK(assembly_has(text, shaderc_vertex_shader, options, "Binding 7"));
    CHECK(assembly_has(text, shaderc_vertex_shader, options, " 2.5"));
    CHECK(assembly_has(text, shaderc_vertex_shader, options, " 77"));
    CHECK(!assembly_has(text, shaderc_vertex_shader, options, "OpLine"));
    SET(generate_debug_info)(options);
    CHECK(assembly_has(text, shaderc_vertex_shader, options, "OpLine"));
    shaderc_compile_options_release(options);
}

static void warnings(void) {
    const char *text = "#version 450\n#extension GL_NO_such : enable\n"
                       "void main() { float unset; gl_PointSize = unset; }\n";
    Options options = shaderc_compile_options_initialize();
    Result result = compile(text, shaderc_vertex_shader, options);
    CHECK(shaderc_result_get_num_warnings(result) == 1 && !shaderc_result_get_num_errors(result));
    CHECK(ends(result, STATUS(success), "GL_NO_such"));
    SET(warnings_as_errors)(options);
    CHECK(ends(compile(text, shaderc_vertex_shader, options), STATUS(compilation_error), "shader:2"));
    SET(suppress_warnings)(options);
    CHECK(ends(compile(text, shaderc_vertex_shader, options), STATUS(success), ""));
    shaderc_compile_options_release(options);
}

static shaderc_include_result *resolve(void *open, const char *path, int type, const char *includer,
                                       size_t depth) {
    const char *name = "", *content = "the pack lacks it";
    if (!strcmp(path, "outer")) {
        CHECK(type == shaderc_include_type_relative && depth == 1 && !strcmp(includer, "shader"));
        name = "pack/outer", content = "#include <inner>\n";
    } else if (!strcmp(path, "inner")) {
        CHECK(type == shaderc_include_type_standard && depth == 2);
        CHECK(!strcmp(includer, "pack/outer"));
        name = "pack/inner", content = "void main() { gl_PointSize = 3.25; }\n";
    }
    shaderc_include_result *result = malloc(sizeof *result);
    *result = (shaderc_include_result){name, strlen(name), content, strlen(content), NULL};
    ++*(int *)open;
    return result;
}

static void release(void *open, shaderc_include_result *result) {
    --*(int *)open;
    free(result);
}

static void includes(void) {
    const char *text = "#version 450\n#include \"outer\"\n";
    CHECK(ends(compile(text, shaderc_vertex_shader, NULL), STATUS(compilation_error), "shader:2"));
    int open = 0;
    Options options = shaderc_compile_options_initialize();
    SET(include_callbacks)(options, resolve, release, &open);
    CHECK(assembly_has(text, shaderc_vertex_shader, options, "3.25"));
    Result result = shaderc_compile_into_preprocessed_text(
        compiler, text, strlen(text), shaderc_vertex_shader, "shader", "main", options);
    CHECK(strstr(shaderc_result_get_bytes(result), "3.25"));
    shaderc_result_release(result);
    CHECK(ends(compile("#version 450\n#include <absent>\n", shaderc_vertex_shader, options),
               STATUS(compilation_error), "the pack lacks it"));
    CHECK(open == 0);
    shaderc_compile_options_release(options);
}

static void *compile_often(void *successes) {
    for (int i = 0; i < 20; i++)
        *(int *)successes += ends(compile(EMPTY, shaderc_compute_shader, NULL), STATUS(success), "");
    return NULL;
}

static void threads(void) {
    pthread_t others[3];
    int successes[3] = {0};
    for (int i = 0; i < 3; i++)
        pthread_create(&others[i], NULL, compile_often, &successes[i]);
    for (int i = 0; i < 3; i++) {
        pthread_join(others[i], NULL);
        CHECK(successes[i] == 20);
    }
}

/* All above holds for libshaderc too. This is where tepui differs. */
static void refusals(void) {
    Options options = shaderc_compile_options_initialize();
    SET(source_language)(options, shaderc_source_language_hlsl);
    CHECK(ends(compile(EMPTY, shaderc_vertex_shader, options), STATUS(configuration_error),
               "HLSL is not supported"));
    SET(source_language)(options, shaderc_source_language_glsl);
    SET(max_id_bound)(options, 2);
    CHECK(ends(compile(EMPTY, shaderc_vertex_shader, options), STATUS(compilation_error), "bound"));
    SET(limit)(options, (shaderc_limit)-1, 0);
    CHECK(ends(compile(EMPTY, shaderc_vertex_shader, options), STATUS(configuration_error), "limit"));
    shaderc_compile_options_release(options);

    CHECK(ends(shaderc_assemble_into_spv(compiler, "", 0, NULL), STATUS(configuration_error),
               "not supported"));
    CHECK(ends(compile(EMPTY, (shaderc_shader_kind)99, NULL), STATUS(invalid_stage), "99"));
    CHECK(ends(shaderc_compile_into_spv(NULL, NULL, 0, shaderc_vertex_shader, NULL, NULL, NULL),
               STATUS(compilation_error), "error"));
    SET(invert_y)(NULL, true);
    CHECK(ends(NULL, STATUS(null_result_object), ""));
}

int main(void) {
    compiler = shaderc_compiler_initialize();
    versions();
    stages();
    interface();
    warnings();
    includes();
    threads();
#ifndef WITH_LIBSHADERC
    refusals();
#endif
    shaderc_compiler_release(compiler);
    return failures > 0;
}
