#version 100
#extension GL_EXT_shader_texture_lod : enable
precision mediump float;

uniform sampler2D image;
uniform highp float offsets[101];
uniform float cutoff;
varying highp vec4 place;

void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 100; i++) {
        if (sum.w > cutoff) break;
        vec4 texel = texture2DLodEXT(image, place.xy + offsets[i + 1], 0.0);
        sum += texel * texel + float(i + 1);
    }
    vec3 normal = place.xyz;
    highp float t = cutoff;
    gl_FragColor = vec4(sum.xyz * normalize(normal), t + 2049.0) * texture2DProj(image, place);
}
