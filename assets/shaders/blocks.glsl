// What the vertex shaders of blocks share.
// The words are packed by game/graphics/meshing/kernels/quads.py.
// Light and fog are worked out here, at vertices, to leave a fragment little but one texel to fetch.
#pragma include "light.glsl"

uniform mat4 p3d_ModelViewProjectionMatrix;

in uvec3 words;

out vec2 uv;
flat out float layer;

const int SHINING = 1, FLICKERING = 3, RIPPLING = 5, FALLING = 6, FLOWING = 8;
const int WEST = 0, EAST = 1, DOWN = 2, UP = 3, NORTH = 4, SOUTH = 5, SPRITE = 6;
const float FULL_HEIGHT = 192.0;
const vec4 NOWHERE = vec4(0.0, 0.0, 0.0, 1.0);  // a quad shrunk to it needs no clipping

float field(uint word, int shift, uint mask) { return float(int(word >> shift & mask)); }

int motion() { return int(words.y >> 11 & 15u); }
int facing() { return int(words.y >> 15 & 7u); }
float drop() { return field(words.y, 18, 255u); }
float sky_light() { return field(words.z, 0, 15u) / 15.0; }
float picture() { return field(words.y, 0, 2047u); }
float clock() { return scene_eye.w; }

vec3 place() {
    return vec3(field(words.x, 0, 255u), field(words.x, 8, 255u), field(words.x, 16, 255u));
}

// Which corner of its quad this vertex is, as -1 or 1 along u and v.
vec2 corner() {
    int index = int(words.x >> 24);
    return vec2(index == 1 || index == 2, index >= 2) * 2.0 - 1.0;
}

// Whether all of this vertex's quad lies beyond the view. Its four vertices agree.
bool lost_in_fog(vec3 offset) {
    vec2 diagonal = vec2(field(words.z, 16, 255u), field(words.z, 24, 255u)) - place().xz;
    vec2 opposite = offset.xz + diagonal * vec2(1.0, -1.0);
    vec2 nearest = clamp(vec2(0.0), min(offset.xz, opposite), max(offset.xz, opposite));
    return length(nearest) > scene_fog.y;
}

// A picture lies upright on a wall, and is never mirrored.
vec2 face_uv(vec3 at) {
    int side = facing();
    if (side == DOWN || side == UP) return vec2(at.x, -at.z);
    float across = side < DOWN ? at.z : -at.x;
    return vec2((side & 1) == 0 ? across : -across, at.y);
}

// How far a liquid's picture has slid, at a speed in blocks a second.
vec2 slide(float speed) {
    float way = fract(clock() * speed);
    if (motion() == FALLING) return vec2(0.0, fract(2.0 * way));
    if (motion() < FLOWING) return vec2(fract(clock() * speed * 0.0625));
    int eighth = motion() - FLOWING;
    int quarter_on = eighth + 2 & 7;
    float east = (quarter_on & 3) == 0 ? 0.0 : quarter_on < 4 ? 1.0 : -1.0;
    float south = (eighth & 3) == 0 ? 0.0 : eighth < 4 ? 1.0 : -1.0;
    return vec2(-east, south) * way;
}

float face_brightness() {
    int side = facing();
    return side == UP ? LIGHT_ON_HIGH_SIDES.y : side == DOWN ? LIGHT_ON_LOW_SIDES.y
         : side == SOUTH ? LIGHT_ON_HIGH_SIDES.z : side == NORTH ? LIGHT_ON_LOW_SIDES.z
         : side == EAST ? LIGHT_ON_HIGH_SIDES.x : side == WEST ? LIGHT_ON_LOW_SIDES.x : 0.95;
}

vec3 light_on_vertex() {
    float sky = sky_light(), glow = field(words.z, 4, 15u) / 15.0;
    float occlusion = 0.52 + 0.16 * field(words.z, 8, 3u);
    float depth = field(words.z, 10, 15u);

    vec3 lit = light_from(sky, glow, depth);
    bool shines = motion() == SHINING || (motion() >= FLICKERING && glow == 1.0);
    return shines ? vec3(1.1) : lit * occlusion * face_brightness();
}

vec3 fog_colour(vec3 offset) { return fog_colour_in(sky_light(), offset); }

// For fragments that are their texel times `light`, plus `haze`.
void shade(vec3 offset, out vec3 light, out vec3 haze) {
    float cover = fog_cover(offset);
    light = light_on_vertex() * (1.0 - cover);
    haze = fog_colour(offset) * cover;
}

// Set `uv`, `layer` and the position of a vertex of an opaque quad, and return its offset.
vec3 project_opaque() {
    vec3 at = place() - vec3(0.0, drop() / FULL_HEIGHT, 0.0);
    vec3 offset = from_eye(vec4(at, 1.0));
    uv = face_uv(at) + (motion() >= RIPPLING ? slide(0.25) : vec2(0.0));
    layer = picture();

    // A merged quad meets smaller ones along its edges, where rounding would let specks of sky
    // through. So each grows by a small part of a pixel.
    vec3 growth = vec3(0.0, corner()) * 0.00006 * length(offset);
    int axis = facing() >> 1;
    at += axis == 0 ? growth : axis == 1 ? growth.zxy : growth.yzx;
    gl_Position = lost_in_fog(offset) ? NOWHERE : p3d_ModelViewProjectionMatrix * vec4(at, 1.0);
    return offset;
}
