// What the fragment shaders of panels share. `at` is in cells, and `span` is a pixel's size in them.
uniform sampler2D picture;  // in colour, with mipmaps
uniform vec3 detail;        // columns, rows, and the cells to a texel of the picture
uniform float grid;         // the distance between grid lines; 0 for none
in vec2 v_uv;
in vec4 fog;
out vec4 color;

vec3 picture_at(vec2 at, vec2 span) {
    return textureLod(picture, at / detail.xy, log2(max(span.x, span.y) / detail.z)).rgb;
}

// How much of a pixel is grid line. The lines fade out before they would crowd the cells.
float ruled(vec2 at, vec2 span) {
    vec2 line = 1.0 - clamp(abs(fract(at + 0.5) - 0.5) / span, 0.0, 1.0);
    return max(line.x, line.y) * (1.0 - smoothstep(0.15, 0.3, max(span.x, span.y)));
}

void show(vec3 shown, vec2 at, vec2 span) {
    if (grid > 0.0) shown = mix(shown, vec3(0.5), 0.5 * ruled(at / grid, span / grid));
    color = vec4(shown * (1.0 - fog.a) + fog.rgb, 1.0);
}
