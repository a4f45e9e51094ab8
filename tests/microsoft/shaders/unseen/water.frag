// FXC 39, ACO 120
void main() {
    vec2 a = uv * u.a.x + u.t * u.b.xy;
    vec2 b = uv * u.a.y - u.t * u.b.zw;
    vec2 m = texture(t0, a).xy + texture(t0, b).xy - 1.;
    vec3 n = normalize(vec3(m.x * u.k, 1, m.y * u.k));
    vec3 v = normalize(u.eye - P);
    float f = .02 + .98 * pow(1. - saturate(dot(n, v)), 5.);
    vec3 r = textureLod(tc, reflect(-v, n), 1.).rgb;
    float s = pow(saturate(dot(n, normalize(v + u.l))), 200.);
    o = vec4(mix(u.c.rgb, r, f) + s, saturate(f + u.c.a));
}
