#version 150
#pragma include "fragment.glsl"

in vec3 light;
in vec3 haze;

void main() {
    vec4 texel = texel_at(uv);
    if (texel.a < 0.4) discard;
    colour = vec4(texel.rgb * light + haze, 1.0);
}
