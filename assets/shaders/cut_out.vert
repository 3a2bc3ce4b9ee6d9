#version 150
// Leaves, and the crossed blades of plants and flames.
#pragma include "blocks.glsl"

out vec3 light;
out vec3 haze;

const float SHRINK_FROM = 28.0, GONE_AT = 36.0;  // only near meshes have plants

vec3 blade(vec3 cell) {
    vec2 end = corner();
    float top = max(end.y, 0.0), phase = dot(cell, vec3(0.785, 0.0, 1.178));
    vec3 along = vec3(1.0, 0.0, drop() == 0.0 ? 1.0 : -1.0);
    vec3 offset = from_eye(vec4(cell + vec3(0.5, 0.0, 0.5), 1.0));
    // Backs are not drawn, so a blade turns its front to the eye.
    if (offset.x * along.z + offset.z > 0.0) end.x = -end.x;
    vec3 spread = 0.45 * end.x * along + vec3(0.0, top, 0.0);
    uv = end * 0.495 + 0.5;
    if (motion() == FLICKERING) {
        float beat = clock() * 9.0 + phase * 5.0 + drop() * 2.0;
        spread += top * vec3(0.07 * sin(beat), 0.12 + 0.14 * sin(beat * 1.3 + end.x), 0.0);
        if (fract(beat * 0.09) < 0.5) uv.x = 1.0 - uv.x;
    } else {
        // Kelp is many cells tall, and bends as one; grass is rooted in every cell.
        bool in_water = field(words.z, 10, 15u) > 0.0;
        float bend = sin(clock() * 1.4 + phase + (cell.y + top) * 0.785);
        spread.xz += bend * (in_water ? 0.09 : 0.05 * top);
        spread *= 1.0 - smoothstep(SHRINK_FROM, GONE_AT, length(offset));
    }
    return cell + vec3(0.5, 0.0, 0.5) + spread;
}

void main() {
    vec3 at = place();
    uv = face_uv(at);
    if (facing() == SPRITE) at = blade(at);
    layer = picture();
    shade(from_eye(vec4(at, 1.0)), light, haze);
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(at, 1.0);
}
