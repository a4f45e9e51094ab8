// FXC 19, ACO 73
void main() {
    float d = distance(P, u.eye);
    float f = exp(-d * u.k);
    vec3 c = mix(u.a.rgb, texture(t0, uv * u.b.xy + u.b.zw).rgb, f);
    c = c / (c + 1.);
    o = vec4(pow(c, vec3(1. / 2.2)), saturate((d - u.c.x) / (u.c.y - u.c.x)));
}
