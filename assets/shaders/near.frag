#version 150
#pragma include "fragment.glsl"

in vec3 light;
in vec3 haze;

void main() {
    colour = vec4(texel_at(uv).rgb * light + haze, 1.0);
}
