// FXC 41, ACO 116
void main() {
    vec3 n = normalize(N);
    vec3 v = normalize(u.eye - P);
    vec3 al = texture(t0, uv).rgb * u.a.rgb;
    vec3 h = normalize(v + u.l);
    float nh = max(dot(n, h), .001), nv = max(dot(n, v), .001), nl = saturate(dot(n, u.l)),
          vh = max(dot(v, h), .001);
    float m = u.k * u.k;
    float c = nh * nh;
    float D = exp((c - 1.) / (c * m)) / (3.14159 * m * c * c);
    float G = min(1., 2. * nh * min(nv, nl) / vh);
    o = vec4((al * nl + D * G * .25 / nv * u.c.rgb) * u.b.rgb, 1);
}
