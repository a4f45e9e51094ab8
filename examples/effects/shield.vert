#version 330
#include <underglow/engine.glsl>

out vec3 normal;
out vec3 view;
out vec2 uv;

void main() {
    vec4 world = ug_object_model * vec4(ug_position, 1.0);
    normal = (ug_object_model * vec4(ug_normal, 0.0)).xyz;
    view = ug_frame_camera_position - world.xyz;
    uv = ug_uv;
    gl_Position = ug_frame_view_projection * world;
}
