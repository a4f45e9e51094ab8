// FXC 15, ACO 87
void main() {
    o = exp(C) + log(T) + exp2(u.a) * inversesqrt(C) + 1. / T + C / 3. + pow(T, vec4(2)) +
        pow(C, vec4(.5)) + radians(T);
}
