// FXC 18, ACO 73
void main() {
    int k = clamp(int(C.x * 8.), 0, 7);
    int j = abs(k * u.i.x - u.i.y);
    o = u.pts[k] * float(min(j, u.i.z) + 1) + texture(ta, vec3(uv, float(-k)), u.k) + fwidth(T);
}
