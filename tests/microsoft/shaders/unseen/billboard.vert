// FXC 25
void main() {
    vec3 c = u.m[3].xyz;
    vec3 f = normalize(u.eye - c);
    vec3 r = normalize(cross(vec3(0, 1, 0), f));
    vec3 w = c + r * P.x * u.a.x + cross(f, r) * P.y * u.a.y;
    gl_Position = u.vp * vec4(w, 1);
    o = C * u.b;
    oN = f;
    oT = vec4(r, 1);
    ouv = uv;
}
