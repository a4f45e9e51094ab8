// FXC 25, ACO 97
void main() {
    vec4 w = texture(t1, uv);
    w /= dot(w, vec4(1));
    vec2 p = P.xz * u.k;
    vec3 c = texture(ta, vec3(p, 0)).rgb * w.x + texture(ta, vec3(p, 1)).rgb * w.y +
             texture(ta, vec3(p, 2)).rgb * w.z + texture(ta, vec3(p, 3)).rgb * w.w;
    vec3 n = normalize(N);
    o = vec4(c * (saturate(dot(n, u.l)) * u.a.rgb + mix(u.b.rgb, u.c.rgb, n.y * .5 + .5)), 1);
}
