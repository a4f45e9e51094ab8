// FXC 28, ACO 85
void main() {
    float f = u.t * u.k;
    float i = floor(f);
    vec2 a = (vec2(mod(i, u.a.x), floor(i / u.a.x)) + uv) / u.a.xy;
    vec2 b = (vec2(mod(i + 1., u.a.x), floor((i + 1.) / u.a.x)) + uv) / u.a.xy;
    vec4 c = mix(texture(t0, a), texture(t0, b), f - i) * C;
    float z = texture(t1, gl_FragCoord.xy * u.b.zw).r;
    c.a *= saturate((u.b.x / (z + u.b.y) - T.w) * u.c.x);
    o = c;
}
