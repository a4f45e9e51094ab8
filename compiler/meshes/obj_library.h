/* What tinyobjloader finds in an OBJ file. */
#ifndef UG_OBJ_LIBRARY_H
#define UG_OBJ_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A corner names a position, a uv and a normal. Each list has three floats for an item. */
enum { UG_OBJ_POSITION, UG_OBJ_UV, UG_OBJ_NORMAL, UG_OBJ_LISTS };

typedef struct ug_obj_corner {
    int32_t items[UG_OBJ_LISTS]; /* From 1. 0 for none, and -1 for one before the file's start. */
} ug_obj_corner;

typedef struct ug_obj_face {
    size_t end;      /* Of its line, in the text. */
    size_t material; /* Where its name starts, among the names. */
    size_t corner_count;
} ug_obj_face;

typedef struct ug_obj {
    const float *lists[UG_OBJ_LISTS];
    size_t counts[UG_OBJ_LISTS];
    const ug_obj_corner *corners;
    const ug_obj_face *faces;
    size_t face_count;
    const char *names; /* Each ends in a zero. */
} ug_obj;

/* Calls `take`, which must return, unless memory runs out. Reads no other file. */
void ug_parse_obj(const char *text, size_t size, void (*take)(void *context, const ug_obj *obj),
                  void *context);

#ifdef __cplusplus
}
#endif

#endif
