#version 150
// The slab behind a panel or a sign. Its u is how brightly that side is lit.
uniform vec3 paint;
in vec2 v_uv;
in vec4 fog;
out vec4 color;

void main() {
    color = vec4(paint * v_uv.x * (1.0 - fog.a) + fog.rgb, 1.0);
}
