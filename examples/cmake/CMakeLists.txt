# Compiles the shaders of the folder above, and again when any file that they include changes:
#
#     cmake -G Ninja -S examples/cmake -B build && cmake --build build

cmake_minimum_required(VERSION 3.20)
project(shaders LANGUAGES NONE)

find_program(TEPUI tepui REQUIRED)

function(add_shaders target)
    foreach(shader IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH shader NORMALIZE)
        cmake_path(GET shader FILENAME name)
        set(spv "${CMAKE_CURRENT_BINARY_DIR}/${name}.spv")
        add_custom_command(
            OUTPUT "${spv}"
            COMMAND "${TEPUI}" --target-env=vulkan1.3 -MD -MF "${spv}.d" "${shader}" -o "${spv}"
            DEPENDS "${shader}"
            DEPFILE "${spv}.d"
            COMMENT "Compiling ${name}"
            VERBATIM)
        list(APPEND modules "${spv}")
    endforeach()
    add_custom_target(${target} ALL DEPENDS ${modules})
endfunction()

add_shaders(shaders ../mesh.vert ../mesh.frag ../blur.frag ../histogram.comp)
