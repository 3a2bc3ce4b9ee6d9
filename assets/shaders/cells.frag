#version 150
// A panel's cells: one byte each, coloured here by a palette.
uniform sampler2D cells;
uniform sampler2D palette;
// States cannot be averaged, so from afar a small copy in colour, with mipmaps, takes over.
uniform sampler2D distant;
uniform vec3 detail;  // columns, rows, and the cells to a pixel at which the copy has taken over
uniform float grid;   // the distance between grid lines; 0 for none
in vec2 v_uv;
in vec4 fog;
out vec4 color;

vec3 color_at(vec2 cell) {
    ivec2 inside = ivec2(clamp(cell, vec2(0.0), detail.xy - 1.0));
    int state = int(texelFetch(cells, inside, 0).r * 255.0 + 0.5);
    return texelFetch(palette, ivec2(state, 0), 0).rgb;
}

// The mean colour under a pixel `span` cells wide: crisp inside a cell, smooth across an edge.
vec3 crisp(vec2 at, vec2 span) {
    vec2 low = floor(at - 0.5 * span);
    vec2 over = clamp((at + 0.5 * span - low - 1.0) / span, 0.0, 1.0);
    if (over == vec2(0.0)) return color_at(low);
    return mix(mix(color_at(low), color_at(low + vec2(1, 0)), over.x),
               mix(color_at(low + vec2(0, 1)), color_at(low + 1.0), over.x), over.y);
}

// How much of a pixel is grid line. The lines fade out before they would crowd the cells.
float ruled(vec2 at, vec2 span) {
    vec2 line = 1.0 - clamp(abs(fract(at + 0.5) - 0.5) / span, 0.0, 1.0);
    return max(line.x, line.y) * (1.0 - smoothstep(0.15, 0.3, max(span.x, span.y)));
}

void main() {
    vec2 at = v_uv * detail.xy;
    vec2 span = max(fwidth(at), 1e-4);
    float widest = max(span.x, span.y);
    float far = smoothstep(0.7 * detail.z, detail.z, widest);
    vec3 shown = vec3(0.0);
    if (far < 1.0) shown = crisp(at, min(span, 1.0));
    if (far > 0.0) {
        float level = log2(widest * float(textureSize(distant, 0).x) / detail.x);
        shown = mix(shown, textureLod(distant, v_uv, level).rgb, far);
    }
    if (grid > 0.0) shown = mix(shown, vec3(0.5), 0.5 * ruled(at / grid, span / grid));
    color = vec4(shown * (1.0 - fog.a) + fog.rgb, 1.0);
}
