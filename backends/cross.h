/* What every text target asks of SPIRV-Cross. */
#ifndef UG_BACKENDS_CROSS_H
#define UG_BACKENDS_CROSS_H

#include "backends/backends.h"

#include <spirv_cross_c.h>

typedef struct ug_cross_option {
    spvc_compiler_option name;
    unsigned value;
} ug_cross_option;

typedef struct ug_cross_target {
    spvc_backend backend;
    const ug_cross_option *options;
    size_t option_count;
    /* Applies the slots and semantics. Null if the target has neither. */
    bool (*bind)(spvc_compiler compiler, const ug_translation *translation);
} ug_cross_target;

ug_backend_result ug_cross_translate(const ug_cross_target *target,
                                     const ug_translation *translation);

#endif
