// FXC 13
void main() {
    gl_Position = u.vp * (u.m * vec4(P, 1));
}
