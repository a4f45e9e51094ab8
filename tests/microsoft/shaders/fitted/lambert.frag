// FXC 9, ACO 45
void main() {
    o = vec4(texture(t0, uv).rgb * u.a.rgb * saturate(dot(normalize(N), u.l)), 1);
}
