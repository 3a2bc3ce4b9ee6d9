#version 150
// A panel too large to upload in colour: a byte for each cell, coloured here by a palette.
// States cannot be averaged, so from afar the smaller picture takes over.
#pragma include "panel.glsl"
uniform sampler2D cells;
uniform sampler2D palette;

vec3 color_at(vec2 cell) {
    ivec2 inside = ivec2(clamp(cell, vec2(0.0), detail.xy - 1.0));
    int state = int(texelFetch(cells, inside, 0).r * 255.0 + 0.5);
    return texelFetch(palette, ivec2(state, 0), 0).rgb;
}

// The mean colour under a pixel that is no wider than a cell.
vec3 crisp(vec2 at, vec2 span) {
    vec2 low = floor(at - 0.5 * span);
    vec2 over = clamp((at + 0.5 * span - low - 1.0) / span, 0.0, 1.0);
    return mix(mix(color_at(low), color_at(low + vec2(1, 0)), over.x),
               mix(color_at(low + vec2(0, 1)), color_at(low + 1.0), over.x), over.y);
}

void main() {
    vec2 at = v_uv * detail.xy, span = max(fwidth(at), 1e-4);
    float far = smoothstep(0.7 * detail.z, detail.z, max(span.x, span.y));
    show(mix(crisp(at, min(span, 1.0)), picture_at(at, span), far), at, span);
}
