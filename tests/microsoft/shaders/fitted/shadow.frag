// FXC 21, ACO 94
void main() {
    vec4 s = u.m * vec4(P, 1);
    vec3 q = s.xyz / s.w;
    vec2 e = 1. / vec2(textureSize(ts, 0));
    float x = texture(ts, q) + texture(ts, q + vec3(e.x, 0, 0)) + texture(ts, q + vec3(0, e.y, 0)) +
              textureLod(ts, q + vec3(e, 0), 0.);
    o = u.a * x * .25;
}
