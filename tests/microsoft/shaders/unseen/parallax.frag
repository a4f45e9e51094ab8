// FXC 32, ACO 118
void main() {
    vec3 n = normalize(N);
    vec3 b = cross(n, T.xyz) * T.w;
    vec3 v = normalize(u.eye - P) * mat3(T.xyz, b, n);
    vec2 p = uv + v.xy / (v.z + .42) * (texture(t1, uv).a - .5) * u.k;
    vec2 m = texture(t1, p).xy * 2. - 1.;
    vec3 w = mat3(T.xyz, b, n) * vec3(m, sqrt(saturate(1. - dot(m, m))));
    o = texture(t0, p) * saturate(dot(w, u.l));
}
