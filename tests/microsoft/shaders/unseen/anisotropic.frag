// FXC 41, ACO 124
void main() {
    vec3 n = normalize(N);
    vec3 v = normalize(u.eye - P);
    vec3 al = texture(t0, uv).rgb * u.a.rgb;
    vec3 t = normalize(T.xyz + n * (texture(t1, uv).g - .5) * u.k);
    vec3 h = normalize(v + u.l);
    float d = dot(t, h);
    float s = sqrt(max(1. - d * d, 0.));
    float w = smoothstep(-1., 0., d);
    o = vec4(al * mix(.25, 1., saturate(dot(n, u.l))) + u.b.rgb * w * pow(s, u.b.w) +
                 u.c.rgb * w * pow(s, u.c.w),
             1);
}
