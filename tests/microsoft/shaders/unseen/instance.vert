// FXC 29
void main() {
    mat4 m = u.bones[int(C.x)];
    vec4 w = m * vec4(P, 1);
    gl_Position = u.vp * w;
    o = u.m * w;
    oN = normalize(mat3(m) * N);
    oT = vec4(normalize(mat3(m) * T.xyz), T.w);
    ouv = uv;
}
