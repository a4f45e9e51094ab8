// FXC 56, ACO 141
void main() {
    vec3 n = normalize(N);
    vec3 v = normalize(u.eye - P);
    vec3 al = texture(t0, uv).rgb * u.a.rgb;
    vec3 h = normalize(v + u.l);
    float nl = saturate(dot(n, u.l)), nv = max(dot(n, v), 1e-4), nh = saturate(dot(n, h)),
          vh = saturate(dot(v, h));
    vec2 mr = texture(t1, uv).bg;
    float r = max(mr.y * u.k, .045);
    float a = r * r;
    float a2 = a * a;
    float d = nh * nh * (a2 - 1.) + 1.;
    float D = a2 / (3.14159 * d * d);
    float V =
        .5 / max(nl * sqrt(nv * nv * (1. - a2) + a2) + nv * sqrt(nl * nl * (1. - a2) + a2), 1e-5);
    vec3 f0 = mix(vec3(.04), al, mr.x);
    float f = 1. - vh;
    float f2 = f * f;
    vec3 Fr = f0 + (1. - f0) * (f2 * f2 * f);
    o = vec4((al * (1. - mr.x) + D * V * Fr * 3.14159) * nl * u.b.rgb, 1);
}
