#version 150
// Flat clouds above the top of the world, in a pattern that repeats around the eye.
#pragma include "backdrop.glsl"

uniform vec4 scene_origin;

in vec4 point;  // in cells: the middle of a run of cloud, and this corner's offset from it
out vec4 tint;

const float CELLS = 64.0, CELL = 48.0, HEIGHT = 340.0, REACH = 0.45 * CELLS * CELL;
const float DRIFT = 2.0 * CELLS / 3600.0;  // cells a second: twice round as the clock goes round

void main() {
    vec2 eye = (mod(scene_origin.xz * vec2(1.0, -1.0), CELLS * CELL) + scene_eye.xz) / CELL;
    vec2 middle = mod(point.xy + vec2(DRIFT * scene_eye.w, 0.0) - eye, CELLS) - 0.5 * CELLS;
    vec2 level = (middle + point.zw) * CELL;
    float above = HEIGHT - scene_eye.y;
    float cover = (1.0 - smoothstep(0.25 * REACH, REACH, length(level))) * smoothstep(0.0, 60.0, above);
    tint = vec4(1.0, 1.0, 1.0, 0.75 * cover * (1.0 - scene_medium.a));
    gl_Position = at_infinity(vec3(level.x, above, level.y));
}
