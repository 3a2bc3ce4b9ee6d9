#version 150
// Liquids, glass and puffs of gas.
#pragma include "blocks.glsl"

uniform mat4 p3d_ModelViewMatrix;

out vec3 light;
out vec3 haze;
out float sheen;  // how much of the sky a liquid's top mirrors, which hides what is under it
flat out vec2 ripple;  // how far the waves bend the picture, and their phase

// A puff faces the eye, and swells and circles in its cell.
vec3 puff(vec3 cell) {
    float phase = clock() * 1.5 + dot(cell, vec3(2.4, 1.7, 4.1));
    mat3 view_to_chunk = transpose(mat3(p3d_ModelViewMatrix));
    uv = corner() * 0.495 + 0.5;
    vec3 spread = view_to_chunk * vec3(corner() * (0.8 + 0.12 * sin(phase * 0.7)), 0.0);
    return cell + 0.5 + 0.15 * vec3(sin(phase), sin(phase * 0.6), cos(phase)) + spread;
}

// A liquid is seen from within too, but the backs of glass would only clutter the view through it.
bool faces_away(vec3 offset) {
    int axis = facing() >> 1;
    float ahead = axis == 0 ? offset.x : axis == 1 ? offset.y : -offset.z;
    return ahead > 0.0 == ((facing() & 1) == 1);
}

void main() {
    vec3 at = place() - vec3(0.0, drop() / FULL_HEIGHT, 0.0);
    bool liquid = motion() >= RIPPLING;
    uv = face_uv(at) + (liquid ? slide(1.0) : vec2(0.0));
    if (facing() == SPRITE) at = puff(place());
    vec3 offset = from_eye(vec4(at, 1.0));
    layer = picture();
    shade(offset, light, haze);

    ripple = vec2(liquid ? 0.22 : 0.0, fract(clock() * 0.25));
    sheen = 0.0;
    if (liquid && facing() == UP) {
        vec3 ray = normalize(offset);
        float grazing = 1.0 - abs(ray.y);
        sheen = pow(grazing, 5.0);
        float mirrored = 0.42 * sheen * sky_light();
        haze += sky_colour(vec3(ray.x, abs(ray.y), ray.z)) * light.g * mirrored;
        light *= 1.0 - mirrored;
    }
    bool hidden = lost_in_fog(offset) || (!liquid && facing() != SPRITE && faces_away(offset));
    gl_Position = hidden ? NOWHERE : p3d_ModelViewProjectionMatrix * vec4(at, 1.0);
}
