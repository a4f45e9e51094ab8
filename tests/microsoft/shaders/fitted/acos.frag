// FXC 11, ACO 57
void main() {
    o = acos(C);
}
