// FXC 41, ACO 105
void main() {
    vec3 n = normalize(N);
    vec3 v = normalize(u.eye - P);
    vec3 al = texture(t0, uv).rgb * u.a.rgb;
    float d = dot(n, u.l);
    float b = floor(saturate(d) * u.k + .5) / u.k;
    float rim = smoothstep(u.b.x - u.b.y, u.b.x + u.b.y, 1. - abs(dot(n, v)));
    float g = saturate(-n.y) * saturate(1. - (P.y - u.c.w) / u.t);
    o = vec4(al * (b + g * u.c.rgb) + rim * step(0., d) + float(any(lessThan(uv, u.b.zw))), 1);
}
