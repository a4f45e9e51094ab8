// FXC 8, ACO 55
void main() {
    o = sign(C) * step(T, u.a);
}
