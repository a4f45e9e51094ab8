// FXC 43
void main() {
    ivec4 j = ivec4(C);
    mat4 s = u.bones[j.x] * T.x + u.bones[j.y] * T.y + u.bones[j.z] * T.z + u.bones[j.w] * T.w;
    vec3 w = (u.m * vec4((s * vec4(P, 1)).xyz, 1)).xyz;
    gl_Position = u.vp * vec4(w, 1);
    oN = normalize(u.n * (s * vec4(N, 0)).xyz);
    ouv = uv * u.a.xy + u.a.zw;
}
