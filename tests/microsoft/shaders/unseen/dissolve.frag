// FXC 26, ACO 103
void main() {
    vec3 n = normalize(N);
    vec3 v = normalize(u.eye - P);
    vec3 al = texture(t0, uv).rgb * u.a.rgb;
    float e = texture(t1, uv * u.b.x).r - u.k;
    if (e < 0.)
        discard;
    float g = 1. - saturate(e / u.b.y);
    o = vec4(al * (dot(n, u.l) * .5 + .5) + u.c.rgb * g * g * u.c.a + abs(dot(n, v)) * .1, 1);
}
