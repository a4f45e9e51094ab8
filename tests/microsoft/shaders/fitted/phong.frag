// FXC 30, ACO 104
void main() {
    vec3 n = normalize(N);
    vec3 v = normalize(u.eye - P);
    vec3 al = texture(t0, uv).rgb * u.a.rgb;
    vec3 r = reflect(-u.l, n);
    o = vec4(mix(al, u.c.rgb, pow(saturate(dot(r, v)), 16.)) +
                 texture(tc, reflect(-v, n)).rgb * pow(1. - saturate(dot(n, v)), 5.),
             1);
}
