// FXC 5, ACO 57
void main() {
    o = tan(C) + sin(T) * cos(T);
}
