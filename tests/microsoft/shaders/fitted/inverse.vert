// FXC 47
void main() {
    oN = inverse(u.n) * N;
    gl_Position = vec4(P, determinant(u.n));
}
