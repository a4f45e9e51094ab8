// FXC 28
void main() {
    vec3 n = normalize(u.n * N);
    vec3 w = (u.m * vec4(P, 1)).xyz;
    w += n * u.k * clamp(distance(w, u.eye), u.a.x, u.a.y) * C.a;
    gl_Position = u.vp * vec4(w, 1);
    o = u.c;
    oN = n;
    oT = vec4(w, 0);
    ouv = uv * u.b.xy;
}
