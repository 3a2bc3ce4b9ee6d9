#version 150
// A panel whose picture has a texel for each cell: crisp inside one, and smooth across an edge.
#pragma include "panel.glsl"

void main() {
    vec2 at = v_uv * detail.xy, span = max(fwidth(at), 1e-4), edge = round(at);
    show(picture_at(edge + clamp((at - edge) / min(span, 1.0), -0.5, 0.5), span), at, span);
}
