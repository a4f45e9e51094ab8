/* Source text, as people really save it. */
#ifndef UG_SOURCE_H
#define UG_SOURCE_H

#include "compiler/support/diagnostics.h"

/* Makes a source from `text`, or without data from the file, dropping any byte-order mark. Returns
 * null, or why it is not text. */
const char *ug_read_source(ug_arena *arena, const char *path, ug_bytes text, ug_source **source);

#endif
