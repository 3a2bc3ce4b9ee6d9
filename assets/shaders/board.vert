#version 150
// A flat rectangle in the world: a panel's cells, its caption or a sign.
#pragma include "fog.glsl"
uniform mat4 p3d_ModelViewProjectionMatrix;
in vec3 place;
in vec2 uv;
out vec2 v_uv;
out vec4 fog;

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(place, 1.0);
    v_uv = uv;
    fog = fog_at(vec4(place, 1.0));
}
