// FXC 69
invariant gl_Position;
void main() {
    vec3 bend = asin(clamp(N, 0.0, 1.0)) + acos(T.xyz) + atan(C.xyz);
    gl_Position = u.vp * vec4(smoothstep(P, P + 1.0, bend), 1);
}
