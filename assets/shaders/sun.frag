#version 150
// A square sun in a round halo.

in vec2 across;
flat in float strength;
out vec4 colour;

void main() {
    float halo = max(1.0 - length(across), 0.0);
    bool disc = max(abs(across.x), abs(across.y)) < 0.26;
    colour = disc ? vec4(1.0, 1.0, 0.93, strength) : vec4(1.0, 0.95, 0.75, halo * halo * strength);
}
