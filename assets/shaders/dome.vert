#version 150
#pragma include "backdrop.glsl"

in vec3 point;
out vec4 tint;

void main() {
    tint = vec4(sky_colour(point), 1.0);
    gl_Position = at_infinity(point);
}
