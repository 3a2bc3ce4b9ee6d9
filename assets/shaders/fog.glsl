// The sky's colours, and the fog that fades everything into them. For vertex shaders under
// TerrainRenderer.root: pass fog_at(vertex) on, and end with  colour * (1.0 - fog.a) + fog.rgb.
uniform mat4 p3d_ModelMatrix;
uniform vec4 scene_eye;     // where the eye is, with z to the north; w: the clock, in seconds
uniform vec4 scene_medium;  // the colour of what the eye is in; a: how much it hides the sky
uniform vec4 scene_fog;     // x, y: where the land starts and ends fading; z: haze per block;
                            // w: the share of full daylight at the eye

const vec3 SUN = vec3(0.48, 0.64, -0.6);

vec3 sky_colour(vec3 direction) {
    float low = 1.0 - max(direction.y, 0.0);
    low *= low;
    vec3 sky = mix(vec3(0.27, 0.51, 0.93), vec3(0.76, 0.87, 0.98), low * low);
    float glare = max(dot(direction, SUN), 0.0);
    glare *= glare;
    sky += vec3(0.26, 0.19, 0.04) * glare * glare * glare;
    return mix(sky, scene_medium.rgb, scene_medium.a);
}

vec3 from_eye(vec4 vertex) {
    return (p3d_ModelMatrix * vertex).xyz - scene_eye.xyz;
}

// Only level distance ends the view, so the ground stays in sight from high above.
float fog_cover(vec3 offset) {
    float haze = min(length(offset) * scene_fog.z + 0.25 * scene_medium.a, 1.0);
    return mix(haze, 1.0, smoothstep(scene_fog.x, scene_fog.y, length(offset.xz)));
}

// The fog's colour times its cover, and its cover.
vec4 fog_at(vec4 vertex) {
    vec3 offset = from_eye(vertex);
    return vec4(sky_colour(offset / max(length(offset), 0.001)), 1.0) * fog_cover(offset);
}
