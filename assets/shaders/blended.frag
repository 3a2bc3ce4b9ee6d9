#version 150
#pragma include "fragment.glsl"

in vec3 light;
in vec3 haze;
in float sheen;
flat in vec2 ripple;

void main() {
    vec2 wave = abs(fract(uv.yx + ripple.y) - 0.5);
    vec4 texel = texel_at(uv + ripple.x * wave);
    colour = vec4(texel.rgb * light + haze, mix(texel.a, 1.0, sheen));
}
