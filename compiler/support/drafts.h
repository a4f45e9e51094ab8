/* Writing files. Each is first a draft beside its place, so that none is ever seen half-written. A
 * call that can fail returns null, or the system's reason. */
#ifndef UG_DRAFTS_H
#define UG_DRAFTS_H

#include "compiler/support/files.h"
#include "compiler/support/system.h"

/* Whether it is a regular file with just these contents. */
bool ug_file_holds(const char *path, ug_bytes contents);

/* Replaces the file in one step, making its folders first. Leaves it untouched if it already has
 * these contents, or on failure. It keeps its mode, and a link to it stays a link. The contents are
 * on the disk before they take the name, so a power cut cannot empty a file that people keep. */
const char *ug_write_file(const char *path, ug_bytes contents);

/* The same without waiting for the disk, for what the next run makes again. On Windows, one that
 * another program keeps from being replaced is overwritten, if that program allows it. */
const char *ug_write_product(const char *path, ug_bytes contents);

/* Removes the temporary files that were left in a folder when their process was killed. */
void ug_remove_drafts(ug_arena *arena, const char *folder);

/* A product that is too large to hold in memory. Zero is one that has not been begun. */
typedef struct ug_draft {
    int file; /* For handles.h. */
    uint64_t size;
    bool is_open, replaces;
    const char *problem; /* The first failure. Nothing is written after it. */
    char path[UG_LONGEST_PATH], name[UG_LONGEST_PATH];
} ug_draft;

void ug_begin_draft(ug_draft *draft, const char *path);
void ug_extend_draft(ug_draft *draft, const void *data, size_t size);
void ug_amend_draft(ug_draft *draft, uint64_t offset, const void *data, size_t size);

/* As ug_write_product. It ends the draft, as does the next. */
const char *ug_install_draft(ug_draft *draft);
void ug_drop_draft(ug_draft *draft);

#endif
