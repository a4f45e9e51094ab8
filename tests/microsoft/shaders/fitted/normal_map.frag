// FXC 27, ACO 97
void main() {
    vec3 m = texture(t1, uv).xyz * 2. - 1.;
    vec3 n = normalize(N);
    vec3 t = normalize(T.xyz - n * dot(n, T.xyz));
    vec3 b = cross(n, t) * T.w;
    vec3 w = normalize(t * m.x * u.k + b * m.y * u.k + n * m.z);
    w = gl_FrontFacing ? w : -w;
    o = vec4(mix(u.a.rgb, u.b.rgb, w.y * .5 + .5), 1);
}
