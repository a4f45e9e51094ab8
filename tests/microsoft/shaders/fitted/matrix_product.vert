// FXC 27
void main() {
    gl_Position = u.vp * u.m * vec4(P, 1);
    oN = transpose(u.n) * N;
    o = C;
}
