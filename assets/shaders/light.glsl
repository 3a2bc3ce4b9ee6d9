// The light that blocks and the user's Entities share.
#pragma include "fog.glsl"

uniform vec4 scene_darkest;  // x: the brightness of what no light reaches

const vec3 LIGHT_ON_HIGH_SIDES = vec3(0.76, 1.0, 0.86);  // east, up, south
const vec3 LIGHT_ON_LOW_SIDES = vec3(0.64, 0.55, 0.72);  // west, down, north

// Sky light and glow run from 0 to 1. The depth is in blocks of water.
vec3 light_from(float sky, float glow, float depth) {
    vec3 daylight = mix(vec3(0.9, 0.95, 1.06), vec3(1.04, 1.02, 0.97), sky);
    daylight *= mix(scene_darkest.x, 1.0, sky * sky);
    daylight /= 1.0 + depth * vec3(0.9, 0.16, 0.1);  // water takes the red first
    vec3 lamplight = glow * glow * mix(vec3(2.0, 1.1, 0.5), vec3(1.7, 1.3, 0.85), glow);
    return daylight + lamplight * max(1.0 - daylight, 0.08);
}

// Underground, distance fades into the dark and not into the sky.
vec3 fog_colour_in(float sky, vec3 offset) {
    float daylight = max(max(sky, scene_fog.w), max(scene_medium.a, 0.04));
    return sky_colour(normalize(offset)) * daylight;
}
