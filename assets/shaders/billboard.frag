#version 150
uniform sampler2D atlas;
in vec2 v_texel;
in vec4 v_tint;
in vec4 fog;
out vec4 color;

void main() {
    vec4 picture = texelFetch(atlas, ivec2(v_texel), 0).bgra;
    if (picture.a < 0.4) discard;
    color = vec4(picture.rgb * v_tint.rgb * (1.0 - fog.a) + fog.rgb, 1.0);
}
