#version 150
// Ursina's UI in a core profile, where its own shaders may not compile.
#pragma include "entity.glsl"

void main() {
    colour = unlit_colour();
}
