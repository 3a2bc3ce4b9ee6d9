#version 150
uniform sampler2D picture;
in vec2 v_uv;
in vec4 fog;
out vec4 color;

void main() {
    // A slightly sharper mipmap keeps writing legible from further away.
    color = vec4(texture(picture, v_uv, -0.5).rgb * (1.0 - fog.a) + fog.rgb, 1.0);
}
