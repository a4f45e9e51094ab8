#include "compiler/support/files.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/support/buffer.h"
#include "compiler/support/handles.h"
#include "compiler/support/set.h"
#include "compiler/support/system.h"
#include "compiler/support/trail.h"

ug_file_kind ug_file_kind_of(const char *path) {
    ug_file_kind kind;
    uint64_t size;
    ug_examine(path, &kind, &size);
    ug_mark_answer(UG_ASKED_KIND, path, (char[]){(char)('0' + kind), 0});
    return kind;
}

uint64_t ug_file_stamp(const char *path) {
    uv_fs_t request;
    if (ug_end_request(&request, uv_fs_stat(NULL, &request, UG_SYSTEM_PATH(path), NULL)) < 0)
        return 0;
    const uv_stat_t *file = &request.statbuf;
    uint64_t stamp = ug_hash_word(ug_hash_word(0, file->st_ino), file->st_size);
    stamp = ug_hash(stamp, &file->st_mtim, sizeof file->st_mtim);
    return ug_hash(stamp, &file->st_ctim, sizeof file->st_ctim) | 1;
}

static const char *read_file(ug_arena *arena, const char *path, size_t limit, ug_bytes *contents) {
    ug_file_kind kind;
    uint64_t size;
    int status = ug_examine(path, &kind, &size);
    if (status < 0)
        return ug_reason(status);
    if (kind != UG_REGULAR_FILE)
        return kind == UG_FOLDER ? "it is a folder" : "it is not a regular file";
    if (size > limit)
        return ug_format_string(arena, "it is larger than the limit of %zu MiB", limit >> 20);
    char *bytes = ug_reserve(arena, (size_t)size + 1, 1);
    bytes[size] = 0;
    uv_file file = ug_open_when_free(path);
    if (file < 0)
        return ug_reason(file);
    status = ug_read_at(file, 0, bytes, (size_t)size);
    ug_close_file(file);
    *contents = (ug_bytes){bytes, (size_t)size};
    return ug_reason(status);
}

const char *ug_read_file(ug_arena *arena, const char *path, size_t limit, ug_bytes *contents) {
    const char *problem = read_file(arena, path, limit, contents);
    if (problem)
        ug_mark_answer(UG_ASKED_CONTENTS, path, problem);
    else
        ug_mark_contents(path, *contents);
    return problem;
}

const char *ug_set_file_time(const char *path) {
    uv_timeval64_t now = {0};
    uv_gettimeofday(&now);
    double seconds = (double)now.tv_sec + now.tv_usec * 1e-6;
    uv_fs_t request;
    return ug_reason(ug_end_request(
        &request, uv_fs_utime(NULL, &request, UG_SYSTEM_PATH(path), seconds, seconds, NULL)));
}

/* Writes the first byte again: a time from our own clock could be ahead of the file system's, and
 * would then hide an edit that follows at once. */
const char *ug_touch_file(const char *path) {
    uv_file file = ug_open_file(path, UV_FS_O_RDWR);
    if (file < 0)
        return file == UV_EBUSY ? ug_set_file_time(path) : ug_reason(file);
    char first;
    int status = ug_read_at(file, 0, &first, 1);
    status = status ? status : ug_write_at(file, 0, &first, 1);
    ug_close_file(file);
    return ug_reason(status);
}

const char *ug_remove_file(const char *path) {
    uv_fs_t request;
    return ug_reason(
        ug_end_request(&request, uv_fs_unlink(NULL, &request, UG_SYSTEM_PATH(path), NULL)));
}

const char *ug_remove_folder(const char *path) {
    uv_fs_t request;
    return ug_reason(
        ug_end_request(&request, uv_fs_rmdir(NULL, &request, UG_SYSTEM_PATH(path), NULL)));
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const ug_listed *)a)->name, ((const ug_listed *)b)->name);
}

/* A request whose answer is copied into an arena. */
typedef struct query {
    uv_fs_t request;
    ug_arena *arena;
    ug_entries entries;
    const char *path;
} query;

static void copy_entries(void *context) {
    query *asked = context;
    uv_dirent_t entry;
    while (uv_fs_scandir_next(&asked->request, &entry) == 0)
        UG_PUSH(
            asked->arena, &asked->entries,
            ((ug_listed){ug_copy_string(asked->arena, entry.name), entry.type == UV_DIRENT_FILE}));
}

static void copy_path(void *context) {
    query *asked = context;
    asked->path = ug_plain_path(asked->arena, asked->request.ptr);
}

/* Ends the request even if memory runs out. */
static int finish_query(query *asked, void (*copy)(void *context), int status) {
    bool had_memory = status < 0 || ug_guard(copy, asked);
    ug_end_request(&asked->request, status);
    if (!had_memory)
        ug_out_of_memory();
    return status;
}

const char *ug_list_entries(ug_arena *arena, const char *path, ug_entries *entries) {
    query asked = {.arena = arena};
    int status = finish_query(&asked, copy_entries,
                              uv_fs_scandir(NULL, &asked.request, UG_SYSTEM_PATH(path), 0, NULL));
    *entries = asked.entries;
    if (ug_current_trail()) /* It has no mark for this. */
        ug_current_trail()->is_broken = true;
    if (entries->count)
        qsort(entries->items, entries->count, sizeof *entries->items, compare_names);
    return ug_reason(status);
}

const char *ug_list_folder(ug_arena *arena, const char *path, ug_strings *names) {
    ug_entries entries;
    const char *problem = ug_list_entries(arena, path, &entries);
    *names = (ug_strings){0};
    for (uint32_t i = 0; i < entries.count; i++)
        UG_PUSH(arena, names, entries.items[i].name);
    return problem;
}

const char *ug_real_path(ug_arena *arena, const char *path) {
    query asked = {.arena = arena};
    finish_query(&asked, copy_path,
                 uv_fs_realpath(NULL, &asked.request, UG_SYSTEM_PATH(path), NULL));
    /* Some drives cannot tell, such as RAM disks, and Wine cannot for a long path. */
    if (UG_ON_WINDOWS && !asked.path && ug_file_kind_of(path) != UG_MISSING)
        asked.path = ug_plain_path(arena, UG_SYSTEM_PATH(path));
    ug_mark_real_path(path, asked.path);
    return asked.path;
}

/* With forward slashes, and one at the end. The path need not exist yet. */
static const char *absolute_path(ug_arena *arena, const char *path) {
    const char *tail = "";
    const char *real = ug_real_path(arena, path);
    while (!real && strcmp(path, ug_path_folder(arena, path)) != 0) {
        tail = ug_format_string(arena, "%s/%s", ug_path_name(path), tail);
        path = ug_path_folder(arena, path);
        real = ug_real_path(arena, path);
    }
    real = real ? real : "/";
    return ug_format_string(arena, "%s%s%s", real, real[strlen(real) - 1] == '/' ? "" : "/", tail);
}

const char *ug_path_from(ug_arena *arena, const char *folder, const char *file) {
    const char *from = absolute_path(arena, folder);
    const char *to = absolute_path(arena, ug_path_folder(arena, file));
    size_t common = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        common = from[i] == '/' && i + 1 >= ug_path_root(from) ? i + 1 : common;
    ug_buffer way = {.arena = arena};
    for (const char *at = from + common; common && *at; at++)
        if (*at == '/')
            ug_buffer_print(&way, "../");
    ug_buffer_print(&way, "%s%s", to + common, ug_path_name(file));
    return way.data;
}
