// FXC 52, ACO 154
void main() {
    vec3 n = normalize(N);
    vec3 v = normalize(u.eye - P);
    vec3 al = texture(t0, uv).rgb * u.a.rgb;
    vec3 s = vec3(0);
    {
        vec3 d = u.pts[0].xyz - P;
        float q = dot(d, d);
        float w = saturate(1. - q * u.pts[0].w);
        s += u.pts[4].rgb * (w * w / max(q, .01)) * saturate(dot(n, d * inversesqrt(q)));
    }
    {
        vec3 d = u.pts[1].xyz - P;
        float q = dot(d, d);
        float w = saturate(1. - q * u.pts[1].w);
        s += u.pts[5].rgb * (w * w / max(q, .01)) * saturate(dot(n, d * inversesqrt(q)));
    }
    {
        vec3 d = u.pts[2].xyz - P;
        float q = dot(d, d);
        float w = saturate(1. - q * u.pts[2].w);
        s += u.pts[6].rgb * (w * w / max(q, .01)) * saturate(dot(n, d * inversesqrt(q)));
    }
    {
        vec3 d = u.pts[3].xyz - P;
        float q = dot(d, d);
        float w = saturate(1. - q * u.pts[3].w);
        s += u.pts[7].rgb * (w * w / max(q, .01)) * saturate(dot(n, d * inversesqrt(q)));
    }
    o = vec4(al * s, 1);
}
