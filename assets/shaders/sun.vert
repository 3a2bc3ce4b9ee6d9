#version 150
#pragma include "backdrop.glsl"

in vec2 point;
out vec2 across;
flat out float strength;

void main() {
    vec3 right = normalize(cross(SUN, vec3(0.0, 1.0, 0.0))), up = cross(right, SUN);
    across = point;
    strength = 1.0 - scene_medium.a;
    gl_Position = at_infinity(SUN + 0.2 * (point.x * right + point.y * up));
}
