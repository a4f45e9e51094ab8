// FXC 24, ACO 80
void main() {
    vec3 a = abs(N);
    bool x = all(greaterThanEqual(a.xx, a.yz));
    bool y = a.y >= a.z;
    vec2 p = mix(mix(P.xy, P.xz, bvec2(y)), P.zy, bvec2(x));
    vec2 s = mix(mix(u.a.xy, u.a.xz, bvec2(y)), u.a.zy, bvec2(x));
    vec2 lo = p / u.k;
    vec2 hi = (s - p) / u.k;
    vec2 q =
        mix(mix(1. + fract(lo - 1.), 3. - hi, lessThan(hi, vec2(1))), lo, lessThan(lo, vec2(1))) /
        3.;
    o = textureGrad(t0, q, dFdx(lo) / 3., dFdy(lo) / 3.);
}
