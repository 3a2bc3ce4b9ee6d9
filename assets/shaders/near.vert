#version 150
#pragma include "blocks.glsl"

out vec3 light;
out vec3 haze;

void main() {
    shade(project_opaque(), light, haze);
}
