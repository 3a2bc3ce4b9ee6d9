#version 150
// The interface is laid out in pixels from the window's top left.
uniform vec2 window_size;
in vec2 pixel;
in vec2 texel;
in vec4 tint;
out vec2 v_texel;
out vec4 v_tint;

void main() {
    gl_Position = vec4(pixel / window_size * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0);
    v_texel = texel;
    v_tint = tint / 255.0;
}
