#version 330

struct Ray {
    vec3 origin;
    vec3 direction;
};

struct Hit {
    float near;
    float far;
    float cost;
    Ray ray;
};

struct Struct_index {
    int index;
};

uniform Struct_index pick;
in vec3 eye;
out vec4 color;

void main() {
    Hit hits[2];
    hits[pick.index] = Hit(eye.x, eye.y, eye.z, Ray(eye, -eye));
    color = vec4(hits[1 - pick.index].ray.direction, hits[0].far);
}
