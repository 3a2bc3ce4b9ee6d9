#version 150
// Pictures that turn to face the camera: items, walkers and sparks.
#pragma include "fog.glsl"
uniform mat4 p3d_ModelViewMatrix;
uniform mat4 p3d_ProjectionMatrix;
in vec3 middle;
in vec2 corner;
in vec2 texel;
in vec4 tint;
out vec2 v_texel;
out vec4 v_tint;
out vec4 fog;

void main() {
    vec4 seen = p3d_ModelViewMatrix * vec4(middle, 1.0);
    // Drawn towards the eye by its own radius, it does not sink into the ground when seen from above.
    float nearer = max(1.0 - abs(corner.x) / length(seen.xyz), 0.5);
    gl_Position = p3d_ProjectionMatrix * vec4((seen.xyz + vec3(corner, 0.0)) * nearer, 1.0);
    v_texel = texel;
    v_tint = tint / 255.0;
    fog = fog_at(vec4(middle, 1.0));
}
