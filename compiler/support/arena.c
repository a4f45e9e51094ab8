#include "compiler/support/arena.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/support/thread.h"

enum { ALIGNMENT = 16, SMALLEST_CHUNK = 4096, LARGEST_CHUNK = 256 * 1024 };

/* With a chunk for each allocation, a sanitizer sees overruns and a test can fail any one. */
#ifndef UG_EXACT_ARENAS
#define UG_EXACT_ARENAS 0
#endif

struct ug_chunk {
    struct ug_chunk *next;
    _Alignas(ALIGNMENT) char bytes[];
};

static _Thread_local jmp_buf *innermost_guard;

typedef struct guarded_call {
    void (*work)(void *context);
    void *context;
} guarded_call;

static bool call_guarded(void *context) {
    const guarded_call *call = context;
    jmp_buf guard;
    jmp_buf *const outer = innermost_guard;
    if (setjmp(guard)) {
        innermost_guard = outer;
        return false;
    }
    innermost_guard = &guard;
    call->work(call->context);
    innermost_guard = outer;
    return true;
}

bool ug_guard(void (*work)(void *context), void *context) {
    guarded_call call = {work, context};
    return innermost_guard ? call_guarded(&call) : ug_in_c_locale(call_guarded, &call);
}

void ug_with_scratch(ug_arena *scratch, void (*work)(void *context), void *context) {
    bool had_memory = ug_guard(work, context);
    ug_arena_free(scratch);
    if (!had_memory)
        ug_out_of_memory();
}

_Noreturn void ug_out_of_memory(void) {
    longjmp(*innermost_guard, 1);
}

static char *add_chunk(ug_arena *arena, size_t size) {
    struct ug_chunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk)
        ug_out_of_memory();
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->size += size;
    return chunk->bytes;
}

void *ug_reserve(ug_arena *arena, size_t count, size_t size) {
    /* Dividing is slow, and two factors of half a word cannot overflow. */
    if ((count | size) >> (sizeof size * 4 - 1) && size && count > SIZE_MAX / 2 / size)
        ug_out_of_memory();
    if (UG_EXACT_ARENAS)
        return add_chunk(arena, count * size);
    size_t bytes = (count * size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!arena->next || bytes > (size_t)(arena->end - arena->next)) {
        size_t chunk = arena->size < LARGEST_CHUNK ? arena->size + SMALLEST_CHUNK : LARGEST_CHUNK;
        if (bytes > chunk / 2)
            return add_chunk(arena, bytes);
        arena->next = add_chunk(arena, chunk);
        arena->end = arena->next + chunk;
    }
    arena->next += bytes;
    return arena->next - bytes;
}

void *ug_alloc(ug_arena *arena, size_t count, size_t size) {
    return memset(ug_reserve(arena, count, size), 0, count * size);
}

void *ug_copy(ug_arena *arena, const void *data, size_t size) {
    char *copy = ug_reserve(arena, size + 1, 1);
    if (size)
        memcpy(copy, data, size);
    copy[size] = 0;
    return copy;
}

char *ug_copy_string(ug_arena *arena, const char *string) {
    return ug_copy(arena, string, strlen(string));
}

char *ug_format_list(ug_arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = ug_reserve(arena, size, 1);
    (void)vsnprintf(text, size, format, arguments);
    return text;
}

char *ug_format_string(ug_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = ug_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

void ug_arena_adopt(ug_arena *arena, ug_arena *from) {
    struct ug_chunk **last = &from->chunks;
    while (*last)
        last = &(*last)->next;
    *last = arena->chunks;
    arena->chunks = from->chunks;
    arena->size += from->size;
    *from = (ug_arena){0};
}

void ug_arena_free(ug_arena *arena) {
    struct ug_chunk *chunk = arena->chunks;
    *arena = (ug_arena){0};
    while (chunk) {
        struct ug_chunk *next = chunk->next;
        free(chunk);
        chunk = next;
    }
}

void *ug_enlarge(ug_arena *arena, const void *items, uint32_t count, uint32_t *capacity,
                 size_t size) {
    if (count > UINT32_MAX / 4)
        ug_out_of_memory();
    uint32_t larger = count < 4 ? 8 : count * 2;
    void *moved = ug_reserve(arena, larger, size);
    if (count)
        memcpy(moved, items, count * size);
    *capacity = larger;
    return moved;
}

int ug_strings_find(const ug_strings *strings, const char *string) {
    for (uint32_t i = 0; i < strings->count; i++)
        if (strcmp(strings->items[i], string) == 0)
            return (int)i;
    return -1;
}
