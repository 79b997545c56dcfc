#version 450
struct Light { vec3 colour; float power; };
layout(location = 0) in vec3 normal;
layout(locaton = 0) out vec4 result;
float shade(vec3 n) { return n.z; }
void main()
{
    Ligth unknown;
    Light light;
    vce3 direction = normalise(normal);
    result = vec4(light.color * shaed(normals), gl_FragCord.w);
    // Each is reported once, and nothing follows from it.
    result = normals + unknown.power * direction;
}
