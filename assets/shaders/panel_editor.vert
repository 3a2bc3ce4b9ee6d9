#version 150
// A panel face on, in pixels from the window's top left.
uniform vec2 window_size;
in vec2 pixel;
in vec2 uv;
out vec2 v_uv;
out vec4 fog;

void main() {
    gl_Position = vec4(pixel / window_size * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0);
    v_uv = uv;
    fog = vec4(0.0);
}
