// FXC 16, ACO 57
void main() {
    o = vec4(refract(P, N, u.k) + faceforward(N, P, T.xyz), 0);
}
