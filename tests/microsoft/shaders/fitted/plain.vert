// FXC 18
void main() {
    vec4 w = u.m * vec4(P, 1);
    gl_Position = u.vp * w;
    o = w;
    oN = u.n * N;
    oT = vec4(mat3(u.m) * T.xyz, T.w * u.k);
    ouv = uv;
}
