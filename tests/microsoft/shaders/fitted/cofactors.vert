// FXC 30
void main() {
    mat3 m = mat3(u.m);
    vec3 a = cross(m[1], m[2]);
    oN = normalize(mat3(a, cross(m[2], m[0]), cross(m[0], m[1])) * N) * sign(dot(m[0], a));
    gl_Position = u.vp * vec4(m * P + u.m[3].xyz, 1);
}
