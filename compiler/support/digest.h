/* Names for contents: BLAKE2b, so that no two differ and share one. */
#ifndef UG_DIGEST_H
#define UG_DIGEST_H

#include <string.h>

#include "compiler/support/arena.h"

typedef struct ug_digest {
    uint8_t bytes[32];
} ug_digest;

ug_digest ug_digest_of(const void *data, size_t size);

static inline bool ug_same_digest(const ug_digest *a, const ug_digest *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

enum { UG_DIGEST_NAME_LENGTH = 32 };

/* Its first half in hexadecimal, as the name of a file. */
char *ug_digest_name(ug_arena *arena, const ug_digest *digest);
bool ug_is_digest_name(const char *name);

#endif
