// FXC 3, ACO 30
void main() {
    o = texture(t0, uv) * C;
}
