// For the vertex shaders of the sky, which lies behind everything.
#pragma include "fog.glsl"

uniform mat4 p3d_ViewProjectionMatrix;

vec4 at_infinity(vec3 direction) {
    vec4 position = p3d_ViewProjectionMatrix * vec4(direction, 0.0);
    return vec4(position.xy, position.w * 0.9999995, position.w);
}
