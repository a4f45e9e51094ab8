#include "backends/result.h"

#include <stdlib.h>
#include <string.h>

ug_backend_result ug_backend_result_copy(bool ok, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    if (!copy)
        return (ug_backend_result){0};
    memcpy(copy, text, size);
    return (ug_backend_result){.ok = ok, .text = copy};
}
