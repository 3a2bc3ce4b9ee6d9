#version 150
// A far quad has one shade all over, and a software renderer pays for each value it interpolates.
#pragma include "blocks.glsl"

flat out vec3 light;
flat out vec3 fog;
out float cover;

void main() {
    vec3 offset = project_opaque();
    light = light_on_vertex();
    fog = fog_colour(offset);
    cover = fog_cover(offset);
}
