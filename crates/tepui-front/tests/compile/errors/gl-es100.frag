#version 100
varying vec2 uv;
uniform sampler3D volume;
void main()
{
    int bits = 1 << 2;
    mediump float x = 1;
    int list[2] = int[2](1, 2);
    switch (bits) { default: break; }
    gl_FragColor = texture(volume, uv.xyy) * dFdx(x);
    gl_FragData[0] = vec4(1.0f);
}
