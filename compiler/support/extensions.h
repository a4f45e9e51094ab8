/* What a path's extension says that it holds. */
#ifndef UG_EXTENSIONS_H
#define UG_EXTENSIONS_H

#include "compiler/support/arena.h"

bool ug_is_pack_path(const char *path);
bool ug_is_compressed_pack_path(const char *path);

/* GLSL, HLSL or SPIR-V, which is an input when it is named directly, or under --shaders. */
bool ug_is_shader_path(const char *path);
bool ug_is_hlsl_path(const char *path);

/* Any of those, or Lua. A flag whose value was forgotten would take one, and write over it. */
bool ug_is_input_path(const char *path);

/* What a name such as a.vert, a.vert.hlsl, a_vs.glsl or BlurCS.hlsl says. */
typedef struct ug_stage_name {
    const char *stage; /* "vert", "frag", "comp", "other" for one that is not read, or null. */
    const char *rest;  /* The name without it: "a", "a.hlsl". */
} ug_stage_name;

ug_stage_name ug_read_stage_name(ug_arena *arena, const char *path);

#endif
