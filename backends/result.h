#ifndef UG_BACKENDS_RESULT_H
#define UG_BACKENDS_RESULT_H

#include "backends/backends.h"

/* A result that owns a copy of `text`, or a failure with no text if memory ran out. */
ug_backend_result ug_backend_result_copy(bool ok, const char *text);

#endif
