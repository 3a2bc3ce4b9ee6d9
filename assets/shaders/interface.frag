#version 150
uniform sampler2D atlas;
in vec2 v_texel;
in vec4 v_tint;
out vec4 color;

void main() {
    // The atlas is uploaded as RGBA into a texture that Panda3D takes to be BGRA.
    color = texelFetch(atlas, ivec2(v_texel), 0).bgra * v_tint;
}
