/* Results as bytes, for this compiler alone to read back. One function describes a result for both
 * ways: each call here writes its field, or fills it. */
#ifndef UG_CODER_H
#define UG_CODER_H

#include "compiler/support/diagnostics.h"

/* Start one with ug_writer or ug_reader. */
typedef struct ug_coder {
    ug_arena *arena;
    const char *base; /* As a trail has it. Paths are stored without it. */
    bool reads;
    bool failed;     /* The bytes ran out or made no sense. All that follows is zero. */
    bool holds_base; /* Some text that was written has the base in it. */
    ug_buffer out;
    ug_bytes in; /* What is left. Strings and bytes that are read point into it. */
} ug_coder;

static inline ug_coder ug_writer(ug_arena *arena, const char *base) {
    return (ug_coder){arena, base, .out.arena = arena};
}

static inline ug_coder ug_reader(ug_arena *arena, const char *base, ug_bytes in) {
    return (ug_coder){arena, base, .reads = true, .failed = !in.data, .in = in};
}

static inline ug_bytes ug_written(const ug_coder *coder) {
    return (ug_bytes){ug_buffer_text(&coder->out), coder->out.size};
}

/* A reader of what was written, which so makes a deep copy in `arena`. */
static inline ug_coder ug_read_back(ug_arena *arena, const ug_coder *writer) {
    size_t size = writer->out.size;
    return ug_reader(arena, writer->base, (ug_bytes){ug_copy(arena, writer->out.data, size), size});
}

/* For what has no pointer and no padding. */
void ug_code_raw(ug_coder *coder, void *data, size_t size);
#define UG_CODE(coder, field) ug_code_raw(coder, &(field), sizeof(field))

/* The length of a UG_ARRAY. Reading makes that many zeroed items, for the caller to go through. */
#define UG_CODE_COUNT(coder, array) \
    ((array).items = ug_code_count(coder, (array).items, &(array).count, &(array).capacity, \
                                   sizeof *(array).items))
void *ug_code_count(ug_coder *coder, void *items, uint32_t *count, uint32_t *capacity, size_t size);

void ug_code_bytes(ug_coder *coder, ug_bytes *bytes);

/* These two may be null. */
void ug_code_string(ug_coder *coder, const char **string);
void ug_code_path(ug_coder *coder, const char **path);

void ug_code_strings(ug_coder *coder, ug_strings *strings);
void ug_code_paths(ug_coder *coder, ug_strings *paths);

/* Of its source's text, only that line is kept. */
void ug_code_place(ug_coder *coder, ug_location *where);

void ug_code_diagnostic(ug_coder *coder, ug_diagnostic *diagnostic);
void ug_code_diagnostics(ug_coder *coder, ug_diagnostics *diagnostics);

#endif
