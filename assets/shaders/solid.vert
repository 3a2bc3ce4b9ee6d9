#version 150
// Outlines and overlays: a colour for each vertex and nothing else.
uniform mat4 p3d_ModelViewProjectionMatrix;
in vec3 place;
in vec4 tint;
out vec4 v_tint;

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(place, 1.0);
    v_tint = tint / 255.0;
}
