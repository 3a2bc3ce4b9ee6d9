#version 150
#pragma include "fragment.glsl"

void main() {
    colour = vec4(texture(block_layers, vec3(uv, layer)).rgb * light + haze, 1.0);
}
