// FXC 18, ACO 110
void main() {
    o = tanh(C) + sinh(T) + cosh(u.a);
}
