#include "compiler/support/digest.h"

#include <blake2.h>

static const char digits[] = "0123456789abcdef";

ug_digest ug_digest_of(const void *data, size_t size) {
    ug_digest digest;
    blake2b_state state;
    blake2b_init(&state, sizeof digest.bytes);
    blake2b_update(&state, data, size);
    blake2b_final(&state, digest.bytes, sizeof digest.bytes);
    return digest;
}

char *ug_digest_name(ug_arena *arena, const ug_digest *digest) {
    char *name = ug_alloc(arena, UG_DIGEST_NAME_LENGTH + 1, 1);
    for (size_t i = 0; i < UG_DIGEST_NAME_LENGTH; i++)
        name[i] = digits[digest->bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    return name;
}

bool ug_is_digest_name(const char *name) {
    return strspn(name, digits) == UG_DIGEST_NAME_LENGTH && !name[UG_DIGEST_NAME_LENGTH];
}
