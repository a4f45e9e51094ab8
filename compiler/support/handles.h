/* Open files, through libuv. A status below 0 is one of its errors. These leave no mark on a trail.
 */
#ifndef UG_HANDLES_H
#define UG_HANDLES_H

#include <uv.h>

#include "compiler/support/files.h"

/* On Windows, whoever has a file open may bar others from it. Editors, virus scanners and games
 * that load it let go soon. In milliseconds. */
enum { UG_BUSY_PAUSE = 10, UG_BUSY_WAIT = 2000 };

/* Ends a synchronous request, and returns the status. */
int ug_end_request(uv_fs_t *request, int status);

/* Null unless it is an error. */
const char *ug_reason(int status);

int ug_examine(const char *path, ug_file_kind *kind, uint64_t *size);

uv_file ug_open_file(const char *path, int flags);

/* For reading. Waits while another program bars it. */
uv_file ug_open_when_free(const char *path);

int ug_close_file(uv_file file);

/* These move exactly `size` bytes. */
int ug_read_at(uv_file file, uint64_t offset, void *bytes, size_t size);
int ug_write_at(uv_file file, uint64_t offset, const void *bytes, size_t size);

#endif
