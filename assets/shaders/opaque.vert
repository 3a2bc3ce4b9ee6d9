#version 150
#pragma include "blocks.glsl"

void main() {
    vec3 at = place() - vec3(0.0, drop() / FULL_HEIGHT, 0.0);
    vec3 offset = from_eye(vec4(at, 1.0));
    uv = face_uv(at);
    if (motion() >= RIPPLING) uv += slide(0.25);
    shade(offset);

    // A merged quad meets smaller ones along its edges, where rounding would let specks of sky
    // through. So each grows by a small part of a pixel.
    vec2 growth = corner() * 0.00006 * length(offset);
    int axis = facing() >> 1;
    at += axis == 0 ? vec3(0.0, growth) : axis == 1 ? vec3(growth.y, 0.0, growth.x) : vec3(growth, 0.0);
    gl_Position = lost_in_fog(offset) ? OFF_SCREEN : p3d_ModelViewProjectionMatrix * vec4(at, 1.0);
}
