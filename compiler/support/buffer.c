#include "compiler/support/buffer.h"

#include <stdio.h>
#include <string.h>

void *ug_buffer_extend(ug_buffer *buffer, size_t size) {
    if (size >= buffer->capacity - buffer->size) {
        size_t capacity = buffer->capacity * 2 + size + 64;
        char *moved = ug_alloc(buffer->arena, capacity, 1);
        if (buffer->size)
            memcpy(moved, buffer->data, buffer->size);
        buffer->data = moved;
        buffer->capacity = capacity;
    }
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

void ug_buffer_append(ug_buffer *buffer, const void *data, size_t size) {
    if (size)
        memcpy(ug_buffer_extend(buffer, size), data, size);
}

void ug_buffer_print(ug_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = ug_buffer_extend(buffer, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size + 1, format, arguments);
    va_end(arguments);
}

void ug_buffer_style(ug_buffer *buffer, ug_style style) {
    UG_PUSH(buffer->arena, &buffer->styles, ((ug_style_change){buffer->size, style}));
}

const char *ug_buffer_text(const ug_buffer *buffer) {
    return buffer->data ? buffer->data : "";
}
