// FXC 41
void main() {
    vec3 w = (u.m * vec4(P, 1)).xyz;
    vec3 n = vec3(0, 1, 0);
    vec3 d = w;
    {
        float p = dot(w.xz, u.pts[0].xy) + u.t * u.pts[0].z;
        float s = sin(p) * u.pts[0].w, c = cos(p) * u.pts[0].w;
        d += vec3(u.pts[0].x * c, s, u.pts[0].y * c);
        n.xz -= u.pts[0].xy * c;
    }
    {
        float p = dot(w.xz, u.pts[1].xy) + u.t * u.pts[1].z;
        float s = sin(p) * u.pts[1].w, c = cos(p) * u.pts[1].w;
        d += vec3(u.pts[1].x * c, s, u.pts[1].y * c);
        n.xz -= u.pts[1].xy * c;
    }
    {
        float p = dot(w.xz, u.pts[2].xy) + u.t * u.pts[2].z;
        float s = sin(p) * u.pts[2].w, c = cos(p) * u.pts[2].w;
        d += vec3(u.pts[2].x * c, s, u.pts[2].y * c);
        n.xz -= u.pts[2].xy * c;
    }
    gl_Position = u.vp * vec4(d, 1);
    o = vec4(d, 1);
    oN = normalize(n);
    oT = T;
    ouv = w.xz * u.k;
}
