// FXC 21, ACO 66
void main() {
    vec4 c = texture(t0, uv) * u.a;
    if (c.a < u.k)
        discard;
    o = vec4(c.rgb * smoothstep(u.b.x, u.b.y, dot(N, u.l)) * smoothstep(.2, .7, C.x), 1);
}
