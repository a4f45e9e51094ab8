// FXC 7
void main() {
    gl_Position = vec4(P.xy * u.a.xy + u.a.zw, 0, 1);
    o = C;
    ouv = uv;
}
