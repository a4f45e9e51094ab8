// FXC 26, ACO 79
void main() {
    vec3 c = texture(t0, uv).rgb;
    vec3 k = vec3(.57735);
    float s = sin(u.k), co = cos(u.k);
    c = c * co + cross(k, c) * s + k * dot(k, c) * (1. - co);
    c = max(c, 0.);
    c = mix(1.055 * pow(c, vec3(.41667)) - .055, c * 12.92, lessThan(c, vec3(.0031308)));
    float n = fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(.067, .0058))));
    o = vec4(c + (n - .5) / 255., 1);
}
