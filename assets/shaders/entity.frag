#version 150
// An Entity under sandbox.world, in the light and the fog of the land.
#pragma include "entity.glsl"
#pragma include "light.glsl"

uniform vec3 entity_light;  // the sky light, the glow, and 1 if the Entity is `unlit`

// Many of Ursina's models have no normals, so the way that a face turns is worked out here.
float face_brightness(vec3 offset) {
    vec3 normal = cross(dFdx(offset), dFdy(offset));
    if (dot(normal, normal) < 1e-24) return 1.0;  // a line or a point
    normal = faceforward(normalize(normal), offset, normal) * vec3(1.0, 1.0, -1.0);
    return dot(normal * normal, mix(LIGHT_ON_LOW_SIDES, LIGHT_ON_HIGH_SIDES, step(0.0, normal)));
}

void main() {
    vec4 own = unlit_colour();
    vec3 offset = place - scene_eye.xyz;
    vec3 light = light_from(entity_light.x, entity_light.y, 0.0) * face_brightness(offset);
    if (own.a < 0.004) discard;  // A clear texel must not hide the water behind it.
    vec3 lit = own.rgb * mix(light, vec3(1.0), entity_light.z);
    colour = vec4(mix(lit, fog_colour_in(entity_light.x, offset), fog_cover(offset)), own.a);
}
