#version 330
#include <underglow/engine.glsl>

#if UG_TIER >= UG_TIER_MEDIUM
uniform float scale;
#endif
uniform vec3 tint;
uniform sampler2D pattern;

in vec3 normal;
in vec3 view;
in vec2 uv;
out vec4 color;

void main() {
    float glow = 1.0 - abs(dot(normalize(normal), normalize(view)));
#if UG_TIER >= UG_TIER_MEDIUM
    for (int i = 1; i <= RIPPLES; i++)
        glow += 0.1 * sin(uv.y * scale * float(i) + ug_frame_time);
#endif
#if UG_TIER >= UG_TIER_HIGH
    glow *= 0.5 + texture(pattern, uv).r;
#endif
    color = vec4(tint * glow, 1.0);
}
