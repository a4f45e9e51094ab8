// FXC 2, ACO 9
void main() {
    o = u.a;
}
