// FXC 16, ACO 62
void main() {
    vec3 n = normalize(N);
    o = vec4(max(u.pts[0].rgb + u.pts[1].rgb * n.y + u.pts[2].rgb * n.z + u.pts[3].rgb * n.x +
                     u.pts[4].rgb * (n.x * n.y) + u.pts[5].rgb * (n.y * n.z) +
                     u.pts[6].rgb * (3. * n.z * n.z - 1.) + u.pts[7].rgb * (n.x * n.x - n.y * n.y),
                 0.),
             1);
}
