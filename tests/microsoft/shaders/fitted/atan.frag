// FXC 18, ACO 115
void main() {
    o = atan(C);
}
