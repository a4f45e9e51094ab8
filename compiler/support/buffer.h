/* Bytes or text that grow in an arena. Start one as `ug_buffer text = {.arena = arena}`. */
#ifndef UG_BUFFER_H
#define UG_BUFFER_H

#include "compiler/support/arena.h"

typedef struct ug_buffer {
    ug_arena *arena;
    char *data; /* Null until the first append; then always followed by a zero byte. */
    size_t size, capacity;
} ug_buffer;

/* Appends `size` zero bytes and returns where they are, until the next append. */
void *ug_buffer_extend(ug_buffer *buffer, size_t size);
void ug_buffer_append(ug_buffer *buffer, const void *data, size_t size);
void ug_buffer_print(ug_buffer *buffer, const char *format, ...) UG_PRINTF(2, 3);

/* Never null. */
const char *ug_buffer_text(const ug_buffer *buffer);

#endif
