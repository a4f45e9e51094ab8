// FXC 17, ACO 74
void main() {
    vec3 w = pow(abs(normalize(N)), vec3(u.k));
    w /= w.x + w.y + w.z;
    vec3 p = P * u.t;
    o = texture(t0, p.yz) * w.x + texture(t0, p.zx) * w.y + texture(t0, p.xy) * w.z;
}
