// FXC 49, ACO 135
void main() {
    vec3 n = normalize(N);
    vec3 v = normalize(u.eye - P);
    vec3 al = texture(t0, uv).rgb * u.a.rgb;
    vec4 m = texture(t1, uv);
    float h = dot(n, u.l) * .5 + .5;
    vec3 d = texture(t1, vec2(h, u.c.w)).rgb * u.b.rgb;
    float f = 1. - saturate(dot(n, v));
    f *= f;
    f *= f;
    float ug = saturate(-n.y * .5 + .5) * exp2(-max(P.y - u.pts[0].w, 0.) * u.t);
    float s = pow(saturate(dot(reflect(-u.l, n), v)), m.a * u.k + 1.) * m.r;
    vec3 c = mix(al, al * u.pts[1].rgb, m.g) * (d + ug * u.pts[0].rgb) + s * u.b.rgb +
             f * m.b * u.c.rgb * saturate(n.y);
    o = vec4(c * (1. + u.pts[2].x * saturate((length(u.eye - P) - u.pts[2].y) * u.pts[2].z)), 1);
}
