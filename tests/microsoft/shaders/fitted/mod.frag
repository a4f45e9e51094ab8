// FXC 8, ACO 59
void main() {
    o = mod(C, u.a) + mod(T, 2.);
}
