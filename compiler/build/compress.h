/* Packs as zstd frames. Each call returns null, or why it failed. */
#ifndef UG_COMPRESS_H
#define UG_COMPRESS_H

#include "compiler/support/drafts.h"

/* Appends all of one draft to another, as one frame with its size and a checksum. */
const char *ug_compress_draft(ug_arena *arena, const ug_draft *from, ug_draft *to);

/* These take any standard frames, and stop once they have more than a pack's header allows. */
const char *ug_decompress_to_draft(ug_arena *arena, ug_bytes frames, ug_draft *to);
const char *ug_decompress_pack(ug_arena *arena, ug_bytes frames, ug_bytes *pack);

#endif
