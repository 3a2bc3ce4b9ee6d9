// What the fragment shaders of blocks are given.
uniform sampler2DArray block_layers;

in vec2 uv;
flat in float layer;
in vec3 light;
in vec3 haze;

out vec4 colour;
