// FXC 24, ACO 87
void main() {
    vec3 n = normalize(N);
    vec3 v = normalize(u.eye - P);
    vec3 al = texture(t0, uv).rgb * u.a.rgb;
    vec3 h = normalize(v + u.l);
    float nl = saturate(dot(n, u.l));
    o = vec4(al * nl * u.b.rgb + pow(max(dot(n, h), 1e-4), u.k) * nl * u.c.rgb, u.a.a);
}
