// What the fragment shaders of Ursina's models and texts share.
uniform sampler2D p3d_Texture0;
uniform vec4 p3d_TexAlphaOnly;  // white if the texture has only alpha, as a font's does
uniform vec4 p3d_ColorScale;
in vec2 uv;
in vec4 tint;
in vec3 place;
out vec4 colour;

vec4 unlit_colour() {
    return min(texture(p3d_Texture0, uv) + p3d_TexAlphaOnly, 1.0) * tint * p3d_ColorScale;
}
