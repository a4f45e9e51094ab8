/* Files of our own that may be damaged or replaced at any time. Each is a zstd frame with a
 * checksum, and starts with the key that it was written under. They leave no mark on a trail. */
#ifndef UG_SEALED_H
#define UG_SEALED_H

#include "compiler/support/digest.h"

/* No bytes if the value is too large to keep. */
ug_bytes ug_seal(ug_arena *arena, const ug_digest *key, ug_bytes value);

/* No data unless the file is whole, and has that key. */
ug_bytes ug_read_sealed(ug_arena *arena, const char *path, const ug_digest *key);

#endif
