// FXC 29
void main() {
    vec3 w = (u.m * vec4(P, 1)).xyz;
    w.xz += u.a.xy * sin(u.t * u.k + dot(w.xz, u.b.xy)) * C.r * C.r;
    w.y += textureLod(t0, uv, 0.).r;
    gl_Position = u.vp * vec4(w, 1);
    o = vec4(u.c.rgb * saturate(dot(normalize(u.n * N), u.l)), 1);
    ouv = uv;
}
