// FXC 26, ACO 73
void main() {
    vec2 q = abs(uv * u.a.xy - u.a.xy * .5) - u.a.xy * .5 + u.k;
    float d = length(max(q, 0.)) + min(max(q.x, q.y), 0.) - u.k;
    float w = fwidth(d);
    float a = saturate(.5 - d / w);
    vec4 c = mix(u.b, u.c, saturate(.5 + (d + u.t) / w)) * C;
    o = vec4(c.rgb * c.a * a, c.a * a);
}
