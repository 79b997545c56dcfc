# Builds shaders of the folder above into a C program, with glslangValidator's flags:
#
#     meson setup build examples/meson && meson test -C build

project('shaders', 'c', meson_version: '>= 0.57')

to_header = generator(
    find_program('tepui'),
    output: '@PLAINNAME@.h',
    depfile: '@PLAINNAME@.h.d',
    arguments: ['-V', '@INPUT@', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '@EXTRA_ARGS@'],
)

headers = []
foreach name : ['mesh.vert', 'mesh.frag']
    headers += to_header.process('..' / name, extra_args: ['--vn', name.underscorify()])
endforeach

test('the modules are SPIR-V', executable('sizes', 'sizes.c', headers))
