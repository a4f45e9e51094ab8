/* Reading files, through libuv; drafts.h writes them. Paths are UTF-8. A call that can fail returns
 * null, or the system's reason, such as "no such file or directory". */
#ifndef UG_FILES_H
#define UG_FILES_H

#include "compiler/support/paths.h"

typedef enum ug_file_kind { UG_MISSING, UG_REGULAR_FILE, UG_FOLDER, UG_SPECIAL_FILE } ug_file_kind;

/* Follows links. */
ug_file_kind ug_file_kind_of(const char *path);

/* Differs once the file is written or replaced. 0 if it is missing. Follows links. */
uint64_t ug_file_stamp(const char *path);

/* These set its time of modification to the present: by the file system's clock, and by ours, which
 * Windows allows whoever has the file open. */
const char *ug_touch_file(const char *path);
const char *ug_set_file_time(const char *path);

/* Reads a regular file of at most `limit` bytes. A zero byte follows the contents. */
const char *ug_read_file(ug_arena *arena, const char *path, size_t limit, ug_bytes *contents);

const char *ug_remove_file(const char *path);

/* Only an empty one. */
const char *ug_remove_folder(const char *path);

/* The names in a folder, sorted by their bytes. */
const char *ug_list_folder(ug_arena *arena, const char *path, ug_strings *names);

typedef struct ug_listed {
    const char *name;
    bool is_regular; /* And no link. False too where the file system does not say. */
} ug_listed;

typedef UG_ARRAY(ug_listed) ug_entries;

/* Likewise, with what the folder itself knows of each. */
const char *ug_list_entries(ug_arena *arena, const char *path, ug_entries *entries);

/* Absolute and without links. Null if there is no such file. */
const char *ug_real_path(ug_arena *arena, const char *path);

/* The way from a folder to a file, with forward slashes. Neither need exist yet. From another drive
 * it is the file's absolute path. */
const char *ug_path_from(ug_arena *arena, const char *folder, const char *file);

#endif
