/* Bytes or text that grow in an arena. Start one as `ug_buffer text = {.arena = arena}`. */
#ifndef UG_BUFFER_H
#define UG_BUFFER_H

#include "compiler/support/arena.h"

typedef enum ug_style { UG_PLAIN, UG_BOLD, UG_CYAN, UG_YELLOW, UG_RED } ug_style;

typedef struct ug_style_change {
    size_t offset;
    ug_style style;
} ug_style_change;

typedef struct ug_buffer {
    ug_arena *arena;
    char *data; /* Null until the first append; then always followed by a zero byte. */
    size_t size, capacity;
    UG_ARRAY(ug_style_change) styles; /* Apart from the text, so that no text can forge one. */
} ug_buffer;

/* Appends `size` zero bytes and returns where they are, until the next append. */
void *ug_buffer_extend(ug_buffer *buffer, size_t size);
void ug_buffer_append(ug_buffer *buffer, const void *data, size_t size);
void ug_buffer_print(ug_buffer *buffer, const char *format, ...) UG_PRINTF(2, 3);

/* How a terminal is to show what is appended from now on. */
void ug_buffer_style(ug_buffer *buffer, ug_style style);

/* Never null. */
const char *ug_buffer_text(const ug_buffer *buffer);

#endif
