#include <stdint.h>
#include <stdio.h>

#include "mesh.frag.h"
#include "mesh.vert.h"

#define SPIRV_MAGIC 0x07230203

int main(void) {
    printf("mesh.vert: %zu bytes\nmesh.frag: %zu bytes\n", sizeof mesh_vert, sizeof mesh_frag);
    return mesh_vert[0] != SPIRV_MAGIC || mesh_frag[0] != SPIRV_MAGIC;
}
