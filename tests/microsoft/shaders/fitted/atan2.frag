// FXC 24, ACO 48
void main() {
    o = vec4(atan(P.x, P.y));
}
