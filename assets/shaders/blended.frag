#version 150
#pragma include "fragment.glsl"

in float sheen;
flat in vec2 ripple;

void main() {
    vec2 wave = abs(fract(uv.yx + ripple.y) - 0.5);
    vec4 texel = texture(block_layers, vec3(uv + ripple.x * wave, layer));
    colour = vec4(texel.rgb * light + haze, mix(texel.a, 1.0, sheen));
}
