#version 150
#pragma include "fragment.glsl"

flat in vec3 light;
flat in vec3 fog;
in float cover;

void main() {
    colour = vec4(mix(texel_at(uv).rgb * light, fog, cover), 1.0);
}
