// What the fragment shaders of blocks are given.
uniform sampler2DArray block_layers;

in vec2 uv;
flat in float layer;

out vec4 colour;

vec4 texel_at(vec2 at) {
    return texture(block_layers, vec3(at, layer));
}
