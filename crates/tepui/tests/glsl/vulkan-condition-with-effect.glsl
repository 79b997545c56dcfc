#version 460
#extension GL_EXT_ray_query : enable

layout(binding = 0) buffer Results {
    float first;
    float second;
};

rayQueryEXT query;

void main() {
    float chosen;
    if (rayQueryProceedEXT(query)) {
        chosen = sin(second);
        first = chosen;
    } else {
        chosen = second;
    }
    second = chosen * 2.0;
}
