#version 150
#pragma include "fragment.glsl"

void main() {
    vec4 texel = texture(block_layers, vec3(uv, layer));
    if (texel.a < 0.4) discard;
    colour = vec4(texel.rgb * light + haze, 1.0);
}
