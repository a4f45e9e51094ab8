// FXC 54, ACO 125
void main() {
    vec3 n = normalize(N);
    vec3 v = normalize(u.eye - P);
    vec3 al = texture(t0, uv).rgb * u.a.rgb;
    vec3 r = reflect(-v, n);
    vec2 p = vec2(atan(r.z, r.x) * .159155 + .5, acos(clamp(r.y, -1., 1.)) * .31831);
    o = vec4(al * textureLod(t1, p, u.k * 6.).rgb, 1);
}
