#version 450
// Goes before each shader in these folders. Their first lines hold what real compilers counted.
layout(set = 0, binding = 0) uniform U {
    mat4 vp, m;
    mat3 n;
    vec4 a, b, c;
    vec3 l;
    float k;
    vec3 eye;
    float t;
    ivec4 i;
    mat4 bones[32];
    vec4 pts[8];
} u;
layout(set = 1, binding = 1) uniform sampler2D t0;
layout(set = 1, binding = 2) uniform sampler2D t1;
layout(set = 1, binding = 3) uniform samplerCube tc;
layout(set = 1, binding = 4) uniform sampler2DShadow ts;
layout(set = 1, binding = 5) uniform sampler2DArray ta;
layout(set = 1, binding = 6) uniform sampler3D t3;

layout(location = 0) in vec3 P;
layout(location = 1) in vec3 N;
layout(location = 2) in vec4 T;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec4 C;

layout(location = 0) out vec4 o;
#ifdef VERTEX
layout(location = 1) out vec3 oN;
layout(location = 2) out vec4 oT;
layout(location = 3) out vec2 ouv;
#endif

#define saturate(x) clamp(x, 0.0, 1.0)
