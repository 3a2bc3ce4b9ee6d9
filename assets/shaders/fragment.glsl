// What the fragment shaders of blocks are given.
uniform sampler2DArray block_layers;

in vec2 uv;
flat in float layer;

out vec4 colour;

// From the size of the picture whose texels are nearest in size to a pixel.
vec4 texel_at(vec2 at) {
    vec2 span = fwidth(uv);
    float widest = max(span.x, span.y);
    int size = widest < 0.1 ? 16 : widest < 0.2 ? 8 : widest < 0.4 ? 4 : widest < 0.8 ? 2 : 1;
    ivec2 texel = ivec2(floor(at * float(size))) & size - 1;
    return texelFetch(block_layers, ivec3(size + texel.x, texel.y, layer), 0);
}
