// FXC 12, ACO 99
void main() {
    o = asin(C);
}
