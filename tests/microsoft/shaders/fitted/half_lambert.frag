// FXC 24, ACO 88
void main() {
    vec3 n = normalize(N);
    vec3 v = normalize(u.eye - P);
    vec3 al = texture(t0, uv).rgb * u.a.rgb;
    float h = dot(n, u.l) * .5 + .5;
    o = vec4(al * texture(t1, vec2(h * h, .5)).rgb * u.b.rgb +
                 pow(1. - saturate(dot(n, v)), u.k) * u.c.rgb,
             1);
}
