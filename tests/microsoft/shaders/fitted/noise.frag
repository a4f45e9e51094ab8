// FXC 29, ACO 64
void main() {
    vec2 i = floor(uv * u.k), f = fract(uv * u.k);
    f = f * f * (3. - 2. * f);
    float a = fract(sin(dot(i, vec2(12.9, 78.2))) * 43758.5),
          b = fract(sin(dot(i + vec2(1, 0), vec2(12.9, 78.2))) * 43758.5),
          c = fract(sin(dot(i + vec2(0, 1), vec2(12.9, 78.2))) * 43758.5),
          d = fract(sin(dot(i + 1., vec2(12.9, 78.2))) * 43758.5);
    o = u.a * mix(mix(a, b, f.x), mix(c, d, f.x), f.y);
}
