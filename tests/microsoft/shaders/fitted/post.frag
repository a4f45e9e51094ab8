// FXC 23, ACO 72
void main() {
    vec2 p = gl_FragCoord.xy * u.a.zw;
    vec3 c = texture(t0, p).rgb;
    c = saturate(c * (2.51 * c + .03) / (c * (2.43 * c + .59) + .14));
    float l = dot(c, vec3(.2126, .7152, .0722));
    c = mix(vec3(l), c, u.k);
    c = texture(t3, c * .9375 + .03125).rgb;
    o = vec4(c * (1. - smoothstep(.4, .9, length(p - .5))), gl_FragCoord.w);
}
